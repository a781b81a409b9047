#include "support/processor/stack_switch.hpp"

asm(R"(
  .pushsection .text
  .p2align 2
  .globl sheaf_call_on_stack
  .hidden sheaf_call_on_stack
  .type sheaf_call_on_stack, %function
sheaf_call_on_stack:
  .cfi_startproc
  stp x29, x30, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], #16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size sheaf_call_on_stack, . - sheaf_call_on_stack
  .popsection
)");
