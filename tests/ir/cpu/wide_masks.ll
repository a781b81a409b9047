; RUN: %opt -passes='sheaf-cpu<3;16;always>' -S %s | FileCheck %s --check-prefix=AVX2
; RUN: %opt -passes='sheaf-cpu<4;16;always>' -S %s | FileCheck %s --check-prefix=AVX512

; AVX2-NOT: phi <16 x i1>
; AVX2: phi <16 x i32> [ splat (i32 -1),
; AVX2-NOT: phi <16 x i1>
; AVX2: bitcast <8 x i1> %{{.*}} to i8
; AVX2-NOT: phi <16 x i1>

; AVX512: phi <16 x i1> [ splat (i1 true),

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %start = load float, ptr %at
  br label %loop
loop:
  %x = phi float [ %start, %0 ], [ %next, %loop ]
  %next = fmul float %x, %x
  %more = fcmp olt float %next, 100.0
  br i1 %more, label %loop, label %exit
exit:
  store float %next, ptr %at
  ret void
}

declare i64 @__sheaf_global_id(i32)
