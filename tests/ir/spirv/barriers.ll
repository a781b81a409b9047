; A barrier between two branches on one condition is not copied into their paths.
; RUN: %check-spirv(0) | FileCheck %s --implicit-check-not=OpControlBarrier
; CHECK: OpControlBarrier

define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %cells = call ptr @__sheaf_group_memory(i64 8, i64 4, i32 0)
  %id = call i64 @__sheaf_local_id(i32 0)
  %leads = icmp eq i64 %id, 0
  br i1 %leads, label %before, label %meet
before:
  store volatile i32 1, ptr %cells
  br label %meet
meet:
  call void @__sheaf_group_barrier(i32 2)
  br i1 %leads, label %after, label %end
after:
  store volatile i32 2, ptr %cells
  br label %end
end:
  ret void
}

declare ptr @__sheaf_group_memory(i64, i64, i32)
declare i64 @__sheaf_local_id(i32)
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 1}
