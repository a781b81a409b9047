; RUN: %opt -passes='spmd-vectorise<4>' -S %s | FileCheck %s

; CHECK-LABEL: @reversed(
; CHECK: getelementptr i32, ptr %from, i64 -3
; CHECK: load <4 x i32>
; CHECK: shufflevector {{.*}} <i32 3, i32 2, i32 1, i32 0>
define void @reversed(ptr %p, ptr %q, i64 %n, i64 "spmd-consecutive" %id) {
  %index = sub i64 %n, %id
  %from = getelementptr i32, ptr %p, i64 %index
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %q, i64 %id
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @structure_fields(
; CHECK: load <8 x float>
; CHECK-DAG: <i32 0, i32 2, i32 4, i32 6>
; CHECK-DAG: <i32 1, i32 3, i32 5, i32 7>
; CHECK-NOT: load
; CHECK: <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
; CHECK: store <8 x float>
define void @structure_fields(ptr %p, i64 "spmd-consecutive" %id) {
  %x.at = getelementptr [2 x float], ptr %p, i64 %id
  %y.at = getelementptr i8, ptr %x.at, i64 4
  %x = load float, ptr %x.at
  %y = load float, ptr %y.at
  store float %y, ptr %x.at
  store float %x, ptr %y.at
  ret void
}

; The load stops at the last byte it needs, and the store leaves the gaps alone.
; CHECK-LABEL: @gaps(
; CHECK: @llvm.masked.load.v8i32.p0({{.*}}, <8 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 false>
; CHECK: @llvm.masked.scatter
define void @gaps(ptr %p, ptr %q, i64 "spmd-consecutive" %id) {
  %from = getelementptr [2 x i32], ptr %p, i64 %id
  %value = load i32, ptr %from
  %to = getelementptr [2 x i32], ptr %q, i64 %id
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @index_that_may_wrap(
; CHECK: icmp ule i32
; CHECK: regular:
; CHECK-NEXT: store <4 x i32> zeroinitializer
; CHECK: irregular:
; CHECK: zext <4 x i32>
; CHECK: @llvm.masked.scatter
define void @index_that_may_wrap(ptr %p, i32 %k, i32 "spmd-consecutive" %id) {
  %sum = add i32 %id, %k
  %index = zext i32 %sum to i64
  %to = getelementptr i32, ptr %p, i64 %index
  store i32 0, ptr %to
  ret void
}

; CHECK-LABEL: @private_array(
; CHECK: alloca [256 x i8]
; CHECK-NOT: gather
; CHECK: store <4 x i32>
; CHECK-NOT: gather
; CHECK: load <4 x i32>
define void @private_array(ptr %p, i64 %j, i64 %k, i32 "spmd-lane" %lane) {
  %array = alloca [16 x i32]
  %to = getelementptr i32, ptr %array, i64 %j
  store i32 %lane, ptr %to
  %from = getelementptr i32, ptr %array, i64 %k
  %value = load i32, ptr %from
  store i32 %value, ptr %p
  ret void
}

; LLVM may hoist the choice of lane to where the mask is empty. It must stay within the vector.
; CHECK-LABEL: @last_lane_wins(
; CHECK: %[[SOME:.*]] = or i4 %{{.*}}, 1
; CHECK: @llvm.ctlz.i4(i4 %[[SOME]]
define void @last_lane_wins(ptr %p, ptr %q, i64 "spmd-consecutive" %id) {
  %at = getelementptr i32, ptr %p, i64 %id
  %value = load i32, ptr %at
  %wanted = icmp ugt i32 %value, 7
  br i1 %wanted, label %then, label %exit
then:
  store i32 %value, ptr %q
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @fields_updated_in_turn(
; CHECK: load <8 x i32>
; CHECK-NOT: {{load|scatter}}
; CHECK: store <8 x i32>
define void @fields_updated_in_turn(ptr %p, i64 "spmd-consecutive" %id) {
  %x.at = getelementptr [2 x i32], ptr %p, i64 %id
  %y.at = getelementptr i8, ptr %x.at, i64 4
  %x = load i32, ptr %x.at
  %x.next = add i32 %x, 1
  store i32 %x.next, ptr %x.at
  %y = load i32, ptr %y.at
  %y.next = add i32 %y, 1
  store i32 %y.next, ptr %y.at
  ret void
}

; The second load must see the store.
; CHECK-LABEL: @field_written_in_between(
; CHECK: @llvm.masked.load
; CHECK: @llvm.masked.scatter
; CHECK: @llvm.masked.load
define void @field_written_in_between(ptr %p, ptr %q, i64 "spmd-consecutive" %id) {
  %x.at = getelementptr [2 x i32], ptr %p, i64 %id
  %y.at = getelementptr i8, ptr %x.at, i64 4
  %x = load i32, ptr %x.at
  store i32 %x, ptr %y.at
  %y = load i32, ptr %y.at
  %to = getelementptr i32, ptr %q, i64 %id
  store i32 %y, ptr %to
  ret void
}

; CHECK-LABEL: @scattered_pairs(
; CHECK: @llvm.masked.gather.v4i64
; CHECK-NOT: gather
; CHECK: @llvm.masked.scatter.v4i64
define void @scattered_pairs(ptr %p, i64 "spmd-consecutive" %id) {
  %index = mul i64 %id, %id
  %x.at = getelementptr [2 x float], ptr %p, i64 %index
  %y.at = getelementptr i8, ptr %x.at, i64 4
  %x = load float, ptr %x.at
  %y = load float, ptr %y.at
  store float %y, ptr %x.at
  store float %x, ptr %y.at
  ret void
}

; The constant may hide inside an `int` index, if adding it cannot wrap.
; CHECK-LABEL: @fields_of_int_index(
; CHECK: load <8 x float>
; CHECK-NOT: load
; CHECK: store <8 x float>
define void @fields_of_int_index(ptr %p, i32 "spmd-consecutive" %id) {
  %even = mul nsw i32 %id, 2
  %odd = add nsw i32 %even, 1
  %x.index = zext nneg i32 %even to i64
  %y.index = sext i32 %odd to i64
  %x.at = getelementptr float, ptr %p, i64 %x.index
  %y.at = getelementptr float, ptr %p, i64 %y.index
  %x = load float, ptr %x.at
  %y = load float, ptr %y.at
  store float %y, ptr %x.at
  store float %x, ptr %y.at
  ret void
}

; CHECK-LABEL: @fields_that_may_wrap(
; CHECK-COUNT-2: @llvm.masked.gather.v4f32
define void @fields_that_may_wrap(ptr %p, ptr %indices, i64 "spmd-consecutive" %id) {
  %own = getelementptr i32, ptr %indices, i64 %id
  %first = load i32, ptr %own
  %second = add nsw i32 %first, 1
  %x.index = zext i32 %first to i64
  %y.index = zext i32 %second to i64
  %x.at = getelementptr float, ptr %p, i64 %x.index
  %y.at = getelementptr float, ptr %p, i64 %y.index
  %x = load float, ptr %x.at
  %y = load float, ptr %y.at
  %sum = fadd float %x, %y
  store float %sum, ptr %own
  ret void
}

; CHECK-LABEL: @volatile_run(
; CHECK:      call void asm sideeffect "", "r,~{memory}"
; CHECK-NEXT: load <4 x float>
; CHECK-NEXT: call void asm sideeffect "", "r,~{memory}"
; CHECK:      load <4 x float>
; CHECK:      store <4 x float>
define void @volatile_run(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr float, ptr %p, i64 %id
  %first = load volatile float, ptr %at
  %again = load volatile float, ptr %at
  %sum = fadd float %first, %again
  store volatile float %sum, ptr %at
  ret void
}
