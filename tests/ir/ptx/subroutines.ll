; A subroutine stays a call if its copies would be too many. Its second parameter is not the
; closure, so a pointer that it reads there may be to any memory.
; RUN: awk '/REPEAT$/ { for (i = 0; i < 200; ++i) print; next } 1' %s > %t.ll
; RUN: %ptx'<sm_75>' %t.ll > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx
; RUN: %ptx'<sm_75>' %s | not grep '\.func'

; CHECK: .func {{.*}}copy
; CHECK-NOT: .global
; CHECK: .entry
; CHECK: call
define internal void @copy(i32 %value, ptr %place) noinline {
  %target = load ptr, ptr %place
  store i32 %value, ptr %target ; REPEAT
  ret void
}

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="single_task" "sheaf-closure"="8,8" {
  %place = load ptr, ptr %closure
  call void @copy(i32 1, ptr %place) ; REPEAT
  ret void
}
