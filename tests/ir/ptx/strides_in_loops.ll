; A loop over a tile keeps its multiplication by the row length, which ptxas folds into offsets.
; RUN: %ptx'<sm_75>' %s | FileCheck %s

; CHECK:      sheaf-stride 8 4
; CHECK:      [[LOOP:\$L__BB[0-9_]+]]:
; CHECK:      {{mul|mad}}.lo.s32
; CHECK:      ld.shared
; CHECK:      bra [[LOOP]]
; CHECK:      .entry sheaf_kernel_wide(
define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %out = load ptr, ptr %closure
  %row.length.field = getelementptr inbounds i8, ptr %closure, i64 8
  %row.length = load i32, ptr %row.length.field
  %tile = call ptr @__sheaf_local_memory()
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = mul nsw i32 %row, %row.length
  %source = getelementptr inbounds float, ptr %tile, i32 %index
  %value = load float, ptr %source
  store volatile float %value, ptr %out
  %next = add nsw i32 %row, 1
  %more = fcmp one float %value, 0.0
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare ptr @__sheaf_local_memory()

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="32,8" }
