#include "compiler/targets/ptx/target.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/ptx/lower.hpp"
#include "compiler/targets/ptx/machine.hpp"
#include "compiler/targets/ptx/steps.hpp"

#include <sheaf/abi/ptx.hpp>

#include <llvm/Support/FileSystem.h>
#include <llvm/Target/TargetMachine.h>

#include <set>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

/// Code for older cards would run on a newer one, but with its tensor cores or bfloat16 unused.
bool gains_from_ampere(const Module &kernel) {
  using enum kernel::builtin;
  return any_of(kernel, [](const Function &function) {
    const auto which = kernel::builtin_declared_by(function);
    return which && is_contained({multiply_tiles, round_to_bf16, fma_bf16}, *which);
  });
}

class ptx_target final : public target {
  abi::image_format format() const override { return abi::image_format::ptx; }
  const char *destination() const override { return "for NVIDIA GPUs"; }

  bool apply(const setting &given) override {
    if (given.key == "cuda-arch" && given.number != 0)
      architectures.insert(given.number);
    else if (given.key == "cuda-card" && given.number != 0)
      cards.insert(given.number);
    else if (given.key == "cuda-path")
      toolkit = given.value;
    else
      return false;
    return true;
  }

  SmallVector<std::uint32_t> models_to_embed(const Module &kernel) const override {
    const Function &entry = *kernel.getFunction(kernel::entry_name);
    const unsigned size = kernel::read_properties(entry).sub_group_size();
    if (size != abi::ptx_sub_group_size && !is_contained(abi::ptx_narrow_sub_group_sizes, size))
      return {};
    std::set<unsigned> models = architectures;
    if (!models.empty() && *models.begin() < ampere && gains_from_ampere(kernel))
      models.insert(ampere);
    return {models.begin(), models.end()};
  }

  /// PTX for an older card runs on a newer card.
  std::uint32_t model_for_device(std::uint32_t card) const override {
    constexpr unsigned beyond_any_card = 1000;
    for (unsigned older = std::min(card, beyond_any_card); older != 0; --older)
      if (!errorToBool(make_machine(older).takeError())) return older;
    return card;
  }

  Expected<std::string> lower(Module &kernel, std::uint32_t architecture,
                              outside_needs &needs) const override {
    Expected<std::string> image =
        ptx::lower(kernel, {architecture, toolkit, kernel::emits_debug_info(kernel), &needs.files,
                            cards_served_by(architecture, kernel), &needs.remarks, true});
    if (image) return image;
    needs.lacks_file =
        !toolkit.empty() && !needs.files.empty() && !sys::fs::exists(needs.files.back());
    return image;
  }

  /// A card runs the newest PTX that is no newer than itself.
  std::vector<unsigned> cards_served_by(unsigned architecture, const Module &kernel) const {
    const SmallVector<std::uint32_t> models = models_to_embed(kernel);
    const auto *const newer = upper_bound(models, architecture);
    return {cards.lower_bound(architecture),
            newer == models.end() ? cards.end() : cards.lower_bound(*newer)};
  }

  void register_passes(PassBuilder &builder) const override { ptx::register_passes(builder); }

  /// `cuda-arch=N`, repeated.
  std::set<unsigned> architectures;
  /// `cuda-card=N`, repeated: the compute capabilities that get machine code.
  std::set<unsigned> cards;
  /// `cuda-path=DIRECTORY`
  std::string toolkit;
};

} // namespace

std::unique_ptr<target> make_target() { return std::make_unique<ptx_target>(); }

} // namespace sheaf::targets::ptx
