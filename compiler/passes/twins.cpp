#include "compiler/passes/twins.hpp"

#include "compiler/extract/counters.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/finish.hpp"
#include "compiler/extract/hierarchy.hpp"
#include "compiler/extract/library_frames.hpp"
#include "compiler/extract/observation.hpp"
#include "compiler/extract/specialization.hpp"
#include "compiler/extract/variables.hpp"
#include "compiler/kernel/subroutines.hpp"
#include "compiler/kernel/verify.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace sheaf::extract;

namespace sheaf::passes {
namespace {

/// A function whose variables stay in memory is always inlined, and a larger kernel would then take
/// minutes to compile.
constexpr double largest_with_variables_in_memory = 20'000;

double size_when_inlined(const Module &finished) {
  DenseMap<const Function *, double> sizes;
  const Function &entry = kernel::entry_of(finished);
  for (const Function *each : kernel::with_subroutines(entry)) {
    double size = 0;
    for (const Instruction &instruction : instructions(*each))
      size += 1 + sizes.lookup(kernel::subroutine_called_by(instruction));
    sizes[each] = size;
  }
  return sizes[&entry];
}

/// Kernels keep their variables for debuggers only if the host code is unoptimised too.
bool is_for_debugger(const Module &host, const embed::settings &how) {
  return !how.optimises &&
         how.targets.host->how.vectorise != targets::cpu::vectorise_mode::always &&
         kernel::emits_debug_info(host) &&
         host.debug_compile_units_begin()->getEmissionKind() == DICompileUnit::FullDebug;
}

/// Returns whether that gave no error. The user has had every message from the first extraction.
bool finish_quietly(Module &twin) {
  struct silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };
  LLVMContext &context = twin.getContext();
  std::unique_ptr<DiagnosticHandler> users = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<silence>());
  finish(twin, false);
  const bool has_errors = context.getDiagHandlerPtr()->HasErrors;
  context.setDiagnosticHandler(std::move(users));
  return !has_errors;
}

/// What the runtime puts behind the closure, and where.
std::string closure_layout(const Module &kernel) {
  const std::unique_ptr<Module> copy = CloneModule(kernel);
  std::string text;
  raw_string_ostream out(text);
  for (const specialization_constant &each : take_specialization_constants(*copy))
    out << each.id.name << ' ' << each.id.file << ' ' << each.offset << '\n';
  for (const device_global &each : take_device_globals(*copy))
    out << each.symbol << ' ' << each.offset << '\n';
  return text;
}

bool can_stand_in(const Module &twin, const Module &finished, const kernel::properties &facts) {
  const auto is_about_counter = [](const kernel::violation &found) {
    return found.kind == kernel::fault::variable_global && is_counter(*found.subject);
  };
  return all_of(kernel::verify(twin), is_about_counter) &&
         (kernel::read_properties(kernel::entry_of(twin)).closure_size == facts.closure_size ||
          closure_layout(twin) == closure_layout(finished));
}

} // namespace

twin_maker::twin_maker(Module &host, Module &source, const embed::settings &how,
                       const definition_finder &find)
    : m_host(host), m_is_for_debugger(is_for_debugger(host, how)) {
  if (how.check || !how.lowers) return;
  const auto count = [&host](Function &copy) { keep_counters(copy, host); };
  if (!m_is_for_debugger) {
    if (measures_coverage(host)) m_ways.emplace_back(source, find, nullptr, count);
    return;
  }
  if (&source != &host) {
    // The variables' types go to the host, and a local type brings its function along.
    DebugInfoFinder finder;
    finder.processModule(source);
    for (DISubprogram *function : finder.subprograms())
      if (function->isDefinition()) function->replaceUnit(*host.debug_compile_units_begin());
  }
  const auto type_of = [&host](const DILocalVariable &each) { return stand_in_type(host, each); };
  for (auto *keep : {keep_statements_and_variables, keep_statements})
    m_ways.emplace_back(source, find, type_of, [count, keep](Function &copy) {
      count(copy);
      keep(copy);
    });
}

embed::twin twin_maker::make(Function &entry, const kernel::properties &facts,
                             const Module &finished) {
  for (flattener &way : m_ways) {
    const bool keeps_memory = &way != &m_ways.back();
    if (keeps_memory && size_when_inlined(finished) > largest_with_variables_in_memory) continue;
    std::unique_ptr<Module> twin = way.isolate(&entry);
    // Which variables a hierarchical kernel's group shares is read from how they are used.
    if (keeps_memory && is_hierarchical(*twin)) continue;
    Function &own = *twin->getFunction(entry.getName());
    own.setName(kernel::entry_name);
    kernel::write_properties(own, facts);
    if (!finish_quietly(*twin)) continue;
    settle_observation(*twin);
    if (!can_stand_in(*twin, finished, facts)) continue;
    hide_library_frames(*twin);
    retain_variables(*twin, m_host);
    return {std::move(twin), m_is_for_debugger};
  }
  // A warning would stop a build with -Werror, whose program is right.
  if (!m_ways.empty())
    WithColor::note(errs(), "sheaf++")
        << "the kernel '" << facts.name << "' is compiled without "
        << (m_is_for_debugger ? "its variables" : "counters for coverage")
        << ", since it would be too large or not valid with them\n";
  return {};
}

} // namespace sheaf::passes
