; A copy of 16 aligned bytes is one load and one store. Less alignment keeps the narrow pieces.
; RUN: %ptx'<sm_75>' %s | FileCheck %s

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %q = getelementptr i8, ptr %p, i64 64
; CHECK: ld.global.{{v4.b32|v2.b64}}
; CHECK: st.global.{{v4.b32|v2.b64}}
  call void @llvm.memcpy(ptr align 16 %p, ptr align 16 %q, i64 16, i1 false)
; CHECK-NOT: st.global.v
; CHECK: st.global.b32
  %r = getelementptr i8, ptr %p, i64 132
  call void @llvm.memcpy(ptr align 4 %r, ptr align 4 %p, i64 16, i1 false)
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
