; An integer that fits 32 bits is converted as one.
; RUN: %opt -S -passes=sheaf-ptx-conversions %s | FileCheck %s

define void @convert(i64 %x, ptr %out) {
; CHECK: uitofp i32
  %top = lshr i64 %x, 32
  %a = sitofp i64 %top to float
  store volatile float %a, ptr %out
; CHECK: sitofp i32
  %signed = ashr i64 %x, 32
  %b = sitofp i64 %signed to double
  store volatile double %b, ptr %out
; CHECK: uitofp i64 %signed
  %c = uitofp i64 %signed to float
  store volatile float %c, ptr %out
; CHECK: sitofp i64 %longer
  %longer = lshr i64 %x, 31
  %d = sitofp i64 %longer to float
  store volatile float %d, ptr %out
  ret void
}
