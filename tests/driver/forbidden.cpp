// What a kernel must not reach is an error with file, line and call chain, at every -O level.
//
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not="Stack dump"
// RUN: rm -f %t.o
// RUN: not sheaf++ -fsycl -ferror-limit=0 -fno-caret-diagnostics -O2 -c %s -o %t.o 2>&1 | %{check}
// RUN: not sheaf++ -fsycl -ferror-limit=0 -fno-caret-diagnostics -O0 -g -c %s -o %t.o \
// RUN:   -fsycl-targets=nvptx64-nvidia-cuda 2>&1 | %{check}
// RUN: test ! -e %t.o
// clang-format off
#include <sycl/sycl.hpp>

#include <emmintrin.h>
#include <stdexcept>
#include <typeinfo>

int weight(int);
// CHECK: forbidden.cpp:[[@LINE+1]]:30: error: a kernel cannot call 'weight(int)': this file does not define it
int blur_row(int x) { return weight(x) + 1; }
// CHECK-NEXT: forbidden.cpp:[[@LINE+1]]:26: note: reached through this call to 'blur_row'
int blur(int x) { return blur_row(x) * 2; }
// CHECK-NEXT: forbidden.cpp:[[@LINE+4]]:{{[0-9]+}}: note: reached through this call to 'blur'
// CHECK-NEXT: forbidden.cpp:[[@LINE+3]]: note: in the kernel 'blurring'
// CHECK-NEXT: note: define it in this file, or mark its declaration and definition SYCL_EXTERNAL
void undefined(sycl::queue q, int *p) {
  q.single_task<class blurring>([=] { *p = blur(*p); });
}

void exceptions(sycl::queue q, int *p, std::array<int, 4> values) {
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot throw an exception
  q.single_task([=] { if (*p) throw std::runtime_error("no"); });
  // CHECK: forbidden.cpp:[[@LINE+3]]:{{[0-9]+}}: error: a kernel cannot throw an exception
  // CHECK-NEXT: array:{{[0-9:]+}} note: 'std::array<int, 4ul>::at' does so here
  // CHECK-NEXT: note: in the kernel 'lambda at forbidden.cpp:[[@LINE+1]]'
  q.single_task([=] { *p = values.at(*p); });
}

struct shape { virtual int area() const { return 1; } };
struct keyed : shape { int area() const override; virtual void unused() {} };
void polymorphism(sycl::queue q, int *p, shape *s) {
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call a virtual function
  q.single_task([=] { *p = s->area(); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call a virtual function
  q.single_task([=] { shape local; shape *base = &local; *p = base->area(); });
  // CHECK: error: a kernel cannot create this polymorphic object: this file does not define the vtable for keyed
  q.single_task([=] { new (s) keyed; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call a virtual function
  q.single_task([=] { shape local; auto member = &shape::area; *p = (local.*member)(); });
  // CHECK: error: a kernel cannot use run-time type information
  q.single_task([=] { *p = *typeid(shape).name(); });
}

// CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call 'fibonacci(int)': recursion is not allowed
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
bool is_even(int n);
// CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call 'is_even(int)': recursion is not allowed
bool is_odd(int n) { return n != 0 && is_even(n - 1); }
bool is_even(int n) { return n == 0 || is_odd(n - 1); }
struct self { int (*call)(self); };
// CHECK: error: a kernel cannot call 'apply(self)': recursion is not allowed
// CHECK-NEXT: note: reached through this call to 'apply'
// CHECK-NEXT: note: in the kernel
int apply(self f) { return f.call(f); }
void recursion(sycl::queue q, int *p) {
  q.single_task([=] { *p = fibonacci(*p); });
  q.single_task([=] { *p = is_even(*p); });
  q.single_task([=] { *p = apply({apply}); });
}

int counter;
thread_local int per_thread;
extern const int elsewhere[4];
const int late = weight(0);
int *const indirect[] = {&counter, nullptr};
void globals(sycl::queue q, int *p) {
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the global variable 'counter': it is mutable
  q.single_task([=] { ++counter; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the thread-local variable 'per_thread'
  q.single_task([=] { *p = per_thread; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the constant 'elsewhere': this file does not define it
  q.single_task([=] { *p = elsewhere[*p]; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the global variable 'late': it is mutable, or initialised at run time
  q.single_task([=] { *p = late; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the global variable 'counter'
  q.single_task([=] { *p = *indirect[*p]; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use a static variable that is initialised at run time
  q.single_task([=] { static const int first = *p; *p = first; });
}

int sum(int count, ...) { __builtin_va_list rest; __builtin_va_start(rest, count); return __builtin_va_arg(rest, int); }
int jump(int x) { void *target = x ? &&one : &&two; goto *target; one: return 1; two: return 2; }
void host_features(sycl::queue q, int *p, int (*function)(int), void **out, float *f) {
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call through a function pointer that is not a constant
  q.single_task([=] { *p = function(*p); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot take the address of the function 'blur(int)'
  q.single_task([=] { *out = reinterpret_cast<void *>(&blur); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot allocate or free memory
  q.single_task([=] { *out = new int; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use 'long double'
  q.single_task([=] { *p = static_cast<int>(*p * 1.5L); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use inline assembly
  q.single_task([=] { asm volatile("pause"); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use the host's instruction 'llvm.x86.sse.rcp.ps'
  q.single_task([=] { _mm_store_ps(f, _mm_rcp_ps(_mm_load_ps(f))); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use an array whose length is not a constant
  q.single_task([=] { auto *room = static_cast<int *>(__builtin_alloca(*p)); *p = room[p[1]]; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call 'sum(int, ...)': it takes a variable number of arguments
  q.single_task([=] { *p = sum(1, 2); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call 'jump(int)': it takes the address of a label
  q.single_task([=] { *p = jump(*p); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot call 'std::ostream::operator<<(int)': it is only available on the host
  q.single_task([=] { std::cout << *p; });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use work-groups, sub-groups or local memory unless it is launched over an nd_range
  q.single_task([=] { __sheaf_group_barrier(sheaf::abi::memory_scope::device); });
  // CHECK: forbidden.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use work-groups, sub-groups or local memory unless it is launched over an nd_range
  q.single_task([=]() [[sycl::reqd_sub_group_size(8)]] { *p = static_cast<int>(__sheaf_local_id(0)); });
}

void attributes(sycl::queue q) {
  const sycl::nd_range<1> shape(64, 32);
  // CHECK: forbidden.cpp:[[@LINE+1]]:1: error: the attribute 'reqd_sub_group_size' of the kernel 'zero' takes one positive integer
  q.parallel_for<class zero>(shape, [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(0)]] {});
  // CHECK: error: the attribute 'reqd_work_group_size' of the kernel 'four' takes one to three positive integers
  q.parallel_for<class four>(shape, [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(1, 1, 1, 1)]] {});
  // CHECK: error: the attribute 'reqd_sub_group_size' of the kernel 'both' is given twice, with different arguments
  q.parallel_for<class both>(shape, [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(8), intel::reqd_sub_group_size(16)]] {});
}

constexpr sycl::specialization_id<const char *> greeting("hello");

void constants(sycl::queue q, char *out) {
  // CHECK: error: the kernel 'greets' cannot read the specialisation constant 'greeting': it must be constexpr, and its default value must hold no address
  q.single_task<class greets>([=](sycl::kernel_handler given) { *out = *given.get_specialization_constant<greeting>(); });
}
