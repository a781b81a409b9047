; Every atomic is one instruction, with its order, scope and address space.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: %assemble %t.ptx

define void @sheaf.kernel(ptr %closure) #0 {
  %p = load ptr, ptr %closure
  %local = call ptr @__sheaf_local_memory()
  %unknown = load ptr, ptr %p

; CHECK: atom.relaxed.gpu.global.add.u32
  %a = atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
; CHECK: neg.s32
; CHECK: atom.acquire.sys.global.add.u32
  %b = atomicrmw sub ptr %p, i32 %a acquire
; CHECK: atom.release.cta.global.max.s32
  %c = atomicrmw max ptr %p, i32 %b syncscope("subgroup") release
; CHECK: atom.relaxed.cta.shared.min.u32
  %d = atomicrmw umin ptr %local, i32 %c syncscope("workgroup") monotonic
; CHECK: atom.acq_rel.gpu.exch.b64
  %e = atomicrmw xchg ptr %unknown, i64 5 syncscope("device") acq_rel
; CHECK: fence.sc.gpu
; CHECK: atom.acquire.gpu.global.xor.b64
  %f = atomicrmw xor ptr %p, i64 %e syncscope("device") seq_cst
; CHECK: atom.relaxed.gpu.global.add.f32
  %g = atomicrmw fadd ptr %p, float 1.0 syncscope("device") monotonic
; CHECK: atom.relaxed.cta.shared.add.f64
  %h = atomicrmw fsub ptr %local, double 1.0 syncscope("singlethread") monotonic
; CHECK: atom.acquire.cta.global.cas.b32
  %i = cmpxchg ptr %p, i32 %d, i32 2 syncscope("workgroup") acquire monotonic
; CHECK: ld.acquire.gpu.global.b32
  %j = load atomic i32, ptr %p syncscope("device") acquire, align 4
; CHECK: st.release.sys.global.b32
  store atomic i32 %j, ptr %p release, align 4
; CHECK: fence.acq_rel.cta
  fence syncscope("workgroup") acq_rel

; The larger of two negative numbers has the smaller bits. A NaN falls back on a loop.
; CHECK-DAG: atom.relaxed.gpu.global.max.s32
; CHECK-DAG: atom.relaxed.gpu.global.min.u32
; CHECK-DAG: atom.relaxed.gpu.global.cas.b32
  %k = atomicrmw fmax ptr %p, float %g syncscope("device") monotonic
; CHECK-DAG: atom.relaxed.gpu.global.min.s64
; CHECK-DAG: atom.relaxed.gpu.global.max.u64
  %l = atomicrmw fmin ptr %p, double %h syncscope("device") monotonic
  ret void
}

; CHECK-LABEL: .entry sheaf_kernel_wide(

declare ptr @__sheaf_local_memory()

attributes #0 = { "sheaf-kind"="nd_range" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
