; The high half of a product stays in vector registers.
; RUN: %opt -passes='sheaf-cpu<4;16>' %s -o %t.bc && llc %t.bc -o - \
; RUN:   | FileCheck %s --implicit-check-not=mulx --implicit-check-not=vpextrq
; RUN: sed s/zext/sext/ %s | %opt -passes='sheaf-cpu<4;16>' -o %t.bc && llc %t.bc -o - \
; RUN:   | FileCheck %s --implicit-check-not=mulx --implicit-check-not=vpextrq
; CHECK: vpmuludq

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="16,8" {
  %data = load ptr, ptr %closure
  %field = getelementptr inbounds i8, ptr %closure, i64 8
  %factor = load i64, ptr %field
  %id = call i64 @__sheaf_global_id(i32 0)
  %at = getelementptr inbounds i64, ptr %data, i64 %id
  %value = load i64, ptr %at
  %x = zext i64 %value to i128
  %y = zext i64 %factor to i128
  %product = mul i128 %x, %y
  %shifted = lshr i128 %product, 64
  %high = trunc i128 %shifted to i64
  %low = trunc i128 %product to i64
  %mixed = xor i64 %high, %low
  store i64 %mixed, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
