; A minimum of integers is a select, which a driver can see to be the same for all work-items.
; RUN: %opt -S -passes=sheaf-spirv-intrinsics %s | FileCheck %s --implicit-check-not='= call'

; CHECK: icmp ult i64 %a, %b
; CHECK: icmp sgt i64
define i64 @clamp(i64 %a, i64 %b, i64 %c) {
  %low = call i64 @llvm.umin.i64(i64 %a, i64 %b)
  %high = call i64 @llvm.smax.i64(i64 %low, i64 %c)
  ret i64 %high
}
