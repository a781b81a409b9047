; Everything that a kernel calls is inlined, whatever the host's attributes say, and the constants
; that it reads come along.
; RUN: %kernels %s | FileCheck %s --implicit-check-not=call --implicit-check-not=@unread \
; RUN:   --implicit-check-not=target-cpu --implicit-check-not=optnone

; CHECK-DAG: @weights = private constant [2 x i32] [i32 3, i32 5]
; CHECK-DAG: @rows = private constant [2 x ptr] [ptr @weights, ptr @rows]
@weights = constant [2 x i32] [i32 3, i32 5]
@rows = linkonce_odr constant [2 x ptr] [ptr @weights, ptr @rows]
@unread = constant i32 1
@other_name = alias i32 (i32), ptr @lookup

define i32 @lookup(i32 %index) noinline optnone "target-cpu"="haswell" {
  %slot = getelementptr ptr, ptr @rows, i32 %index
  %row = load ptr, ptr %slot
  %value = load i32, ptr %row
  ret i32 %value
}

; The program's own function is not the C library's.
define float @sinf(float %x) {
  ret float 7.0
}

define i32 @apply(ptr %function, i32 %x) {
  %result = call i32 %function(i32 %x)
  ret i32 %result
}

; CHECK: define void @sheaf.kernel(ptr noalias readonly align 8 dereferenceable(16)
; CHECK: getelementptr ptr, ptr @rows
; CHECK: store volatile i32
; CHECK: store float 7.0
; CHECK: "sheaf-closure"="16,8" "sheaf-dimensions"="1" {{.*}} "sheaf-kind"="range"
define void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %index = load i32, ptr %out
  %value = call i32 @apply(ptr @other_name, i32 %index)
  store volatile i32 %value, ptr %out
  %sine = call float @sinf(float 0.0)
  store float %sine, ptr %out
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 1, i32 1, i32 16, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
