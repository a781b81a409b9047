#include "compiler/targets/cpu/lower.hpp"

#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/vectorise.hpp"
#include "compiler/targets/common/array_loops.hpp"
#include "compiler/targets/common/bfloat16.hpp"
#include "compiler/targets/common/fast_math.hpp"
#include "compiler/targets/common/group_sums.hpp"
#include "compiler/targets/common/math.hpp"
#include "compiler/targets/common/odd_accesses.hpp"
#include "compiler/targets/common/reconvergence.hpp"
#include "compiler/targets/common/shared_math.hpp"
#include "compiler/targets/common/small_arrays.hpp"
#include "compiler/targets/common/tensor_cores.hpp"
#include "compiler/targets/cpu/other_widths.hpp"
#include "compiler/targets/cpu/processor.hpp"
#include "compiler/targets/cpu/stacked_rows.hpp"
#include "compiler/targets/cpu/steps.hpp"

#include <sheaf/abi/cpu.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <numeric>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

// LLVM's usual pipeline would thread jumps and unswitch loops, which turns one divergent branch
// into many and copies whole loops under them.
constexpr const char *simplify_item =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,{0}licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop-simplify";
constexpr StringLiteral unroll_item =
    "loop(narrow-indvars,loop-deletion,loop-unroll-full),sroa,gvn,"
    "memcpyopt,sccp,instcombine<no-verify-fixpoint>,loop-mssa(licm,loop-deletion),dse,adce,"
    "simplifycfg<hoist-common-insts>,instcombine<no-verify-fixpoint>";

constexpr StringLiteral tidy_stack =
    "sroa,simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,gvn,loop-mssa(licm),adce,"
    "simplifycfg";

constexpr StringLiteral tidy_entry =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce,"
    "simplifycfg";

constexpr StringLiteral optimise_vector_entry =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,"
    "loop-mssa(licm),gvn,dse,adce,vector-combine";
constexpr StringLiteral unroll_vector_entry =
    "loop-unroll<O2>,early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),sink,simplifycfg";

// Scalar code that will really run may still have loops of its own that LLVM can vectorise.
constexpr StringLiteral optimise_scalar_entry =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,loop-mssa(licm,simple-loop-unswitch),loop(loop-idiom,indvars),gvn,dse,"
    "adce,loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,vector-combine,"
    "loop-unroll<O2>,instcombine<no-verify-fixpoint>,loop-mssa(licm),div-rem-pairs,simplifycfg";

// A stand-in runs only until the real code has been lowered.
constexpr StringLiteral optimise_stand_in = "sroa,early-cse,simplifycfg,adce";
constexpr StringLiteral simplify_stand_in = "sroa,early-cse,simplifycfg";

/// Each copy of a formula or of a loop over lanes is some forty instructions.
constexpr unsigned most_math_copies = 96;
constexpr std::size_t most_rotated_blocks = 600;
/// The sums of a matrix product then fill at most half the registers.
constexpr unsigned usual_stacked_rows = 4;
/// Larger arrays would be spilled anyway, and their loops are cheap where all lanes use one index.
constexpr array_budget for_arrays{
    .bytes = 320, .instructions = 3000, .instructions_if_in_memory = 0};

/// Code with sub-group barriers, such as Kokkos's reductions, often leaves out one that a GPU does
/// not need, since a sub-group runs in step there. Scalar code mends only the usual cases.
bool wants_steps(Function &kernel) {
  return !kernel::calls_to(kernel, kernel::builtin::sub_group_barrier).empty() ||
         !volatile_messages(kernel).empty();
}

