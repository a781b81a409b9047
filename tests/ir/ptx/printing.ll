; printf reaches the ring and assert the driver, and line tables do not stop ptxas optimising.
; RUN: %ptx'<sm_75;lines>' %s > %t.ptx
; RUN: FileCheck %s --check-prefixes=CHECK,LINES < %t.ptx
; RUN: %assemble %t.ptx
; RUN: %ptx'<sm_75>' %s | FileCheck %s --implicit-check-not='.loc{{[[:space:]]}}'
; RUN: %opt -S -passes=sheaf-ptx-printing %s | FileCheck %s --check-prefix=FORMAT

; FORMAT: alloca [3 x i64], align 8
; FORMAT: store i64 7,

; CHECK:       // sheaf-ptx 2 0 10 {{[0-9]+$}}
; CHECK:       .target sm_75{{$}}
; CHECK-LABEL: .entry sheaf_kernel(
; CHECK-NEXT:  sheaf_kernel_param_0[120]
; LINES:       .loc {{[0-9]+}} 12 3
; CHECK:       call{{.*}} __sheaf_print
; CHECK:       call.uni __assertfail
; LINES:       .file {{[0-9]+}} "/src/hello.cpp"

@.str = private constant [17 x i8] c"%4zu %%z %hhd %f\00"

define void @sheaf.kernel(ptr %closure) #0 !dbg !3 {
  %id = call i64 @__sheaf_global_id(i32 0), !dbg !5
  %count = call i32 (ptr, ...) @printf(ptr @.str, i64 %id, i32 7, double 1.5), !dbg !5
  %fails = icmp eq i64 %id, 3
  br i1 %fails, label %fail, label %done
fail:
  call void @__assert_fail(ptr @.str, ptr @.str, i32 13, ptr @.str), !dbg !5
  unreachable
done:
  ret void
}

declare i64 @__sheaf_global_id(i32)
declare i32 @printf(ptr, ...)
declare void @__assert_fail(ptr, ptr, i32, ptr) noreturn

attributes #0 = { "sheaf-kind"="range" "sheaf-dimensions"="1" "sheaf-closure"="1,1" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "hello.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "hello", file: !1, line: 11, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 12, column: 3, scope: !3)
