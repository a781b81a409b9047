; In the plain model, the closure's pointers are arguments. A kernel that finds a pointer anywhere
; else may reach any memory, which its flags say by leaving out 8.
; RUN: %check-spirv(0) | FileCheck %s --check-prefix=OPEN
; RUN: %check-spirv(1) | FileCheck %s --check-prefix=GENERAL
; RUN: sed 's/%%inner = load ptr, ptr %%table/%%inner = getelementptr i8, ptr %%table, i64 8/' %s \
; RUN:   | %opt -disable-output -passes='sheaf-spirv<0>' 2>&1 >/dev/null | FileCheck %s --check-prefix=CLOSED

; OPEN:         flags 0, {{.*}}, 3 pointers
; OPEN-COUNT-3: OpFunctionParameter %_ptr_CrossWorkgroup
; OPEN:         OpConvertUToPtr
; OPEN-NOT:     OpConvertUToPtr
; GENERAL:      flags 0, {{.*}}, 0 pointers
; CLOSED:       flags 8, {{.*}}, 3 pointers

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %field = getelementptr inbounds i8, ptr %closure, i64 8
  %table = load ptr, ptr %field
  %inner = load ptr, ptr %table
  %value = load i32, ptr %inner
  store i32 %value, ptr %out
  %scratch = call ptr @__sheaf_launch_scratch()
  store i32 %value, ptr %scratch
  ret void
}

declare ptr @__sheaf_launch_scratch()

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="16,8" }
