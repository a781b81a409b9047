// Hides the driver from the backlog and the batcher. Its one stream is a list of numbers, with no
// lock, so two calls that nothing orders are a data race.
#pragma once

#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sheaf::cuda {

using stream_handle = std::vector<int> *;

struct pooled_event {
  int handle;
};

struct context {
  static constexpr bool has_early_starts = false;
  struct {
    void (*event_record)(int, stream_handle) = [](int event, stream_handle line) {
      line->push_back(event);
    };
  } api;

  void call(void (*function)(int, stream_handle), int event, stream_handle line) {
    function(event, line);
  }
  void lose(const std::string &) { std::abort(); }
};

struct launch_call {
  bool starts_early = false;
  std::vector<int> closure;

  void launch_on(context &, stream_handle line) const { line->push_back(closure.at(0)); }
};

struct chain {
  chain(context &gpu, std::size_t, const launch_call &, bool) : gpu(gpu) {}

  void launch_on(stream_handle line, std::span<const launch_call *const> calls) {
    for (const launch_call *each : calls) each->launch_on(gpu, line);
  }

  context &gpu;
};

} // namespace sheaf::cuda
