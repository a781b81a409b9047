; A load is invariant only if no work-item can write what it reads.
; RUN: %opt -S -passes=sheaf-ptx-read-only-loads %s | FileCheck %s

; CHECK-LABEL: @restrict_across_a_barrier
; CHECK: load {{.*}} !invariant.load
define void @restrict_across_a_barrier(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) %tile) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr addrspace(1) %in, !alias.scope !0
  store i32 %x, ptr addrspace(3) %tile
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %x, ptr addrspace(1) %out, !noalias !0
  ret void
}

; CHECK-LABEL: @another_type
; CHECK: load {{.*}} !invariant.load
define void @another_type(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in, !tbaa !5
  store float 0.0, ptr addrspace(1) %out, !tbaa !7
  ret void
}

; CHECK-NOT: !invariant.load

define void @punned_across_a_barrier(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store float 0.0, ptr addrspace(1) %out, !tbaa !7
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr addrspace(1) %in, !tbaa !5
  ret void
}

define void @written_by_a_neighbour(ptr addrspace(1) %mine) {
  %next = getelementptr inbounds i32, ptr addrspace(1) %mine, i64 1
  store i32 0, ptr addrspace(1) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = load i32, ptr addrspace(1) %next
  ret void
}

define void @published_by_the_host(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %ready = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %x = load i32, ptr addrspace(1) %data
  ret void
}

define void @arrays_swap_roles(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %again) {
start:
  br label %step
step:
  %in = phi ptr addrspace(1) [ %a, %start ], [ %out, %step ]
  %out = phi ptr addrspace(1) [ %b, %start ], [ %in, %step ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr addrspace(1) %in, !alias.scope !0
  store i32 %x, ptr addrspace(1) %out, !noalias !0
  br i1 %again, label %step, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!"types"}
!4 = !{!"int", !3, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!"float", !3, i64 0}
!7 = !{!6, !6, i64 0}
