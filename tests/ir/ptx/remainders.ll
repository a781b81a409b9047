; A loop of at most seven trips becomes runs of four, two and one.
; RUN: %opt -passes=sheaf-ptx-remainders -S %s | FileCheck %s

; CHECK-LABEL: @remainder
; CHECK: run:
; CHECK-COUNT-4: load float
; CHECK: ran:
; CHECK-COUNT-2: load float
; CHECK: br label
; CHECK: load float
; CHECK-NOT: load float
; CHECK: ret float
define float @remainder(ptr %values, i32 %length) {
entry:
  %left = and i32 %length, 7
  %is_whole = icmp eq i32 %left, 0
  br i1 %is_whole, label %done, label %body
body:
  %index = phi i32 [ 0, %entry ], [ %next, %body ]
  %before = phi float [ 0.0, %entry ], [ %total, %body ]
  %at = getelementptr float, ptr %values, i32 %index
  %value = load float, ptr %at
  %total = fadd float %before, %value
  %next = add nuw i32 %index, 1
  %is_last = icmp eq i32 %next, %left
  br i1 %is_last, label %done, label %body
done:
  %result = phi float [ 0.0, %entry ], [ %total, %body ]
  ret float %result
}

; With no test for zero, the counter may go all the way round.
; CHECK-LABEL: @unguarded
; CHECK-NOT: run:
define void @unguarded(ptr %cell, i32 %length) {
entry:
  %left = and i32 %length, 7
  br label %body
body:
  %index = phi i32 [ 0, %entry ], [ %next, %body ]
  store i32 %index, ptr %cell
  %next = add i32 %index, 1
  %is_last = icmp eq i32 %next, %left
  br i1 %is_last, label %done, label %body
done:
  ret void
}
