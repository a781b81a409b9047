; Textures and surfaces become single instructions, and do not keep other loads out of the
; read-only cache.
; RUN: %ptx'<sm_75>' %s > %t.ptx
; RUN: FileCheck %s --implicit-check-not=.local < %t.ptx
; RUN: %assemble %t.ptx

; CHECK-LABEL: .entry sheaf_kernel(
; CHECK:       ld.global.nc
; CHECK:       tex.2d.v4.s32.s32
; CHECK:       sust.b.a1d.v4.b32.zero
; CHECK:       tex.grad.3d.v4.f32.f32
; CHECK:       sust.b.2d.b8.zero
; CHECK:       tld4.b.2d.v4.f32.f32
; CHECK:       suld.b.a2d.v2.b32.zero
; CHECK:       sust.b.3d.v4.b32.zero

define void @sheaf.kernel(ptr %closure) #0 {
  %at = alloca [15 x i32], align 4
  %words = alloca [4 x i32], align 4
  %source = load ptr, ptr %closure
  %image = load i64, ptr %source
  call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 60, i1 false)
  %native = call i1 @__sheaf_has_textures()
  br i1 %native, label %units, label %software
units:
  call void @__sheaf_texture_read(i64 %image, ptr %at, ptr %words, i32 0, i32 0, i32 0, i32 0)
  call void @__sheaf_surface_write(i64 %image, ptr %at, ptr %words, i32 3, i32 16)
  call void @__sheaf_texture_read(i64 %image, ptr %at, ptr %words, i32 2, i32 3, i32 1, i32 0)
  call void @__sheaf_surface_write(i64 %image, ptr %at, ptr %words, i32 1, i32 1)
  call void @__sheaf_texture_read(i64 %image, ptr %at, ptr %words, i32 1, i32 4, i32 1, i32 2)
  call void @__sheaf_surface_read(i64 %image, ptr %at, ptr %words, i32 4, i32 8)
  call void @__sheaf_surface_write(i64 %image, ptr %at, ptr %words, i32 2, i32 16)
  ret void
software:
  store i64 0, ptr %source
  ret void
}

declare i1 @__sheaf_has_textures()
declare void @__sheaf_texture_read(i64, ptr, ptr, i32, i32, i32, i32)
declare void @__sheaf_surface_read(i64, ptr, ptr, i32, i32)
declare void @__sheaf_surface_write(i64, ptr, ptr, i32, i32)

attributes #0 = { "sheaf-kind"="single_task" "sheaf-dimensions"="1" "sheaf-closure"="8,8" }
