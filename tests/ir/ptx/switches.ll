; A switch that only chooses a value becomes selects. One whose cases do more stays.
; RUN: %opt -passes=sheaf-ptx-switches -S %s | FileCheck %s

; CHECK-LABEL: @chooses
; CHECK: [[IS_A:%.*]] = icmp eq i8 %letter, 65
; CHECK: [[A:%.*]] = select i1 [[IS_A]], i32 84, i32 78
; CHECK: [[IS_C:%.*]] = icmp eq i8 %letter, 67
; CHECK: select i1 [[IS_C]], i32 %given, i32 [[A]]
; CHECK-NOT: switch
define i32 @chooses(i8 %letter, i32 %given) {
entry:
  switch i8 %letter, label %other [ i8 65, label %done
                                    i8 67, label %c ]
c:
  br label %done
other:
  br label %done
done:
  %result = phi i32 [ 84, %entry ], [ %given, %c ], [ 78, %other ]
  ret i32 %result
}

; CHECK-LABEL: @stores
; CHECK: switch i8
define void @stores(i8 %letter, ptr %cell) {
entry:
  switch i8 %letter, label %done [ i8 65, label %a ]
a:
  store i8 0, ptr %cell
  br label %done
done:
  ret void
}
