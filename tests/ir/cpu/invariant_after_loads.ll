; RUN: %opt -passes='sheaf-cpu<3;8;always>' %s -S | FileCheck %s

; The store becomes invariant only once the load has left the loop. Then no loop is left.
; CHECK:     define
; CHECK-NOT: 4099
; CHECK:     store <8 x i32>
; CHECK-NOT: 4099

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-dimensions"="1"
    "sheaf-closure"="24,8" {
start:
  %from = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %to = load ptr, ptr %second
  %item = call i64 @__sheaf_global_id(i32 0)
  %source = getelementptr i32, ptr %from, i64 %item
  %third = getelementptr i64, ptr %closure, i64 2
  %length = load i64, ptr %third
  %right = add i64 %item, 1
  %wrapped = urem i64 %right, %length
  %destination = getelementptr i32, ptr %to, i64 %wrapped
  br label %again

again:
  %count = phi i32 [ 0, %start ], [ %next, %again ]
  %value = load i32, ptr %source
  store i32 %value, ptr %destination
  %next = add i32 %count, 1
  %is_last = icmp eq i32 %next, 4099
  br i1 %is_last, label %end, label %again

end:
  ret void
}

declare i64 @__sheaf_global_id(i32)
