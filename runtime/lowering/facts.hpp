// What is true of a launch, or of several, in terms of the kernel's inputs. Allocates nothing but
// in `options`.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sheaf/abi/variants.hpp>

#include <array>
#include <span>
#include <string>
#include <vector>

namespace sheaf::lowering {

using input_list = std::span<const abi::kernel_input>;

class facts {
public:
  /// Takes one launch's. False if that would have to wait.
  bool observe(input_list inputs, const void *closure, const abi::launch_geometry &shape) noexcept;

  /// Whether all of these are true of `launch` too.
  bool hold_for(const facts &launch) const noexcept;
  /// Forgets those that are not true of `other`.
  void keep_common(const facts &other) noexcept;

  /// As <sheaf/abi/variants.hpp> words them. Empty if nothing is known.
  std::vector<std::string> options() const;

private:
  bool is_known(unsigned input) const { return (m_known >> input & 1) != 0; }

  unsigned m_inputs = 0;
  unsigned m_pointers = 0;
  /// Bit i: input i is no pointer, and always has its value.
  std::uint64_t m_known = 0;
  /// A pointer's is its alignment.
  std::array<std::uint64_t, abi::most_inputs> m_values;
  /// Bit j of element i: pointers i and j reach no common byte.
  std::array<std::uint32_t, abi::most_pointer_inputs> m_apart;
};

} // namespace sheaf::lowering
