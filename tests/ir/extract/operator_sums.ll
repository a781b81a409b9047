; A sum that an operator has marked takes in a product that nothing else uses.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=1.000000e+00

; CHECK-LABEL: define void @sheaf.kernel
; CHECK:      [[X:%.*]] = load float
; CHECK:      [[MINUS:%.*]] = fneg float [[X]]
; CHECK-NEXT: [[FUSED:%.*]] = call float @llvm.fmuladd.f32(float [[MINUS]], float 3.000000e+00, float [[X]])
; CHECK-NEXT: [[SHARED:%.*]] = fmul float [[FUSED]], [[X]]
; CHECK-NEXT: fadd float [[SHARED]], [[X]]
; CHECK:      [[H:%.*]] = load half
; CHECK-NEXT: call half @llvm.fmuladd.f16(half [[H]], half [[H]], half 0xH4000)
define void @entry(ptr %closure) {
  %data = load ptr, ptr %closure
  %x = load float, ptr %data
  %alone = fmul float %x, 3.0
  %negated = fneg float %alone
  %difference = call float @llvm.fmuladd.f32(float %x, float 1.0, float %negated)
  %shared = fmul float %difference, %x
  %sum = call float @llvm.fmuladd.f32(float %shared, float 1.0, float %x)
  store volatile float %sum, ptr %data
  store volatile float %shared, ptr %data

  %h = load half, ptr %data
  %wide = fpext half %h to float
  %square = fmul float %wide, %wide
  %rounded = fptrunc float %square to half
  %term = fpext half %rounded to float
  %total = call float @llvm.fmuladd.f32(float %term, float 1.0, float 2.0)
  %result = fptrunc float %total to half
  store half %result, ptr %data
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}

declare double @pow(double, double)
declare float @powf(float, float)
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
