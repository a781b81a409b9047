; Sub-groups are the driver's, in one row if the launch may have any shape, or they are emulated.
; RUN: %check-spirv(0) | FileCheck %s --check-prefixes=PLAIN,NATIVE
; RUN: %check-spirv(1) | FileCheck %s --check-prefixes=FLAT,NATIVE
; RUN: %check-spirv(2) | FileCheck %s --check-prefix=EMULATED \
; RUN:   --implicit-check-not=Subgroup --implicit-check-not=OpControlBarrier

; PLAIN:  flags 8, sub-group 16, local 268 + 0 each
; PLAIN:  LocalSize 5 4 1
; FLAT:   flags 9, sub-group 16, local 268 + 0 each
; FLAT:   LocalSize 20 1 1
; NATIVE: SubgroupSize 16
; NATIVE: OpSubgroupShuffleINTEL %ulong
; NATIVE: OpGroupIAdd %uint %uint_3 Reduce
; NATIVE: OpStore
; NATIVE: OpControlBarrier %uint_2 %uint_1 %uint_776

; One barrier comes before the loop, and two are in it.
; EMULATED:         flags 0, sub-group 0, local 288 + 16 each
; EMULATED-COUNT-3: OpControlBarrier

define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %cells = call ptr @__sheaf_group_memory(i64 12, i64 4, i32 0)
  %team = call i32 @__sheaf_sub_group_id()
  %first = icmp eq i32 %team, 0
  br i1 %first, label %alone, label %together
alone:
  %y = call i64 @__sheaf_local_id(i32 1)
  %theirs = call i64 @__sheaf_shuffle_u64(i64 %y, i32 7)
  %same = icmp eq i64 %theirs, %y
  %votes = call i32 @__sheaf_ballot(i1 %same)
  store i32 %votes, ptr %cells
  br label %together
together:
  call void @__sheaf_group_barrier(i32 3)
  ret void
}

declare ptr @__sheaf_group_memory(i64, i64, i32)
declare i32 @__sheaf_sub_group_id()
declare i64 @__sheaf_local_id(i32)
declare i64 @__sheaf_shuffle_u64(i64, i32) convergent
declare i32 @__sheaf_ballot(i1) convergent
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="2" "sheaf-closure"="1,1"
                  "sheaf-group-size"="5,4,1" "sheaf-sub-group-size"="16" }
