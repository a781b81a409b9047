; A product that Intel's CPU runtime would shift wrongly, as tests/opencl/faults/short_product.c shows.
; RUN: %opt -passes=sheaf-spirv-short-products -S %s | FileCheck %s

; CHECK-LABEL: @logical
; CHECK:      [[RAISED:%.+]] = xor i16 %a, -32768
; CHECK:      zext i16 [[RAISED]] to i64
; CHECK:      [[PRODUCT:%.+]] = sub i64
; CHECK-NEXT: lshr i64 [[PRODUCT]], 16
define i64 @logical(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %p = mul i64 %x, %y
  %r = lshr i64 %p, 16
  ret i64 %r
}

; CHECK-LABEL: @arithmetic
; CHECK: ashr i64 %p, 16
define i64 @arithmetic(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %p = mul i64 %x, %y
  %r = ashr i64 %p, 16
  ret i64 %r
}
