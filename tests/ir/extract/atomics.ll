; The atomic builtins become instructions. An order or scope that varies becomes the strongest.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=__sheaf_

; CHECK: define void @sheaf.kernel
define void @entry(ptr %closure) {
  %p = load ptr, ptr %closure
; CHECK: [[N:%.*]] = load atomic i32, ptr {{.*}} syncscope("subgroup") acquire, align 4
  %n = call i32 @__sheaf_atomic_load_u32(ptr %p, i32 3, i32 1)
; CHECK-NEXT: store atomic i64 1, ptr {{.*}} syncscope("workgroup") release, align 8
  call void @__sheaf_atomic_store_u64(ptr %p, i64 1, i32 3, i32 2)
; CHECK-NEXT: atomicrmw umax ptr {{.*}}, i32 [[N]] syncscope("device") monotonic
  call i32 @__sheaf_atomic_update_u32(ptr %p, i32 9, i32 %n, i32 0, i32 3)
; CHECK-NEXT: atomicrmw fadd ptr {{.*}}, double 1.000000e+00 seq_cst, align 8
  call double @__sheaf_atomic_update_f64(ptr %p, i32 1, double 1.0, i32 %n, i32 %n)
; CHECK-NEXT: cmpxchg ptr {{.*}}, i32 1, i32 2 acq_rel monotonic
  call i32 @__sheaf_atomic_compare_exchange_u32(ptr %p, i32 1, i32 2, i32 3, i32 2, i32 4)
; A relaxed fence orders nothing.
; CHECK-NEXT: fence syncscope("singlethread") release
; CHECK-NEXT: ret void
  call void @__sheaf_fence(i32 0, i32 4)
  call void @__sheaf_fence(i32 2, i32 0)
  ret void
}

declare i32 @__sheaf_atomic_load_u32(ptr, i32, i32)
declare void @__sheaf_atomic_store_u64(ptr, i64, i32, i32)
declare i32 @__sheaf_atomic_update_u32(ptr, i32, i32, i32, i32)
declare double @__sheaf_atomic_update_f64(ptr, i32, double, i32, i32)
declare i32 @__sheaf_atomic_compare_exchange_u32(ptr, i32, i32, i32, i32, i32)
declare void @__sheaf_fence(i32, i32)

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 0, i32 1, i32 8, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
