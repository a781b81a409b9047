; A small loop with a variable step runs 16 and then 4 trips at a time, with no division.
; RUN: %opt -passes=sheaf-ptx-stepped-loops,verify -S %s | FileCheck %s --implicit-check-not=div

; CHECK-LABEL:    @sum(
; CHECK:          [[FAR:%.*]] = mul i32 %step, 15
; CHECK:          icmp ule i32 %step, 143165576
; CHECK-COUNT-16: load float
; CHECK-NOT:      load float
; CHECK:          mul i32 %step, 3
; CHECK-COUNT-4:  load float
; CHECK-NOT:      load float
; CHECK:          {{^}}loop:
; CHECK:          phi float [ %total, %loop ], [ {{%.*}}, %ahead ], [ {{%.*}}, %ahead{{[0-9]+}} ]
define float @sum(ptr addrspace(1) %values, i32 %first, i32 %step, i64 %count) {
start:
  br label %loop
loop:
  %i = phi i32 [ %first, %start ], [ %next, %loop ]
  %before = phi float [ 0.0, %start ], [ %total, %loop ]
  %place = getelementptr float, ptr addrspace(1) %values, i32 %i
  %value = load float, ptr addrspace(1) %place
  %total = fadd float %before, %value
  %next = add i32 %i, %step
  %next.wide = sext i32 %next to i64
  %is_over = icmp ule i64 %count, %next.wide
  br i1 %is_over, label %done, label %loop
done:
  ret float %total
}

; No load could pass the store before it.
; CHECK-LABEL: @in_place(
; CHECK-NOT:   ahead
define void @in_place(ptr addrspace(1) %values, i32 %step, i32 %count) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %values, i32 %i
  %value = load i32, ptr addrspace(1) %place
  store i32 %value, ptr addrspace(1) %values
  %next = add i32 %i, %step
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; A counter that is only tested for equality may pass its limit.
; CHECK-LABEL: @until_equal(
; CHECK-NOT:   ahead
define i32 @until_equal(ptr addrspace(1) %values, i32 %step, i32 %count) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %values, i32 %i
  %value = load i32, ptr addrspace(1) %place
  %next = add i32 %i, %step
  %goes_on = icmp ne i32 %next, %count
  br i1 %goes_on, label %loop, label %done
done:
  ret i32 %value
}
