// Code that submits no kernel may be built by any compiler, and still use the runtime.
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#include <cstdio>

#ifdef __SHEAF__
#error "only the SOURCES of add_sycl_to_target get -fsycl"
#endif

extern "C" int from_c();

namespace {

struct at_start {
  at_start() {
    sycl::queue queue;
    int *value = sycl::malloc_shared<int>(1, queue);
    queue.fill(value, from_c(), 1).wait();
    std::printf("%d from %s\n", *value, __VERSION__);
    sycl::free(value, queue);
  }
} const instance;

} // namespace
