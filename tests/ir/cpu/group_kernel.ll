; RUN: %opt -passes='sheaf-cpu<1>' -S %s | FileCheck %s --check-prefixes=CHECK,SCALAR \
; RUN:   --implicit-check-not=__sheaf --implicit-check-not='atomicrmw add'
; RUN: %opt -passes='sheaf-cpu<3;8>' -S %s | FileCheck %s --check-prefixes=CHECK,VECTOR \
; RUN:   --implicit-check-not=__sheaf --implicit-check-not='atomicrmw add'

; A kernel with collectives runs one sub-group at once, whatever width was asked for.
; SCALAR: stays scalar
; VECTOR: vectorised with 16 lanes
; CHECK: frame bytes: {{[1-9]}}

; The atomic on local memory has become plain, and the one on global memory has not.
; CHECK: atomicrmw umax ptr %{{.*}} monotonic

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-closure"="8,8"
    "sheaf-sub-group-size"="16" {
  %out = load ptr, ptr %closure
  %lane = call i32 @__sheaf_sub_group_local_id()
  %partner = xor i32 %lane, 1
  %theirs = call i32 @__sheaf_shuffle_u32(i32 %lane, i32 %partner)
  %cell = call ptr @__sheaf_local_memory()
  %before = atomicrmw add ptr %cell, i32 %theirs syncscope("workgroup") monotonic
  call void @__sheaf_group_barrier(i32 2)
  atomicrmw umax ptr %out, i32 %before syncscope("device") monotonic
  ret void
}

declare i32 @__sheaf_sub_group_local_id()
declare i32 @__sheaf_shuffle_u32(i32, i32)
declare ptr @__sheaf_local_memory()
declare void @__sheaf_group_barrier(i32)
