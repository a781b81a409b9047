; The sine and the cosine of one double come from one call. Another angle's function stays apart.
; RUN: %opt -passes=sheaf-ptx-math -S %s | FileCheck %s --implicit-check-not=@__nv_sin\(

; CHECK: call void @__nv_sincos(double %x,
; CHECK: call {{.*}}@__nv_cos(double %y)
define double @turn(double %x, double %y) {
  %cosine = call double @llvm.cos(double %x)
  %sine = call double @llvm.sin(double %x)
  %other = call double @llvm.cos(double %y)
  %result = call double @llvm.fma(double %cosine, double %sine, double %other)
  ret double %result
}
