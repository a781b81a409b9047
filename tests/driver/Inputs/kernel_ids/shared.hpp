#pragma once

#include <sycl/sycl.hpp>

class in_other_file;
class in_plugin;
class in_both_files;

inline constexpr sycl::specialization_id<int> everywhere(1);
/// Each file has its own.
constexpr sycl::specialization_id<int> from_header(2);

using input_bundle = sycl::kernel_bundle<sycl::bundle_state::input>;

/// The sum of `everywhere` and the other file's `own`.
SYCL_EXTERNAL int read_in_other_file(sycl::kernel_handler given);
void set_in_other_file(input_bundle &bundle, int value);
sycl::kernel_id local_kernel_of_other_file();
int run_inline_kernel_in_other_file(sycl::queue &queue, int *out);

[[gnu::noinline]] inline void submit_inline_kernel(sycl::handler &group, int *out) {
  group.single_task<in_both_files>(
      [=](sycl::kernel_handler given) { *out = given.get_specialization_constant<from_header>(); });
}

/// The linker keeps one file's kernel, whichever file's constant this sets.
[[maybe_unused]] static int run_inline_kernel(sycl::queue &queue, int *out) {
  queue
      .submit([&](sycl::handler &group) {
        group.set_specialization_constant<from_header>(22);
        submit_inline_kernel(group, out);
      })
      .wait();
  return *out;
}
