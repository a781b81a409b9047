// sycl_ext_oneapi_sub_group_mask: one bit for each work-item of a sub-group.
#pragma once

#include <sycl/group_functions.hpp>
#include <sycl/marray.hpp>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 1

namespace sycl::ext::oneapi {

class sub_group_mask {
  using word = std::uint32_t;

public:
  static constexpr std::size_t max_bits = 32;

  class reference {
  public:
    reference(sub_group_mask &mask, id<1> position) : m_mask(mask), m_position(position) {}
    reference(const reference &) = default;
    reference &operator=(bool value) {
      m_mask.set(m_position, value);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it reads the bit before it writes
    reference &operator=(const reference &other) { return *this = static_cast<bool>(other); }
    operator bool() const { return m_mask.test(m_position); }
    bool operator~() const { return !*this; }
    reference &flip() { return *this = ~*this; }

  private:
    sub_group_mask &m_mask;
    id<1> m_position;
  };

  sub_group_mask(sycl::detail::private_tag, word bits, std::uint32_t size)
      : m_bits(bits & ~word() >> (max_bits - size)), m_size(size) {}

  std::uint32_t size() const { return m_size; }
  bool test(id<1> position) const { return (m_bits & bit(position)) != 0; }
  bool operator[](id<1> position) const { return test(position); }
  reference operator[](id<1> position) { return {*this, position}; }

  std::uint32_t count() const { return __builtin_popcount(m_bits); }
  bool all() const { return (~*this).none(); }
  bool any() const { return m_bits != 0; }
  bool none() const { return m_bits == 0; }
  /// `size()` if no bit is set.
  id<1> find_low() const { return none() ? m_size : __builtin_ctz(m_bits); }
  id<1> find_high() const { return none() ? m_size : max_bits - 1 - __builtin_clz(m_bits); }

  void set() { *this = with(~word()); }
  void set(id<1> position, bool value = true) {
    *this = with(value ? m_bits | bit(position) : m_bits & ~bit(position));
  }
  void reset() { m_bits = 0; }
  void reset(id<1> position) { set(position, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { *this = ~*this; }
  void flip(id<1> position) { set(position, !test(position)); }

  /// `Bits` is an integer, or an marray of them.
  template <class Bits> void insert_bits(const Bits &bits, id<1> position = 0) {
    using T = sycl::detail::element_t<Bits>;
    using unsigned_type = std::make_unsigned_t<T>;
    sycl::detail::for_each_index<sycl::detail::shape<Bits>::size>([&](int i) {
      const std::size_t first = position[0] + i * sizeof(T) * 8;
      const auto part = static_cast<unsigned_type>(sycl::detail::element_at(bits, i));
      *this &= ~(with(static_cast<word>(static_cast<unsigned_type>(-1))) << first);
      *this |= with(static_cast<word>(part)) << first;
    });
  }
  template <class Bits> void extract_bits(Bits &bits, id<1> position = 0) const {
    bits = sycl::detail::generate<Bits>([&](int i) {
      return (*this >> (position[0] + i * sizeof(sycl::detail::element_t<Bits>) * 8)).m_bits;
    });
  }

  bool operator==(const sub_group_mask &other) const { return m_bits == other.m_bits; }
  bool operator!=(const sub_group_mask &other) const { return m_bits != other.m_bits; }
  sub_group_mask operator~() const { return with(~m_bits); }

#define SHEAF_MASK_OPERATOR(op, Operand, bits)                                                     \
  sub_group_mask operator op(Operand other) const { return with(bits); }                           \
  sub_group_mask &operator op## = (Operand other) { return *this = *this op other; }
  SHEAF_MASK_OPERATOR(&, sub_group_mask, m_bits &other.m_bits)
  SHEAF_MASK_OPERATOR(|, sub_group_mask, m_bits | other.m_bits)
  SHEAF_MASK_OPERATOR(^, sub_group_mask, m_bits ^ other.m_bits)
  SHEAF_MASK_OPERATOR(<<, std::size_t, other < max_bits ? m_bits << other : 0)
  SHEAF_MASK_OPERATOR(>>, std::size_t, other < max_bits ? m_bits >> other : 0)
#undef SHEAF_MASK_OPERATOR

private:
  static word bit(id<1> position) { return position[0] < max_bits ? word(1) << position[0] : 0; }
  sub_group_mask with(word bits) const { return {sycl::detail::private_tag(), bits, m_size}; }

  word m_bits;
  std::uint32_t m_size;
};

template <class Group>
sycl::detail::if_sub_group<Group, sub_group_mask> group_ballot(Group, bool vote = true) {
  return {sycl::detail::private_tag(), __sheaf_ballot(vote), __sheaf_sub_group_max_size()};
}

} // namespace sycl::ext::oneapi
