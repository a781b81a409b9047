; RUN: %opt -passes='spmd-vectorise<8>' -S %s | FileCheck %s

; CHECK: ; @spin_lock: a loop waits on an atomic

; CHECK-LABEL: @inactive_lanes_divide_by_one(
; CHECK: fdiv <8 x double>
; CHECK: wide_division:
; CHECK: %[[SAFE:.*]] = select <8 x i1> %nonzero, <8 x i64> %{{.*}}, <8 x i64> splat (i64 1)
; CHECK: udiv <8 x i64> splat (i64 1000), %[[SAFE]]
define void @inactive_lanes_divide_by_one(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr i64, ptr %p, i64 %id
  %d = load i64, ptr %at
  %nonzero = icmp ne i64 %d, 0
  br i1 %nonzero, label %then, label %exit
then:
  %q = udiv i64 1000, %d
  br label %exit
exit:
  %result = phi i64 [ %q, %then ], [ 0, %0 ]
  store i64 %result, ptr %at
  ret void
}

; CHECK-LABEL: @math(
; CHECK: call <8 x float> @_ZGVdN8v_sinf(
; CHECK: call <8 x float> @llvm.sqrt.v8f32(
; CHECK-COUNT-2: call <4 x double> @_ZGVdN4v_erf(
; CHECK: each_lane:
; CHECK: call double @tgamma(
define void @math(ptr %p, i64 "spmd-consecutive" %id) {
  %at = getelementptr float, ptr %p, i64 %id
  %x = load float, ptr %at
  %sine = call float @llvm.sin.f32(float %x)
  %root = call float @llvm.sqrt.f32(float %sine)
  %wide = fpext float %root to double
  %error = call double @erf(double %wide) memory(none)
  %gamma = call double @tgamma(double %error) memory(none)
  %result = fptrunc double %gamma to float
  store float %result, ptr %at
  ret void
}

; CHECK-LABEL: @atomics(
; CHECK-NOT: each_lane
; CHECK: atomicrmw add ptr %p, i32 28 monotonic
; CHECK: each_lane:
; CHECK: atomicrmw xchg
define void @atomics(ptr %p, i32 "spmd-lane" %lane) {
  atomicrmw add ptr %p, i32 %lane monotonic
  atomicrmw xchg ptr %p, i32 %lane monotonic
  ret void
}

; CHECK-LABEL: @collectives(
; CHECK-NOT: __sheaf
; CHECK: shufflevector <8 x i32> %{{.*}}, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
; CHECK-NOT: __sheaf
; CHECK: bitcast <8 x i1> %{{.*}} to i8
define void @collectives(ptr %p, i32 "spmd-lane" %lane) {
  %at = getelementptr i32, ptr %p, i32 %lane
  %value = load i32, ptr %at
  %partner = xor i32 %lane, 1
  %theirs = call i32 @__sheaf_shuffle_u32(i32 %value, i32 %partner)
  call void @__sheaf_sub_group_barrier(i32 1)
  %larger = icmp ugt i32 %theirs, %value
  %votes = call i32 @__sheaf_ballot(i1 %larger)
  store i32 %votes, ptr %p
  ret void
}

; CHECK-LABEL: @shuffle_by_a_variable(
; CHECK-NOT: store <8 x i32>
; CHECK: call <8 x i32> @llvm.x86.avx2.permd(
define void @shuffle_by_a_variable(ptr %p, i32 %distance, i32 "spmd-lane" %lane) {
  %at = getelementptr i32, ptr %p, i32 %lane
  %value = load i32, ptr %at
  %partner = add i32 %lane, %distance
  %theirs = call i32 @__sheaf_shuffle_u32(i32 %value, i32 %partner)
  store i32 %theirs, ptr %at
  ret void
}

define void @spin_lock(ptr %lock, i32 "spmd-lane" %lane) {
  br label %spin
spin:
  %held = atomicrmw xchg ptr %lock, i32 1 acquire
  %busy = icmp ne i32 %held, 0
  br i1 %busy, label %spin, label %owned
owned:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

declare double @erf(double)
declare double @tgamma(double)
declare i32 @__sheaf_shuffle_u32(i32, i32)
declare i32 @__sheaf_ballot(i1)
declare void @__sheaf_sub_group_barrier(i32)
