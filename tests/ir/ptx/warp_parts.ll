; A sub-group of 16 is half a warp, and its collectives never name the other half.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %x = load i32, ptr %p

; CHECK: and.b32 [[FIRST:%r[0-9]+]], {{.*}}, 16;
; CHECK: shl.b32 [[HALF:%r[0-9]+]], {{.*}}, [[FIRST]];
; CHECK: shfl.sync.idx.b32 {{.*}}, 3, 4127, [[HALF]];
  %third = call i32 @__sheaf_shuffle_u32(i32 %x, i32 3)

; CHECK: bar.warp.sync [[HALF]];
  call void @__sheaf_sub_group_barrier(i32 1)

; CHECK: vote.sync.ballot.b32 [[VOTES:%r[0-9]+]], {{.*}}, [[HALF]];
; CHECK: shr.u32 [[OWN:%r[0-9]+]], [[VOTES]], [[FIRST]];
; CHECK: and.b32 {{.*}}, [[OWN]], 65535;
  %is.zero = icmp eq i32 %third, 0
  %votes = call i32 @__sheaf_ballot(i1 %is.zero)
  store i32 %votes, ptr %p
  ret void
}

declare i32 @__sheaf_shuffle_u32(i32, i32) convergent
declare i32 @__sheaf_ballot(i1) convergent
declare void @__sheaf_sub_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8"
                  "sheaf-sub-group-size"="16" }
