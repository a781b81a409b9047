// What a device pass refuses, also under -fsyntax-only.
//
// DEFINE: %{refused} = not sheaf++ -fsycl -fsyntax-only -fno-caret-diagnostics %s
// RUN: %{refused} -DLAYOUTS 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %{refused} -DTEXT 2>&1 | FileCheck %s --check-prefix=TEXT --implicit-check-not=error:
// RUN: %{refused} -DBUILTIN -fsycl-targets=nvidia_gpu_sm_75 2>&1 | FileCheck %s --check-prefix=BUILTIN
// RUN: sheaf++ -fsycl -fsyntax-only -DBUILTIN -fsycl-targets=nvidia_gpu_sm_80 %s
// RUN: %{refused} -DGLOBAL 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: sheaf++ -fsycl -fsyntax-only -DNOTICE -Wall -Werror %s 2>&1 | FileCheck %s --check-prefix=NOTICE --implicit-check-not=warning:
// clang-format off
#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define EITHER(host, device) device
#else
#define EITHER(host, device) host
#endif

#ifdef LAYOUTS
struct options { EITHER(double, float) weight; };
struct outer { int count; options inner[2]; };
struct padded { double wide; int narrow; EITHER(, int in_the_padding;) };
struct same_bytes { EITHER(int, float) EITHER(bits, value); };

void submit(sycl::queue q, int *a, int *b, int *out, outer given, padded gap, same_bytes fine) {
  // CHECK: errors.cpp:[[@LINE+2]]:{{[0-9]+}}: error: a kernel's data must be laid out alike on the host and on devices, but 'b' is 8 bytes at offset 16 on the host, and 8 bytes at offset 8 on devices
  // CHECK-NEXT: note: a lambda captures what it uses
  q.single_task([=] { *out = EITHER(*a - *b, -*b + *a); });
  // CHECK: errors.cpp:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}, but only devices have 'a'
  q.single_task([=] { *out = EITHER(0, *a); });
  // CHECK: errors.cpp:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}, but only the host has 'b'
  q.parallel_for(4, [=](sycl::id<1>) { *out = EITHER(*b, 0); });
  // CHECK: error: {{.*}}, but 'given.inner.weight' is 8 bytes at offset 0 on the host, and 4 bytes at offset 0 on devices
  q.single_task([=] { *out = given.count; });
  // CHECK: error: {{.*}}, but only devices have 'gap.in_the_padding'
  q.single_task([=] { *out = gap.narrow; });
  q.single_task([fine, out] { *out = sizeof fine; });
  // CHECK: error: this file does not compile for devices, where '__SYCL_DEVICE_ONLY__' is defined
}
#endif

#ifdef TEXT
// TEXT: errors.cpp:[[@LINE+2]]:{{[0-9]+}}: error: use of undeclared identifier 'missing'
// TEXT: error: this file does not compile for devices
int value = EITHER(0, missing);
#endif

#if defined(BUILTIN) && defined(__NVPTX__)
// BUILTIN: errors.cpp:[[@LINE+1]]:{{[0-9]+}}: error: '__nvvm_redux_sync_add' needs target feature {{.*}}sm_80
SYCL_EXTERNAL int total(int own) { return __nvvm_redux_sync_add(own, -1); }
#endif

#if defined(NOTICE) && defined(__SPIR__)
// NOTICE: errors.cpp:[[@LINE+1]]:2: warning: for a device
#warning for a device
static void unused_here() {}
#endif

#ifdef GLOBAL
// GLOBAL: error: the variable 'table' has {{[0-9]+}} bytes on the host, and {{[0-9]+}} on devices
sycl::ext::oneapi::experimental::device_global<int[EITHER(4, 400)]> table;
void fill(sycl::queue q) { q.single_task([] { table[0] = 1; }); }
#endif
