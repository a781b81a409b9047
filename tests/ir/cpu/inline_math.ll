; RUN: %opt -passes='sheaf-cpu<4>' -S %s | FileCheck %s --check-prefix=AVX512 --implicit-check-not=_ZGV
; RUN: %opt -passes='sheaf-cpu<3>' -S %s | FileCheck %s --check-prefix=AVX2 --implicit-check-not=_ZGV

; libmvec is too loose or too slow for these, and none runs lane by lane.
; AVX512-NOT: call float
; AVX512: @llvm.x86.avx512.rsqrt14.ps.512
; AVX2-NOT: call float
; AVX2: @llvm.sqrt.v16f32

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %x = load float, ptr %at
  %logarithm = call float @llvm.log10.f32(float %x)
  %power = call float @llvm.pow.f32(float %logarithm, float %x)
  %large = call float @llvm.exp10.f32(float %power)
  %error = call float @erff(float %large)
  %result = call float @__sheaf_rsqrt_f32(float %error)
  store float %result, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
declare float @erff(float) memory(none) nounwind willreturn
declare float @__sheaf_rsqrt_f32(float)
