// Launches a function as a kernel, like CUDA's <<<>>>. The arguments are copied at the call.
#pragma once

#include <sycl/accessor.hpp>
#include <syclcompat/defs.hpp>
#include <syclcompat/device.hpp>
#include <syclcompat/launch_policy.hpp>
#include <syclcompat/traits.hpp>

namespace syclcompat {

/// The `nd_range` whose groups just cover `global`.
template <int Dimensions>
sycl::nd_range<Dimensions> compute_nd_range(sycl::range<Dimensions> global,
                                            sycl::range<Dimensions> local) {
  for (int d = 0; d < Dimensions; ++d) {
    if (global[d] == 0 || local[d] == 0)
      throw std::invalid_argument("syclcompat::compute_nd_range: a size is zero");
    if (local[d] > global[d])
      throw std::invalid_argument("syclcompat::compute_nd_range: the group exceeds the range");
    global[d] = sycl::detail::bytes_of((global[d] - 1) / local[d] + 1, local[d]);
  }
  return {global, local};
}
inline sycl::nd_range<1> compute_nd_range(int global, int local) {
  if (global < 0 || local < 0)
    throw std::invalid_argument("syclcompat::compute_nd_range: a size is negative");
  return compute_nd_range<1>(global, local);
}

namespace detail {

/// Names the kernel in messages and profiles.
template <auto F> class launch_of;

template <auto F, class... Args>
using if_launchable = std::enable_if_t<device_fn_invocable<F, Args...>::value, sycl::event>;

} // namespace detail

namespace experimental {

template <auto F, class Range, class KProps, class LProps, bool LocalMem, class... Args>
sycl::event launch(launch_policy<Range, KProps, LProps, LocalMem> policy, sycl::queue q,
                   Args... args) {
  static_assert(args_compatible<decltype(policy), F, Args...>,
                "the function cannot be called with these arguments (and, if the policy has a "
                "local_mem_size, a char * after them)");
  return q.submit([&](sycl::handler &group) {
    const auto submit = [&](const auto &kernel) {
      if constexpr (syclcompat::detail::is_nd_range_v<Range>)
        sycl::detail::prepare_properties(policy.get_launch_properties(), group, policy.get_range());
      group.parallel_for<syclcompat::detail::launch_of<F>>(policy.get_range(),
                                                           policy.get_kernel_properties(), kernel);
    };
    if constexpr (LocalMem) {
      const sycl::local_accessor<char> local(policy.get_local_mem_size(), group);
      submit([=](auto) { F(args..., local.get_pointer().get()); });
    } else {
      submit([=](auto) { F(args...); });
    }
  });
}

template <auto F, class Range, class KProps, class LProps, bool LocalMem, class... Args>
sycl::event launch(launch_policy<Range, KProps, LProps, LocalMem> policy, Args... args) {
  return experimental::launch<F>(policy, get_default_queue(), args...);
}

} // namespace experimental

template <auto F, int Dimensions, class... Args>
detail::if_launchable<F, Args...> launch(const sycl::nd_range<Dimensions> &extent, sycl::queue q,
                                         Args... args) {
  return q.parallel_for<detail::launch_of<F>>(extent,
                                              [=](sycl::nd_item<Dimensions>) { F(args...); });
}
template <auto F, int Dimensions, class... Args>
detail::if_launchable<F, Args...> launch(const sycl::nd_range<Dimensions> &extent, Args... args) {
  return syclcompat::launch<F>(extent, get_default_queue(), args...);
}
template <auto F, class... Args>
detail::if_launchable<F, Args...> launch(const dim3 &groups, const dim3 &group_size, sycl::queue q,
                                         Args... args) {
  return syclcompat::launch<F>(detail::nd_range_of(groups, group_size), q, args...);
}
template <auto F, class... Args>
detail::if_launchable<F, Args...> launch(const dim3 &groups, const dim3 &group_size, Args... args) {
  return syclcompat::launch<F>(groups, group_size, get_default_queue(), args...);
}

} // namespace syclcompat
