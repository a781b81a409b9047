#include "compiler/targets/cpu/target.hpp"

#include "compiler/kernel/kernel.hpp"
#include "compiler/targets/cpu/other_widths.hpp"

#include <sheaf/abi/cpu.hpp>

using namespace llvm;

namespace sheaf::targets::cpu {

bool target::apply(const setting &given) {
  const auto &[key, value, number] = given;
  if (key == "cpu-level" && number >= 1 && number <= 4)
    levels.insert(number);
  else if (key == "vectorize" && value == "never")
    how.vectorise = vectorise_mode::never;
  else if (key == "vectorize" && value == "cost")
    how.vectorise = vectorise_mode::by_cost;
  else if (key == "vectorize" && value == "always")
    how.vectorise = vectorise_mode::always;
  else if (key == "lanes" && is_contained({4U, 8U, 16U, 32U}, number))
    how.lanes = number;
  else if (key == abi::cpu_row_option && number >= 1 && number <= abi::cpu_longest_narrow_row)
    how.rows.items = number;
  else if (key == abi::cpu_single_row_option && number == 1)
    how.rows.is_single = true;
  else if (key == abi::cpu_stack_option && is_contained({2U, 4U, 8U}, number))
    how.stacked_rows = number;
  else if (key == "variant-rows" && is_contained({1U, 2U, 4U, 8U}, number))
    how.variant_rows = number;
  else if (key == abi::cpu_release_option)
    m_release = number;
  else
    return false;
  return true;
}

Expected<std::string> target::lower(Module &kernel, std::uint32_t level, outside_needs &) const {
  if (m_release != 0 && m_release != release_mark())
    return createStringError("another release compiled it, and this one might round otherwise");
  options chosen = how;
  chosen.level = level;
  chosen.entry_name = symbol_of(kernel::read_properties(kernel::entry_of(kernel)).name, level);
  return make_flat_code(kernel, chosen);
}

float_unit target::rounding_unit() const {
  if (how.vectorise == vectorise_mode::never) return float_unit::cpu_scalar;
  return m_release == release_mark() ? float_unit::cpu_sealed_vector : float_unit::cpu_vector;
}

} // namespace sheaf::targets::cpu
