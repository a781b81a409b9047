; A tile takes one instruction from Ampere on, and several on Turing. An older card has none, nor
; has part of a warp.
; RUN: %ptx'<sm_80>' %s > %t.80.ptx && FileCheck %s --check-prefixes=CHECK,AMPERE < %t.80.ptx
; RUN: %ptx'<sm_75>' %s > %t.75.ptx && FileCheck %s --check-prefixes=CHECK,TURING < %t.75.ptx
; RUN: %ptx'<sm_70>' %s | FileCheck %s --check-prefix=NONE
; RUN: sed 's/size"="32"/size"="16"/' %s | %ptx'<sm_80>' | FileCheck %s --check-prefix=NONE
; RUN: %assemble %t.80.ptx
; RUN: %assemble %t.75.ptx

; NONE: .entry
; NONE-NOT: {{mma|ldmatrix|movmatrix}}

define void @sheaf.kernel(ptr %closure) #0 {
  %a = alloca [4 x i32]
  %p = load ptr, ptr %closure
  %local = call ptr @__sheaf_local_memory()
  %has = call i1 @__sheaf_has_tensor_cores(i32 0)
  %suits = call i1 @__sheaf_is_aligned(ptr %local, i64 48, i32 16)
  %both = and i1 %has, %suits
  br i1 %both, label %halves, label %done

halves:
; CHECK-NOT: bra
; CHECK: ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16
  call void @__sheaf_load_blocks(ptr %a, ptr %local, i32 4, i32 1)
; CHECK: movmatrix
  %word = load i32, ptr %a
  %moved = call i32 @__sheaf_transpose_block(i32 %word)
  store i32 %moved, ptr %a
; AMPERE: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
; TURING-COUNT-2: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32
  call void @__sheaf_multiply_tiles(ptr %a, ptr %a, ptr %p, i32 0, i32 2)
; AMPERE: mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32
; TURING-COUNT-4: mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32
  call void @__sheaf_multiply_tiles(ptr %a, ptr %a, ptr %p, i32 6, i32 2)
  %has.bf16 = call i1 @__sheaf_has_tensor_cores(i32 2)
  br i1 %has.bf16, label %bf16, label %done

bf16:
; AMPERE: mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32
; CHECK-NOT: mma
; CHECK: ret;
  call void @__sheaf_multiply_tiles(ptr %a, ptr %a, ptr %p, i32 2, i32 1)
  br label %done

done:
  ret void
}

declare ptr @__sheaf_local_memory()
declare i1 @__sheaf_has_tensor_cores(i32)
declare i1 @__sheaf_is_aligned(ptr, i64, i32)
declare void @__sheaf_load_blocks(ptr, ptr, i32, i32) convergent
declare i32 @__sheaf_transpose_block(i32) convergent
declare void @__sheaf_multiply_tiles(ptr, ptr, ptr, i32, i32) convergent

attributes #0 = { convergent "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8"
                  "sheaf-sub-group-size"="32" }
