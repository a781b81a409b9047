; A barrier orders global memory only if some path to it has touched that since the last barrier.
; 776 is local and global memory, and 264 only local. An `int` index is worked out in 32 bits.
; RUN: %check-spirv(0) | FileCheck %s

; CHECK: OpIMul %uint
; CHECK: OpIAdd %uint
; CHECK: OpControlBarrier %uint_2 %uint_2 %uint_776
; CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
; Only the loop's back edge brings a store here.
; CHECK: OpControlBarrier %uint_2 %uint_2 %uint_776

define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %data = load ptr, ptr %closure
  %tile = call ptr @__sheaf_local_memory()
  %group = call i64 @__sheaf_group_id(i32 0)
  %size = call i64 @__sheaf_local_size(i32 0)
  %own = call i64 @__sheaf_local_id(i32 0)
  %start = mul i64 %group, %size
  %sum = add i64 %start, %own
  %index = trunc i64 %sum to i32
  store i32 %index, ptr %data
  call void @__sheaf_group_barrier(i32 2)
  store i32 %index, ptr %tile
  call void @__sheaf_group_barrier(i32 2)
  br label %loop
loop:
  call void @__sheaf_group_barrier(i32 2)
  %value = load i32, ptr %tile
  store i32 %value, ptr %data
  %again = icmp ne i32 %value, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}

declare ptr @__sheaf_local_memory()
declare i64 @__sheaf_group_id(i32)
declare i64 @__sheaf_local_size(i32)
declare i64 @__sheaf_local_id(i32)
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
