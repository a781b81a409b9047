#include "support/processor/stack_switch.hpp"

asm(R"(
  .pushsection .text
  .p2align 4
  .globl sheaf_call_on_stack
  .hidden sheaf_call_on_stack
  .type sheaf_call_on_stack, @function
sheaf_call_on_stack:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  retq
  .cfi_endproc
  .size sheaf_call_on_stack, . - sheaf_call_on_stack
  .popsection
)");
