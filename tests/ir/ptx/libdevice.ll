; Precise math is copied from libdevice, so that the PTX calls nothing outside itself.
; REQUIRES: ptxas
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=.extern --implicit-check-not=sin.approx < %t.ptx
; RUN: %assemble %t.ptx

; CHECK: .entry sheaf_kernel(

define void @sheaf.kernel(ptr %closure) #0 {
  %sign = alloca i32
  %p = load ptr, ptr %closure
  %x = load float, ptr %p
  %a = call float @sinf(float %x)
  %b = call float @erff(float %a)
  %c = frem float %b, %x
  %d = call float @lgammaf_r(float %c, ptr %sign)
  %n = load i32, ptr %sign
  %e = call float @llvm.ldexp.f32.i32(float %d, i32 %n)
  %split = call { float, i32 } @llvm.frexp.f32.i32(float %e)
  %f = extractvalue { float, i32 } %split, 0
  %both = call { float, float } @llvm.sincos.f32(float %f)
  %g = extractvalue { float, float } %both, 1
  %small = fptrunc float %g to half
  %h = call half @llvm.tanh.f16(half %small)
  %large = fpext half %h to double
  %i = call double @erf(double %large)
  %whole = call i64 @lround(double %i)
  %j = call double @scalbln(double %i, i64 %whole)
  %k = call double @llvm.powi.f64.i32(double %j, i32 %n)
  %l = call double @cos(double %k)
  store double %l, ptr %p
  ret void
}

declare float @sinf(float)
declare float @erff(float)
declare float @lgammaf_r(float, ptr)
declare double @erf(double)
declare double @cos(double)
declare i64 @lround(double)
declare double @scalbln(double, i64)

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
