; RUN: %check-spirv(0) | FileCheck %s --implicit-check-not=ContractionOff --implicit-check-not='|Fast'

; `reassoc` must not become `Fast`, which would rule out NaN.
; CHECK: FPFastMathMode NSZ
; CHECK: OpExtInst %float {{%.+}} erf
; CHECK: OpExtInst %float {{%.+}} native_exp
; CHECK: OpExtInst %float {{%.+}} fmod
; CHECK: OpExtInst %float {{%.+}} remquo
; CHECK: OpExtInst %float {{%.+}} fma
; CHECK: OpExtInst %double {{%.+}} rsqrt

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %x = load float, ptr %p
  %a = call float @erff(float %x)
  %b = call afn float @expf(float %a)
  %c = frem float %b, %x
  %d = call float @remquof(float %c, float %x, ptr %p)
  %e = call float @llvm.fmuladd.f32(float %d, float %x, float %x)
  %f = fmul reassoc nsz contract float %e, %x
  %g = fpext float %f to double
  %h = call double @__sheaf_rsqrt_f64(double %g)
  store double %h, ptr %p
  ret void
}

declare float @erff(float) memory(none)
declare float @expf(float) memory(none)
declare float @remquof(float, float, ptr) memory(argmem: write)
declare double @__sheaf_rsqrt_f64(double) memory(none)

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
