; RUN: %opt -passes='spmd-vectorise<4>' -S %s | FileCheck %s

; CHECK-LABEL: @uniform_branch_stays(
; CHECK: br i1 %flag
; CHECK-NOT: masked
; CHECK: store <4 x i32> splat (i32 7)
; CHECK-NOT: masked
define void @uniform_branch_stays(ptr %p, i1 %flag, i64 "spmd-consecutive" %id) {
  br i1 %flag, label %then, label %exit
then:
  %to = getelementptr i32, ptr %p, i64 %id
  store i32 7, ptr %to
  br label %exit
exit:
  ret void
}

; One copy for all lanes, one under a mask, and neither runs for none.
; CHECK-LABEL: @divergent_branch(
; CHECK: %positive = icmp sgt <4 x i32>
; CHECK: %[[BITS:.*]] = bitcast <4 x i1> %positive to i4
; CHECK: icmp eq i4 %[[BITS]], -1
; CHECK-DAG: icmp ne i4 %[[BITS]], 0
; CHECK-DAG: store <4 x i32> zeroinitializer
; CHECK-DAG: @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, {{.*}}, <4 x i1> %positive)
define void @divergent_branch(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  %value = load i32, ptr %at
  %positive = icmp sgt i32 %value, 0
  br i1 %positive, label %then, label %exit
then:
  store i32 0, ptr %at
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @short_arms_blend(
; CHECK-NOT: br
; CHECK: select <4 x i1>
; CHECK-NOT: br
; CHECK: store <4 x i32>
define void @short_arms_blend(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  %value = load i32, ptr %at
  %positive = icmp sgt i32 %value, 0
  br i1 %positive, label %then, label %exit
then:
  %doubled = shl i32 %value, 1
  br label %exit
exit:
  %result = phi i32 [ %doubled, %then ], [ 5, %0 ]
  store i32 %result, ptr %at
  ret void
}

; CHECK-LABEL: @uniform_loop_under_mask(
; CHECK: phi i32
; CHECK: %more = icmp ult i32 %next, %n
; CHECK-NEXT: br i1 %more
define void @uniform_loop_under_mask(ptr %p, i32 %n, i64 "spmd-consecutive" %id) {
  %odd = trunc i64 %id to i1
  br i1 %odd, label %loop, label %exit
loop:
  %k = phi i32 [ 0, %0 ], [ %next, %loop ]
  store i32 %k, ptr %p
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each lane keeps the value with which it left.
; CHECK-LABEL: @divergent_loop(
; CHECK: %[[LIVE:.*]] = phi <4 x i1> [ splat (i1 true),
; CHECK: %more = icmp ult <4 x i32> %next
; CHECK: %[[STAY:.*]] = select <4 x i1> %[[LIVE]], <4 x i1> %more, <4 x i1> zeroinitializer
; CHECK: %[[KEPT:.*]] = select <4 x i1> %{{.*}}, <4 x i32> %next, <4 x i32>
; CHECK: bitcast <4 x i1> %[[STAY]] to i4
; CHECK: store <4 x i32> %[[KEPT]]
define void @divergent_loop(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  %start = load i32, ptr %at
  br label %loop
loop:
  %x = phi i32 [ %start, %0 ], [ %next, %loop ]
  %next = mul i32 %x, 3
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %exit
exit:
  store i32 %next, ptr %at
  ret void
}

; CHECK-LABEL: @tail(
; CHECK: icmp eq i32 %active, 4
; CHECK-DAG: store <4 x i32> zeroinitializer
; CHECK-DAG: icmp slt <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; CHECK-DAG: @llvm.masked.store
define void @tail(ptr %p, i32 "spmd-active" %active, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  store i32 0, ptr %at
  ret void
}

; CHECK-LABEL: @irreducible(
; CHECK: add <4 x i32>
; CHECK: store <4 x i32>
define void @irreducible(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  %start = load i32, ptr %at
  %odd = trunc i32 %start to i1
  br i1 %odd, label %a, label %b
a:
  %x = phi i32 [ %start, %0 ], [ %y.next, %b ]
  %x.next = add i32 %x, 3
  br label %b
b:
  %y = phi i32 [ %start, %0 ], [ %x.next, %a ]
  %y.next = mul i32 %y, 5
  %more = icmp ult i32 %y.next, 1000
  br i1 %more, label %a, label %exit
exit:
  store i32 %y.next, ptr %at
  ret void
}
