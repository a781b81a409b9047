// Grouped batches: each group is a command of its own, which follows the one before.
#include "libraries/math/blas/function.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <cstring>

namespace sheaf::math::blas {
namespace {

[[noreturn]] void refuse(const request &asked, const char *problem) {
  throw oneapi::mkl::invalid_argument("blas", name_of(asked.routine) + std::string("_batch"),
                                      problem);
}

} // namespace

void read_list(const request &asked, const void *list, index count, std::size_t element_bytes,
               std::vector<unsigned char> &copy) {
  if (count < 0) refuse(asked, "group_count must not be negative");
  if (count == 0) return;
  if (!list) refuse(asked, "a list with a value for each group is null");
  copy.resize(count * element_bytes);
  if (sycl::get_pointer_type(list, asked.queue.get_context()) == sycl::usm::alloc::device)
    asked.queue.memcpy(copy.data(), list, copy.size(), asked.dependencies).wait();
  else
    std::memcpy(copy.data(), list, copy.size());
}

sycl::event
submit_groups(const request &asked, const std::vector<index> &sizes,
              const std::function<sycl::event(const request &, index, index)> &submit_group) {
  if (sizes.empty())
    return asked.queue.submit([&](sycl::handler &group) { group.depends_on(asked.dependencies); });

  events before = asked.dependencies;
  const auto pass = [&](bool only_checks) {
    for (index group = 0, first = 0; group < std::ssize(sizes); first += sizes[group++]) {
      const sycl::event done = submit_group(
          {asked.queue, asked.routine, asked.order, before, asked.mode, sizes[group], only_checks},
          group, first);
      if (!only_checks) before = {done};
    }
  };
  if (sizes.size() > 1) pass(true);
  pass(false);
  return before.front();
}

} // namespace sheaf::math::blas
