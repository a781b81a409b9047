; An angle's sine and cosine share one reduction and both series.
; REQUIRES: ptxas
; RUN: %opt -disable-output -passes='sheaf-ptx<sm_75>' %s | sed -n '/^.visible .entry/,/^}/p' > %t
; RUN: grep -c fma.rn %t | grep -x 12

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="single_task" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %angle = load float, ptr %data
  %sine = call float @llvm.sin.f32(float %angle)
  %cosine = call float @llvm.cos.f32(float %angle)
  %both = fsub float %sine, %cosine
  store float %both, ptr %data
  ret void
}
