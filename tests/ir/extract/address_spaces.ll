; Questions about address spaces are answered from where the pointer came from.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=__sheaf_lies_in

; Spaces: 0 is global, 1 local, 2 the work-item's.
define void @report(ptr %out, ptr %pointer, i32 %space) {
  %answer = call i1 @__sheaf_lies_in(ptr %pointer, i32 %space)
  store volatile i1 %answer, ptr %out
  ret void
}

; Asking neither keeps a variable in memory nor copies the closure.
; CHECK-LABEL: define void @sheaf.kernel
; CHECK-NOT: alloca
; CHECK: store volatile i1 true
; CHECK-NEXT: store volatile i1 false
; CHECK-NEXT: store volatile i1 true
; CHECK-NEXT: store volatile i1 false
; CHECK-NEXT: store volatile i1 true
; CHECK-NEXT: store volatile i1 true
; CHECK: store volatile i1 false
define void @known(ptr %closure) {
  %variable = alloca i32
  %out = load ptr, ptr %closure
  %shared = call ptr @__sheaf_local_memory()
  %inside = getelementptr i32, ptr %shared, i32 3
  call void @report(ptr %out, ptr %out, i32 0)
  call void @report(ptr %out, ptr %out, i32 1)
  call void @report(ptr %out, ptr %inside, i32 1)
  call void @report(ptr %out, ptr %variable, i32 0)
  call void @report(ptr %out, ptr %variable, i32 2)
  call void @report(ptr %out, ptr %closure, i32 2)
  ; No address of local memory was stored, so none can be loaded.
  %loaded = load ptr, ptr %out
  call void @report(ptr %out, ptr %loaded, i32 1)
  ret void
}

; CHECK-LABEL: define void @sheaf.kernel
; CHECK: [[CHOICE:%.*]] = load i1
; CHECK-NEXT: store volatile i1 [[CHOICE]]
define void @chosen(ptr %closure) {
  %variable = alloca i32
  %out = load ptr, ptr %closure
  %choice = load i1, ptr %out
  %pointer = select i1 %choice, ptr %variable, ptr %out
  call void @report(ptr %out, ptr %pointer, i32 2)
  ret void
}

; CHECK-LABEL: define void @sheaf.kernel
; CHECK: [[VARIABLE:%.*]] = alloca [5 x i32]
; CHECK: [[LOADED:%.*]] = load volatile ptr
; CHECK-DAG: icmp uge ptr [[LOADED]], [[VARIABLE]]
; CHECK-DAG: [[LAST:%.*]] = getelementptr inbounds i8, ptr [[VARIABLE]], i64 20
; CHECK: icmp ule ptr [[LOADED]], [[LAST]]
define void @stored(ptr %closure) {
  %variable = alloca [5 x i32]
  %out = load ptr, ptr %closure
  store ptr %variable, ptr %out
  %loaded = load volatile ptr, ptr %out
  call void @report(ptr %out, ptr %loaded, i32 2)
  ret void
}

; The checker's claim about an index neither hides an origin nor stores its pointer, and it stays.
; CHECK-LABEL: define void @sheaf.kernel
; CHECK: [[ELEMENT:%.*]] = call ptr @__sheaf_check_index
; CHECK-NEXT: store i32 1, ptr [[ELEMENT]]
; CHECK-NEXT: store volatile i1 false
; CHECK-NEXT: store volatile i1 true
; CHECK: store volatile i1 false
define void @claimed(ptr %closure) {
  %out = load ptr, ptr %closure
  %shared = call ptr @__sheaf_local_memory()
  %element = call ptr @__sheaf_check_index(ptr %shared, i32 1, i32 0, i64 0, i64 4)
  store i32 1, ptr %element
  call void @report(ptr %out, ptr %element, i32 0)
  call void @report(ptr %out, ptr %element, i32 1)
  %loaded = load ptr, ptr %out
  call void @report(ptr %out, ptr %loaded, i32 1)
  ret void
}

declare ptr @__sheaf_check_index(ptr, i32, i32, i64, i64)
declare i1 @__sheaf_lies_in(ptr, i32)
declare ptr @__sheaf_local_memory()

define void @submit(ptr %kernels) {
  %a = call ptr @__sheaf_describe_kernel(ptr @known, i32 2, i32 1, i32 8, i32 8)
  store volatile ptr %a, ptr %kernels
  %b = call ptr @__sheaf_describe_kernel(ptr @chosen, i32 2, i32 1, i32 8, i32 8)
  store volatile ptr %b, ptr %kernels
  %c = call ptr @__sheaf_describe_kernel(ptr @stored, i32 2, i32 1, i32 8, i32 8)
  store volatile ptr %c, ptr %kernels
  %d = call ptr @__sheaf_describe_kernel(ptr @claimed, i32 2, i32 1, i32 8, i32 8)
  store volatile ptr %d, ptr %kernels
  ret void
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
