// Lets a pass whose target is the host's accept inline PTX and NVIDIA's builtins.
//
// The host refuses PTX's register classes or gives them another meaning, so they travel under
// spellings that it passes on untouched:
//   source:    asm("mul.f32 %0, %1, %1;" : "=f"(y) : "f"(x))
//   parsed:    asm("mul.f32 %0, %1, %1;" : "=rR"(y) : "rR"(x))
//   restored:  call float asm "mul.f32 $0, $1, $1;", "=f,f"(float %x)
//
// The builtins are those of an auxiliary target, as in CUDA's pass for the host.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace sheaf::device_pass {

/// Comes before the preprocessor is made.
void add_nvidia_target(clang::CompilerInstance &compiler, unsigned architecture);

/// Comes before parsing, in any device pass. In the portable one, only a kernel that reaches the
/// assembly is to be refused.
std::unique_ptr<clang::ASTConsumer> accept_ptx(clang::CompilerInstance &compiler);

/// Comes before IR is generated.
void prepare_nvidia_builtins(clang::CompilerInstance &compiler);

/// Gives assembly and builtins the form that they would have had from clang's NVPTX target.
void restore_ptx(llvm::Module &module);

/// Whether the module has assembly or calls libdevice, and so may be meant for NVIDIA GPUs.
bool may_hold_ptx(const llvm::Module &module);

} // namespace sheaf::device_pass
