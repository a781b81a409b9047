; Finishing gives a flat kernel the form that the contract asks for.
; RUN: %kernels %s > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes=sheaf-verify -disable-output %t.ll

define ptr @allocate() {
  %memory = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
  ret ptr %memory
}

; A kernel that writes to its closure gets a copy.
; CHECK: define void @sheaf.kernel(ptr {{.*}} [[CLOSURE:%.*]])
; CHECK-NEXT: [[COPY:%.*]] = alloca [16 x i8], align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}} [[COPY]], {{.*}} [[CLOSURE]], i64 16
define void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %n = load i32, ptr %out
  %member = getelementptr i8, ptr %closure, i32 %n
  store volatile i8 0, ptr %member

; Each inlined call has memory of its own.
; CHECK: @__sheaf_group_memory(i64 4, i64 4, i32 0)
; CHECK-NEXT: @__sheaf_group_memory(i64 4, i64 4, i32 1)
  %first = call ptr @allocate()
  %second = call ptr @allocate()

; CHECK-NEXT: @__sheaf_global_id(i32 0)
; CHECK-NEXT: @__sheaf_global_id(i32 1)
; CHECK: @__sheaf_global_id(i32 2)
; CHECK: select
  %id = call i64 @__sheaf_global_id(i32 %n)
  %x = uitofp i64 %id to float

; CHECK: call float @llvm.sqrt.f32
; CHECK-NEXT: call float @cosf
  %root = call float @sqrtf(float %x)
  %cosine = call float @cosf(float %root)
  store float %root, ptr %first
  store float %cosine, ptr %second

; CHECK: @__sheaf_group_barrier(i32 4)
; CHECK-NEXT: call i32 (ptr, ...) @printf(ptr {{%[0-9]+}})
  call void @__sheaf_group_barrier(i32 %n)
  call i32 (i32, ptr, ...) @__printf_chk(i32 1, ptr %out)
  ret void
}

; CHECK: declare float @cosf(float) [[PURE:#[0-9]+]]
; CHECK: attributes [[PURE]] = { nounwind willreturn memory(none) }
declare float @cosf(float)
declare float @sqrtf(float)
declare ptr @__sheaf_group_memory(i64, i64, i32)
declare i64 @__sheaf_global_id(i32)
declare void @__sheaf_group_barrier(i32)
declare i32 @__printf_chk(i32, ptr, ...)

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 16, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
