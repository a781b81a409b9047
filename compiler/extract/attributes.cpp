#include "compiler/extract/attributes.hpp"

#include "compiler/extract/atomics.hpp"
#include "compiler/extract/diagnose.hpp"
#include "compiler/extract/names.hpp"
#include "compiler/kernel/needs.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sheaf::extract {
namespace {

struct feature_row {
  abi::kernel_feature bit;
  StringLiteral aspect;
};

/// The front end starts the arguments of `device_has` with the values of these aspects.
constexpr feature_row feature_aspects[] = {
    {abi::feature_fp16, "fp16"}, {abi::feature_fp64, "fp64"}, {abi::feature_atomic64, "atomic64"}};

/// The symbol is only a fallback, since LLVM cannot demangle the symbol of every generic lambda.
bool is_call_operator(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  return source ? source->getName().starts_with("operator()")
                : extract::is_call_operator(function.getName());
}

/// The user's call operators that library code calls, in order. Besides the kernel itself, these
/// can be a reduction's combiners. Attributes on functions that the user calls do not count.
/// Kernel properties arrive as attributes of library functions, which are therefore listed too.
void find_user_operators(Function &function, const annotation_map &annotations,
                         SmallPtrSetImpl<Function *> &seen, SmallVectorImpl<Function *> &found) {
  for (Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || !seen.insert(callee).second) continue;
    if (is_library_symbol(callee->getName()) && !annotations.contains(callee))
      find_user_operators(*callee, annotations, seen, found);
    else if (is_call_operator(*callee) || is_library_symbol(callee->getName()))
      found.push_back(callee);
  }
}

bool are_sizes(ArrayRef<std::int64_t> values, std::size_t most) {
  return !values.empty() && values.size() <= most &&
         all_of(values, [](std::int64_t value) { return value > 0; });
}

/// A size that no device has must still compile, and be refused at the launch.
unsigned saturate(std::int64_t size) { return std::min<std::int64_t>(size, INT32_MAX); }

/// Applies the attribute. Returns what is wrong with it, or an empty string.
StringRef apply(const annotation &attribute, kernel::properties &facts, kernel_source &source) {
  constexpr StringLiteral conflict = "is given twice, with different arguments";
  const ArrayRef values = attribute.arguments;

  if (attribute.name == "reqd_sub_group_size") {
    if (!are_sizes(values, 1)) return "takes one positive integer";
    const unsigned earlier = std::exchange(facts.required_sub_group_size, saturate(values[0]));
    if (earlier != 0 && earlier != facts.required_sub_group_size) return conflict;
  } else if (attribute.name == "reqd_work_group_size" || attribute.name == "work_group_size_hint") {
    if (!are_sizes(values, 3)) return "takes one to three positive integers";
    std::array<unsigned, 3> by_axis{1, 1, 1};
    transform(reverse(values), by_axis.begin(), saturate);
    const bool is_hint = attribute.name == "work_group_size_hint";
    const auto earlier =
        std::exchange(is_hint ? facts.group_size_hint : facts.required_group_size, by_axis);
    if (earlier[0] != 0 && earlier != by_axis) return conflict;
  } else if (attribute.name == "sheaf_grf_size") {
    if (!are_sizes(values, 1)) return "takes one positive integer";
    const unsigned earlier = std::exchange(facts.grf_size, saturate(values[0]));
    if (earlier != 0 && earlier != facts.grf_size) return conflict;
  } else if (attribute.name == "device_has") {
    std::uint32_t allowed = source.allowed_features.value_or(0);
    for (const std::int64_t aspect : values.drop_front(std::size(feature_aspects))) {
      if (aspect < 0 || aspect >= 64) return "takes values of sycl::aspect";
      facts.declared_aspects |= std::uint64_t{1} << aspect;
      for (const auto [index, feature] : enumerate(feature_aspects))
        if (values[index] == aspect) allowed |= feature.bit;
    }
    source.allowed_features = allowed;
  }
  return "";
}

bool is_device_has(const annotation &attribute) { return attribute.name == "device_has"; }

/// A kernel needs the aspects of every function that it reaches, even of a function in another
/// file.
void add_aspects_of_callees(Function &entry, ArrayRef<Function *> operators,
                            const annotation_map &annotations, kernel::properties &facts,
                            kernel_source &source) {
  if (none_of(annotations, [](const auto &each) { return any_of(each.second, is_device_has); }))
    return;
  SetVector<Function *> reached;
  reached.insert(&entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    Function *function = reached[next];
    for (Instruction &instruction : instructions(*function))
      if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
    if (is_contained(operators, function)) continue;

    kernel_source own;
    for (const annotation &attribute : annotations.lookup(function))
      if (const StringRef flaw = is_device_has(attribute) ? apply(attribute, facts, own) : "";
          !flaw.empty())
        report(entry, function->getSubprogram(),
               "the attribute 'device_has' of '" + short_name(function->getName()) + "' " + flaw);
    if (own.allowed_features && !function->isDeclaration())
      source.functions_with_aspects.push_back(function);
  }
}

void warn_of_unlisted(const Function &flat, const kernel_source &source, const Twine &subject) {
  const std::uint32_t unlisted = kernel::features_used(flat) & ~source.allowed_features.value();
  for (const feature_row &feature : feature_aspects)
    if (unlisted & feature.bit)
      report(flat, source.body ? source.body->getSubprogram() : nullptr,
             subject + " uses the aspect '" + feature.aspect +
                 "', which its 'device_has' attribute does not list",
             DS_Warning);
}

} // namespace

kernel_source apply_attributes(Function &entry, const annotation_map &annotations,
                               kernel::properties &facts) {
  SmallPtrSet<Function *, 32> seen;
  SmallVector<Function *, 2> operators;
  find_user_operators(entry, annotations, seen, operators);

  kernel_source source;
  const auto *body = find_if(operators, [](Function *each) { return is_call_operator(*each); });
  if (body != operators.end()) source.body = *body;
  facts.name = kernel_name(entry, source.body);
  for (Function *function : operators)
    for (const annotation &attribute : annotations.lookup(function))
      if (const StringRef flaw = apply(attribute, facts, source); !flaw.empty())
        report(entry, function->getSubprogram(),
               "the attribute '" + attribute.name + "' of the kernel '" + facts.name + "' " + flaw);
  add_aspects_of_callees(entry, operators, annotations, facts, source);
  return source;
}

void check_allowed_features(const Module &kernel, const kernel_source &source) {
  if (!source.allowed_features) return;
  const Function &entry = kernel::entry_of(kernel);
  warn_of_unlisted(entry, source, "the kernel '" + kernel::read_properties(entry).name + "'");
}

void check_function_features(Module &flat, Function &function, const annotation_map &annotations) {
  kernel::properties unused;
  kernel_source source;
  source.body = &function;
  for (const annotation &attribute : annotations.lookup(&function))
    apply(attribute, unused, source);
  Function &copy = *flat.getFunction(function.getName());
  lower_atomic_builtins(copy);
  warn_of_unlisted(copy, source, "'" + short_name(function.getName()) + "'");
}

} // namespace sheaf::extract
