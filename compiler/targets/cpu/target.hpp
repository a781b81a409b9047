#pragma once

#include "compiler/targets/common/target.hpp"
#include "compiler/targets/cpu/lower.hpp"

#include <set>

namespace sheaf::targets::cpu {

class target final : public targets::target {
public:
  abi::image_format format() const override { return abi::image_format::cpu; }
  const char *destination() const override { return "for the CPU"; }
  bool apply(const setting &given) override;
  /// None, since compiler/embed makes the CPU images functions of the host module.
  llvm::SmallVector<std::uint32_t> models_to_embed(const llvm::Module &) const override {
    return {};
  }
  llvm::Expected<std::string> lower(llvm::Module &kernel, std::uint32_t level,
                                    outside_needs &) const override;
  float_unit rounding_unit() const override;
  void register_passes(llvm::PassBuilder &builder) const override { cpu::register_passes(builder); }

  /// `cpu-level=N`, repeated.
  std::set<unsigned> levels{1};
  /// `vectorize=never|cost|always`, `lanes=N`, and the runtime's options about rows.
  options how;

private:
  /// `release=N`: the one that made the general code. Zero if that does not matter.
  std::uint32_t m_release = 0;
};

} // namespace sheaf::targets::cpu
