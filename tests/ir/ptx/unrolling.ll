; A short loop over global memory is unrolled, although its trip count takes some arithmetic.
; So is one with a variable stride, and that takes no division.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx
; RUN: sed 's/%%i, 256/%%i, %%stride/' %s | %ptx'<sm_75>' | FileCheck %s --check-prefix=VARIABLE

; CHECK:         .entry sheaf_kernel(
; CHECK-COUNT-5: ld.global{{.*}}.b8
; CHECK:         .entry sheaf_kernel_wide(

; VARIABLE:         .entry sheaf_kernel(
; VARIABLE-NOT:     div.
; VARIABLE-COUNT-5: ld.global{{.*}}.b8
; VARIABLE:         .entry sheaf_kernel_wide(

define void @sheaf.kernel(ptr %closure) mustprogress #0 {
start:
  %bytes = load ptr, ptr %closure
  %count.field = getelementptr inbounds i32, ptr %closure, i64 2
  %count = load i32, ptr %count.field
  %stride.field = getelementptr inbounds i32, ptr %closure, i64 3
  %stride = load i32, ptr %stride.field
  %counts = call ptr @__sheaf_local_memory()
  %group.wide = call i64 @__sheaf_group_id(i32 0)
  %group = trunc i64 %group.wide to i32
  %lane.wide = call i64 @__sheaf_local_id(i32 0)
  %lane = trunc i64 %lane.wide to i32
  %chunk = mul nsw i32 %group, 16384
  %chunk.end = add nsw i32 %chunk, 16384
  %last = call i32 @llvm.smin.i32(i32 %chunk.end, i32 %count)
  %first = add nsw i32 %chunk, %lane
  br label %test
test:
  %i = phi i32 [ %first, %start ], [ %next, %body ]
  %more = icmp slt i32 %i, %last
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i8, ptr %bytes, i32 %i
  %byte = load i8, ptr %at
  %bin = zext i8 %byte to i64
  %cell = getelementptr inbounds i32, ptr %counts, i64 %bin
  %old = atomicrmw add ptr %cell, i32 1 syncscope("workgroup") monotonic
  %next = add nsw i32 %i, 256
  br label %test
done:
  ret void
}

declare i64 @__sheaf_group_id(i32)
declare i64 @__sheaf_local_id(i32)
declare ptr @__sheaf_local_memory()

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
