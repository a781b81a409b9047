; A long copy or fill keeps its alignment, and loads each piece before it stores it.
; RUN: %ptx'<sm_75>' %s | FileCheck %s --implicit-check-not=global.b8

define void @sheaf.kernel(ptr %closure) #0 {
  %to = load ptr, ptr %closure
  %field = getelementptr i8, ptr %closure, i64 8
  %from = load ptr, ptr %field
; CHECK-COUNT-12: ld.global{{(.nc)?}}.b64
; CHECK-COUNT-12: st.global.b64
  call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %from, i64 96, i1 false)
  %far = getelementptr i8, ptr %to, i64 4096
; CHECK: st.global.b32
  call void @llvm.memset(ptr align 4 %far, i8 0, i64 1000, i1 false)
  %count = load i64, ptr %from
  %bytes = shl i64 %count, 2
; CHECK: ld.global.b32
  call void @llvm.memmove(ptr align 4 %from, ptr align 4 %to, i64 %bytes, i1 false)
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
