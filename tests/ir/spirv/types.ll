; Each step that legalises types, alone.
; RUN: %opt -S -passes=sheaf-spirv-composites %s | FileCheck %s --check-prefix=COMPOSITES
; RUN: %opt -S -passes=sheaf-spirv-intrinsics %s | FileCheck %s --check-prefix=INTRINSICS
; RUN: %opt -S -passes=sheaf-spirv-blocks %s | FileCheck %s --check-prefix=BLOCKS
; RUN: %opt -S -passes=sheaf-spirv-integers,instsimplify %s | FileCheck %s --check-prefix=INTEGERS
; RUN: %opt -S -passes=sheaf-spirv-moved-floats %s | FileCheck %s --check-prefix=MOVED

; COMPOSITES-LABEL: @composite(
; COMPOSITES:       load i8, ptr %p, align 16
; COMPOSITES:       load float, ptr {{%.+}}, align 8
; COMPOSITES:       [[LAST:%.+]] = load float, ptr {{%.+}}, align 4
; COMPOSITES:       fmul nnan float [[LAST]], 3.0
; COMPOSITES-NOT:   x float>
define void @composite(ptr %p) {
  %both = load { i8, <2 x float> }, ptr %p, align 16
  %pair = extractvalue { i8, <2 x float> } %both, 1
  %scaled = fmul nnan <2 x float> %pair, <float 2.0, float 3.0>
  store <2 x float> %scaled, ptr %p
  ret void
}

; INTRINSICS-LABEL: @checked(
; INTRINSICS-NOT:   call
; INTRINSICS:       mul i64
; INTRINSICS-NEXT:  trunc
define i1 @checked(i32 %a, i32 %b, i1 %promise) {
  call void @llvm.assume(i1 %promise)
  %outcome = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 %b)
  %overflowed = extractvalue { i32, i1 } %outcome, 1
  ret i1 %overflowed
}

; A short move reads all before it writes.
; BLOCKS-LABEL:   @block(
; BLOCKS-COUNT-3: load i32
; BLOCKS-COUNT-3: store i32
define void @block(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 12, i1 false)
  ret void
}

; INTEGERS-LABEL: @high_product(
; INTEGERS:       [[HIGH:%.+]] = call {{.*}}u_mul_hi{{.*}}(i64 %a, i64 %b)
; INTEGERS-NEXT:  ret i64 [[HIGH]]
define i64 @high_product(i64 %a, i64 %b) {
  %wide.a = zext i64 %a to i128
  %wide.b = zext i64 %b to i128
  %product = mul i128 %wide.a, %wide.b
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  ret i64 %result
}

; INTEGERS-LABEL: @three_bytes(
; INTEGERS:       store i16 {{.*}} align 4
; INTEGERS:       store i8 {{.*}} align 2
define void @three_bytes(ptr %p, i32 %x) {
  %cut = trunc i32 %x to i24
  store i24 %cut, ptr %p, align 4
  ret void
}

; MOVED-LABEL: @only_moves_double(
; MOVED:       load i64
; MOVED:       select i1 %c, i64 %x, i64 4607182418800017408
; MOVED:       fneg half
define void @only_moves_double(ptr %p, i1 %c) {
  %x = load double, ptr %p
  %y = select nnan i1 %c, double %x, double 1.0
  store double %y, ptr %p
  %h = load half, ptr %p
  %negated = fneg half %h
  store half %negated, ptr %p
  ret void
}
