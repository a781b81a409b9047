; Tables are words in global memory, and the kernel writes the addresses in them.
; RUN: %opt -S -passes=sheaf-spirv-constants %s | FileCheck %s
; RUN: %check-spirv(0) | FileCheck %s --check-prefix=SPIRV --implicit-check-not=OpSpecConstantOp

; CHECK: addrspace(1) constant [1 x i64] [i64 25185]
; CHECK: addrspace(1) global [2 x i64] [i64 4575657221408423943, i64 0]
; CHECK: load atomic i32, {{.*}} acquire
; CHECK: store ptr
; CHECK: store atomic i32 1, {{.*}} release

; SPIRV: OpVariable {{%.+}} CrossWorkgroup

@text = private constant [3 x i8] c"ab\00"
@row = private constant { i8, float, ptr } { i8 7, float 1.0, ptr getelementptr (i8, ptr @text, i64 1) }

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %offset = load i64, ptr %out
  %field = getelementptr i8, ptr @row, i64 %offset
  %name = load ptr, ptr %field
  %letter = load i8, ptr %name
  store i8 %letter, ptr %out
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
