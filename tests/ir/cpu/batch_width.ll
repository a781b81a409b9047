; RUN: sed 's/QUERY/global_id/' %s | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=MERGED
; RUN: sed 's/QUERY/local_id/' %s | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=SQUARE
; RUN: sed -e 's/QUERY/global_id/' -e 's/fmul float .*/bitcast i32 %%third to float/' %s \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=MERGED

; The loop waits for its own result, so two registers of lanes are better than one. They can be
; filled only if groups may merge, since a group with rows is seldom 32 wide.
; MERGED: vectorised with 32 lanes
; SQUARE: vectorised with 16 lanes

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-dimensions"="2"
    "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %column = call i64 @__sheaf_QUERY(i32 0)
  %row = call i64 @__sheaf_global_id(i32 1)
  %at = getelementptr [4096 x float], ptr %data, i64 %row, i64 %column
  %start = load float, ptr %at
  br label %loop
loop:
  %k = phi i64 [ 0, %0 ], [ %next, %loop ]
  %x = phi float [ %start, %0 ], [ %square, %loop ]
  ; A chain of integer operations is the same.
  %bits = bitcast float %x to i32
  %left = shl i32 %bits, 13
  %first = xor i32 %bits, %left
  %right = lshr i32 %first, 17
  %third = xor i32 %first, %right
  %square = fmul float %x, %x
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %row
  br i1 %more, label %loop, label %exit
exit:
  store float %square, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
declare i64 @__sheaf_local_id(i32)
