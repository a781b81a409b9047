; AVX2 cannot mask an access to 16-bit values, so it gets a plain access and one loop.
; RUN: %opt -passes='sheaf-cpu<3;16;always>' -S %s | FileCheck %s --implicit-check-not='@llvm.masked.{{.*}}i16'
; RUN: %opt -passes='sheaf-cpu<4;16;always>' -S %s | FileCheck %s --check-prefix=AVX512

; CHECK-DAG: load <16 x i16>
; CHECK-DAG: store <16 x i16>
; CHECK-DAG: call i16 @llvm.cttz.i16
; AVX512: @llvm.masked.store.v16i16

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
start:
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %at = getelementptr i16, ptr %data, i64 %id
  %value = load i16, ptr %at
  %is.negative = icmp slt i16 %value, 0
  br i1 %is.negative, label %clear, label %done
clear:
  store i16 0, ptr %at
  br label %done
done:
  ret void
}

declare i64 @__sheaf_global_id(i32)
