; RUN: %opt -passes='sheaf-cpu<1>' -S %s | FileCheck %s --check-prefix=BASELINE
; RUN: %opt -passes='sheaf-cpu<3;8>' -S %s | FileCheck %s --check-prefix=VECTOR
; RUN: %opt -passes='sheaf-cpu<3;8>' %s -o %t.bc && llc %t.bc -o - | FileCheck %s --check-prefix=AVX2
; RUN: %opt -passes='sheaf-cpu<4>' %s -o %t.bc && llc %t.bc -o - | FileCheck %s --check-prefix=AVX512

; BASELINE: stays scalar because x86-64 level 1
; BASELINE: flags: 0x0
; BASELINE-NOT: x float>
; BASELINE: "target-cpu"="x86-64"

; The kernel narrows its id, so the vector code asks for ids that fit, and needs no gather.
; VECTOR: vectorised with 8 lanes
; VECTOR: flags: 0x21
; VECTOR-NOT: masked.gather
; VECTOR: fmul <8 x float>
; VECTOR-NOT: masked.gather
; VECTOR: @llvm.masked.store.v8f32
; VECTOR-NOT: masked.gather

; AVX2: vmulps {{.*}}%ymm
; AVX2: vmaskmovps
; AVX512: vmulps {{.*}}%zmm
; AVX512: vmovups {{.*}}{%k

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %i = trunc i64 %id to i32
  %next = add nsw i32 %i, 1
  %index = sext i32 %next to i64
  %at = getelementptr inbounds float, ptr %data, i64 %index
  %x = load float, ptr %at
  %y = fmul float %x, 3.0
  store float %y, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
