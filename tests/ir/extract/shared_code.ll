; CPU code is made only once for kernels that differ in names alone, and for all levels of a single
; task that no level would speed up.
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-embed -S %s -sheaf=cpu-level=3 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OPTIMISED --implicit-check-not='define internal'
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-embed -S %s -sheaf=cpu-level=3 \
; RUN:   -sheaf=optimize=no | FileCheck %s --implicit-check-not='define internal'

; Every kernel still lists both levels, or the runtime would lower the missing one.
; CHECK: [3 x {{.*}} i32 1, i32 1, ptr [[ONE:@[^,]+]], {{.*}} i32 1, i32 3, ptr [[ONE]], {{.*}} comdat($__sheaf_kernel.first)
; CHECK: [3 x {{.*}} i32 1, i32 1, ptr [[ONE]], {{.*}} i32 1, i32 3, ptr [[ONE]], {{.*}} comdat($__sheaf_kernel.twin)

; Shared code is in no COMDAT, since the linker may drop either kernel.
; CHECK: define internal void @sheaf_kernel_first_v1(
; CHECK-NOT: comdat
; CHECK: store i32 1
; CHECK: define internal void @sheaf_kernel_other_v1({{.*}} comdat($__sheaf_kernel.other)
; CHECK: store i32 2
; CHECK: define internal void @sheaf_kernel_looping_v1(
; OPTIMISED: define internal void @sheaf_kernel_looping_v3(

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%first_closure = type { i64, ptr }
%twin_closure = type { i64, ptr }

define linkonce_odr void @first(ptr %closure) {
  %member = getelementptr %first_closure, ptr %closure, i32 0, i32 1
  %1 = load ptr, ptr %member
  store i32 1, ptr %1
  ret void
}

define linkonce_odr void @twin(ptr %closure) {
  %member = getelementptr %twin_closure, ptr %closure, i32 0, i32 1
  %1 = load ptr, ptr %member
  store i32 1, ptr %1
  ret void
}

define linkonce_odr void @other(ptr %closure) {
  %member = getelementptr %twin_closure, ptr %closure, i32 0, i32 1
  %1 = load ptr, ptr %member
  store i32 2, ptr %1
  ret void
}

define linkonce_odr void @looping(ptr %closure) {
  %start = load ptr, ptr %closure
  br label %walk
walk:
  %node = phi ptr [ %start, %0 ], [ %next, %walk ]
  %next = load ptr, ptr %node
  store ptr null, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %walk
exit:
  ret void
}

define void @submit(ptr %out) {
  %first = call ptr @__sheaf_describe_kernel(ptr @first, i32 0, i32 1, i32 16, i32 8)
  store volatile ptr %first, ptr %out
  %twin = call ptr @__sheaf_describe_kernel(ptr @twin, i32 0, i32 1, i32 16, i32 8)
  store volatile ptr %twin, ptr %out
  %other = call ptr @__sheaf_describe_kernel(ptr @other, i32 0, i32 1, i32 16, i32 8)
  store volatile ptr %other, ptr %out
  %looping = call ptr @__sheaf_describe_kernel(ptr @looping, i32 0, i32 1, i32 16, i32 8)
  store volatile ptr %looping, ptr %out
  ret void
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
