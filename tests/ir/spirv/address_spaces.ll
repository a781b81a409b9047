; RUN: %opt -S -passes=sheaf-spirv-memory,sheaf-spirv-address-spaces %s | FileCheck %s

; CHECK-LABEL: @narrowest(
; CHECK: %walk = phi ptr addrspace(3) [ %block, %entry ]
; CHECK: [[INNER:%.+]] = inttoptr i64 {{%.+}} to ptr addrspace(1)
; CHECK: [[WIDE:%.+]] = addrspacecast ptr addrspace(1) [[INNER]] to ptr addrspace(4)
; CHECK: %either = select i1 %more, ptr addrspace(4) [[WIDE]], ptr addrspace(4)
define void @narrowest(ptr %launch, ptr %closure, ptr addrspace(3) %block) {
entry:
  %local = addrspacecast ptr addrspace(3) %block to ptr
  %table = load ptr, ptr %closure
  %end = getelementptr i32, ptr %local, i64 9
  br label %loop
loop:
  %walk = phi ptr [ %local, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %walk, i64 1
  %more = icmp ne ptr %next, %end
  %inner = load ptr, ptr %table
  %either = select i1 %more, ptr %inner, ptr %walk
  store i32 0, ptr %either
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Once a private address is stored, only the closure's pointers are known to be global.
; CHECK-LABEL: @stores_private_address(
; CHECK: inttoptr i64 {{%.+}} to ptr addrspace(1)
; CHECK: addrspacecast ptr %own to ptr addrspace(4)
; CHECK: inttoptr i64 {{%.+}} to ptr addrspace(4)
define void @stores_private_address(ptr %launch, ptr %closure) {
  %own = alloca i32
  %table = load ptr, ptr %closure
  store ptr %own, ptr %table
  %back = load ptr, ptr %table
  store i32 0, ptr %back
  ret void
}
