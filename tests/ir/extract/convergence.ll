; Host IR marks nothing as convergent. Extraction does so before it simplifies, or jump threading
; would give each side of a branch its own copy of the collective that follows it.
; RUN: %kernels %s | FileCheck %s --implicit-check-not='call {{.*}}@__sheaf_'

define i32 @vote() {
  %votes = call i32 @__sheaf_ballot(i1 true)
  ret i32 %votes
}

define void @wait() {
  call void @__sheaf_group_barrier(i32 2)
  ret void
}

; The callee is not known yet when this is simplified.
define void @between_branches(ptr %out, ptr %collective) {
  %value = load volatile i1, ptr %out
  br i1 %value, label %left, label %right
left:
  store volatile i32 1, ptr %out
  br label %join
right:
  store volatile i32 2, ptr %out
  br label %join
join:
  %went_left = phi i1 [ true, %left ], [ false, %right ]
  call void %collective()
  br i1 %went_left, label %more, label %done
more:
  store volatile i32 3, ptr %out
  br label %done
done:
  ret void
}

; Twin votes are not merged either.
; CHECK: call void @__sheaf_group_barrier
; CHECK-COUNT-2: call i32 @__sheaf_ballot
define void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  call void @between_branches(ptr %out, ptr @wait)
  %first = call i32 @vote()
  %second = call i32 @vote()
  %changed = xor i32 %first, %second
  store i32 %changed, ptr %out
  ret void
}

; CHECK: Function Attrs: convergent
; CHECK-NEXT: declare {{.*}} @__sheaf_
; CHECK: Function Attrs: convergent
; CHECK-NEXT: declare {{.*}} @__sheaf_
declare i32 @__sheaf_ballot(i1)
declare void @__sheaf_group_barrier(i32)

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
