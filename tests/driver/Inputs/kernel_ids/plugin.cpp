#include "shared.hpp"

extern "C" [[gnu::visibility("default")]] void submit(sycl::handler &group, int *out) {
  group.single_task<in_plugin>(
      [=](sycl::kernel_handler given) { *out = given.get_specialization_constant<everywhere>(); });
}
