// What a kernel receives for each reduction variable: a view of the work-item's own partial result.
#pragma once

#include <sycl/detail/partial_result.hpp>

namespace sycl {

template <class T, class BinaryOperation, int Dimensions, bool HasIdentity> class reducer {
  using monoid = detail::monoid<T, BinaryOperation, HasIdentity>;
  using partial = typename monoid::partial;

  template <class Self, detail::operation Which, bool Allowed = true>
  using if_operation = std::enable_if_t<
      Self::dimensions == 0 && detail::operation_v<BinaryOperation, T> == Which && Allowed, int>;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const monoid &operation, partial *partials) : m_monoid(operation), m_partials(partials) {}
  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  reducer &combine(const T &value) {
    *m_partials = static_cast<partial>(m_monoid.op(*m_partials, partial(value)));
    return *this;
  }

  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  reducer<T, BinaryOperation, 0, HasIdentity> operator[](std::size_t index) {
    return {m_monoid, m_partials + index};
  }

  template <bool Known = HasIdentity, std::enable_if_t<Known, int> = 0> T identity() const {
    return m_monoid.identity;
  }

  // Members rather than friends, so that they apply to the temporary that a subscript yields.
#define SHEAF_REDUCER_OPERATOR(op, which)                                                          \
  template <class Self = reducer, if_operation<Self, detail::operation::which> = 0>                \
  reducer &operator op(const T &value) {                                                           \
    return combine(value);                                                                         \
  }
  SHEAF_REDUCER_OPERATOR(+=, plus)
  SHEAF_REDUCER_OPERATOR(*=, multiplies)
  SHEAF_REDUCER_OPERATOR(&=, bit_and)
  SHEAF_REDUCER_OPERATOR(|=, bit_or)
  SHEAF_REDUCER_OPERATOR(^=, bit_xor)
#undef SHEAF_REDUCER_OPERATOR

  template <class Self = reducer,
            if_operation<Self, detail::operation::plus,
                         std::is_integral_v<T> && !std::is_same_v<T, bool>> = 0>
  reducer &operator++() {
    return combine(T(1));
  }
  template <class Self = reducer, class = decltype(++std::declval<Self &>())> void operator++(int) {
    ++*this;
  }

private:
  const monoid &m_monoid;
  partial *m_partials;
};

} // namespace sycl
