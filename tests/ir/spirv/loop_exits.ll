; Each half of a loop's test gets a branch, and products in such a loop become `mad`.
; RUN: %opt -S -passes='function(sheaf-spirv-loop-exits,sheaf-spirv-math),verify' %s | FileCheck %s

; CHECK-LABEL: @search
; CHECK:       br i1 %in.time, label %[[SECOND:.*]], label %end
; CHECK:       [[SECOND]]:
; CHECK-NEXT:  %near = fcmp
; CHECK-NEXT:  br i1 %near, label %step, label %end
; CHECK:       call {{.*}}mad
; CHECK:       phi i32 [ %i, %[[SECOND]] ], [ %i, %test ]
; CHECK:       call float @llvm.fmuladd
define float @search(i32 %limit, float %c) {
start:
  br label %test
test:
  %i = phi i32 [ 0, %start ], [ %next, %step ]
  %x = phi float [ 0.0, %start ], [ %y, %step ]
  %in.time = icmp slt i32 %i, %limit
  %near = fcmp ole float %x, 4.0
  %again = select i1 %in.time, i1 %near, i1 false
  br i1 %again, label %step, label %end
step:
  %y = call float @llvm.fmuladd.f32(float %x, float %x, float %c)
  %next = add i32 %i, 1
  br label %test
end:
  %count = phi i32 [ %i, %test ]
  %real = sitofp i32 %count to float
  %result = call float @llvm.fmuladd.f32(float %real, float %real, float %c)
  ret float %result
}

; Only both together leave this loop.
; CHECK-LABEL: @leaves_by_both
; CHECK:       br i1 %done, label %end, label %test
define void @leaves_by_both(ptr %a, i1 %b) {
start:
  br label %test
test:
  %first = load volatile i1, ptr %a
  %done = and i1 %first, %b
  br i1 %done, label %end, label %test
end:
  ret void
}
