; Of two nested loops that both ask to be unrolled, the outer one stays if the kernel would be huge.
; RUN: sed s/ROWS/4/ %s | %opt -passes='sheaf-cpu<1;0>' -S | grep -c 'store volatile' | grep -x 64
; RUN: sed s/ROWS/64/ %s | %opt -passes='sheaf-cpu<1;0>' -S | grep -c 'store volatile' | grep -x 16

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
start:
  %data = load ptr, ptr %closure
  br label %rows
rows:
  %row = phi i32 [ 0, %start ], [ %next.row, %row.end ]
  br label %columns
columns:
  %column = phi i32 [ 0, %rows ], [ %next.column, %columns ]
  %at = getelementptr i32, ptr %data, i32 %column
  store volatile i32 %row, ptr %at
  %next.column = add i32 %column, 1
  %more.columns = icmp ult i32 %next.column, 16
  br i1 %more.columns, label %columns, label %row.end, !llvm.loop !0
row.end:
  %next.row = add i32 %row, 1
  %more.rows = icmp ult i32 %next.row, ROWS
  br i1 %more.rows, label %rows, label %done, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.enable"}
