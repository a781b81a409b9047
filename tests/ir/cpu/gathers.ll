; RUN: %opt -passes='sheaf-cpu<4;16;always>' %s -o %t.bc && llc %t.bc -o - \
; RUN:   | FileCheck %s --check-prefix=AVX512 --implicit-check-not=vgatherq
; RUN: %opt -passes='sheaf-cpu<3;8;always>' -S %s | FileCheck %s --check-prefix=AVX2

; An int index gets the instruction for 16 lanes, though the optimiser moves `offset` elsewhere.
; The long index goes lane by lane.
; AVX512: vgatherdps {{.*}}%zmm

; AVX2-NOT: masked.{{gather|scatter}}
; AVX2: %[[SPARE:[0-9]+]] = alloca float
; AVX2-NOT: masked.{{gather|scatter}}
; AVX2: insertelement <8 x ptr> poison, ptr %[[SPARE]]
; AVX2-NOT: masked.{{gather|scatter}}

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %offset = load i64, ptr %data
  %id = call i64 @__sheaf_global_id(i32 0)
  %int.at = getelementptr i32, ptr %data, i64 %id
  %int = load i32, ptr %int.at
  %wide = zext nneg i32 %int to i64
  %row = getelementptr float, ptr %data, i64 %wide
  %x.at = getelementptr float, ptr %row, i64 %offset
  %x = load float, ptr %x.at
  %long.at = getelementptr i64, ptr %data, i64 %id
  %long = load i64, ptr %long.at
  %y.at = getelementptr float, ptr %data, i64 %long
  %y = load float, ptr %y.at
  %sum = fadd float %x, %y
  store float %sum, ptr %y.at
  ret void
}

declare i64 @__sheaf_global_id(i32)
