; Specialisation constants get places behind the closure, which the descriptor lists.
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-print-kernels -disable-output %s \
; RUN:   | FileCheck %s --implicit-check-not=__sheaf_specialization_constant
; RUN: %opt -mtriple=x86_64-linux-gnu -passes=sheaf-extract,sheaf-embed -S %s -sheaf=cpu-level=1 \
; RUN:   | FileCheck %s --check-prefix=HOST

; CHECK: getelementptr inbounds i8, ptr %0, i64 12
; CHECK: getelementptr inbounds i8, ptr %0, i64 16
; CHECK: "sheaf-closure"="24,8"

; Only the constant with internal linkage belongs to a file. Padding is zero.
; HOST-DAG: = private constant [2 x i8] c"\07\01"
; HOST-DAG: = private constant [8 x i8] c"\02\00\00\00\03\00\00\00"
; HOST-DAG: @sheaf.constants = {{.*}} { i64 [[NAME:-?[0-9]+]], i64 0, ptr {{[^,]*}}, i32 12, i32 2 }, {{.*}} { i64 {{-?[0-9]+}}, i64 {{-?[1-9][0-9]*}}, ptr {{[^,]*}}, i32 16, i32 8 }]
; HOST-DAG: @sheaf.kernel_list = {{.*}} c"Sheaf\00\00\00", i64 sub (i64 ptrtoint (ptr @__sheaf_kernel.entry to i64), {{.*}} section ".note.sheaf", {{.*}}align 4
; HOST: define { i64, i64 } @identify_on_the_host()
; HOST-NEXT: ret { i64, i64 } { i64 [[NAME]], i64 0 }

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@shared = constant i16 263
@own = internal constant { i8, i32 } { i8 2, i32 3 }
@name = global i8 0

define { i64, i64 } @identify_on_the_host() {
  %id = call { i64, i64 } @__sheaf_identify(ptr @shared)
  ret { i64, i64 } %id
}

define internal ptr @find({ i64, i64 } %id, ptr %default, i32 %bytes) {
  %name = extractvalue { i64, i64 } %id, 0
  %file = extractvalue { i64, i64 } %id, 1
  %place = call ptr @__sheaf_specialization_constant(i64 %name, i64 %file, ptr %default, i32 %bytes, i32 %bytes)
  ret ptr %place
}

define internal void @entry(ptr %closure) {
  %out = load ptr, ptr %closure
  %shared_id = call { i64, i64 } @__sheaf_identify(ptr @shared)
  %own_id = call { i64, i64 } @__sheaf_identify(ptr @own)
  %first = call ptr @find({ i64, i64 } %shared_id, ptr @shared, i32 2)
  %a = load i16, ptr %first
  store volatile i16 %a, ptr %out
  %second = call ptr @find({ i64, i64 } %own_id, ptr @own, i32 8)
  %b = load i64, ptr %second
  store volatile i64 %b, ptr %out
  %first_again = call ptr @find({ i64, i64 } %shared_id, ptr @shared, i32 2)
  %c = load i16, ptr %first_again
  store volatile i16 %c, ptr %out
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 0, i32 1, i32 12, i32 4, ptr @name)
  ret ptr %kernel
}

declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32, ptr)
declare { i64, i64 } @__sheaf_identify(ptr)
declare ptr @__sheaf_specialization_constant(i64, i64, ptr, i32, i32)
