; A difference's size, and its sum, take one instruction.
; RUN: %opt -S -passes=sheaf-ptx-differences %s | FileCheck %s

define void @differences(i32 %a, i32 %b, i32 %sum, ptr %out) {
; CHECK: [[ADDED:%.*]] = call i32 @llvm.nvvm.sad.i(i32 %a, i32 %b, i32 %sum)
; CHECK: store volatile i32 [[ADDED]]
  %first = sub nsw i32 %a, %b
  %size = call i32 @llvm.abs.i32(i32 %first, i1 true)
  %added = add i32 %sum, %size
  store volatile i32 %added, ptr %out
; CHECK: call i32 @llvm.nvvm.sad.i(i32 %b, i32 %a, i32 0)
  %second = sub nsw i32 %b, %a
  %alone = call i32 @llvm.abs.i32(i32 %second, i1 true)
  store volatile i32 %alone, ptr %out
; A difference that wraps has another size.
; CHECK: call i32 @llvm.abs.i32(i32 %wraps
  %wraps = sub i32 %a, %sum
  %other = call i32 @llvm.abs.i32(i32 %wraps, i1 false)
  store volatile i32 %other, ptr %out
  ret void
}
