; A structure that is copied from one of two variables leaves neither in memory, whether a select or
; a phi chooses.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=alloca --implicit-check-not=memcpy

; CHECK: define void @sheaf.kernel
; CHECK: store i64
define void @entry(ptr %closure) {
start:
  %one = alloca [2 x i64]
  %other = alloca [2 x i64]
  %data = load ptr, ptr %closure
  %word = load i64, ptr %data
  store [2 x i64] [i64 1, i64 2], ptr %one
  store [2 x i64] [i64 3, i64 4], ptr %other
  %is_small = icmp ult i64 %word, 7
  %chosen = select i1 %is_small, ptr %one, ptr %other
  call void @llvm.memmove(ptr %one, ptr %chosen, i64 16, i1 false)
  %is_odd = trunc i64 %word to i1
  br i1 %is_odd, label %odd, label %join
odd:
  store volatile i64 0, ptr %data
  br label %join
join:
  %joined = phi ptr [ %one, %odd ], [ %other, %start ]
  call void @llvm.memmove(ptr %other, ptr %joined, i64 16, i1 false)
  %result = load i64, ptr %other
  store i64 %result, ptr %data
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
