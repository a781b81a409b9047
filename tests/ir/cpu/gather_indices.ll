; An index from memory is loaded for each lane, before the store that may change it.
; RUN: %opt -passes='sheaf-cpu<3;8;always>' -S %s | FileCheck %s

; CHECK-COUNT-8: load i32, ptr
; CHECK-NOT: extractelement <8 x ptr>
; CHECK: store <8 x i32> zeroinitializer
; CHECK-NOT: extractelement <8 x ptr>
; CHECK: store <8 x double>

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %id = call i64 @__sheaf_global_id(i32 0)
  %index.at = getelementptr i32, ptr %data, i64 %id
  %index = load i32, ptr %index.at
  store i32 0, ptr %index.at
  %wide = sext i32 %index to i64
  %value.at = getelementptr double, ptr %data, i64 %wide
  %value = load double, ptr %value.at
  %out = getelementptr double, ptr %data, i64 %id
  store double %value, ptr %out
  ret void
}

declare i64 @__sheaf_global_id(i32)
