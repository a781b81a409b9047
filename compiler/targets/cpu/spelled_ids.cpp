#include "compiler/targets/cpu/spelled_ids.hpp"

#include "compiler/kernel/builtins.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using sheaf::kernel::builtin;

namespace sheaf::targets::cpu {
namespace {

/// Sums and products keep their low bits, wherever they are narrowed.
const Value *before_narrowing(const Value *value) {
  while (const auto *narrowing = dyn_cast<TruncInst>(value)) value = narrowing->getOperand(0);
  return value;
}

std::optional<unsigned> axis_of(const Value *value, builtin query) {
  value = before_narrowing(value);
  if (kernel::builtin_called_by(*value) != query) return std::nullopt;
  return kernel::constant_argument(*cast<CallInst>(value), 0);
}

bool is_group_start(const Value *value, unsigned axis, unsigned size) {
  const auto is_group = [&](const Value *each) { return axis_of(each, builtin::group_id) == axis; };
  const auto is_size = [&](const Value *each) {
    return axis_of(each, builtin::local_size) == axis ||
           (size != 0 && match(each, m_SpecificInt(size)));
  };
  const Value *left = nullptr, *right = nullptr;
  value = before_narrowing(value);
  if (isPowerOf2_32(size) && match(value, m_Shl(m_Value(left), m_SpecificInt(Log2_32(size)))))
    return is_group(left);
  return match(value, m_Mul(m_Value(left), m_Value(right))) &&
         ((is_group(left) && is_size(right)) || (is_size(left) && is_group(right)));
}

bool ends_in_spelled_columns(const Value &part, const known_group_size &size) {
  return all_of(part.users(), [&](const User *user) {
    const bool may_lead_there = isa<TruncInst>(user) || is_group_start(user, 0, size[0]);
    return may_lead_there ? ends_in_spelled_columns(*user, size) : spelled_axis(*user, size) == 0U;
  });
}

} // namespace

std::optional<unsigned> spelled_axis(const Value &sum, const known_group_size &size) {
  const Value *terms[2] = {};
  if (!match(&sum, m_AddLike(m_Value(terms[0]), m_Value(terms[1])))) return std::nullopt;
  for (const unsigned side : {0, 1})
    if (const std::optional<unsigned> axis = axis_of(terms[side], builtin::local_id);
        axis && is_group_start(terms[1 - side], *axis, size[*axis]))
      return axis;
  return std::nullopt;
}

bool only_spells_columns(Function &kernel, const known_group_size &size) {
  const auto is_spelled = [&](const CallInst *id) {
    return kernel::constant_argument(*id, 0) != 0 || ends_in_spelled_columns(*id, size);
  };
  return kernel::calls_to(kernel, builtin::local_linear_id).empty() &&
         all_of(kernel::calls_to(kernel, builtin::group_id), is_spelled) &&
         all_of(kernel::calls_to(kernel, builtin::local_id), is_spelled);
}

} // namespace sheaf::targets::cpu
