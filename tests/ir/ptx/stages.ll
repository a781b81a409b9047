; A long loop whose counter doubles is unrolled whole, so it divides by constants. Its sines are
; arithmetic, and only their huge angles are left to libdevice.
; REQUIRES: ptxas
; RUN: %opt -disable-output -passes='sheaf-ptx<sm_75>' %s | FileCheck %s --implicit-check-not=div.rn
; CHECK-COUNT-18: call.uni {{.*}}__nv_sinf

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="single_task" "sheaf-closure"="8,8" {
entry:
  %data = load ptr, ptr %closure
  %first = load float, ptr %data
  br label %stage
stage:
  %span = phi i32 [ 1, %entry ], [ %twice, %stage ]
  %x = phi float [ %first, %entry ], [ %next, %stage ]
  %divisor = sitofp i32 %span to float
  %angle = fdiv float %x, %divisor
  %sine = call float @llvm.sin.f32(float %angle)
  %next = call float @llvm.sin.f32(float %sine)
  %twice = shl i32 %span, 1
  %more = icmp ult i32 %twice, 512
  br i1 %more, label %stage, label %end
end:
  store float %next, ptr %data
  ret void
}
