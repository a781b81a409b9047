; Pairs of casts, which the back end would merge into instructions of the wrong type.
; RUN: %check-spirv(0) | FileCheck %s

; CHECK:      [[X:%.+]] = OpLoad %ulong {{%.+}} Aligned 8
; CHECK:      [[LOW:%.+]] = OpUConvert %uint [[X]]
; CHECK-NEXT: OpBitwiseAnd %uint [[LOW]] %uint_255
; CHECK:      OpShiftLeftLogical %uint {{%.+}} %uint_16
; CHECK-NEXT: OpShiftRightArithmetic %uint {{%.+}} %uint_16

define void @sheaf.kernel(ptr %closure) "sheaf-closure"="16,8" {
  %x = load i64, ptr %closure, align 8
  %field = getelementptr i8, ptr %closure, i64 8
  %out = load ptr, ptr %field
  %byte = trunc i64 %x to i8
  store volatile i8 %byte, ptr %out
  %unsigned = zext i8 %byte to i32
  store volatile i32 %unsigned, ptr %out
  %short = trunc i64 %x to i16
  store volatile i16 %short, ptr %out
  %signed = sext i16 %short to i32
  store volatile i32 %signed, ptr %out
  ret void
}
