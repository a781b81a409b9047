; A product that Intel's CPU runtime would shift wrongly, as tests/opencl/faults/short_product.c shows.
; RUN: %opt -passes=sheaf-spirv-short-products -S %s | FileCheck %s

; CHECK-LABEL: @logical
; CHECK:      [[ABOVE_A:%.+]] = add i64 [[A:%.+]], 1
; CHECK-NEXT: [[ABOVE_B:%.+]] = add i64 [[B:%.+]], 1
; CHECK-NEXT: [[LARGER:%.+]] = mul i64 [[ABOVE_A]], [[ABOVE_B]]
; CHECK-NEXT: [[SUM:%.+]] = add i64 [[A]], [[B]]
; CHECK-NEXT: [[LESS:%.+]] = sub i64 [[LARGER]], [[SUM]]
; CHECK-NEXT: [[PRODUCT:%.+]] = sub i64 [[LESS]], 1
; CHECK-NEXT: lshr i64 [[PRODUCT]], 16
define i64 @logical(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %p = mul i64 %x, %y
  %r = lshr i64 %p, 16
  ret i64 %r
}

; CHECK-LABEL: @arithmetic
; CHECK-COUNT-2: sub i64
; CHECK-NEXT:    ashr i64
define i64 @arithmetic(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %p = mul i64 %x, %y
  %r = ashr i64 %p, 16
  ret i64 %r
}

; CHECK-LABEL: @other_distance
; CHECK: lshr i64 %p, 15
define i64 @other_distance(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %p = mul i64 %x, %y
  %r = lshr i64 %p, 15
  ret i64 %r
}
