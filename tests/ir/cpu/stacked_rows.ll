; Several rows run at once, and share what does not depend on the row. In the flags, 0x8000 asks
; variants for four rows, 8 says that a stack is worth timing, and 0x80 that the image runs four.
; RUN: %opt -passes='sheaf-cpu<4>' -S %s | FileCheck %s --check-prefix=PROMISING
; RUN: %opt -passes='sheaf-cpu<4;16;4>' -S %s | FileCheck %s --check-prefix=STACKED
; PROMISING: flags: 0xb918{{$}}
; STACKED: flags: 0x8098{{$}}

; Where all four rows pass the test, one load serves four products.
; RUN: %opt -passes='sheaf-cpu<4;16;4>' -S %s | sed -n 's/.*fmul <16 x float>.*, //p' | uniq -c \
; RUN:   | FileCheck %s --check-prefix=FACTORS
; FACTORS: {{^ *}}4 %

; With nothing to share, only timing can tell.
; RUN: sed 's/add i64 %k_row, %x/add i64 %k_row, %own/' %s \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=POSSIBLE
; POSSIBLE: flags: 0x3918{{$}}

; Rows cannot part ways round a barrier, and must not race for one address.
; RUN: sed 's/^  ; In the loop.$/call void @__sheaf_group_barrier(i32 2)/' %s \
; RUN:   | %opt -passes='sheaf-cpu<4;16;4>' -S | FileCheck %s --check-prefix=SINGLE
; RUN: sed 's/ptr %c, i64 %own/ptr %c, i64 %x/' %s \
; RUN:   | %opt -passes='sheaf-cpu<4;16;4>' -S | FileCheck %s --check-prefix=SINGLE
; SINGLE: flags: 0x{{.*}}{{[01].$}}

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-dimensions"="2" "sheaf-closure"="32,8" {
start:
  %a = load ptr, ptr %closure
  %b_field = getelementptr inbounds i8, ptr %closure, i64 8
  %b = load ptr, ptr %b_field
  %c_field = getelementptr inbounds i8, ptr %closure, i64 16
  %c = load ptr, ptr %c_field
  %n_field = getelementptr inbounds i8, ptr %closure, i64 24
  %n = load i64, ptr %n_field
  %x = call i64 @__sheaf_local_id(i32 0)
  %y = call i64 @__sheaf_local_id(i32 1)
  %row = mul i64 %y, %n
  %own = add i64 %row, %x
  %is_inside = icmp ult i64 %y, %n
  br i1 %is_inside, label %loop, label %end
loop:
  %k = phi i64 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %a_index = add i64 %row, %k
  %a_address = getelementptr inbounds float, ptr %a, i64 %a_index
  %left = load float, ptr %a_address
  %k_row = mul i64 %k, %n
  %b_index = add i64 %k_row, %x
  %b_address = getelementptr inbounds float, ptr %b, i64 %b_index
  %right = load float, ptr %b_address
  %product = fmul float %left, %right
  %more = fadd float %sum, %product
  ; In the loop.
  %next = add nuw i64 %k, 1
  %is_done = icmp eq i64 %next, %n
  br i1 %is_done, label %done, label %loop
done:
  %out = getelementptr inbounds float, ptr %c, i64 %own
  store float %more, ptr %out
  br label %end
end:
  ret void
}

declare i64 @__sheaf_local_id(i32)
declare void @__sheaf_group_barrier(i32)
