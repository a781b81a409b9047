; What clang adds for the host alone is gone from a kernel, with all that only it reached.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=call --implicit-check-not=landingpad

@name = private constant [1 x i8] c"e"

define float @add(float %x) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %sum
}

; CHECK: define void @sheaf.kernel
; CHECK: [[SUM:%.*]] = fadd float
; CHECK-NEXT: store float [[SUM]]
; CHECK-NEXT: ret void
define void @entry(ptr %closure) personality ptr @host_only {
  call void @llvm.instrprof.increment(ptr @name, i64 0, i32 1, i32 0)
  %out = load ptr, ptr %closure
  %on_device = call i1 @__sheaf_on_device()
  br i1 %on_device, label %check, label %host
host:
  call void @host_only()
  ret void
check:
  %is_valid = icmp ne ptr %out, null
  br i1 %is_valid, label %work, label %report
report:
  call void @__ubsan_handle_type_mismatch_v1()
  br label %work
work:
  %x = load float, ptr %out
  %sum = invoke float @add(float %x) to label %done unwind label %cleanup
done:
  store float %sum, ptr %out
  ret void
cleanup:
  %caught = landingpad i32 cleanup
  call void @host_only()
  resume i32 %caught
}

declare i1 @__sheaf_on_device()
declare void @host_only()
declare void @__ubsan_handle_type_mismatch_v1()

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 0, i32 1, i32 8, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
