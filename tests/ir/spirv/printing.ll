; RUN: %opt -S -passes=sheaf-spirv-printing %s | FileCheck %s
; RUN: %check-spirv(0) | FileCheck %s --check-prefix=SPIRV --implicit-check-not=Float64

; CHECK: c"5%%   %lu %-3d %f\00"
; CHECK: c"yes\00"
; CHECK: c"5%%\00"
; CHECK: c"yes:%u: 5%%: Assertion `yes' failed.\0A\00"
; CHECK: call i32 {{.*}}printf{{.*}}, i64 %n, i32 -1, float %x)
; CHECK: store volatile i32 1
; CHECK-NOT: unreachable

; SPIRV: flags 14,
; SPIRV: printf

@numbers = private constant [20 x i8] c"%-4s %zu %*hhd %f\00\00\00"
@string = private constant [3 x i8] c"%s\00"
@share = private constant [3 x i8] c"5%\00"
@yes = private constant [4 x i8] c"yes\00"

define void @sheaf.kernel(ptr %closure) #0 {
entry:
  %n = load i64, ptr %closure
  %x = load float, ptr %closure
  %promoted = fpext float %x to double
  call i32 (ptr, ...) @printf(ptr @numbers, ptr @share, i64 %n, i32 -3, i32 255, double %promoted)
  %holds = icmp eq i64 %n, 0
  %word = select i1 %holds, ptr @yes, ptr @share
  call i32 (ptr, ...) @printf(ptr @string, ptr %word)
  br i1 %holds, label %done, label %failed
failed:
  call void @__assert_fail(ptr @yes, ptr @yes, i32 12, ptr @share)
  unreachable
done:
  ret void
}

declare i32 @printf(ptr, ...)
declare void @__assert_fail(ptr, ptr, i32, ptr) noreturn

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
