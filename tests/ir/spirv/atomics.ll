; Orders and scopes are kept, and what drivers lack becomes a loop round a compare-exchange.
; RUN: %check-spirv(0) | FileCheck %s --check-prefixes=CHECK,NATIVE --implicit-check-not=OpAtomic
; RUN: %check-spirv(4) | FileCheck %s --check-prefixes=CHECK,LOOP --implicit-check-not=OpAtomic \
; RUN:   --implicit-check-not=atomic_float

; CHECK:  OpAtomicUMax %ulong {{%.+}} %uint_2 %uint_770
; CHECK:  OpMemoryBarrier %uint_1 %uint_784
; NATIVE: OpAtomicFAddEXT %float {{%.+}} %uint_1
; LOOP:   OpAtomicLoad %uint
; LOOP:   OpAtomicCompareExchange %uint {{%.+}} %uint_1
; The byte.
; CHECK:  OpAtomicLoad %uint
; CHECK:  OpAtomicCompareExchange %uint {{%.+}} %uint_772

define void @sheaf.kernel(ptr %closure) #0 {
  %own = alloca i32
  %p = load ptr, ptr %closure
  %a = atomicrmw umax ptr %p, i64 5 syncscope("subgroup") acquire
  fence syncscope("device") seq_cst
  %b = atomicrmw fsub ptr %p, float 1.0 syncscope("device") monotonic
  %c = atomicrmw add ptr %p, i8 1 release
  store i32 0, ptr %own
  %d = atomicrmw volatile add ptr %own, i32 1 monotonic
  store i32 %d, ptr %p
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
