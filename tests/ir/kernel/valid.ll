; The verifier accepts everything that the contract allows.
; RUN: %opt -passes=sheaf-verify -disable-output %s 2>&1 | count 0

@table = private constant [2 x float] [float 1.0, float 2.0]
@tables = private constant [1 x ptr] [ptr @table]
@format = private constant [2 x i8] c"!\00"

define void @sheaf.kernel(ptr %closure) #0 {
  %copy = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %closure, i64 8, i1 false)
  %out = load ptr, ptr %closure
  %id = call i64 @__sheaf_local_id(i32 2)
  %first = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
  %second = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 1)
  %old = atomicrmw add ptr %first, i32 1 syncscope("workgroup") monotonic
  fence seq_cst
  call void @__sheaf_group_barrier(i32 2)
  %slot = getelementptr ptr, ptr @tables, i64 %id
  %row = load ptr, ptr %slot
  %x = load float, ptr %row
  %sine = call float @sinf(float %x)
  %root = call float @llvm.sqrt.f32(float %sine)
  store float %root, ptr %out
  call i32 (ptr, ...) @printf(ptr @format)
  ret void
}

declare i64 @__sheaf_local_id(i32)
declare ptr @__sheaf_group_memory(i64, i64, i32)
declare void @__sheaf_group_barrier(i32)
declare float @sinf(float) memory(none)
declare i32 @printf(ptr, ...)

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="3" "sheaf-closure"="8,8" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"sheaf.version", i32 1}
