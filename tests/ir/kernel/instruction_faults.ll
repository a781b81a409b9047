; The rules about single instructions. Each fault is reported once, with its instruction.
; RUN: not %opt -passes=sheaf-verify -disable-output %s 2>&1 | FileCheck %s

@mutable = global i32 0
@callbacks = private constant [1 x ptr] [ptr @elsewhere]

; CHECK: invalid neutral kernel:
define void @sheaf.kernel(ptr %closure) #0 personality ptr null {
  %p = load ptr, ptr %closure
  %n = load i32, ptr %p
; CHECK-NEXT: an alloca must have a fixed size, in the entry block: %room
  %room = alloca i8, i32 %n
; CHECK-NEXT: a global must be a private constant: store
  store i32 1, ptr @mutable
; CHECK-NEXT: functions may only be called: %callback
  %callback = load ptr, ptr @callbacks
; CHECK-NEXT: calls must be direct: call void %callback
  call void %callback()
; CHECK-NEXT: there must be no assembly
  call void asm "nop", ""()
; CHECK-NEXT: intrinsics must be target-independent
  call void @llvm.x86.sse2.pause()
; CHECK-NEXT: math functions must not set errno
  %sine = call float @sinf(float 1.0)
; CHECK-NEXT: there must be no x86_fp80 or fp128
  %wide = load x86_fp80, ptr %p
; CHECK-NEXT: pointers must be in address space 0
  store i32 0, ptr addrspace(3) null
; CHECK-NEXT: an atomic must have a known scope
  fence syncscope("agent") acquire
; CHECK-NEXT: must be valid constants: %any_axis
  %any_axis = call i64 @__sheaf_global_id(i32 %n)
; CHECK-NEXT: must be valid constants: %fourth_axis
  %fourth_axis = call i64 @__sheaf_global_id(i32 3)
; CHECK-NEXT: must be valid constants: %misaligned
  %misaligned = call ptr @__sheaf_group_memory(i64 4, i64 3, i32 0)
; CHECK-NEXT: a site of its own: %twin
  %site = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 1)
  %twin = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 1)
; CHECK-NEXT: there must be no exception handling: invoke
; CHECK: not one that kernels may call: invoke void @elsewhere
  invoke void @elsewhere() to label %done unwind label %cleanup
done:
  ret void
cleanup:
; CHECK: there must be no exception handling: %caught
  %caught = landingpad i32 cleanup
  unreachable
}

declare void @elsewhere()
declare float @sinf(float)
declare i64 @__sheaf_global_id(i32)
declare ptr @__sheaf_group_memory(i64, i64, i32)

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 1}
