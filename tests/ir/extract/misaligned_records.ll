; A word in a record of 18 bytes is aligned to 2, unless the index is known to be even. A wide load from
; an array of scalars keeps its claim.
; RUN: %kernels %s | FileCheck %s

; CHECK-LABEL: define void @sheaf.kernel
; CHECK: load i32, ptr {{.*}}, align 2
; CHECK: load float, ptr {{.*}}, align 4
; CHECK: load <4 x float>, ptr {{.*}}, align 16
%record = type { half, [16 x i8] }

define void @entry(ptr %closure) {
  %data = load ptr, ptr %closure
  %index = load i64, ptr %data
  %field = getelementptr %record, ptr %data, i64 %index, i32 1
  %word = load i32, ptr %field, align 4
  store volatile i32 %word, ptr %data
  %even = and i64 %index, -2
  %record = getelementptr %record, ptr %data, i64 %even
  %number = load float, ptr %record, align 4
  store volatile float %number, ptr %data
  %element = getelementptr float, ptr %data, i64 %index
  %four = load <4 x float>, ptr %element, align 16
  store volatile <4 x float> %four, ptr %data
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
