; A batch that passes `id < n` whole loads without a mask, and structures of three bytes are loaded
; as one run. Only the angles that are too large to reduce go to the library.
; RUN: %opt -passes='sheaf-cpu<4;16>' -S %s | FileCheck %s --implicit-check-not='load i24'

; CHECK-DAG: load <48 x i8>
; CHECK-DAG: @llvm.masked.load.v48i8
; CHECK-DAG: {{[fi]}}cmp {{.*}}{{6.553600e\+04|65536}}
; CHECK-DAG: @_ZGVeN16v_sinf

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="24,8" {
entry:
  %pixels = load ptr, ptr %closure
  %at.out = getelementptr i8, ptr %closure, i64 8
  %out = load ptr, ptr %at.out
  %at.n = getelementptr i8, ptr %closure, i64 16
  %n = load i64, ptr %at.n
  %id = call i64 @__sheaf_global_id(i32 0)
  %inside = icmp ult i64 %id, %n
  br i1 %inside, label %work, label %end
work:
  %from = getelementptr [3 x i8], ptr %pixels, i64 %id
  %pixel = load i24, ptr %from, align 1
  %angle = uitofp i24 %pixel to float
  %sine = call float @llvm.sin.f32(float %angle)
  %to = getelementptr float, ptr %out, i64 %id
  store float %sine, ptr %to
  br label %end
end:
  ret void
}

declare i64 @__sheaf_global_id(i32)
