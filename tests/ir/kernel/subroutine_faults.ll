; RUN: not %opt -passes=sheaf-verify -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=@fine

declare i64 @__sheaf_global_id(i32)

; CHECK: a subroutine must {{.*}}: @asks_for_id
define internal i64 @asks_for_id() {
  %id = call i64 @__sheaf_global_id(i32 0)
  ret i64 %id
}

; CHECK-NEXT: a subroutine must {{.*}}: @takes_a_float
define internal void @takes_a_float(float %x) {
  ret void
}

; CHECK-NEXT: a subroutine must {{.*}}: @recurs
define internal void @recurs() {
  call void @recurs()
  ret void
}

; CHECK-NEXT: a subroutine must {{.*}}: @is_atomic
define internal void @is_atomic(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}

define internal void @fine(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  call i64 @asks_for_id()
  call void @takes_a_float(float 1.0)
  call void @recurs()
  call void @is_atomic(ptr %data)
  call void @fine(ptr %data)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 2}
