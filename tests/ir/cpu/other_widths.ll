; An image names the widths that give the same bits. 0x3900 is 1, 8, 16 and 32; 0x3000 is 16 and 32.
; RUN: rm -rf %t && split-file %s %t
; RUN: %opt -passes='sheaf-cpu<4>' -S %t/barrier.ll | FileCheck %s --check-prefix=ALL
; RUN: %opt -passes='sheaf-cpu<4;16>' -S %t/barrier.ll | FileCheck %s --check-prefix=NONE
; RUN: %opt -passes='sheaf-cpu<4;0;always>' -S %t/barrier.ll | FileCheck %s --check-prefix=NONE
; RUN: sed '/call void @__sheaf_group_barrier/d' %t/barrier.ll \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=NONE
; RUN: sed 's/store float %y, ptr %out/%old = atomicrmw fadd ptr %data, float %y monotonic/' %t/barrier.ll \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=NONE
; RUN: sed 's/fneg float %x/call float @__sheaf_rsqrt_f32(float %x)/' %t/barrier.ll \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=WIDE
; RUN: sed 's/fneg float %x/call float @llvm.tanh.f32(float %x)/' %t/barrier.ll \
; RUN:   | %opt -passes='sheaf-cpu<4>' -S | FileCheck %s --check-prefix=SEALED
; RUN: %opt -passes='sheaf-cpu<4>' -S %t/waits.ll | FileCheck %s --check-prefixes=VECTOR,NONE

; VECTOR: vectorised
; ALL: flags: 0x39{{..$}}
; NONE: flags: 0x{{.?.$}}
; The digits in front name the release.
; WIDE: flags: 0x{{.+}}30{{..$}}
; SEALED: flags: 0x{{.+}}38{{..$}}
; SEALED: @_ZGVeN16v_tanhf

;--- barrier.ll
define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_local_id(i32 0)
  %local = call ptr @__sheaf_local_memory()
  %own = getelementptr inbounds float, ptr %local, i64 %id
  %out = getelementptr inbounds float, ptr %data, i64 %id
  %given = load float, ptr %out
  store float %given, ptr %own
  call void @__sheaf_group_barrier(i32 2)
  %next = getelementptr inbounds float, ptr %own, i64 1
  %x = load float, ptr %next
  %y = fneg float %x
  store float %y, ptr %out
  ret void
}

declare i64 @__sheaf_local_id(i32)
declare ptr @__sheaf_local_memory()
declare void @__sheaf_group_barrier(i32)
declare float @__sheaf_rsqrt_f32(float)

;--- waits.ll
; Scalar code would never get to the work-item that sets the flag.
define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-closure"="8,8" {
start:
  %flag = load ptr, ptr %closure
  %id = call i64 @__sheaf_local_id(i32 0)
  %own = getelementptr inbounds i64, ptr %flag, i64 %id
  store i64 %id, ptr %own
  %last = getelementptr inbounds i64, ptr %flag, i64 15
  br label %wait
wait:
  %seen = load atomic i64, ptr %last monotonic, align 8
  %is_set = icmp ne i64 %seen, 0
  br i1 %is_set, label %end, label %wait
end:
  ret void
}

declare i64 @__sheaf_local_id(i32)
