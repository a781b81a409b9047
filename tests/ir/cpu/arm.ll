; RUN: %opt -passes='sheaf-cpu<2;8;always>' %s -o %t.bc && llc %t.bc -o - \
; RUN:   | FileCheck %s --check-prefix=NEON --implicit-check-not='{{z[0-9]+\.}}' --implicit-check-not=_ZGV
; RUN: %opt -passes='sheaf-cpu<4;8;always>' %s -o %t.bc && llc %t.bc -o - \
; RUN:   | FileCheck %s --check-prefix=SVE --implicit-check-not=_ZGV

; The C library has no vector functions there, so Sheaf's own are inlined. Only SVE masks a store.
; NEON-DAG: fmla v{{[0-9]+}}.
; NEON-DAG: fcmgt v{{[0-9]+}}.4s
; SVE: st1w { z{{[0-9]+}}.s }, p

target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-unknown-linux-gnu"

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-dimensions"="1"
    "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %item = call i64 @__sheaf_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %item
  %x = load float, ptr %at
  %is_positive = fcmp ogt float %x, 0.0
  br i1 %is_positive, label %change, label %exit
change:
  %y = call float @llvm.tanh.f32(float %x)
  store float %y, ptr %at
  br label %exit
exit:
  ret void
}

declare i64 @__sheaf_global_id(i32)
