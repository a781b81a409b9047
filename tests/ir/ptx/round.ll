; Rounding half away from zero is a sum and a truncation.
; RUN: %ptx'<sm_75>' %s | FileCheck %s --implicit-check-not=selp

; CHECK: add.rz.f32
; CHECK: cvt.rzi.f32.f32
define void @sheaf.kernel(ptr %closure) "sheaf-kind"="single_task" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %x = load float, ptr %data
  %whole = call float @llvm.round.f32(float %x)
  store float %whole, ptr %data
  ret void
}
