; A kernel finds each device_global through a pointer behind its closure, which the descriptor lists.
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-print-kernels -disable-output %s \
; RUN:   | FileCheck %s --implicit-check-not=__sheaf_device_global --implicit-check-not=@own
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,globalopt,sheaf-embed -S %s \
; RUN:   -sheaf=cpu-level=1 | FileCheck %s --check-prefix=HOST

; CHECK-DAG: getelementptr inbounds i8, ptr %0, i64 8
; CHECK-DAG: getelementptr inbounds i8, ptr %0, i64 16
; CHECK: "sheaf-closure"="24,8"

; The host uses neither, yet must keep them whole.
; HOST-DAG: @own = internal global { i64, i64 } { i64 0, i64 7 }
; HOST-DAG: @elsewhere = external global
; HOST-DAG: @sheaf.globals = {{.*}} { ptr @{{own|elsewhere}}, i64 16, i32 8, i32 8 }, {{.*}} { ptr @{{own|elsewhere}}, i64 16, i32 8, i32 16 }]

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@own = internal global { i64, i64 } { i64 0, i64 7 }, align 8
@elsewhere = external global { i64, i64 }, align 8

define internal void @entry(ptr %closure) {
  %which = load i1, ptr %closure
  %chosen = select i1 %which, ptr @own, ptr @elsewhere
  %copy = call ptr @__sheaf_device_global(ptr %chosen, i64 16)
  %value = getelementptr i8, ptr %copy, i64 8
  store i64 1, ptr %value
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 0, i32 1, i32 1, i32 1)
  ret ptr %kernel
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
declare ptr @__sheaf_device_global(ptr, i64)
