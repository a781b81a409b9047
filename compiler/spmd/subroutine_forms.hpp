// The vector forms of a kernel's subroutines. A form runs a subroutine for a whole batch, and is
// made when the first call needs it.
//
// Before, where %x varies and %n is uniform:
//   %y = call i32 @f(i32 %x, i32 %n)
// After:
//   %y = call <8 x i32> @f.lanes(<8 x i32> %x, i32 %n, <8 x i32> %mask)
//
// Needs: subroutines that `prepare` has put in canonical form.
#pragma once

#include "compiler/spmd/lane_builder.hpp"

#include <map>

namespace sheaf::spmd {

class subroutine_forms {
public:
  /// Empty if the subroutine has no vector form. Holds null if the call has no result.
  std::optional<llvm::Value *> widen(lane_builder &builder, llvm::CallInst &call);

private:
  /// What a form knows of its calls.
  struct signature {
    /// Empty for a parameter that comes as a vector.
    std::vector<std::optional<std::int64_t>> strides;
    bool is_masked;

    auto operator<=>(const signature &) const = default;
  };

  llvm::Function *make(llvm::Function &subroutine, const signature &known, lane_builder &caller);

  std::map<const llvm::Function *, std::map<signature, llvm::Function *>> m_forms;
};

} // namespace sheaf::spmd