/// One attempt at lowering, on a copy of the kernel.
class lowering {
public:
  lowering(const Module &kernel, const options &how, TargetMachine &machine, float_unit unit)
      : m_how(how), m_cpu(kernel, how.level), m_unit(unit), m_passes(&machine) {
    m_image.module = CloneModule(kernel);
    m_image.module->setTargetTriple(machine.getTargetTriple());
    for (Function &function : make_early_inc_range(*m_image.module))
      if (const std::optional<kernel::builtin> which = kernel::builtin_declared_by(function))
        kernel::declare(*m_image.module, *which);
    m_kernel = &kernel::entry_of(*m_image.module);
    const bool is_vector = unit == float_unit::cpu_vector;
    const bool is_settled =
        rounds_one_way(*m_kernel, is_vector ? float_unit::cpu_sealed_vector : unit);
    m_rounds_alike_in_scalar_code = rounds_one_way(*m_kernel, float_unit::cpu_scalar);
    if (is_settled) drop_fast_math(*m_kernel);
    decline_group_sums(*m_kernel);
    decline_tensor_cores(*m_kernel);
    expand_bfloat16(*m_kernel);
    m_counts_on_order = !kernel::calls_to(*m_kernel, kernel::builtin::items_run_in_order).empty();
    fold_fixed_queries(*m_kernel);
    for (Function *each : kernel::with_subroutines(*m_kernel)) {
      m_cpu.claim(*each);
      if (is_settled && is_vector) m_is_sealed |= seal_math(*each);
      if (is_settled) settle_extremes(*each);
      if (m_cpu.runs_vector_code()) settle_contraction(*each, false);
      if (how.for_debugger) keep_variables_in_memory(*each);
      m_passes.run(*each, "instsimplify,simplifycfg,adce");
    }
  }

  image scalar(StringRef reason) {
    add_reconvergence(*m_kernel);
    expand_collectives(*m_kernel);
    if (m_how.for_debugger) describe_work_item(*m_kernel);
    const item_function item = simplified_item(false);
    m_shares_code = kernel::with_subroutines(*item.function).size() > 1;
    m_image.remark = ("stays scalar because " + reason).str();
    if (m_how.is_stand_in) return finish(item, optimise_stand_in);
    return finish(item, m_how.level == 1 ? tidy_entry : optimise_scalar_entry);
  }

  /// The result has no module if the kernel has to stay scalar; the remark is then the reason.
  image vector() {
    const bool is_forced = wants_steps(*m_kernel) || m_how.vectorise == vectorise_mode::always;
    const bool has_races = may_count_on_steps(*m_kernel);
    item_function item = simplified_item(true);
    share_math(*item.function, most_math_copies);
    for (Function *each : kernel::with_subroutines(*item.function)) {
      m_cpu.claim(*each);
      if (split_odd_accesses(*each)) m_passes.run(*each, "instcombine<no-verify-fixpoint>");
      open_math(*each);
      inline_math(*each, m_cpu);
      if (m_is_sealed) pin_math(*each);
    }
    item.merges_groups = ignores_group_bounds(item);
    const unsigned lanes = required_lanes(item);
    if (lanes == 1) return {.module = nullptr, .remark = "each work-group has one work-item"};
    m_shares_code = kernel::with_subroutines(*item.function).size() > 1;
    const spmd::request wanted{lanes, is_forced, likely_row_width(item),
                               item.merges_groups && item.facts.dimensions > 1};
    if (may_have_tail(item, wanted.lanes ? wanted.lanes : wanted.most_lanes))
      item.function->addParamAttr(
          active_lanes, Attribute::get(item.function->getContext(), spmd::parameter::active));
    // A large kernel would take too long to lower again and again.
    const bool keeps_width = has_races || m_shares_code || m_how.rows.items != 0;
    const std::uint32_t widths =
        keeps_width ? 0 : equivalent_widths(*item.function, m_rounds_alike_in_scalar_code, m_cpu);
    const stacking prospect =
        widths == 0 || m_counts_on_order ? stacking::impossible : judge_stacking(item);
    if (prospect != stacking::impossible && m_how.stacked_rows > 1) stack(item);
    const spmd::outcome outcome =
        spmd::vectorise(*item.function, wanted, m_cpu.for_vectoriser(), m_passes);
    if (outcome.is_estimate && (widths & abi::cpu_width_flag(outcome.lanes)) != 0)
      m_image.flags = widths;
    if (outcome.lanes == 1)
      return {.module = nullptr,
              .flags = m_image.flags,
              .remark = outcome.reason_for_scalar,
              .obstacle = outcome.place};
    for (Function *each : kernel::with_subroutines(*item.function)) {
      estimate_reciprocal_roots(*each, m_cpu);
      widen_pinned_math(*each, m_cpu);
      if (!m_cpu.is_arm()) split_wide_products(*each);
    }
    if (m_is_sealed || (m_image.flags != 0 && !m_rounds_alike_in_scalar_code))
      m_image.flags |= release_mark() << abi::cpu_release_shift;
    m_image.lanes = outcome.lanes;
    m_image.flags |= row_flag(item) | abi::cpu_stack_flag(item.stacked_rows);
    if (prospect != stacking::impossible) m_image.flags |= stacking_advice(prospect);
    item.walks_columns = outcome.walks_columns;
    m_image.remark = formatv("vectorised with {0} lanes for {1}", outcome.lanes, m_cpu.name());
    return finish(item, optimise_vector_entry);
  }

private:
  std::uint32_t stacking_advice(stacking prospect) const {
    if (m_how.variant_rows != 0) return abi::cpu_variant_stack_flag(m_how.variant_rows);
    const unsigned rows = prospect == stacking::promising ? usual_stacked_rows : 1;
    return abi::cpu_may_stack | abi::cpu_variant_stack_flag(rows);
  }

