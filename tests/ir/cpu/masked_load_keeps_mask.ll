; RUN: %opt -passes='sheaf-cpu<4;16;always>' %s -S -o %t.ll && FileCheck %s < %t.ll
; RUN: llc %t.ll -o - | FileCheck %s --check-prefix=CODE

; The load and the product have one mask, and both other operands live on.
; CHECK:      [[LOADED:%.*]] = {{.*}}call <16 x float> @llvm.masked.load
; CHECK-NEXT: @llvm.arithmetic.fence.v16f32(<16 x float> [[LOADED]])

; CODE:      vmovups {{.*}} {%k{{.}}} {z}
; CODE-NEXT: ARITH_FENCE

target triple = "x86_64-pc-linux-gnu"

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-dimensions"="1"
    "sheaf-closure"="24,8" {
start:
  %from = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %to = load ptr, ptr %second
  %third = getelementptr ptr, ptr %closure, i64 2
  %weight = load float, ptr %third
  %item = call i64 @__sheaf_global_id(i32 0)
  %has_left = icmp ne i64 %item, 0
  br i1 %has_left, label %read, label %write

read:
  %before = add i64 %item, -1
  %left = getelementptr float, ptr %from, i64 %before
  %value = load float, ptr %left
  %weighted = call float @llvm.fma.f32(float %weight, float %value, float 0.0)
  br label %write

write:
  %sum = phi float [ 0.0, %start ], [ %weighted, %read ]
  %at = getelementptr float, ptr %to, i64 %item
  store float %sum, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
