; A kernel without groups that asks about them is a group by itself.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=call

; CHECK: define void @sheaf.kernel
; CHECK: [[ID:%.*]] = call i64 @__sheaf_global_id(i32 0)
; CHECK: [[OFFSET:%.*]] = call i64 @__sheaf_global_offset(i32 0)
; CHECK: [[GROUP:%.*]] = sub i64 [[ID]], [[OFFSET]]
; CHECK: store volatile i64 [[GROUP]]
; CHECK: store volatile i64 1
; CHECK: store volatile i32 7
; CHECK: store volatile i32 1, ptr [[VOTES:%.*]], align
; CHECK: load volatile i32, ptr [[VOTES]]
define void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %group = call i64 @__sheaf_group_id(i32 0)
  store volatile i64 %group, ptr %out
  %size = call i64 @__sheaf_local_size(i32 0)
  store volatile i64 %size, ptr %out
  call void @__sheaf_sub_group_barrier(i32 1)
  %own = call i32 @__sheaf_shuffle_u32(i32 7, i32 3)
  store volatile i32 %own, ptr %out
  %votes = call i32 @__sheaf_ballot(i1 true)
  store volatile i32 %votes, ptr %out
  ret void
}

define ptr @submit() {
  %descriptor = call ptr @__sheaf_describe_kernel(ptr @entry, i32 1, i32 1, i32 8, i32 8)
  ret ptr %descriptor
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
declare i64 @__sheaf_group_id(i32)
declare i64 @__sheaf_local_size(i32)
declare void @__sheaf_sub_group_barrier(i32)
declare i32 @__sheaf_shuffle_u32(i32, i32)
declare i32 @__sheaf_ballot(i1)
