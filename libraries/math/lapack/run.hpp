// The two ways in which a call runs.
#pragma once

#include "libraries/math/lapack/failures.hpp"

namespace sheaf::math::lapack {

/// A call's arrays as its command holds them. A group's are arrays of pointers.
struct command_arrays {
  by_role<std::optional<argument<std::byte>>> declared{};
  /// Arrays of pointers that were not in USM, and so may be gone when the command runs.
  by_role<std::vector<void *>> copied{};

  std::byte *first(role part, const addresses &run) const {
    return declared[part] ? run[declared[part].value()] : nullptr;
  }
};

sycl::event run_on_host(call &command, batch all, command_arrays arrays, const failures &errors);

bool cuda_has(const problem &task);
sycl::event run_on_cuda(call &command, batch all, command_arrays arrays, const failures &errors);

} // namespace sheaf::math::lapack
