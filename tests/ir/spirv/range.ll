; A plain range. The plain model indexes by the driver's id itself, and the general one shifts it.
; RUN: %check-spirv(0) | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=Generic
; RUN: %check-spirv(1) | FileCheck %s --check-prefixes=CHECK,GENERAL --implicit-check-not=Generic

; PLAIN:   flags 8, sub-group 0, local 0 + 0 each, 1 pointers
; GENERAL: flags 0, sub-group 0, local 0 + 0 each, 0 pointers
; CHECK:   OpEntryPoint Kernel %sheaf_kernel "sheaf_kernel"
; CHECK:   OpExecutionMode %sheaf_kernel ContractionOff
; CHECK-COUNT-2: FuncParamAttr ByVal
; Of the launch, the plain model takes only the range's size, and the general one two offsets too.
; PLAIN:   OpTypeArray %ulong %uint_1{{$}}
; GENERAL: OpTypeArray %ulong %uint_3{{$}}
; CHECK:   [[ID:%.+]] = OpCompositeExtract %ulong
; PLAIN:   OpULessThan %bool [[ID]] %ulong_2147483648
; PLAIN:   OpAssumeTrueKHR
; GENERAL: OpIAdd %ulong
; CHECK:   OpU{{LessThan|GreaterThan}}
; GENERAL: OpIAdd %ulong
; PLAIN:   OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_float {{%.+}} [[ID]]
; The closure's type asks for more alignment than a driver gives an argument.
; CHECK:   OpLoad %float {{%.+}} Aligned 8

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure, align 64
  %id = call i64 @__sheaf_global_id(i32 0)
  %as.int = trunc i64 %id to i32
  %i = sext i32 %as.int to i64
  %target = getelementptr inbounds float, ptr %out, i64 %i
  %field = getelementptr inbounds i8, ptr %closure, i64 32
  %x = load float, ptr %field, align 32
  %square = fmul float %x, %x
  store float %square, ptr %target
  ret void
}

declare i64 @__sheaf_global_id(i32)

attributes #0 = { "sheaf-kind"="range" "sheaf-dimensions"="1" "sheaf-closure"="64,64" }
