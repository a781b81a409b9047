#include "compiler/extract/diagnose.hpp"

#include "compiler/extract/atomics.hpp"
#include "compiler/extract/flatten.hpp"
#include "compiler/extract/host_habits.hpp"
#include "compiler/extract/names.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/verify.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/WithColor.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

using kernel::fault;
using kernel::violation;

/// One misplaced `std::string` breaks dozens of rules, and the first few errors say enough.
constexpr unsigned max_errors_per_kernel = 8;

struct complaint {
  /// Completes "a kernel cannot ".
  std::string deed;
  StringRef advice = {};
};

bool starts_with_any(StringRef name, std::initializer_list<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool throws(StringRef symbol) {
  return is_contained({"__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow"}, symbol) ||
         (symbol.starts_with("_ZSt") && symbol.contains("__throw_"));
}

bool allocates(StringRef symbol) {
  return starts_with_any(symbol, {"_Znw", "_Zna", "_Zdl", "_Zda"}) ||
         is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free"}, symbol);
}

complaint about_call(const CallBase &call, const Function &callee) {
  const StringRef symbol = callee.getName();
  const std::string subject = "call '" + full_name(symbol) + "': ";
  if (call.hasFnAttr(refused_attribute))
    return {subject + call.getFnAttr(refused_attribute).getValueAsString().str()};
  if (symbol == virtual_slot_name) return {"call a virtual function"};
  if (throws(symbol)) return {"throw an exception"};
  if (allocates(symbol))
    return {"allocate or free memory", "allocate on the host, and pass the kernel a pointer"};
  if (symbol.starts_with("__cxa_guard_"))
    return {"use a static variable that is initialised at run time"};
  if (symbol == "__dynamic_cast") return {"use dynamic_cast"};
  if (symbol.starts_with("__kmpc_")) return {"use OpenMP directives"};
  if (is_atomic_builtin(callee)) return {subject + "its operation is not a valid constant"};
  if (callee.hasFnAttribute(external_attribute))
    return {subject + "none of the linked files defines it as SYCL_EXTERNAL",
            "compile its definition with -fsycl, and name that object or library in the link"};
  if (is_library_symbol(symbol)) return {subject + "it is only available on the host"};
  return {subject + "this file does not define it",
          "define it in this file, or mark its declaration and definition SYCL_EXTERNAL"};
}

complaint about_global(const GlobalVariable &global) {
  const StringRef symbol = global.getName();
  if (symbol.starts_with("_ZTI")) return {"use run-time type information"};
  if (starts_with_any(symbol, {"_ZTV", "_ZTT", "_ZTC"}))
    return {"create this polymorphic object: this file does not define the " + full_name(symbol),
            "define the class's virtual functions inside the class"};
  if (symbol.starts_with("_ZGV")) return {"use a static variable that is initialised at run time"};

  const std::string name = "'" + full_name(symbol) + "'";
  if (global.isThreadLocal()) return {"use the thread-local variable " + name};
  if (global.isConstant())
    return {"use the constant " + name + ": this file does not define it",
            "define it in a header, as inline constexpr"};
  return {"use the global variable " + name + ": it is mutable, or initialised at run time",
          "make it constexpr or a device_global, or copy it to a local variable that the kernel "
          "captures"};
}

complaint about(const violation &found) {
  const auto subject = [&] { return "'" + full_name(found.subject->getName()) + "'"; };
  const auto *call = dyn_cast_or_null<CallBase>(found.where);
  switch (found.kind) {
  case fault::forbidden_call: return about_call(*call, *cast<Function>(found.subject));
  case fault::variable_global: return about_global(*cast<GlobalVariable>(found.subject));
  case fault::indirect_call:
    if (call->hasFnAttr(virtual_attribute) ||
        call->getCalledOperand()->getName() == virtual_slot_name)
      return {"call a virtual function"};
    return {"call through a function pointer that is not a constant",
            "pass a function object, or make the function a template argument"};
  case fault::inline_assembly:
    return {
        "use inline assembly",
        "inline PTX needs -fsycl-targets=nvptx64-nvidia-cuda, and goes under '#ifdef __NVPTX__'"};
  case fault::target_intrinsic: return {"use the host's instruction " + subject()};
  case fault::function_address:
    if (found.subject->getName() == virtual_slot_name) return {"use run-time type information"};
    return {"take the address of the function " + subject()};
  case fault::wide_float: return {"use 'long double' or '__float128'"};
  case fault::dynamic_alloca: return {"use an array whose length is not a constant"};
  case fault::variable_argument:
    return {"call " + subject() + " with an argument that is not a valid constant"};
  case fault::needs_nd_range:
    return {"use work-groups, sub-groups or local memory unless it is launched over an nd_range"};
  case fault::malformed: break;
  }
  return {"be compiled: " + found.describe()};
}

StringRef symbol_at(const DILocation *place) {
  return place->getScope()->getSubprogram()->getLinkageName();
}

/// The innermost call comes first. The chain ends in the kernel's own function, since the library's
/// wrappers around that function would tell the user nothing.
SmallVector<const DILocation *> call_chain(const Instruction *instruction) {
  SmallVector<const DILocation *> chain;
  const DILocation *place = instruction ? instruction->getDebugLoc().get() : nullptr;
  for (; place; place = place->getInlinedAt())
    if (place->getScope()->getSubprogram()->getLine() != 0) chain.push_back(place);
  while (chain.size() > 1 && is_library_symbol(symbol_at(chain.back()))) chain.pop_back();
  return chain;
}

/// Optimisation leaves some instructions without a line. Their users still have a line.
const Instruction *with_a_line(const Instruction *instruction) {
  const auto has_line = [](const User *user) {
    const DebugLoc &place = cast<Instruction>(user)->getDebugLoc();
    return place && place.getLine() != 0;
  };
  if (!instruction || has_line(instruction) || isa<CallBase>(instruction)) return instruction;
  const auto user = find_if(instruction->users(), has_line);
  return user == instruction->user_end() ? instruction : cast<Instruction>(*user);
}

/// LLVM's diagnostics cannot carry a note with a location, so notes go straight to the stream.
void note(const DiagnosticLocation &place, const Twine &text) {
  if (place.isValid()) {
    errs() << place.getRelativePath() << ':' << place.getLine() << ':';
    if (place.getColumn() != 0) errs() << place.getColumn() << ':';
    errs() << ' ';
  }
  WithColor::note() << text << '\n';
}

bool is_same_call(const DILocation &a, const DILocation &b) {
  return a.getScope() == b.getScope() && a.getLine() == b.getLine() &&
         a.getColumn() == b.getColumn();
}

void explain(const Function &entry, ArrayRef<const DILocation *> chain, const complaint &what) {
  // The error stands at the user's own line, and the calls inside a library get one note.
  const DILocation *innermost = chain.empty() ? nullptr : chain.front();
  std::string library_call;
  for (; chain.size() > 1 && is_library_symbol(symbol_at(chain[0])); chain = chain.drop_front())
    library_call = short_name(symbol_at(chain[0]));

  const DiagnosticLocation place = chain.empty() ? DebugLoc() : DebugLoc(chain.front());
  entry.getContext().diagnose(
      DiagnosticInfoUnsupported(entry, "a kernel cannot " + what.deed, place));
  if (!library_call.empty()) note(DebugLoc(innermost), "'" + library_call + "' does so here");
  for (std::size_t outer = 1; outer < chain.size(); ++outer)
    if (!is_same_call(*chain[outer], *chain[outer - 1]))
      note(DebugLoc(chain[outer]),
           "reached through this call to '" + short_name(symbol_at(chain[outer - 1])) + "'");
  note(chain.empty() ? nullptr : chain.back()->getScope()->getSubprogram(),
       "in the kernel '" + kernel::read_properties(entry).name + "'");
  if (!what.advice.empty()) note(place, what.advice);
}

bool waits_for_link(const violation &found) {
  return found.kind == fault::forbidden_call &&
         cast<Function>(found.subject)->hasFnAttribute(external_attribute);
}

std::vector<violation> faults_of(const Module &kernel, stage now) {
  std::vector<violation> found = kernel::verify(kernel);
  if (now == stage::compile) erase_if(found, waits_for_link);
  return found;
}

bool is_root_cause(const violation &found) {
  return found.kind == fault::indirect_call || found.kind == fault::wide_float ||
         (found.kind == fault::forbidden_call && throws(found.subject->getName()));
}

/// The line of the user's own code that led to a fault.
std::string blamed_line(ArrayRef<const DILocation *> chain) {
  for (const DILocation *place : chain)
    if (!is_library_symbol(symbol_at(place)))
      return (place->getFilename() + ":" + Twine(place->getLine())).str();
  return "";
}

} // namespace

bool is_sound(const Module &kernel, stage now) { return faults_of(kernel, now).empty(); }

bool check_kernel(const Module &kernel, stage now) {
  const std::vector<violation> found = faults_of(kernel, now);

  // A line gets one error. A throw, for instance, is the cause of whatever else its line needs.
  std::vector<violation> causes, effects;
  for (const violation &each : found) (is_root_cause(each) ? causes : effects).push_back(each);
  StringSet<> told;
  for (const violation &each : concat<violation>(causes, effects)) {
    const auto chain = call_chain(with_a_line(each.where));
    const complaint what = about(each);
    const std::string line = blamed_line(chain);
    if (told.size() < max_errors_per_kernel && told.insert(line.empty() ? what.deed : line).second)
      explain(kernel::entry_of(kernel), chain, what);
  }
  return found.empty();
}

void report(const Function &entry, const DISubprogram *place, const Twine &message,
            DiagnosticSeverity severity) {
  DebugLoc start;
  if (place)
    start =
        DILocation::get(entry.getContext(), place->getLine(), 1, const_cast<DISubprogram *>(place));
  entry.getContext().diagnose(DiagnosticInfoUnsupported(entry, message, start, severity));
}

} // namespace sheaf::extract
