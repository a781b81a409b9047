; RUN: %opt -passes='spmd-shapes<8>' -disable-output %s | FileCheck %s --match-full-lines

; CHECK-LABEL: @arithmetic
; CHECK-NEXT: %same: uniform
; CHECK-NEXT: %shifted: stride 1
; CHECK-NEXT: %tripled: stride 3
; CHECK-NEXT: %backwards: stride -1
; CHECK-NEXT: %cancelled: uniform
; CHECK-NEXT: %by_unknown: varying
; CHECK-NEXT: %address: stride 12
; CHECK-NEXT: %loaded: varying
; CHECK-NEXT: %shared: uniform
define void @arithmetic(ptr %p, i64 %n, i64 "spmd-consecutive" %id) {
  %same = mul i64 %n, %n
  %shifted = add i64 %id, %same
  %tripled = mul i64 %shifted, 3
  %backwards = sub i64 %n, %id
  %cancelled = add i64 %backwards, %shifted
  %by_unknown = mul i64 %id, %n
  %address = getelementptr float, ptr %p, i64 %tripled
  %loaded = load float, ptr %address
  %shared = load float, ptr %p
  ret void
}

; An int index keeps its stride outright only where it is known not to wrap.
; CHECK-LABEL: @narrow_indices
; CHECK: %proved: stride 1
; CHECK: %may_wrap: stride 1, guarded
; CHECK-NEXT: %may_be_negative: stride 1, guarded
define void @narrow_indices(i32 %k, i64 "spmd-consecutive" %id) {
  %i = trunc nsw i64 %id to i32
  %signed = add nsw i32 %i, %k
  %proved = sext i32 %signed to i64
  %unsigned = add i32 %i, %k
  %may_wrap = sext i32 %unsigned to i64
  %may_be_negative = zext i32 %signed to i64
  ret void
}

; CHECK-LABEL: @usually_affine
; CHECK-NEXT: %row: uniform, guarded
; CHECK-NEXT: %column: stride 1, guarded
; CHECK-NEXT: %low_bits: stride 1, guarded
; CHECK-NEXT: %never_whole: varying
; CHECK-NEXT: %clamped: stride 1, guarded
; CHECK-NEXT: %inside: uniform, guarded
; CHECK-NEXT: %periodic: stride 1, guarded
define void @usually_affine(i64 %n, i64 "spmd-consecutive" %id) {
  %row = udiv i64 %id, %n
  %column = urem i64 %id, %n
  %low_bits = and i64 %id, 31
  %never_whole = and i64 %id, 3
  %clamped = call i64 @llvm.umin.i64(i64 %id, i64 %n)
  %inside = icmp ult i64 %id, %n
  %periodic = select i1 %inside, i64 %id, i64 0
  ret void
}

; CHECK-LABEL: @joins
; CHECK: %after_uniform: uniform
; CHECK: %after_divergent: varying
define void @joins(i1 %flag, i64 "spmd-consecutive" %id) {
  %odd = trunc i64 %id to i1
  br i1 %odd, label %inner, label %outer_join
inner:
  br i1 %flag, label %left, label %inner_join
left:
  br label %inner_join
inner_join:
  %after_uniform = phi i32 [ 1, %left ], [ 2, %inner ]
  br label %outer_join
outer_join:
  %after_divergent = phi i32 [ 3, %inner_join ], [ 4, %0 ]
  ret void
}

; Lanes still in the loop agree on the counter, but each leaves with its own.
; CHECK-LABEL: @divergent_loop
; CHECK: %k: uniform
; CHECK: %left_with: varying
define void @divergent_loop(i64 "spmd-consecutive" %id) {
  br label %loop
loop:
  %k = phi i64 [ 0, %0 ], [ %next, %loop ]
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %id
  br i1 %more, label %loop, label %exit
exit:
  %left_with = phi i64 [ %next, %loop ]
  ret void
}

; CHECK-LABEL: @assertion_in_loop
; CHECK: %left_with: uniform
define void @assertion_in_loop(i64 %n, i64 "spmd-consecutive" %id) {
  br label %loop
loop:
  %k = phi i64 [ 0, %0 ], [ %next, %latch ]
  %bad = icmp eq i64 %k, %id
  br i1 %bad, label %fail, label %latch
fail:
  call void @llvm.trap()
  unreachable
latch:
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %left_with = phi i64 [ %next, %latch ]
  ret void
}

; CHECK-LABEL: @partners_and_rows
; CHECK-NEXT: %partner: stride 1, guarded
; CHECK-NEXT: %neighbour: varying
; CHECK-NEXT: %within: stride 1, guarded
; CHECK-NEXT: %row: uniform, guarded
; CHECK: %start: uniform, guarded
; CHECK-NEXT: %entry: stride 1, guarded
define void @partners_and_rows(ptr %p, i64 %distance, i64 "spmd-consecutive" %id) {
  %partner = xor i64 %id, %distance
  %neighbour = xor i64 %id, 1
  %within = and i64 %id, %distance
  %row = lshr i64 %id, 5
  %start.at = getelementptr i64, ptr %p, i64 %row
  %start = load i64, ptr %start.at
  %entry = add i64 %start, %id
  ret void
}

; CHECK-LABEL: @mirrors
; CHECK-NEXT: %size: stride 1, guarded
; CHECK: %mirrored: stride 1, guarded
; CHECK: %unlike: varying
define void @mirrors(i64 %edge, i64 "spmd-consecutive" %id) {
  %size = call i64 @llvm.abs.i64(i64 %id, i1 true)
  %beyond = icmp sgt i64 %id, %edge
  %back = sub i64 %edge, %id
  %mirrored = select i1 %beyond, i64 %back, i64 %id
  %twice = shl i64 %id, 1
  %unlike = select i1 %beyond, i64 %twice, i64 %id
  ret void
}
