; LLVM may copy a call for group memory once its site has a number. The copies are one variable.
; RUN: %kernels %s > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes=sheaf-verify -disable-output %t.ll

; CHECK:     call {{.*}}@__sheaf_group_memory(i64 4, i64 4, i32 0)
; CHECK-NOT: call {{.*}}@__sheaf_group_memory
define void @entry(ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %me = call i64 @__sheaf_local_linear_id()
  %is.first = icmp eq i64 %me, 0
  br i1 %is.first, label %before, label %allocate

before:
  store volatile i32 1, ptr %out
  br label %allocate

; Both ways in know the way out, so each gets a copy of this block.
allocate:
  %cell = call ptr @__sheaf_group_memory(i64 4, i64 4, i32 0)
  store volatile i32 2, ptr %cell
  br i1 %is.first, label %after, label %end

after:
  store volatile i32 3, ptr %out
  br label %end

end:
  ret void
}

define ptr @submit() {
  %kernel = call ptr @__sheaf_describe_kernel(ptr @entry, i32 2, i32 1, i32 16, i32 8)
  ret ptr %kernel
}

declare ptr @__sheaf_group_memory(i64, i64, i32)
declare i64 @__sheaf_local_linear_id()
declare ptr @__sheaf_describe_kernel(ptr, i32, i32, i32, i32)
