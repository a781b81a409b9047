; An update that may change nothing is tried on a value that is only read.
; RUN: %opt -passes='sheaf-cpu<1>' -S %s | FileCheck %s
; CHECK:     load atomic i32, {{.*}} monotonic
; CHECK:     br i1
; CHECK:     atomicrmw max
; CHECK:     load atomic i32, {{.*}} acquire
; CHECK:     br i1
; CHECK:     cmpxchg
; Other updates always write, as do those that release, and exchanges of other values.
; CHECK-NOT: load atomic
; CHECK:     atomicrmw add
; CHECK-NOT: load atomic
; CHECK:     atomicrmw max {{.*}} release
; CHECK-NOT: load atomic
; CHECK:     cmpxchg

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="single_task" "sheaf-closure"="16,8" {
  %cell = load ptr, ptr %closure
  %field = getelementptr inbounds i8, ptr %closure, i64 8
  %value = load i32, ptr %field
  %old = atomicrmw max ptr %cell, i32 %value monotonic
  %outcome = cmpxchg ptr %cell, i32 %old, i32 1 acq_rel acquire
  %seen = extractvalue { i32, i1 } %outcome, 0
  %before_sum = atomicrmw add ptr %cell, i32 %seen monotonic
  %last = atomicrmw max ptr %cell, i32 %before_sum release
  %stored = cmpxchg ptr %cell, i32 0, i32 %last monotonic monotonic
  ret void
}
