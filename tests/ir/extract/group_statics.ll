; Each work_group_static is one site of group memory, however often its function is inlined.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=alloca --implicit-check-not=memset \
; RUN:   --implicit-check-not='call ptr @__sheaf_group_memory' --implicit-check-not=@left

; CHECK-DAG: [[OWN:%.+]] = call ptr @__sheaf_group_memory(i64 4, i64 16, i32 {{[0-2]}})
; CHECK-DAG: [[LEFT:%.+]] = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 {{[0-2]}})
; CHECK-DAG: [[RIGHT:%.+]] = call ptr @__sheaf_group_memory(i64 4, i64 8, i32 {{[0-2]}})
; CHECK: store volatile i32 1, ptr [[LEFT]]
; CHECK: store volatile i32 2, ptr [[RIGHT]]
; CHECK: store volatile i32 3, ptr [[OWN]]
; CHECK: store volatile i32 4, ptr [[OWN]]

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%"struct.sheaf::abi::group_static.7" = type { i32 }
%variable = type { %"struct.sheaf::abi::group_static.7" }

@left = internal global %variable zeroinitializer, align 4
@right = external global %variable, align 8

define internal void @put(i32 %value) {
  %own = alloca %variable, align 16
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @llvm.memset.p0.i64(ptr %own, i8 0, i64 4, i1 false)
  store volatile i32 %value, ptr %own
  call void @llvm.lifetime.end.p0(ptr %own)
  ret void
}

define internal void @entry(ptr %closure) {
  store volatile i32 1, ptr @left
  store volatile i32 2, ptr @right
  call void @put(i32 3)
  call void @put(i32 4)
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 1, i32 1)
  ret ptr %kernel
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
