; A constant leaves an index only if the sum cannot wrap.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=+220] --implicit-check-not=+200] < %t.ptx
; RUN: %assemble %t.ptx

; CHECK: ld.global{{.*}}+180]

define void @sheaf.kernel(ptr %closure) #0 {
  %middle = load ptr, ptr %closure
  %field = getelementptr inbounds i8, ptr %closure, i64 8
  %i = load i32, ptr %field

  %byte = load i8, ptr %middle
  %wraps = add i8 %byte, 110
  %a.at = getelementptr inbounds i16, ptr %middle, i8 %wraps
  %a = load i16, ptr %a.at

  %wide = add nsw i32 %i, 100
  store i32 %wide, ptr %middle
  %cut = trunc i32 %wide to i8
  store i8 %cut, ptr %a.at
  %b.at = getelementptr inbounds i16, ptr %middle, i8 %cut
  %b = load i16, ptr %b.at

  %exact = add nsw i32 %i, 90
  %c.at = getelementptr inbounds i16, ptr %middle, i32 %exact
  %c = load i16, ptr %c.at

  %ab = xor i16 %a, %b
  %abc = xor i16 %ab, %c
  store i16 %abc, ptr %b.at
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
