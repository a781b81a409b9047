; A loop that carries 14 vectors crowds AVX2's 16 registers, but not AVX-512's 32.
; RUN: %opt -passes='sheaf-cpu<3;8;always>' -S %s | FileCheck %s --check-prefix=CROWDED
; RUN: %opt -passes='sheaf-cpu<4;16;always>' -S %s | FileCheck %s --check-prefix=ROOMY

; CROWDED: phi <8 x float>
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: br
; CROWDED: load float
; CROWDED-NOT: load float
; CROWDED: br i1
; Spills are aligned only with a frame pointer.
; CROWDED: "frame-pointer"="all"

; ROOMY: phi <16 x float>
; ROOMY: load float
; ROOMY-NOT: load float
; ROOMY: br i1

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
entry:
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %own = uitofp i64 %id to float
  br label %loop
loop:
  %step = phi i64 [0, %entry], [%next, %loop]
  %sums = phi <14 x float> [zeroinitializer, %entry], [%more, %loop]
  %weight.at = getelementptr float, ptr %data, i64 %step
  %weight = load float, ptr %weight.at
  %term = fmul float %weight, %own
  %one = insertelement <14 x float> poison, float %term, i32 0
  %rotated = shufflevector <14 x float> %sums, <14 x float> %one, <14 x i32> <i32 14, i32 0, i32 1,
      i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12>
  %more = fadd <14 x float> %sums, %rotated
  %next = add i64 %step, 1
  %again = icmp ult i64 %next, 4096
  br i1 %again, label %loop, label %exit
exit:
  %last = extractelement <14 x float> %more, i32 13
  %out = getelementptr float, ptr %data, i64 %id
  store float %last, ptr %out
  ret void
}

declare i64 @__sheaf_global_id(i32)
