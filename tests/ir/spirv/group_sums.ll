; A work-group's sum and a sub-group's fold are the driver's, unless its sub-groups have to be
; emulated. An index that cannot be negative is extended by its sign.
; RUN: %check-spirv(0) | FileCheck %s
; RUN: %check-spirv(2) | FileCheck %s --check-prefix=OWN --implicit-check-not=OpGroup

; CHECK: sub-group 32
; CHECK: OpGroupFAdd %float %uint_2 InclusiveScan
; CHECK: OpGroupFMax %float %uint_3 Reduce
; CHECK: OpSConvert %ulong
; OWN:   OpStore

define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %data = load ptr, ptr %closure
  %value = load float, ptr %data
  %has_sums = call i1 @__sheaf_has_group_sums()
  br i1 %has_sums, label %by_driver, label %end
by_driver:
  %sum = call float @__sheaf_group_sum_f32(float %value, i32 1)
  %most = call float @__sheaf_sub_group_fold_f32(float %sum, i32 0, i32 7)
  br label %end
end:
  %result = phi float [ %most, %by_driver ], [ 1.0, %entry ]
  %index = fptosi float %value to i32
  %wide = zext nneg i32 %index to i64
  %to = getelementptr float, ptr %data, i64 %wide
  store float %result, ptr %to
  ret void
}

declare i1 @__sheaf_has_group_sums()
declare float @__sheaf_group_sum_f32(float, i32) convergent
declare float @__sheaf_sub_group_fold_f32(float, i32, i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 1}
