; A closure field that multiplies an index into local memory is listed for the runtime. Fields that
; are only added, or that index global memory, are not.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=sheaf-stride < %t.ptx
; RUN: %assemble %t.ptx

; CHECK:       // sheaf-ptx 2 0 8 {{[0-9]+}} 8 8 {{[0-9]+ [0-9]+$}}
; CHECK-LABEL: .entry sheaf_kernel(
; CHECK:       mov.b64 %rd{{[0-9]+}}, %rd{{[0-9]+}}; // sheaf-stride 8 8{{$}}
; CHECK-LABEL: .entry sheaf_kernel_wide(

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %row.length.field = getelementptr inbounds i64, ptr %closure, i64 1
  %row.length = load i64, ptr %row.length.field
  %column.field = getelementptr inbounds i64, ptr %closure, i64 2
  %column = load i64, ptr %column.field
  %pitch.field = getelementptr inbounds i64, ptr %closure, i64 3
  %pitch = load i64, ptr %pitch.field
  %y = call i64 @__sheaf_local_id(i32 0)
  %tile = call ptr @__sheaf_local_memory()
  %row = mul i64 %y, %row.length
  %index = add i64 %row, %column
  %source = getelementptr inbounds float, ptr %tile, i64 %index
  %value = load float, ptr %source
  %out.row = mul i64 %y, %pitch
  %target = getelementptr inbounds float, ptr %out, i64 %out.row
  store float %value, ptr %target
  ret void
}

declare i64 @__sheaf_local_id(i32)
declare ptr @__sheaf_local_memory()

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="32,8" }
