// What the vectoriser needs to know about the processor.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace sheaf::spmd {

/// A library function that does the work of `lanes` scalar calls.
struct vector_function {
  std::string name;
  unsigned lanes;
};

struct target {
  unsigned register_bits = 256;
  unsigned register_count = 16;
  /// Whether a masked load, store or scatter costs about as much as a plain one.
  bool has_mask_registers = false;
  bool has_gathers = true;
  /// Finds a function that can replace a call, if there is one.
  std::function<std::optional<vector_function>(const llvm::CallInst &)> vector_math;
  /// Gives each lane the element of `values`, which has 32 or 64 bits, that `lanes` names for it.
  /// Null if the processor has no quicker way than through memory.
  std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *values, llvm::Value *lanes)>
      permute;
};

} // namespace sheaf::spmd
