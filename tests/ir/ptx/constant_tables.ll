; A private array that only holds a copy of a constant is read where that lies.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=.local < %t.ptx
; RUN: %assemble %t.ptx

; CHECK: ld.global.nc.b32

@table = private unnamed_addr constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 16

define void @sheaf.kernel(ptr %closure) #0 {
  %primes = alloca [4 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr %primes)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %primes, ptr align 16 @table, i64 16, i1 false)
  %cell = load ptr, ptr %closure
  %index = load i64, ptr %cell
  %prime.at = getelementptr inbounds i32, ptr %primes, i64 %index
  %prime = load i32, ptr %prime.at
  store i32 %prime, ptr %cell
  call void @llvm.lifetime.end.p0(ptr %primes)
  ret void
}

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
