#include "tests/unit/cuda/test_driver_state.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace test_driver {
namespace {

state *state_from_environment() {
  auto *fresh = new state;
  if (const char *version = std::getenv("TEST_CUDA_VERSION")) fresh->version = std::stoi(version);
  if (const char *cards = std::getenv("TEST_CUDA_CARDS")) {
    fresh->cards.clear();
    std::istringstream list(cards);
    for (std::string card; std::getline(list, card, ',');) fresh->cards.push_back(std::stoi(card));
  }
  if (const char *variable = std::getenv("TEST_CUDA_FAIL")) {
    const std::string failure = variable;
    const std::size_t sign = failure.find('=');
    fresh->failures[failure.substr(0, sign)] = status{std::stoi(failure.substr(sign + 1))};
  }
  return fresh;
}

/// Never destroyed: the runtime calls the driver while static objects are.
state *&instance() {
  static state *only = state_from_environment();
  return only;
}

} // namespace

state &the_state() { return *instance(); }
controls &control() { return the_state(); }

context_handle &current_context() {
  static thread_local context_handle current = nullptr;
  return current;
}

void reset() {
  delete instance();
  instance() = new state;
  current_context() = nullptr;
}

std::size_t count_calls(const std::string &symbol) {
  const std::lock_guard lock(the_state().mutex);
  return std::count(control().calls.begin(), control().calls.end(), symbol);
}

/// For programs that open the driver without linking it.
extern "C" std::size_t test_driver_count_calls(const char *symbol) { return count_calls(symbol); }

std::size_t live_allocations() {
  const auto &all = the_state().allocations;
  return std::count_if(all.begin(), all.end(), [](const auto &each) { return !each.second.freed; });
}

std::size_t live_streams() {
  const auto &all = the_state().streams;
  return std::count_if(all.begin(), all.end(), [](const auto &each) { return !each.destroyed; });
}

status violate(const std::string &rule, status answer) {
  control().violations.push_back(control().calls.back() + ": " + rule);
  if (!control().abort_on_violation) return answer;
  std::fprintf(stderr, "test driver: %s\n", control().violations.back().c_str());
  std::abort();
}

status admit(const char *symbol, needs level) {
  state &driver = the_state();
  driver.calls.emplace_back(symbol);
  if (const auto injected = driver.failures.extract(symbol)) return injected.mapped();
  if (driver.has_shut_down) return status::deinitialized;
  if (driver.initialised_by != 0 && driver.initialised_by != getpid())
    return status::not_initialized;
  if (level != needs::nothing && driver.initialised_by == 0)
    return violate("called before cuInit", status::not_initialized);
  if (level != needs::context) return status::success;
  return current_context() ? current_context()->fault
                           : violate("no context is current", status::invalid_context);
}

memory touch(const void *first, std::size_t bytes) {
  const auto *start = static_cast<const std::byte *>(first);
  auto after = the_state().allocations.upper_bound(start);
  if (after == the_state().allocations.begin()) return memory::pageable;
  const auto &[base, block] = *--after;
  if (start >= base + block.bytes) return memory::pageable;
  if (block.freed) violate("uses freed memory");
  if (start + bytes > base + block.bytes) violate("runs past the end of an allocation");
  return block.kind;
}

bool has_work() {
  return std::ranges::any_of(the_state().streams,
                             [](const opaque_stream &each) { return !each.pending.empty(); });
}

status enqueue(stream_handle stream, std::function<void()> work) {
  if (!stream) return violate("uses the default stream, which waits for every other");
  if (stream->destroyed) return violate("uses a destroyed stream", status::invalid_handle);
  if (stream->owner != current_context())
    return violate("the stream belongs to another context", status::invalid_handle);
  stream->pending.push_back(std::move(work));
  return status::success;
}

void run_until(stream_handle stream, std::uint64_t position) {
  while (stream->finished < position && stream->owner->fault == status::success) {
    const std::function<void()> work = std::move(stream->pending.front());
    stream->pending.pop_front();
    ++stream->finished;
    work();
  }
}

} // namespace test_driver
