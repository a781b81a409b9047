; Where each work-item sums a row, four elements of each row come with one load.
; RUN: %opt -passes='sheaf-cpu<3;8;always>' -S %s | FileCheck %s

; CHECK: vectorised with 8 lanes
; CHECK-COUNT-8: load <4 x float>

declare i64 @__sheaf_global_id(i32)

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="16,8" {
start:
  %data = load ptr, ptr %closure
  %field = getelementptr i8, ptr %closure, i64 8
  %length = load i64, ptr %field
  %id = call i64 @__sheaf_global_id(i32 0)
  %first = mul i64 %id, %length
  br label %loop
loop:
  %k = phi i64 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %total, %loop ]
  %index = add i64 %first, %k
  %at = getelementptr float, ptr %data, i64 %index
  %element = load float, ptr %at
  %total = fadd float %sum, %element
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  %own = getelementptr float, ptr %data, i64 %first
  store float %total, ptr %own
  ret void
}
