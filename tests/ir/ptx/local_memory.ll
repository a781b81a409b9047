; Local memory stays in the shared space. Group memory beyond CUDA's 48 KiB of variables moves to
; the dynamic block, and a required size becomes a launch bound.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=cvta < %t.ptx
; RUN: %assemble %t.ptx

; CHECK:       // sheaf-ptx 2 65792
; CHECK:       .extern .shared .align 256 .b8 sheaf_local_memory[];
; CHECK-LABEL: .entry sheaf_kernel(
; CHECK:       .maxntid 16, 8, 1
; CHECK:       .shared .align 64 .b8 sheaf_group_memory[512];
; CHECK-NOT:   %ntid
; CHECK:       st.shared.b32
; CHECK:       st.shared.b32
; CHECK:       st.shared.b32
; CHECK-NOT:   fence
; CHECK:       bar.sync 0
; CHECK-DAG:   ld.shared.b32 {{.*}}[sheaf_group_memory]
; CHECK-DAG:   ld.shared.b32 {{.*}}[sheaf_local_memory]
; CHECK-DAG:   ld.shared.b32 {{.*}}[sheaf_local_memory+65792]
; CHECK:       st.global.b32
; CHECK-NEXT:  fence.acq_rel.gpu
; CHECK-NEXT:  bar.sync 0
; CHECK-NEXT:  fence.acq_rel.gpu
; CHECK-LABEL: .entry sheaf_kernel_wide(

define void @sheaf.kernel(ptr %closure) #0 {
  %out = load ptr, ptr %closure
  %small = call ptr @__sheaf_group_memory(i64 512, i64 64, i32 1)
  %large = call ptr @__sheaf_group_memory(i64 65540, i64 4, i32 2)
  %accessor = call ptr @__sheaf_local_memory()
  %me = call i64 @__sheaf_local_linear_id()
  %id = trunc i64 %me to i32
  %in.small = getelementptr inbounds i32, ptr %small, i64 %me
  %in.large = getelementptr inbounds i32, ptr %large, i64 %me
  %in.accessor = getelementptr inbounds i32, ptr %accessor, i64 %me
  store i32 %id, ptr %in.small
  store i32 %id, ptr %in.large
  store i32 %id, ptr %in.accessor
  call void @__sheaf_group_barrier(i32 2)
  %a = load i32, ptr %small
  %b = load i32, ptr %large
  %c = load i32, ptr %accessor
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  store i32 %abc, ptr %out
  call void @__sheaf_group_barrier(i32 3)
  ret void
}

declare ptr @__sheaf_group_memory(i64, i64, i32)
declare ptr @__sheaf_local_memory()
declare i64 @__sheaf_local_linear_id()
declare void @__sheaf_group_barrier(i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="2" "sheaf-closure"="8,8" "sheaf-group-size"="16,8,1" }
