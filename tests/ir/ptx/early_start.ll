; An entry may start early unless a read-only load can follow a store, where ptxas could move it.
; RUN: sed 's/;ONCE//' %s | %ptx'<sm_75>' | FileCheck %s --check-prefixes=EARLY,CHECK
; RUN: sed 's/;STORE//;s/;ONCE//' %s | %ptx'<sm_75>' | FileCheck %s --check-prefixes=PLAIN,CHECK
; RUN: sed 's/;LOOP//' %s | %ptx'<sm_75>' | FileCheck %s --check-prefixes=PLAIN,CHECK

; EARLY: // sheaf-ptx 2 0 8 {{[0-9]+$}}
; PLAIN: // sheaf-ptx 2 0 0 {{[0-9]+$}}
; CHECK-NOT: griddepcontrol
; CHECK: ld.global.nc

define void @sheaf.kernel(ptr %closure) #0 {
start:
  %from = load ptr, ptr %closure
  %to.field = getelementptr inbounds i8, ptr %closure, i64 8
  %to = load ptr, ptr %to.field
  %id = call i64 @__sheaf_global_id(i32 0)
  ;STORE store float 0.0, ptr %to, !tbaa !4
  br label %step
step:
  %i = phi i64 [ %id, %start ]
  ;LOOP , [ %next, %step ]
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %link = load i32, ptr %source, !tbaa !2
  %next = zext i32 %link to i64
  %target = getelementptr inbounds float, ptr %to, i64 %next
  store float 1.0, ptr %target, !tbaa !4
  %again = icmp ne i32 %link, 0
  ;LOOP br i1 %again, label %step, label %end
  ;ONCE br label %end
end:
  ret void
}

declare i64 @__sheaf_global_id(i32)

attributes #0 = { "sheaf-kind"="range" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }

!0 = !{!"types"}
!1 = !{!"int", !0}
!2 = !{!1, !1, i64 0}
!3 = !{!"float", !0}
!4 = !{!3, !3, i64 0}
