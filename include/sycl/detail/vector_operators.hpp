// The operators of vec, its swizzles and marray. Argument-dependent lookup finds them through the
// base class `enabled`. One template each, rather than friends of every vector type, keeps both
// the header and each instantiation quick to compile.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl::detail {

/// Whether `A` is a vector that `B` fits. Lookup brings many other types here, such as iterators
/// over vectors, and nothing is asked of those.
template <class A, class B, bool = is_vector_v<A>> inline constexpr bool leads_v = false;
template <class A, class B> inline constexpr bool leads_v<A, B, true> = fits_v<B, value_t<A>>;

/// The vector type in which a binary operation takes place, if there is one.
template <class A, class B>
using common_vector_t = std::enable_if_t<leads_v<A, B> || leads_v<B, A>,
                                         value_t<std::conditional_t<leads_v<A, B>, A, B>>>;

// Which elements an operator takes.
template <class T> inline constexpr bool has_arithmetic = !std::is_same_v<T, std::byte>;
template <class T> inline constexpr bool has_integer_arithmetic = std::is_integral_v<T>;
template <class T>
inline constexpr bool has_bits = std::is_integral_v<T> || std::is_same_v<T, std::byte>;
template <class T> inline constexpr bool has_comparison = true;

template <class Vector, class Operand> constexpr auto operand_at(const Operand &operand, int i) {
  return static_cast<element_t<Vector>>(element_at(operand, i));
}

namespace vector_operators {

struct enabled {};

#define SHEAF_VECTOR_BINARY(op, Result, takes, make)                                               \
  template <class A, class B, class V = common_vector_t<A, B>>                                     \
  constexpr std::enable_if_t<takes<element_t<V>>, Result> operator op(const A &a, const B &b) {    \
    return make<V>([&](int i) { return operand_at<V>(a, i) op operand_at<V>(b, i); });             \
  }
// The left side is a forwarding reference because a swizzle is a temporary.
#define SHEAF_VECTOR_ARITHMETIC(op, takes)                                                         \
  SHEAF_VECTOR_BINARY(op, V, takes, generate)                                                      \
  template <class A, class V = value_t<std::decay_t<A>>, class B = V,                              \
            std::enable_if_t<leads_v<V, B> && takes<element_t<V>> && std::is_assignable_v<A &, V>, \
                             int> = 0>                                                             \
  constexpr A &operator op## = (A && a, const B &b) {                                              \
    a = a op b;                                                                                    \
    return a;                                                                                      \
  }
SHEAF_VECTOR_ARITHMETIC(+, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(-, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(*, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(/, has_arithmetic)
SHEAF_VECTOR_ARITHMETIC(%, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(<<, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(>>, has_integer_arithmetic)
SHEAF_VECTOR_ARITHMETIC(&, has_bits)
SHEAF_VECTOR_ARITHMETIC(|, has_bits)
SHEAF_VECTOR_ARITHMETIC(^, has_bits)
SHEAF_VECTOR_BINARY(&&, mask_t<V>, has_arithmetic, generate_mask)
SHEAF_VECTOR_BINARY(||, mask_t<V>, has_arithmetic, generate_mask)
SHEAF_VECTOR_BINARY(==, mask_t<V>, has_comparison, generate_mask)
SHEAF_VECTOR_BINARY(!=, mask_t<V>, has_comparison, generate_mask)
SHEAF_VECTOR_BINARY(<, mask_t<V>, has_comparison, generate_mask)
SHEAF_VECTOR_BINARY(>, mask_t<V>, has_comparison, generate_mask)
SHEAF_VECTOR_BINARY(<=, mask_t<V>, has_comparison, generate_mask)
SHEAF_VECTOR_BINARY(>=, mask_t<V>, has_comparison, generate_mask)
#undef SHEAF_VECTOR_ARITHMETIC
#undef SHEAF_VECTOR_BINARY

#define SHEAF_VECTOR_UNARY(op, Result, takes, make, result)                                        \
  template <class A>                                                                               \
  constexpr std::enable_if_t<is_vector_v<A> && takes<element_t<A>>, Result> operator op(           \
      const A &a) {                                                                                \
    return make<value_t<A>>([&](int i) { return result; });                                        \
  }
template <class T> constexpr T complement(T bits) { return static_cast<T>(~bits); }
constexpr bool complement(bool bit) { return !bit; }
SHEAF_VECTOR_UNARY(+, value_t<A>, has_arithmetic, generate, a[i])
SHEAF_VECTOR_UNARY(-, value_t<A>, has_arithmetic, generate, -a[i])
SHEAF_VECTOR_UNARY(~, value_t<A>, has_bits, generate, complement(a[i]))
SHEAF_VECTOR_UNARY(!, mask_t<A>, has_arithmetic, generate_mask, !a[i])
#undef SHEAF_VECTOR_UNARY

template <class A, class V = value_t<std::decay_t<A>>>
using if_steps =
    std::enable_if_t<is_vector_v<V> && has_arithmetic<element_t<V>> &&
                         !std::is_same_v<element_t<V>, bool> && std::is_assignable_v<A &, V>,
                     V>;
#define SHEAF_VECTOR_STEP(op, assign)                                                              \
  template <class A, class V = if_steps<A>> constexpr A &operator op(A &&a) {                      \
    return a assign element_t<V>(1);                                                               \
  }                                                                                                \
  template <class A, class V = if_steps<A>> constexpr V operator op(A &&a, int) {                  \
    const V old = a;                                                                               \
    op a;                                                                                          \
    return old;                                                                                    \
  }
SHEAF_VECTOR_STEP(++, +=)
SHEAF_VECTOR_STEP(--, -=)
#undef SHEAF_VECTOR_STEP

} // namespace vector_operators

/// Whether `Parts`, scalars and vectors, hold exactly `Count` elements of type `T` between them.
template <class T, std::size_t Count, class... Parts>
inline constexpr bool concatenate_to_v =
    (std::size_t(0) + ... + shape<Parts>::size) == Count &&
    (std::is_convertible_v<const element_t<Parts> &, T> && ...);

template <class T, class... Parts> constexpr void concatenate(T *to, const Parts &...parts) {
  const auto append = [&](const auto &part) {
    for_each_index<shape<std::decay_t<decltype(part)>>::size>(
        [&](int i) { *to++ = static_cast<T>(element_at(part, i)); });
  };
  (append(parts), ...);
}

/// Stands in for the element type as a conversion's target where there are several elements.
struct not_a_scalar {};

} // namespace sycl::detail
