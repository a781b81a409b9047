// Commands treat denormals as the thread that submitted them does.
// BUILD: -O1
// BACKENDS: native_cpu
#include "check.hpp"
#include "gate.hpp"

#ifdef __aarch64__
constexpr unsigned long long flush_to_zero = 1 << 24;
unsigned long long control() { return __builtin_arm_rsr64("fpcr"); }
void set_control(unsigned long long bits) { __builtin_arm_wsr64("fpcr", bits); }
#else
constexpr unsigned flush_to_zero = 1 << 15;
unsigned control() { return __builtin_ia32_stmxcsr(); }
void set_control(unsigned bits) { __builtin_ia32_ldmxcsr(bits); }
#endif

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  if (queue.get_backend() != sycl::backend::ext_oneapi_native_cpu) return 77;
  float *const cells = sycl::malloc_shared<float>(2, queue);
  cells[0] = std::numeric_limits<float>::min();
  const auto plain = control(), flushing = plain | flush_to_zero;
  for (const bool flushes : {true, false}) {
    test::gate start(queue);
    set_control(flushes ? flushing : plain);
    queue.submit([=](sycl::handler &group) {
      group.host_task([=] {
        CHECK_EQ((control() & flush_to_zero) != 0, flushes);
        set_control(flushes ? plain : flushing);
      });
    });
    queue.single_task([=] { cells[1] = cells[0] / 2; });
    set_control(plain);
    start.open();
    queue.wait();
    CHECK_EQ(cells[1] == 0, flushes);
  }
  sycl::free(cells, queue);
}
