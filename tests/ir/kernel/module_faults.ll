; The rules about a module as a whole.
; RUN: not %opt -passes=sheaf-verify -disable-output %s 2>&1 | FileCheck %s
; RUN: echo 'define i32 @sheaf.kernel(ptr %%closure) { ret i32 0 }' \
; RUN:   | not %opt -passes=sheaf-verify -disable-output 2>&1 | FileCheck %s --check-prefix=ENTRY
; ENTRY: the module must define void @sheaf.kernel(ptr)

; CHECK: the format version must be 1 or 2
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 3}

; CHECK-NEXT: only the entry and its subroutines may be defined: @helper
define void @helper() {
  ret void
}

; CHECK-NEXT: the entry must carry valid properties
; CHECK-NEXT: the entry must have no host attributes
attributes #0 = { "sheaf-kind"="range" "sheaf-dimensions"="4" "sheaf-closure"="8,8" "target-cpu"="x86-64" }

; CHECK-NEXT: the closure must only be read, and must not escape
; CHECK-NEXT: only nd_range kernels have groups: {{.*}}@__sheaf_local_id
define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %member = getelementptr i8, ptr %closure, i64 4
  store ptr %member, ptr %out
  %id = call i64 @__sheaf_local_id(i32 0)
  ret void
}

declare i64 @__sheaf_local_id(i32)
