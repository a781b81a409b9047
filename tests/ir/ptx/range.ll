; A plain range: both entries, the guard for the last block, and 32-bit ids in the narrow one.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=.local --implicit-check-not=cvta < %t.ptx
; RUN: %assemble %t.ptx

; CHECK:       // sheaf-ptx 2 0 8 {{[0-9]+$}}
; CHECK:       .version 7.0
; CHECK-NEXT:  .target sm_75{{$}}

; CHECK-LABEL: .entry sheaf_kernel(
; CHECK-NEXT:  .param .align 8 .b8 sheaf_kernel_param_0[104],
; CHECK-NEXT:  .param .align 8 .b8 sheaf_kernel_param_1[16]
; CHECK:       mad.lo.s32
; CHECK:       setp.{{ge|lt}}.{{[us]}}32
; CHECK:       ld.global.v4.b32
; CHECK:       st.global.v4.b32

; CHECK:       .version 7.0
; CHECK-NOT:   .entry
; CHECK-LABEL: .entry sheaf_kernel_wide(
; CHECK:       ld.param.b64 {{.*}}[sheaf_kernel_wide_param_0+48]
; CHECK:       setp.{{ge|lt}}.u64
; CHECK:       ld.param.b64 {{.*}}+72]

; Copies four floats, one by one, as a sycl::float4 does.
define void @sheaf.kernel(ptr %closure) #0 {
  %from = load ptr, ptr %closure
  %to.field = getelementptr inbounds i8, ptr %closure, i64 8
  %to.bits = load i64, ptr %to.field
  %to = inttoptr i64 %to.bits to ptr
  %id = call i64 @__sheaf_global_id(i32 0)
  %as.int = trunc i64 %id to i32
  %i = sext i32 %as.int to i64
  %source = getelementptr inbounds [4 x float], ptr %from, i64 %i
  %target = getelementptr inbounds [4 x float], ptr %to, i64 %i
  %value = load [4 x float], ptr %source, align 16
  store [4 x float] %value, ptr %target, align 16
  ret void
}

declare i64 @__sheaf_global_id(i32)

attributes #0 = { "sheaf-kind"="range" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
