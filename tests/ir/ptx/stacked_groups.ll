; Small groups of a narrow sub-group may share a block. Their loops then wait less for memory.
; RUN: %ptx'<sm_90>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx
; CHECK:         // sheaf-ptx {{[0-9]}} 0 {{4|12}}
; CHECK:         %tid.z
; CHECK-COUNT-8: ld.global.nc.L2::256B.u16
; CHECK:         .entry sheaf_kernel_wide(
; CHECK-NOT:     {{%tid.z|L2::256B}}

; RUN: %ptx'<sm_75>' %s | FileCheck %s --check-prefix=OLDER --implicit-check-not=L2::
; OLDER: // sheaf-ptx {{[0-9]}} 0 {{4|12}}

; A barrier would join the groups, and a whole warp gains nothing.
; RUN: sed 's/^;barrier//' %s | %ptx'<sm_90>' | FileCheck %s --check-prefix=ALONE
; RUN: sed 's/size"="16"/size"="32"/' %s | %ptx'<sm_90>' | FileCheck %s --check-prefix=ALONE
; ALONE:     // sheaf-ptx {{[0-9]}} 0 {{0|8}}
; ALONE-NOT: {{%tid.z|L2::256B}}

define void @sheaf.kernel(ptr %closure) mustprogress #0 {
start:
  %row = load ptr, ptr %closure
  %length.field = getelementptr inbounds i64, ptr %closure, i64 1
  %length = load i64, ptr %length.field
  %id = call i64 @__sheaf_global_id(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %id, %start ], [ %next, %loop ]
  %before = phi i32 [ 0, %start ], [ %sum, %loop ]
  %place = getelementptr inbounds i16, ptr %row, i64 %i
  %value = load i16, ptr %place, !tbaa !0
  %wide = zext i16 %value to i32
  %sum = add i32 %before, %wide
  %next = add nuw nsw i64 %i, 16
  %goes_on = icmp ult i64 %next, %length
  br i1 %goes_on, label %loop, label %done
done:
;barrier call void @__sheaf_group_barrier(i32 2)
  store i32 %sum, ptr %row, !tbaa !2
  ret void
}

declare i64 @__sheaf_global_id(i32) memory(none)
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="16,8"
                  "sheaf-sub-group-size"="16" }

!0 = !{!1, !1, i64 0}
!1 = !{!"short", !4, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"root"}
