; RUN: %opt -passes='sheaf-cpu<4;8;always>' %s -S -o %t.ll && FileCheck %s < %t.ll
; RUN: llc %t.ll -o /dev/null

; Every second element of four registers is narrowed to fill half of one.
; CHECK: shufflevector <16 x i64>
; CHECK: @llvm.arithmetic.fence

target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-dimensions"="1"
    "sheaf-closure"="16,8" {
  %from = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %to = load ptr, ptr %second
  %item = call i64 @__sheaf_global_id(i32 0)
  %pair = getelementptr [2 x i64], ptr %from, i64 %item
  %wide = load i64, ptr %pair
  %narrow = trunc i64 %wide to i16
  %less = add i16 %narrow, -1
  %at = getelementptr i16, ptr %to, i64 %item
  store i16 %less, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
