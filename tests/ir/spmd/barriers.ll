; RUN: %opt -passes=spmd-barriers -S %s | FileCheck %s

; The loaded value is saved, and the address is computed again.
; CHECK-LABEL: @saves_or_recomputes(
; CHECK: switch i32 %state, label
; CHECK-NEXT: i32 2, label %resume
; CHECK: %value = load i32, ptr %at
; CHECK-NEXT: %[[SLOT:.*]] = getelementptr inbounds i8, ptr %frame, i64 24
; CHECK-NEXT: store i32 %value, ptr %[[SLOT]]
; CHECK-NEXT: store i32 2, ptr %frame
; CHECK-NEXT: ret void
; CHECK: resume:
; CHECK: %[[AT:.*]] = getelementptr i32, ptr %p, i64 %id
; CHECK: %[[VALUE:.*]] = load i32
; CHECK: store i32 %[[VALUE]], ptr %[[AT]]
; CHECK-NEXT: store i32 0, ptr %frame
define void @saves_or_recomputes(ptr %p, i64 %id, ptr "spmd-frame" %frame, i32 "spmd-state" %state) {
  %at = getelementptr i32, ptr %p, i64 %id
  %value = load i32, ptr %at
  call void @__sheaf_group_barrier(i32 2)
  store i32 %value, ptr %at
  ret void
}

; CHECK-LABEL: @conditional_in_loop(
; CHECK: i32 2, label
; CHECK-NEXT: i32 5, label
; CHECK-NOT: alloca
; CHECK-NOT: call void
; CHECK: store i32 5, ptr %frame
; CHECK-NOT: call void
; CHECK: {{^}}}
define void @conditional_in_loop(i32 %n, ptr "spmd-frame" %frame, i32 "spmd-state" %state) {
  %array = alloca [8 x i32]
  br label %loop
loop:
  %k = phi i32 [ 0, %0 ], [ %next, %latch ]
  %odd = trunc i32 %k to i1
  br i1 %odd, label %wait, label %latch
wait:
  call void @__sheaf_group_barrier(i32 2)
  call void @__sheaf_sub_group_barrier(i32 1)
  br label %latch
latch:
  %at = getelementptr i32, ptr %array, i32 %k
  store i32 %k, ptr %at
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @__sheaf_group_barrier(i32)
declare void @__sheaf_sub_group_barrier(i32)
