; A loop that feeds tensor cores gets a copy with no test of alignment, unless threads may differ.
; RUN: %ptx'<sm_80>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx
; RUN: sed 's/i64 %%stride, i32 4/i64 %%own, i32 4/' %s | %ptx'<sm_80>' | FileCheck %s --check-prefix=ONCE

; CHECK-LABEL: .entry sheaf_kernel(
; CHECK-COUNT-2: mma.sync
; CHECK-LABEL: .entry sheaf_kernel_wide(

; ONCE-LABEL: .entry sheaf_kernel(
; ONCE: mma.sync
; ONCE-NOT: mma.sync
; ONCE-LABEL: .entry sheaf_kernel_wide(

define void @sheaf.kernel(ptr %closure) #0 {
start:
  %words = alloca [2 x i32]
  %p = load ptr, ptr %closure
  %second = getelementptr inbounds i8, ptr %closure, i64 8
  %stride = load i64, ptr %second
  %own = call i64 @__sheaf_local_linear_id()
  %has = call i1 @__sheaf_has_tensor_cores(i32 0)
  br i1 %has, label %loop, label %done

loop:
  %k = phi i64 [ 0, %start ], [ %next, %multiply ]
  %tile = getelementptr i16, ptr %p, i64 %k
  %is.aligned = call i1 @__sheaf_is_aligned(ptr %tile, i64 %stride, i32 4)
  br i1 %is.aligned, label %whole, label %parts

whole:
  %at.once = load i64, ptr %tile, align 4
  br label %multiply

parts:
  %in.parts = load volatile i64, ptr %tile, align 2
  br label %multiply

multiply:
  %loaded = phi i64 [ %at.once, %whole ], [ %in.parts, %parts ]
  store i64 %loaded, ptr %words
  call void @__sheaf_multiply_tiles(ptr %words, ptr %words, ptr %p, i32 0, i32 1)
  %next = add i64 %k, 16
  %goes.on = icmp ne i64 %loaded, 0
  br i1 %goes.on, label %loop, label %done

done:
  ret void
}

declare i64 @__sheaf_local_linear_id()
declare i1 @__sheaf_has_tensor_cores(i32)
declare i1 @__sheaf_is_aligned(ptr, i64, i32) memory(none)
declare void @__sheaf_multiply_tiles(ptr, ptr, ptr, i32, i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