  void stack(item_function &item) {
    const unsigned rows = std::gcd(m_how.stacked_rows, item.facts.required_group_size[1]);
    if (rows == 1) return;
    if (stack_rows(item, rows)) item.stacked_rows = rows;
    m_passes.run(*item.function, tidy_stack);
  }

  /// Zero leaves the choice to the cost model.
  unsigned required_lanes(const item_function &item) const {
    if (item.has_sub_groups) return item.facts.sub_group_size();
    if (m_how.rows.items == 0 || row_flag(item) != abi::cpu_follows_group_rows) return m_how.lanes;
    return m_how.rows.items == 1 ? 1 : abi::cpu_longest_narrow_row;
  }

  static std::uint32_t row_flag(const item_function &item) {
    if (item.linear_batches || item.flat_range) return 0;
    return item.facts.kind == abi::kernel_kind::nd_range && !item.merges_groups
               ? abi::cpu_follows_group_rows
               : abi::cpu_follows_range_rows;
  }

  static bool may_have_tail(const item_function &item, unsigned most_lanes) {
    const auto [x, y, z] = item.facts.required_group_size;
    if (item.facts.kind != abi::kernel_kind::nd_range || x == 0) return true;
    return (item.linear_batches ? x * y * z : x) % most_lanes != 0;
  }

  item_function simplified_item(bool is_for_lanes) {
    const item_function item =
        make_item_function(*m_kernel, is_for_lanes, is_for_lanes ? m_how.rows : narrow_rows());
    narrow_scopes(*item.function);
    for (Function *each : kernel::with_subroutines(*item.function)) {
      if (m_how.is_stand_in) {
        m_passes.run(*each, simplify_stand_in);
      } else if (!m_how.for_debugger) {
        unpack_integers(*each);
        // Rotating one loop takes time in proportion to the whole function.
        const char *rotation = each->size() > most_rotated_blocks ? "" : "loop-rotate,";
        m_passes.run(*each, formatv(simplify_item, rotation).str());
        unroll_array_loops(*each, for_arrays);
        limit_unrolling(*each);
        m_passes.run(*each, unroll_item);
        if (is_for_lanes && select_from_small_arrays(*each)) m_passes.run(*each, tidy_entry);
      }
      if (item.facts.kind == abi::kernel_kind::single_task) continue;
      settle_item(*each, m_unit);
      if (m_cpu.runs_vector_code()) settle_contraction(*each, false);
    }
    return item;
  }

