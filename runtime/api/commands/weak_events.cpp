// What a `weak_object` of an event needs.
#include "runtime/api/objects.hpp"
#include "support/process_wide.hpp"

#include <sycl/ext/oneapi/weak_object.hpp>

namespace sycl::detail {
namespace {

struct shared_copies : sheaf::process_wide<shared_copies> {
  std::mutex mutex;
  std::map<const core::command *, std::weak_ptr<const event>> by_command;
};

struct listed_copy {
  explicit listed_copy(event subject) : copy(std::move(subject)) {}
  listed_copy(const listed_copy &) = delete;
  listed_copy &operator=(const listed_copy &) = delete;
  ~listed_copy() {
    shared_copies &all = shared_copies::get();
    const std::lock_guard lock(all.mutex);
    // Another thread may have listed a new copy already.
    const auto found = all.by_command.find(impl_access::get(copy));
    if (found != all.by_command.end() && found->second.expired()) all.by_command.erase(found);
  }

  event copy;
};

} // namespace

std::shared_ptr<const event> shared_copy_of(const event &subject) {
  if (!impl_access::get(subject)) return nullptr;
  shared_copies &all = shared_copies::get();
  const std::lock_guard lock(all.mutex);
  std::weak_ptr<const event> &listed = all.by_command[impl_access::get(subject)];
  if (auto known = listed.lock()) return known;
  // Without its wait list, which would keep other events alive.
  const auto fresh =
      std::make_shared<listed_copy>(event_access::make(event_access::command_of(subject)));
  std::shared_ptr<const event> copy(fresh, &fresh->copy);
  listed = copy;
  return copy;
}

bool is_last_copy(const event &subject) noexcept {
  return impl_access::get(subject)->has_one_reference();
}

} // namespace sycl::detail
