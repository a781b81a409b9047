; Math that needs no toolkit: instructions, approximations, half pairs and 128-bit conversions.
; RUN: %ptx'<sm_75;toolkit=%t.absent>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=call < %t.ptx
; RUN: %assemble %t.ptx

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %x = load float, ptr %p
; CHECK: sqrt.rn.f32
  %a = call float @sqrtf(float %x)
; CHECK: rsqrt.approx.f32
  %b = call float @__sheaf_rsqrt_f32(float %a)
; CHECK: div.rn.f32
  %c = fdiv float %x, %b
; CHECK: div.approx.f32
  %d = fdiv afn arcp float %x, %c
; CHECK: sin.approx.ftz.f32
  %e = call afn float @sinf(float %d)
; CHECK: ex2.approx.ftz.f32
  %f = call afn float @llvm.exp.f32(float %e)
; CHECK: lg2.approx.ftz.f32
; CHECK: ex2.approx.ftz.f32
  %g = call afn float @powf(float %f, float %x)
; Without leave to contract, `.rn` stops ptxas from fusing these.
; CHECK: mul.rn.f32
; CHECK: add.rn.f32
  %h = fmul float %g, %g
  %i = fadd float %h, %x
; CHECK: fma.rn.f32
  %j = call float @llvm.fmuladd.f32(float %i, float %i, float %x)
  store volatile float %j, ptr %p

; CHECK-COUNT-2: cos.approx.ftz.f32
  %pair = load volatile <2 x float>, ptr %p
  %cosines = call afn <2 x float> @llvm.cos.v2f32(<2 x float> %pair)
  store volatile <2 x float> %cosines, ptr %p

; CHECK: cvt.rn.f64.u64
; CHECK: cvt.rzi.u64.f64
  %long = load volatile i128, ptr %p
  %real = sitofp i128 %long to double
  %root = call double @sqrt(double %real)
  %back = fptosi double %root to i128
  store volatile i128 %back, ptr %p

; CHECK: mul.rn.f16x2
  %second = getelementptr inbounds half, ptr %p, i64 1
  %low = load half, ptr %p, align 4
  %high = load half, ptr %second, align 2
  %low.squared = fmul half %low, %low
  %high.squared = fmul half %high, %high
  store half %low.squared, ptr %p, align 4
  store half %high.squared, ptr %second, align 2
  ret void
}

declare float @sqrtf(float) memory(none)
declare double @sqrt(double) memory(none)
declare float @sinf(float) memory(none)
declare float @powf(float, float) memory(none)
declare float @__sheaf_rsqrt_f32(float) memory(none)

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
