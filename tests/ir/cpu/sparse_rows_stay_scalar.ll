; RUN: %opt -passes='sheaf-cpu<3>' -S %s | FileCheck %s --check-prefix=COST
; RUN: %opt -passes='sheaf-cpu<3;16;always>' -S %s | FileCheck %s --check-prefix=FORCED

; COST: stays scalar because scattered accesses or divergence
; FORCED: vectorised with 16 lanes
; FORCED: fadd <16 x float>

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %row = getelementptr i64, ptr %data, i64 %id
  %begin = load i64, ptr %row
  %next_row = getelementptr i64, ptr %row, i64 1
  %end = load i64, ptr %next_row
  br label %loop
loop:
  %k = phi i64 [ %begin, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %total, %loop ]
  %column.at = getelementptr i32, ptr %data, i64 %k
  %column = load i32, ptr %column.at
  %x.at = getelementptr float, ptr %data, i32 %column
  %x = load float, ptr %x.at
  %total = fadd float %sum, %x
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %end
  br i1 %more, label %loop, label %exit
exit:
  %out = getelementptr float, ptr %data, i64 %id
  store float %total, ptr %out
  ret void
}

declare i64 @__sheaf_global_id(i32)
