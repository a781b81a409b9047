; Threads that have parted meet before they read each other's slots, if a barrier follows anyway.
; RUN: %ptx'<sm_75>' %s | FileCheck %s

; CHECK:      st.shared
; CHECK:      bar.warp.sync
; CHECK:      ld.shared
; CHECK:      bar.warp.sync
; CHECK:      .entry sheaf_kernel_wide(
define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %out = load ptr, ptr %closure
  %slots = call ptr @__sheaf_local_memory()
  %id = call i64 @__sheaf_local_linear_id()
  %own = getelementptr inbounds i32, ptr %slots, i64 %id
  %has.part = icmp ult i64 %id, 5
  br i1 %has.part, label %fill, label %add
fill:
  %part = load i32, ptr %out
  store i32 %part, ptr %own
  br label %add
add:
  %next = getelementptr inbounds i32, ptr %own, i64 1
  %neighbours = load i32, ptr %next
  call void @__sheaf_sub_group_barrier(i32 1)
  store i32 %neighbours, ptr %out
  ret void
}

declare ptr @__sheaf_local_memory()
declare i64 @__sheaf_local_linear_id()
declare void @__sheaf_sub_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
