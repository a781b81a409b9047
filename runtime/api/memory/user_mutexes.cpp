// property::buffer::use_mutex: the program shares a buffer's host data with the runtime, under a
// mutex of its own.
#include "runtime/api/commands/handler.hpp"
#include "runtime/core/hosted_operation.hpp"

#include <algorithm>

namespace sycl::detail {
namespace {

using sheaf::backend::strided_copy;

/// Never waits for one mutex while it holds another, so the program may lock them in any order.
std::vector<std::unique_lock<std::mutex>> lock_all(const std::set<std::mutex *> &mutexes) {
  for (std::mutex *contended = *mutexes.begin();;) {
    std::vector<std::unique_lock<std::mutex>> locks;
    locks.emplace_back(*contended);
    const auto busy = std::ranges::find_if(mutexes, [&](std::mutex *each) {
      return each != contended && !locks.emplace_back(*each, std::try_to_lock);
    });
    if (busy == mutexes.end()) return locks;
    contended = *busy;
  }
}

class locking_operation final : public core::hosted_operation {
public:
  explicit locking_operation(std::unique_ptr<operation> work) : hosted_operation(std::move(work)) {
    is_up_to_user = true;
  }

  void run(core::queue &owner) override {
    const auto locks = lock_all(mutexes);
    for (const strided_copy &copy : inputs) owner.where.driver.copy_now(copy);
    run_inner(owner);
    for (const strided_copy &copy : results) owner.where.driver.copy_now(copy);
  }

  std::set<std::mutex *> mutexes;
  std::vector<strided_copy> inputs, results;
};

} // namespace

void hold_user_mutexes(handler_impl &group) {
  const auto has_mutex = [](const handler_impl::requirement &each) {
    return each.buffer->users_mutex != nullptr;
  };
  if (std::ranges::none_of(group.requirements, has_mutex)) return;

  auto work = std::make_unique<locking_operation>(std::move(group.work));
  for (handler_impl::requirement &each : group.requirements) {
    if (!has_mutex(each)) continue;
    work->mutexes.insert(each.buffer->users_mutex);
    if (!each.space || each.buffer->bytes == 0) continue;
    // The command still works in device memory, but the buffer's contents stay on the host.
    const sheaf::backend::strided_memory on_device = each.memory;
    handler_impl::move_to_host(each);
    const sheaf::backend::extent size{each.buffer->bytes};
    if ((each.flags & access_discards) == 0) work->inputs.push_back({on_device, each.memory, size});
    if ((each.flags & access_writes) != 0) work->results.push_back({each.memory, on_device, size});
  }
  group.work = std::move(work);
}

} // namespace sycl::detail
