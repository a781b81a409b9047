#include "shared.hpp"

namespace {
constexpr sycl::specialization_id<int> own(200);
class local;
} // namespace

SYCL_EXTERNAL int read_in_other_file(sycl::kernel_handler given) {
  return given.get_specialization_constant<own>() + given.get_specialization_constant<everywhere>();
}

void set_in_other_file(input_bundle &bundle, int value) {
  bundle.set_specialization_constant<own>(value);
}

sycl::kernel_id local_kernel_of_other_file() { return sycl::get_kernel_id<local>(); }

int run_inline_kernel_in_other_file(sycl::queue &queue, int *out) {
  return run_inline_kernel(queue, out);
}

inline void never_called(sycl::queue &queue) {
  queue.single_task<in_other_file>([] {});
  queue.single_task<local>([] {});
}
