; Code with strides leaves ptxas no choice of rounding, so that every set of strides gives the same
; bits. Its products are fused all the same. Code without strides leaves the choice open.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: sed '/sheaf_kernel_wide/,$d' %t.ptx \
; RUN:   | FileCheck %s --implicit-check-not='{{(add|sub|mul)\.(ftz\.)?b?f}}'
; RUN: %assemble %t.ptx
; RUN: sed 's/mul i64/add i64/' %s | %ptx'<sm_75>' | FileCheck %s --check-prefix=FREE

; CHECK-DAG: fma.rn.f32
; CHECK-DAG: mul.rn.f32
; CHECK-DAG: sub.rn.f32
; CHECK-DAG: add.rn.f64
; CHECK-DAG: mul.rn.f16
; FREE:      mul.f32

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %row.length.field = getelementptr inbounds i64, ptr %closure, i64 1
  %row.length = load i64, ptr %row.length.field
  %y = call i64 @__sheaf_local_id(i32 0)
  %tile = call ptr @__sheaf_local_memory()
  %row = mul i64 %y, %row.length
  %source = getelementptr inbounds float, ptr %tile, i64 %row
  %a = load volatile float, ptr %source
  %b = load volatile float, ptr %source
  %c = load volatile float, ptr %source
  %product = fmul fast float %a, %b
  %sum = fadd fast float %product, %c
  %scaled = fdiv fast float %sum, 3.0
  store volatile float %scaled, ptr %out
  %difference = fsub fast float %a, %c
  store volatile float %difference, ptr %out
  %d = load volatile double, ptr %source
  %more = fadd fast double %d, 1.0
  store volatile double %more, ptr %out
  %h = load volatile half, ptr %source
  %square = fmul fast half %h, %h
  store volatile half %square, ptr %out
  ret void
}

declare i64 @__sheaf_local_id(i32)
declare ptr @__sheaf_local_memory()

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
