; A loop with two ways back stays one loop through the optimiser, and keeps its hints.
; RUN: %opt -disable-output %s 2>&1 \
; RUN:   -passes='function(sheaf-ptx-join-latches),default<O3>,function(print<loops>)' \
; RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not='depth 2'
; RUN: %opt -disable-output -passes='default<O3>,function(print<loops>)' %s 2>&1 | grep 'depth 2'
; RUN: %opt -S -passes='sheaf-ptx-join-latches,sheaf-ptx-drop-latch-markers' %s \
; RUN:   | FileCheck %s --implicit-check-not=call
; ONE: depth 1
; CHECK: br label %top, !llvm.loop

define i32 @walk(ptr %links) {
start:
  br label %top
top:
  %at = phi i32 [ 0, %start ], [ %next, %top ], [ %next, %leaf ]
  %leaves = phi i32 [ 0, %start ], [ %leaves, %top ], [ %more, %leaf ]
  %link = getelementptr i32, ptr %links, i32 %at
  %next = load i32, ptr %link
  %descends = icmp sgt i32 %next, %at
  br i1 %descends, label %top, label %leaf, !llvm.loop !0
leaf:
  %more = add i32 %leaves, 1
  store volatile i32 %more, ptr %link
  %goes_on = icmp ne i32 %next, 0
  br i1 %goes_on, label %top, label %end, !llvm.loop !0
end:
  ret i32 %more
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
