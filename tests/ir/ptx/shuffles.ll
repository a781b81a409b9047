; A shuffle takes the cheapest mode that gives the same result wherever the result is used.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %x = load i32, ptr %p
  %lane = call i32 @__sheaf_sub_group_local_id()

; CHECK: shfl.sync.bfly.b32 {{.*}}, 16, 31, -1;
  %across = xor i32 %lane, 16
  %a = call i32 @__sheaf_shuffle_u32(i32 %x, i32 %across)

; CHECK: shfl.sync.bfly.b32 {{.*}}, 1, 31, 255;
  %neighbour = xor i32 %lane, 1
  %few = call i32 @__sheaf_shuffle_among(i32 %a, i32 %neighbour, i32 255)
  store volatile i32 %few, ptr %p

; CHECK: shfl.sync.up.b32 {{.*}}, 4, 0, -1;
  %below = sub i32 %lane, 4
  %from.below = call i32 @__sheaf_shuffle_u32(i32 %a, i32 %below)
  %sum = add i32 %a, %from.below
  %has.below = icmp uge i32 %lane, 4
  %b = select i1 %has.below, i32 %sum, i32 %a

; The instruction itself leaves the last lanes their own values.
; CHECK: shfl.sync.down.b32 {{.*}}, 2, 31, -1;
; CHECK-NOT: selp
  %above = add i32 %lane, 2
  %from.above = call i32 @__sheaf_shuffle_u32(i32 %b, i32 %above)
  %has.above = icmp ult i32 %above, 32
  %c = select i1 %has.above, i32 %from.above, i32 %b

; Lane 30 uses what wraps round from lane 0.
; CHECK: shfl.sync.idx.b32
  %rotated = call i32 @__sheaf_shuffle_u32(i32 %c, i32 %above)
  %not.last = icmp ult i32 %lane, 31
  %d = select i1 %not.last, i32 %rotated, i32 %c

; CHECK: vote.sync.ballot.b32 {{.*}}, -1;
  %is.zero = icmp eq i32 %d, 0
  %votes = call i32 @__sheaf_ballot(i1 %is.zero)

; CHECK-COUNT-2: shfl.sync.idx.b32
  %wide = load i64, ptr %p
  %e = call i64 @__sheaf_shuffle_u64(i64 %wide, i32 %votes)
  store i64 %e, ptr %p

; CHECK: bar.warp.sync -1;
  call void @__sheaf_sub_group_barrier(i32 1)
  ret void
}

; CHECK-LABEL: .entry sheaf_kernel_wide(

declare i32 @__sheaf_sub_group_local_id()
declare i32 @__sheaf_shuffle_among(i32, i32, i32)
declare i32 @__sheaf_shuffle_u32(i32, i32) convergent
declare i64 @__sheaf_shuffle_u64(i64, i32) convergent
declare i32 @__sheaf_ballot(i1) convergent
declare void @__sheaf_sub_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
