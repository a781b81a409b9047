// What is true of a launch, or of several, in terms of the kernel's inputs. Only `options`
// allocates.
#pragma once

#include <sheaf/abi/kernel.hpp>
#include <sheaf/abi/variants.hpp>

#include <array>
#include <span>
#include <string>
#include <vector>

namespace sheaf::jit {

using input_list = std::span<const abi::kernel_input>;

class facts {
public:
  /// Records the facts of one launch. False if finding them would block.
  bool observe(input_list inputs, const void *closure, const abi::launch_geometry &shape) noexcept;

  /// Whether all of these facts are true of `launch` too.
  bool hold_for(const facts &launch) const noexcept;
  /// Forgets the facts that are not true of `other`.
  void keep_common(const facts &other) noexcept;
  /// Forgets which pointers are apart if that rests on a bound that has moved, and may again.
  void keep_steady() noexcept;

  /// The inputs' values, if these are the facts of one launch and no input is a pointer.
  std::span<const std::uint64_t> values() const { return {m_values.data(), m_inputs}; }
  /// The facts as the options of <sheaf/abi/variants.hpp>. Empty if nothing is known.
  std::vector<std::string> options() const;

private:
  bool is_known(unsigned input) const { return (m_known >> input & 1) != 0; }
  bool has_apart_pointers() const;

  /// A pointer's distances from the two ends of its block, in bytes.
  struct room {
    std::uint64_t before, after;
    bool operator==(const room &) const = default;
  };

  unsigned m_inputs = 0;
  unsigned m_pointers = 0;
  /// Bit i: input i is not a pointer, and always has the value in `m_values`.
  std::uint64_t m_known = 0;
  /// Each input's value. For a pointer, the element holds the pointer's alignment.
  std::array<std::uint64_t, abi::most_inputs> m_values;
  /// Bit j of element i: pointers i and j point into different blocks.
  std::array<std::uint32_t, abi::most_pointer_inputs> m_apart;
  // A variant bounds its accesses with these limits. They matter only where pointers are apart.
  std::array<room, abi::most_pointer_inputs> m_rooms;
  std::array<std::uint64_t, 3> m_id_limits;
  bool m_bounds_moved = false;
};

} // namespace sheaf::jit
