; A subroutine gets a vector form for the shapes of its arguments. A private array that it is handed
; stays interleaved, so that neither side needs a gather.
; RUN: %opt -passes='sheaf-verify,sheaf-cpu<3;8;always>' -S %s \
; RUN:   | FileCheck %s --implicit-check-not=extractelement --implicit-check-not=gather

; CHECK: vectorised with 8 lanes {{.*}} calls some functions
; CHECK-DAG: call <8 x i32> @[[FORM:bump.interleaved.400.lanes[.0-9]*]](ptr {{[^,]*}}, <8 x i32> {{[^,]*}}, i64 {{[^,]*}})
; CHECK-DAG: define internal <8 x i32> @[[FORM]](ptr {{[^,]*}}, <8 x i32> {{[^,]*}}, i64 {{[^,]*}})
; The tail's form has a mask as well.
; CHECK-DAG: define internal <8 x i32> @bump.interleaved.400.lanes{{.*}} i64 {{[^,]*}}, <8 x i32> {{[^,]*}})
define internal i32 @bump(ptr %array, i32 %amount, i64 %index) noinline {
  %at = getelementptr i32, ptr %array, i64 %index
  %old = load i32, ptr %at
  %new = add i32 %old, %amount
  store i32 %new, ptr %at
  ret i32 %old
}

declare i64 @__sheaf_global_id(i32)

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="16,8" {
  %array = alloca [4 x i32]
  call void @llvm.memset(ptr align 4 %array, i8 0, i64 16, i1 false)
  %data = load ptr, ptr %closure
  %field = getelementptr i8, ptr %closure, i64 8
  %index = load i64, ptr %field
  %id = call i64 @__sheaf_global_id(i32 0)
  %own = getelementptr i32, ptr %data, i64 %id
  %amount = load i32, ptr %own
  %first = call i32 @bump(ptr %array, i32 %amount, i64 %index)
  %second = call i32 @bump(ptr %array, i32 %first, i64 %index)
  store i32 %second, ptr %own
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 2}
