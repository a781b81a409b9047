; A loop that may wait for another work-item stays scalar. One that only works with atomics does not.
; RUN: %opt -passes='spmd-vectorise<8>' -S %s | FileCheck %s --implicit-check-not='a loop waits'

; CHECK: ; @takes_by_maximum: a loop waits
define void @takes_by_maximum(ptr %cell, i32 "spmd-lane" %lane) {
  br label %loop
loop:
  %old = atomicrmw max ptr %cell, i32 1 acquire
  %busy = icmp ne i32 %old, 0
  br i1 %busy, label %loop, label %done
done:
  ret void
}

define void @takes_tickets(ptr %cell, i32 %jobs, i32 "spmd-lane" %lane) {
  br label %loop
loop:
  %job = atomicrmw add ptr %cell, i32 1 monotonic
  %more = icmp slt i32 %job, %jobs
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: ; @counts_away_from_its_bound: a loop waits
define void @counts_away_from_its_bound(ptr %cell, i32 %jobs, i32 "spmd-lane" %lane) {
  br label %loop
loop:
  %job = atomicrmw sub ptr %cell, i32 1 monotonic
  %more = icmp slt i32 %job, %jobs
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: ; @gives_tickets_back: a loop waits
define void @gives_tickets_back(ptr %cell, i32 %jobs, i32 "spmd-lane" %lane) {
  br label %loop
loop:
  %job = atomicrmw add ptr %cell, i32 1 monotonic
  atomicrmw sub ptr %cell, i32 1 monotonic
  %more = icmp slt i32 %job, %jobs
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @appends(ptr %cell, ptr %list, i32 "spmd-lane" %lane) {
start:
  br label %loop
loop:
  %k = phi i32 [ 0, %start ], [ %next, %latch ]
  %slot = atomicrmw add ptr %cell, i32 1 monotonic
  %fits = icmp slt i32 %slot, 100
  br i1 %fits, label %keep, label %latch
keep:
  %at = getelementptr i32, ptr %list, i32 %slot
  store i32 %k, ptr %at
  br label %latch
latch:
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %lane
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: ; @ends_by_a_flag_in_memory: a loop waits
define void @ends_by_a_flag_in_memory(ptr %cell, ptr %flags, i32 "spmd-lane" %lane) {
  %flag = getelementptr i1, ptr %flags, i32 %lane
  br label %loop
loop:
  %old = atomicrmw max ptr %cell, i32 1 acquire
  %free = icmp eq i32 %old, 0
  br i1 %free, label %taken, label %latch
taken:
  store i1 true, ptr %flag
  br label %latch
latch:
  %ends = load i1, ptr %flag
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; This loop goes round only when another work-item has made progress.
define void @retries(ptr %cell, i32 "spmd-lane" %lane) {
start:
  br label %loop
loop:
  %old = phi i32 [ 0, %start ], [ %seen, %loop ]
  %new = mul i32 %old, %lane
  %outcome = cmpxchg ptr %cell, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %won = extractvalue { i32, i1 } %outcome, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; CHECK: ; @awaits_zero: a loop waits
define void @awaits_zero(ptr %cell, i32 "spmd-lane" %lane) {
  br label %loop
loop:
  %outcome = cmpxchg ptr %cell, i32 0, i32 1 acquire monotonic
  %won = extractvalue { i32, i1 } %outcome, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; CHECK: ; @goes_on_after_success: a loop waits
define void @goes_on_after_success(ptr %cell, i32 "spmd-lane" %lane) {
start:
  br label %loop
loop:
  %old = phi i32 [ 0, %start ], [ %seen, %loop ]
  %outcome = cmpxchg ptr %cell, i32 %old, i32 1 acquire monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %was_free = icmp eq i32 %seen, 0
  br i1 %was_free, label %done, label %loop
done:
  ret void
}
