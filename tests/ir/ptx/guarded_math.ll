; A root or a division stays behind the test that keeps its slow operands out.
; RUN: %opt -S -mtriple=nvptx64 -passes='function(sheaf-ptx-pin-math),default<O3>,function(sheaf-ptx-unpin-math)' %s \
; RUN:   | FileCheck %s --implicit-check-not='call float @sheaf.pin'

; CHECK-LABEL: @behind_a_branch
; CHECK:       br i1
; CHECK:       call float @llvm.sqrt.f32(float %x)
define float @behind_a_branch(float %x) {
start:
  %real = fcmp ogt float %x, 0.0
  br i1 %real, label %root, label %end
root:
  %y = call float @llvm.sqrt.f32(float %x)
  br label %end
end:
  %result = phi float [ %y, %root ], [ 0.0, %start ]
  ret float %result
}

; CHECK-LABEL: @behind_a_select
; CHECK:       br i1
; CHECK:       fdiv double %sum
; CHECK:       phi double {{.*}}-1.0
define double @behind_a_select(double %sum, i32 %count) {
  %divisor = sitofp i32 %count to double
  %mean = fdiv double %sum, %divisor
  %more = fadd double %mean, 2.0
  %none = icmp eq i32 %count, 0
  %result = select i1 %none, double -1.0, double %more
  ret double %result
}

; CHECK-LABEL: @behind_another_test
; CHECK-NOT:   br
; CHECK:       select
define float @behind_another_test(float %x, float %y) {
  %root = call float @llvm.sqrt.f32(float %x)
  %wanted = fcmp ogt float %y, 0.0
  %result = select i1 %wanted, float %root, float 0.0
  ret float %result
}
