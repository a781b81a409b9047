; Inlining a function with __restrict parameters claims that its calls leave their memory alone.
; Other work-items do write to it at a barrier, so no optimiser may move an access across one.
; RUN: %kernels %s | opt -passes='default<O3>' -S | FileCheck %s

; CHECK: store i32 1
; CHECK-NEXT: @__sheaf_group_barrier
; CHECK-NEXT: load i32
; CHECK-NEXT: store i32 2
; CHECK-NEXT: @__sheaf_sub_group_barrier
; CHECK-NEXT: load i32
; CHECK-NEXT: store i32 3
; CHECK-NEXT: fence
; CHECK-NEXT: load i32
; Between barriers the promise still holds.
; CHECK: store i32
; CHECK-NOT: load
; CHECK: ret void
define void @exchange(ptr noalias %shared, ptr noalias %out) {
  store i32 1, ptr %shared
  call void @__sheaf_group_barrier(i32 2)
  %first = load i32, ptr %shared
  store i32 2, ptr %shared
  call void @__sheaf_sub_group_barrier(i32 1)
  %second = load i32, ptr %shared
  store i32 3, ptr %shared
  call void @__sheaf_fence(i32 3, i32 3)
  %third = load i32, ptr %shared
  %two = add i32 %first, %second
  %three = add i32 %two, %third
  store i32 %three, ptr %out
  %again = load i32, ptr %shared
  %next = getelementptr i32, ptr %out, i32 1
  store i32 %again, ptr %next
  ret void
}

define void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %shared = call ptr @__sheaf_local_memory()
  call void @exchange(ptr %shared, ptr %out)
  ret void
}

declare ptr @__sheaf_local_memory()
declare void @__sheaf_group_barrier(i32)
declare void @__sheaf_sub_group_barrier(i32)
declare void @__sheaf_fence(i32, i32)

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