  image finish(const item_function &item, StringRef pipeline) {
    m_image.flags |= item.needs_int_ids ? abi::cpu_needs_int_ids : 0U;
    const spmd::resumable split = spmd::split_at_barriers(*item.function, m_passes);
    m_image.frame_bytes = split.frame_bytes;
    if (m_shares_code)
      m_image.remark += "; it is large, so it calls some functions in place of inlining them";
    if (is_too_large_to_inline(*item.function, split))
      m_image.remark += "; it is so long, or has so many barriers, that it is compiled in parts";
    if (m_how.for_debugger) mark_ends_of_turns(*item.function);

    Function &entry = build_entry(item, m_image.lanes, split, m_how.entry_name);
    for (Function *each : kernel::with_subroutines(entry))
      if (each != &entry && !m_how.for_debugger && is_very_long(*each)) cut_into_pieces(*each);
    for (Function *each : kernel::with_subroutines(entry)) optimise(*each, pipeline);
    if (m_cpu.host.isOSWindows()) {
      call_own_math(entry, m_cpu);
      use_windows_names(*m_image.module);
    }
    erase_all_but(kernel::with_subroutines(entry));
    return std::move(m_image);
  }

  void optimise(Function &function, StringRef pipeline) {
    make_private_atomics_plain(function);
    if (m_how.for_debugger) {
      function.addFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::OptimizeNone); // Even under link-time optimisation.
    } else {
      skip_idle_atomics(function);
      m_passes.run(function, pipeline);
    }
    if (m_image.lanes > 1) {
      const spmd::target vectors = m_cpu.for_vectoriser();
      unroll_crowded_loops(function, vectors);
      m_passes.run(function, unroll_vector_entry);
      shape_gathers(function, vectors);
      if (!vectors.has_mask_registers) {
        shape_masked_accesses(function, m_cpu);
        widen_masks(function, m_cpu);
      }
      fence_wide_shuffles(function, m_cpu);
      m_passes.run(function, "instsimplify,adce");
    }
    fence_masked_loads(function, m_cpu);
    bound_expressions(function);
    guard_divisions(function, m_cpu);
    flush_before_failures(function, m_cpu);
  }

  /// Declarations stay if the needed functions use them.
  void erase_all_but(ArrayRef<Function *> needed) {
    const SmallPtrSet<Function *, 8> kept(from_range, needed);
    for (Function &function : *m_image.module)
      if (!kept.contains(&function)) function.deleteBody();
    for (Function &function : make_early_inc_range(*m_image.module))
      if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }

  const options &m_how;
  processor m_cpu;
  float_unit m_unit;
  image m_image;
  spmd::pass_runner m_passes;
  Function *m_kernel = nullptr;
  bool m_shares_code = false;
  bool m_rounds_alike_in_scalar_code = false, m_is_sealed = false, m_counts_on_order = false;
};

} // namespace

std::string symbol_of(StringRef kernel_name, unsigned level) {
  std::string symbol = ("sheaf_kernel_" + kernel_name.take_front(100) + "_v" + Twine(level)).str();
  std::ranges::replace_if(symbol, [](char c) { return !isAlnum(c); }, '_');
  return symbol;
}

image lower(const Module &kernel, const options &how) {
  const processor cpu(kernel, how.level);
  const std::unique_ptr<TargetMachine> machine = cpu.make_machine();
  const kernel::properties facts = kernel::read_properties(kernel::entry_of(kernel));
  std::string reason;
  DebugLoc obstacle;
  std::uint32_t other_widths = 0;
  if (facts.kind == abi::kernel_kind::single_task) {
    reason = "it has a single work-item";
  } else if (how.for_debugger) {
    reason = "it is built for a debugger, with -O0 -g";
  } else if (!cpu.runs_vector_code()) {
    reason = cpu.is_arm() ? "level 1 of AArch64 is for scalar code"
                          : "x86-64 level " + std::to_string(how.level) +
                                " has no masked vector instructions";
  } else if (how.vectorise == vectorise_mode::never) {
    reason = "vectorising is switched off";
  } else if (!is_contained({8U, 16U, 32U}, facts.sub_group_size())) {
    reason = "the CPU has no sub-groups of the required size";
  } else {
    image vectorised = lowering(kernel, how, *machine, float_unit::cpu_vector).vector();
    if (vectorised.module) return vectorised;
    reason = vectorised.remark;
    obstacle = vectorised.obstacle;
    other_widths = vectorised.flags;
  }
  image result = lowering(kernel, how, *machine, float_unit::cpu_scalar).scalar(reason);
  result.obstacle = obstacle;
  result.flags |= other_widths;
  return result;
}

} // namespace sheaf::targets::cpu
