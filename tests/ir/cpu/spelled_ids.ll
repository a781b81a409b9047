; A kernel that only spells out its global id lets groups merge, which the flag 0x20 shows.
; RUN: %opt -passes='sheaf-cpu<4;16>' -S %s | FileCheck %s --check-prefix=MERGED
; MERGED: flags: 0x21{{$}}

; A constant will do if it is the group's size.
; RUN: sed 's/mul i32 %group32, %width32/shl i32 %group32, 3/' %s > %t.ll
; RUN: sed 's/"sheaf-closure"/"sheaf-group-size"="8,1,1" &/' %t.ll \
; RUN:   | %opt -passes='sheaf-cpu<4;16>' -S | FileCheck %s --check-prefix=MERGED
; RUN: sed 's/"sheaf-closure"/"sheaf-group-size"="4,1,1" &/' %t.ll \
; RUN:   | %opt -passes='sheaf-cpu<4;16>' -S | FileCheck %s --check-prefix=APART
; RUN: %opt -passes='sheaf-cpu<4;16>' -S %t.ll | FileCheck %s --check-prefix=APART
; APART: flags: 0x11{{$}}

define void @sheaf.kernel(ptr %closure) "sheaf-kind"="nd_range" "sheaf-closure"="8,8" {
  %data = load ptr, ptr %closure
  %group = call i64 @__sheaf_group_id(i32 0)
  %width = call i64 @__sheaf_local_size(i32 0)
  %own = call i64 @__sheaf_local_id(i32 0)
  %group32 = trunc i64 %group to i32
  %width32 = trunc i64 %width to i32
  %own32 = trunc i64 %own to i32
  %start = mul i32 %group32, %width32
  %id = add i32 %own32, %start
  %at = getelementptr inbounds i32, ptr %data, i32 %id
  store i32 %id, ptr %at
  ret void
}

declare i64 @__sheaf_group_id(i32)
declare i64 @__sheaf_local_size(i32)
declare i64 @__sheaf_local_id(i32)
