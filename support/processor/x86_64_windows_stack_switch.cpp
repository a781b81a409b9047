#include "support/processor/stack_switch.hpp"

// Windows passes the arguments in rcx, rdx and r8, and a callee owns 32 bytes above its return
// address. The unwinder knows an epilogue only in this form.
asm(R"(
  .text
  .p2align 4
  .globl sheaf_call_on_stack
  .def sheaf_call_on_stack; .scl 2; .type 32; .endef
sheaf_call_on_stack:
  .seh_proc sheaf_call_on_stack
  pushq %rbp
  .seh_pushreg %rbp
  movq %rsp, %rbp
  .seh_setframe %rbp, 0
  .seh_endprologue
  leaq -32(%r8), %rsp
  callq *%rdx
  nop
  leaq (%rbp), %rsp
  popq %rbp
  retq
  .seh_endproc
)");
