; What is left in the host module: a descriptor with its images, and no trace of the entry.
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,inline,globaldce,sheaf-embed -S %s \
; RUN:   -sheaf=cpu-level=3 -sheaf=cuda-arch=80 \
; RUN:   | FileCheck %s --implicit-check-not='@entry' --implicit-check-not=llvm.global.annotations \
; RUN:       --implicit-check-not=__sheaf_kernel.unused

; One kernel that is described twice has one descriptor, which keeps its images in its COMDAT.
; Neutral, then x86-64 levels 1 and 3, then PTX.
; CHECK: @sheaf.images = private constant [4 x {{.*}} { i32 0, i32 0, ptr {{.*}} { i32 1, i32 1, ptr {{.*}} { i32 1, i32 3, ptr {{.*}} { i32 2, i32 80, ptr {{.*}} comdat($__sheaf_kernel.entry)

; It uses fp64, and requires groups of 4 by 8, listed from the fastest axis.
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-embed -S %s -sheaf=cpu-level=1 \
; RUN:   | FileCheck %s --check-prefix=DESCRIPTOR
; DESCRIPTOR: @__sheaf_kernel.entry = linkonce_odr hidden global {{.*}} { i32 1, i32 2, i32 1, i32 8, i32 8, i32 2, i64 0, i32 8, i32 4, i32 1, i32 0, i32 0, i32 2, ptr

; RUN: not %opt -passes=sheaf-extract -disable-output %s -sheaf=lanes=3 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SETTING
; SETTING: invalid setting 'lanes=3'

; RUN: not %opt -mtriple=i686-linux-gnu -passes=sheaf-extract -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=HOST
; HOST: MinGW-w64 only, not for i686

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@attribute = private constant [27 x i8] c"sheaf.reqd_work_group_size\00"
@sizes = private constant { i32, i32 } { i32 4, i32 8 }
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }]
  [{ ptr, ptr, ptr, i32, ptr } { ptr @_ZNK6squareclEv, ptr @attribute, ptr null, i32 0, ptr @sizes }]

define linkonce_odr void @_ZNK6squareclEv(ptr %closure) {
  %out = load ptr, ptr %closure
  %x = load double, ptr %out
  %square = fmul double %x, %x
  store double %square, ptr %out
  ret void
}

define linkonce_odr void @entry(ptr %closure) {
  call void @_ZNK6squareclEv(ptr %closure)
  ret void
}

; CHECK: define ptr @submit_again()
; CHECK-NEXT: ret ptr @__sheaf_kernel.entry{{$}}
define ptr @submit_again() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}

; A kernel that the host's optimiser finds dead is never lowered.
define internal void @unused(ptr %closure) {
  ret void
}
define void @never_submits() {
  call ptr @__sheaf_describe_kernel(ptr @unused, i32 0, i32 1, i32 1, i32 1)
  ret void
}

; CHECK: define i1 @asks_on_the_host()
; CHECK-NEXT: ret i1 false
define i1 @asks_on_the_host() {
  %answer = call i1 @__sheaf_on_device()
  ret i1 %answer
}

; CHECK: define void @waits_on_the_host()
; CHECK-NEXT: @dprintf(i32 2,
; CHECK-NEXT: call void @abort
define void @waits_on_the_host() {
  call void @__sheaf_group_barrier(i32 2)
  ret void
}

declare i1 @__sheaf_on_device()
declare void @__sheaf_group_barrier(i32)

; CHECK: define ptr @submit()
; CHECK-NEXT: ret ptr @__sheaf_kernel.entry{{$}}
define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 8, i32 8)
  ret ptr %kernel
}
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
