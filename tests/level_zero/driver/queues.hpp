// Command lists, and the queues that run them.
#pragma once

#include "tests/level_zero/driver/engine.hpp"
#include "tests/level_zero/driver/limits.hpp"

namespace test_ze {

/// What a list and its queue must agree on.
struct placement {
  std::shared_ptr<device> where;
  std::uint32_t ordinal = 0;

  const limits::queue_group &group() const { return limits::queue_groups[ordinal]; }
  bool operator==(const placement &) const = default;
};

struct command_list : object {
  static constexpr const char *name = "command list";
  command_list() : object(name) {}

  placement place;
  /// Null unless the list is immediate.
  std::shared_ptr<stream> line;
  bool is_synchronous = false;
  std::vector<command> recorded;
  bool is_closed = false;
  // Intel's driver forgets these only when the list is reset.
  std::size_t kept_patterns = 0;
  bool has_followed_shared_pointers = false;
};

/// Waits until the stream is idle, and then shows the host all that it wrote.
ze_result_t drain(call &current, stream &line, std::uint64_t nanoseconds);

void offer_appends(ze_command_list_dditable_t *table);

} // namespace test_ze
