; Small whole powers become products, and other powers stay.
; RUN: %kernels %s | FileCheck %s

; CHECK-LABEL: define void @sheaf.kernel
; CHECK:      [[X:%.*]] = load double
; CHECK-NEXT: [[SQUARE:%.*]] = fmul double [[X]], [[X]]
; CHECK-NEXT: [[CUBE:%.*]] = fmul double [[SQUARE]], [[X]]
; CHECK-NEXT: call double @pow(double [[CUBE]], double 2.5
; CHECK:      [[TWICE:%.*]] = fmul float [[Y:%.*]], [[Y]]
; CHECK-NEXT: [[FOURTH:%.*]] = fmul float [[TWICE]], [[TWICE]]
; CHECK-NEXT: call float @powf(float [[FOURTH]], float 5.0
define void @entry(ptr %closure) {
  %data = load ptr, ptr %closure
  %x = load double, ptr %data
  %cube = call double @pow(double %x, double 3.0)
  %fractional = call double @pow(double %cube, double 2.5)
  %y = fptrunc double %fractional to float
  %fourth = call float @llvm.pow.f32(float %y, float 4.0)
  %fifth = call float @powf(float %fourth, float 5.0)
  store float %fifth, ptr %data
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}

declare double @pow(double, double)
declare float @powf(float, float)
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
