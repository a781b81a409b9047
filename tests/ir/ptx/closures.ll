; A table in the closure is read where it lies, and a closure too large for a parameter is spilled.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --check-prefix=VALUE --implicit-check-not=.local --implicit-check-not=_wide < %t.ptx
; RUN: %assemble %t.ptx
; RUN: sed 's/"3968,8"/"3976,8"/' %s | %ptx'<sm_75>' > %t.ptx
; RUN: FileCheck %s --check-prefix=SPILLED --implicit-check-not=.local < %t.ptx
; RUN: %assemble %t.ptx

; VALUE:   .param .align 8 .b8 sheaf_kernel_param_1[3968]
; VALUE:   ld.param.b32 %r{{[0-9]+}}, [%r
; VALUE:   st.global.b32

; SPILLED: .param .u64 .ptr .global .align 8 sheaf_kernel_param_1
; SPILLED: ld.global.nc.b64
; SPILLED: st.global.b32

define void @sheaf.kernel(ptr %closure) #0 {
  %cell = load ptr, ptr %closure
  %index = load i32, ptr %cell
  %entry = getelementptr inbounds { ptr, [990 x i32] }, ptr %closure, i32 0, i32 1, i32 %index
  %value = load i32, ptr %entry
  store i32 %value, ptr %cell
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="3968,8" }
