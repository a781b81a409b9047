; Two calls for one site of group memory get one array.
; RUN: %ptx'<sm_75>' %s | FileCheck %s

; CHECK-LABEL: .entry sheaf_kernel(
; CHECK:       .shared {{.*}} sheaf_group_memory
; CHECK-NOT:   .shared .align
; CHECK:       st.shared.b32 [sheaf_group_memory{{.*}}]
; CHECK:       ld.shared.b32 {{.*}}[sheaf_group_memory{{.*}}]
define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %me = call i64 @__sheaf_local_linear_id()
  %is.first = icmp eq i64 %me, 0
  br i1 %is.first, label %write, label %read

write:
  %cell = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
  store i32 1, ptr %cell
  br label %read

read:
  call void @__sheaf_group_barrier(i32 2)
  %same = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
  %value = load i32, ptr %same
  store i32 %value, ptr %out
  ret void
}

declare ptr @__sheaf_group_memory(i64, i64, i32)
declare i64 @__sheaf_local_linear_id()
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="2" "sheaf-closure"="8,8" "sheaf-group-size"="16,8,1" }
