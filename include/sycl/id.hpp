#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item;

template <int Dimensions = 1> class id : public detail::index_array<id<Dimensions>, Dimensions> {
  using base = detail::index_array<id, Dimensions>;

public:
  constexpr id() noexcept : base() {}
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}
  constexpr id(const range<Dimensions> &extent) noexcept
      : id(base::make(extent[0], extent[base::middle], extent[base::last])) {}
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator detail::size_if_1d<Dimensions>() const noexcept {
    if constexpr (Dimensions == 1)
      return this->get(0);
    else
      return {};
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

// An id<1> converts both to and from a number, so these mixed forms would be ambiguous. It acts as
// the number.
#define SHEAF_ID_AS_NUMBER(op, Result, condition, Number)                                          \
  template <int D, class T, std::enable_if_t<D == 1 && (condition), int> = 0>                      \
  constexpr Result operator op(const id<D> &a, const T &b) noexcept {                              \
    return static_cast<Number>(a[0]) op static_cast<Number>(b);                                    \
  }                                                                                                \
  template <int D, class T, std::enable_if_t<D == 1 && (condition), int> = 0>                      \
  constexpr Result operator op(const T &a, const id<D> &b) noexcept {                              \
    return static_cast<Number>(a) op static_cast<Number>(b[0]);                                    \
  }
#define SHEAF_ID_EQUALITY(op)                                                                      \
  SHEAF_ID_AS_NUMBER(op, bool, std::is_arithmetic_v<T> || std::is_enum_v<T>,                       \
                     decltype(std::size_t() + T()))
#define SHEAF_ID_WITH_FLOAT(op, Result)                                                            \
  SHEAF_ID_AS_NUMBER(op, Result, std::is_floating_point_v<T>, T)
SHEAF_ID_EQUALITY(==)
SHEAF_ID_EQUALITY(!=)
SHEAF_ID_WITH_FLOAT(+, T)
SHEAF_ID_WITH_FLOAT(-, T)
SHEAF_ID_WITH_FLOAT(*, T)
SHEAF_ID_WITH_FLOAT(/, T)
SHEAF_ID_WITH_FLOAT(<, bool)
SHEAF_ID_WITH_FLOAT(>, bool)
SHEAF_ID_WITH_FLOAT(<=, bool)
SHEAF_ID_WITH_FLOAT(>=, bool)
#undef SHEAF_ID_WITH_FLOAT
#undef SHEAF_ID_EQUALITY
#undef SHEAF_ID_AS_NUMBER

// As with the other operators, a number stands for an id that has it in every dimension.
template <int D, class T, std::enable_if_t<D != 1 && std::is_integral_v<T>, int> = 0>
constexpr bool operator==(const id<D> &a, const T &b) noexcept {
  return a == id<D>() + b;
}
template <int D, class T, std::enable_if_t<D != 1 && std::is_integral_v<T>, int> = 0>
constexpr bool operator!=(const id<D> &a, const T &b) noexcept {
  return !(a == b);
}

} // namespace sycl
