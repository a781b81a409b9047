// Offers the steps of CPU lowering to `opt`:
//   sheaf-cpu<level;lanes;rows;always>  the whole lowering of a neutral kernel; lanes may be 0
//   spmd-shapes<lanes>                  prints the shape of each named value
//   spmd-vectorise<lanes>               the vectoriser, for AVX2, whatever the cost
//   spmd-barriers                       the barrier splitter
#include "compiler/targets/cpu/lower.hpp"

#include "compiler/spmd/barriers.hpp"
#include "compiler/spmd/steps.hpp"
#include "compiler/spmd/vectorise.hpp"
#include "compiler/targets/cpu/processor.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Format.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

struct step_pass : PassInfoMixin<step_pass> {
  std::function<void(Module &)> step;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    step(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

step_pass for_each_function(const std::function<void(Function &, spmd::pass_runner &)> &step) {
  return {{}, [step](Module &module) {
            spmd::pass_runner passes(nullptr);
            // A step may add functions.
            for (Function *function : to_vector(make_pointer_range(module)))
              if (!function->isDeclaration()) step(*function, passes);
          }};
}

void lower_in_place(Module &module, const options &how) {
  image result = lower(module, how);
  outs() << "; " << result.remark << "\n; frame bytes: " << result.frame_bytes
         << "\n; flags: " << format_hex(result.flags, 0) << '\n';
  for (Function &function : module) function.dropAllReferences();
  module.getFunctionList().clear();
  module.setTargetTriple(result.module->getTargetTriple());
  Linker::linkModules(module, std::move(result.module));
}

std::optional<step_pass> parse_step(StringRef text) {
  const auto [name, list] = text.rtrim('>').split('<');
  SmallVector<StringRef> parameters;
  list.split(parameters, ';');
  const auto number = [&](unsigned position) {
    unsigned value = 0;
    if (position < parameters.size()) to_integer(parameters[position], value, 10);
    return value;
  };

  if (name == "spmd-barriers") return for_each_function(spmd::split_at_barriers);
  const unsigned first = number(0);
  if (first == 0) return std::nullopt;
  if (name == "sheaf-cpu") {
    const options how{.level = first,
                      .vectorise = is_contained(parameters, "always") ? vectorise_mode::always
                                                                      : vectorise_mode::by_cost,
                      .lanes = number(1),
                      .stacked_rows = std::max(number(2), 1U)};
    return step_pass{{}, [how](Module &module) { lower_in_place(module, how); }};
  }
  if (name == "spmd-shapes")
    return for_each_function([first](Function &item, spmd::pass_runner &passes) {
      spmd::prepare(item, passes);
      outs() << '@' << item.getName() << '\n';
      spmd::shape_analysis(item, first).print(outs());
    });
  if (name == "spmd-vectorise")
    return for_each_function([first](Function &item, spmd::pass_runner &passes) {
      const spmd::outcome outcome = spmd::vectorise(
          item, {first, true}, processor(*item.getParent(), 3).for_vectoriser(), passes);
      if (outcome.lanes == 1)
        outs() << "; @" << item.getName() << ": " << outcome.reason_for_scalar << '\n';
    });
  return std::nullopt;
}

} // namespace

void register_passes(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        std::optional<step_pass> step = parse_step(name);
        if (step) passes.addPass(std::move(*step));
        return step.has_value();
      });
}

} // namespace sheaf::targets::cpu
