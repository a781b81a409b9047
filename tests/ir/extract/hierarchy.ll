; A hierarchical kernel becomes an ordinary one.
; RUN: %kernels %s > %t.ll
; RUN: FileCheck %s --implicit-check-not=alloca --implicit-check-not='call void @__sheaf' < %t.ll
; RUN: %opt -passes=sheaf-verify -disable-output %t.ll

define void @entry(ptr %closure) {
  %written = alloca i32
  %read = alloca i32
  %own = alloca i64
  %captures = alloca [3 x ptr]
  call void @__sheaf_group_scope()
  %out = load ptr, ptr %closure

; Only the variable that work-items write needs memory, and so does the leader's result.
; CHECK-DAG: [[SLOT:%.*]] = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
; CHECK-DAG: [[WRITTEN:%.*]] = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 1)
; CHECK: [[OUT:%.*]] = load ptr
; CHECK: call i64 @__sheaf_local_linear_id()
; CHECK: br i1
; CHECK: [[OLD:%.*]] = atomicrmw add ptr [[OUT]]
; CHECK-NEXT: store i32 [[OLD]], ptr [[SLOT]]
; CHECK: call void @__sheaf_group_barrier
; CHECK-NEXT: [[TICKET:%.*]] = load i32, ptr [[SLOT]]
  %ticket = atomicrmw add ptr %out, i32 1 monotonic
  store i32 %ticket, ptr %read
  store ptr %written, ptr %captures
  %second = getelementptr ptr, ptr %captures, i32 1
  store ptr %read, ptr %second
  %third = getelementptr ptr, ptr %captures, i32 2
  store ptr %own, ptr %third

; CHECK-NEXT: store i32 [[TICKET]], ptr [[WRITTEN]]
; CHECK-NEXT: [[ID:%.*]] = call i64 @__sheaf_local_id(i32 0)
; CHECK-NEXT: call void @__sheaf_group_barrier
  call void @__sheaf_share(ptr %captures)
  call void @__sheaf_begin_work_items()
  %to = load ptr, ptr %captures
  %from = load ptr, ptr %second
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %holder = load ptr, ptr %third
  %copy = call ptr @__sheaf_own_copy(ptr %holder)
  %id = call i64 @__sheaf_local_id(i32 0)
  store i64 %id, ptr %copy
  call void @__sheaf_end_work_items()

; Private memory is a value, and no barrier comes last.
; CHECK-NEXT: [[PLACE:%.*]] = getelementptr i32, ptr [[OUT]], i64 [[ID]]
; CHECK-NEXT: load i32, ptr [[WRITTEN]]
; CHECK-NEXT: store i32 {{.*}}, ptr [[PLACE]]
; CHECK-NEXT: ret void
  call void @__sheaf_begin_work_items()
  %again = call ptr @__sheaf_own_copy(ptr %own)
  %index = load i64, ptr %again
  %place = getelementptr i32, ptr %out, i64 %index
  %result = load i32, ptr %written
  store i32 %result, ptr %place
  call void @__sheaf_end_work_items()
  ret void
}

declare void @__sheaf_group_scope()
declare void @__sheaf_share(ptr)
declare void @__sheaf_begin_work_items()
declare void @__sheaf_end_work_items()
declare ptr @__sheaf_own_copy(ptr)
declare i64 @__sheaf_local_id(i32)

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 16, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
