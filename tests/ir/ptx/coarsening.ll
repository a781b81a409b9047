; A variant's thread runs four work-items, and then what is left, if each loads only a few bytes.
; RUN: %opt -disable-output -passes \
; RUN:   'sheaf-variant<gpu;after=0:4096;after=1:4096;ids=0:100;known=0:16;known=1:16;apart=0:2;apart=1:1>,sheaf-ptx<sm_75>' %s | FileCheck %s
; RUN: %opt -disable-output -passes='sheaf-ptx<sm_75>' %s | not grep -e 'sheaf-ptx 2 0 1' -e nctaid
; RUN: sed 's/i16/i64/g' %s \
; RUN:   | %opt -disable-output -passes='sheaf-variant<gpu;after=0:4096;after=1:4096;ids=0:100;apart=0:2;apart=1:1>,sheaf-ptx<sm_75>' \
; RUN:   | not grep -e 'sheaf-ptx 2 0 1' -e nctaid

; CHECK:         // sheaf-ptx 2 0 1 {{[0-9]+$}}
; CHECK:         .entry sheaf_kernel(
; CHECK:         %nctaid.x
; CHECK:         ld.global.nc.{{v4.b16|v2.b32|b64}}
; CHECK:         st.global.{{v4.b16|v2.b32|b64}}
; CHECK:         ld.global.nc.b16
; CHECK-NOT:     ld.global
; CHECK:         .entry sheaf_kernel_wide(
; CHECK:         ld.global.nc.b16
; CHECK-NOT:     ld.global

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="16,8" {
  %in = load ptr, ptr %closure
  %at.out = getelementptr i8, ptr %closure, i64 8
  %out = load ptr, ptr %at.out
  %id = call i64 @__sheaf_global_id(i32 0)
  %from = getelementptr i16, ptr %in, i64 %id
  %value = load i16, ptr %from
  %more = mul i16 %value, 3
  %to = getelementptr i16, ptr %out, i64 %id
  store i16 %more, ptr %to
  ret void
}

declare i64 @__sheaf_global_id(i32)
