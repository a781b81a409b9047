; The constant terms of an index are added last, in 64 bits.
; RUN: %opt -S -passes=sheaf-ptx-fixed-offsets,dce,instsimplify %s | FileCheck %s

define void @row(ptr %data, i32 %row, i32 %x, i32 %count) {
start:
  br label %short
; CHECK-LABEL: short:
; CHECK:      [[ROW:%.*]] = sext i32 %row to i64
; CHECK-NEXT: [[X:%.*]] = sext i32 %x to i64
; CHECK-NEXT: [[BASE:%.*]] = add i64 [[ROW]], [[X]]
; CHECK-NEXT: [[I:%.*]] = sext i32 %i to i64
; CHECK-NEXT: sub i64 [[BASE]], [[I]]
short:
  %i = phi i32 [ 0, %start ], [ %next, %short ]
  %moved = sub nsw i32 %row, %i
  %sum = add nsw i32 %moved, %x
  %index = sext i32 %sum to i64
  %at = getelementptr float, ptr %data, i64 %index
  store float 0.0, ptr %at
; A sum that may wrap stays.
; CHECK: sext i32 %wraps to i64
  %wraps = add i32 %x, %i
  %wrapped = sext i32 %wraps to i64
  %there = getelementptr float, ptr %data, i64 %wrapped
  store float 1.0, ptr %there
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %short, label %long
; So does a sum with the counter of a loop that will not be unrolled whole.
; CHECK: sext i32 %far to i64
long:
  %k = phi i32 [ 0, %short ], [ %step, %long ]
  %far = add nsw i32 %row, %k
  %wide = sext i32 %far to i64
  %place = getelementptr float, ptr %data, i64 %wide
  store float 2.0, ptr %place
  %step = add nsw i32 %k, 1
  %again = icmp slt i32 %step, %count
  br i1 %again, label %long, label %end
end:
  ret void
}
