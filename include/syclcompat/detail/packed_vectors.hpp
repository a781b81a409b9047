// CUDA's SIMD intrinsics: operations on the short vector `Vec` whose bits a word holds.
#pragma once

#include <syclcompat/detail/numbers.hpp>

namespace syclcompat {

struct abs {
  template <class T> auto operator()(T x) const { return sycl::abs(x); }
};

#define SHEAF_FUNCTION_OBJECT(name)                                                                \
  struct name {                                                                                    \
    template <class T> auto operator()(T x, T y) const { return sycl::name(x, y); }                \
  };
SHEAF_FUNCTION_OBJECT(abs_diff)
SHEAF_FUNCTION_OBJECT(add_sat)
SHEAF_FUNCTION_OBJECT(sub_sat)
SHEAF_FUNCTION_OBJECT(hadd)
SHEAF_FUNCTION_OBJECT(rhadd)
#undef SHEAF_FUNCTION_OBJECT

// `took_first` is also true for a tie.
struct maximum {
  template <class T> auto operator()(T x, T y) const { return sycl::max(x, y); }
  template <class T> T operator()(T x, T y, bool *took_first) const {
    *took_first = x >= y;
    return *took_first ? x : y;
  }
};
struct minimum {
  template <class T> auto operator()(T x, T y) const { return sycl::min(x, y); }
  template <class T> T operator()(T x, T y, bool *took_first) const {
    *took_first = x <= y;
    return *took_first ? x : y;
  }
};

template <class Vec, class T> T vectorized_max(T a, T b) {
  return sycl::bit_cast<T>(sycl::max(sycl::bit_cast<Vec>(a), sycl::bit_cast<Vec>(b)));
}
template <class Vec, class T> T vectorized_min(T a, T b) {
  return sycl::bit_cast<T>(sycl::min(sycl::bit_cast<Vec>(a), sycl::bit_cast<Vec>(b)));
}
/// Sets every bit of the elements in which `a` is greater.
template <class Vec, class T> T vectorized_isgreater(T a, T b) {
  return sycl::bit_cast<T>(sycl::bit_cast<Vec>(a) > sycl::bit_cast<Vec>(b));
}

template <class Vec, class Operation>
unsigned int vectorized_unary(unsigned int a, Operation operation) {
  return sycl::bit_cast<unsigned int>(operation(sycl::bit_cast<Vec>(a)));
}

/// `operation` gets whole vectors if it takes them, and otherwise elements. So `std::less<>` yields
/// all bits for true, and `std::less<short>` yields 1.
template <class Vec, class Operation>
unsigned int vectorized_binary(unsigned int a, unsigned int b, Operation operation,
                               bool need_relu = false) {
  const auto x = sycl::bit_cast<Vec>(a), y = sycl::bit_cast<Vec>(b);
  Vec result;
  if constexpr (std::is_invocable_v<Operation, Vec, Vec>)
    result = sycl::bit_cast<Vec>(operation(x, y));
  else
    result = detail::map<Vec>(operation, x, y);
  return sycl::bit_cast<unsigned int>(need_relu ? syclcompat::relu(result) : result);
}

template <class Vec, class First, class Second>
unsigned int vectorized_ternary(unsigned int a, unsigned int b, unsigned int c, First first,
                                Second second, bool need_relu = false) {
  return syclcompat::vectorized_binary<Vec>(syclcompat::vectorized_binary<Vec>(a, b, first), c,
                                            second, need_relu);
}

template <class Vec, class Operation>
unsigned int vectorized_binary_with_pred(unsigned int a, unsigned int b, Operation operation,
                                         bool *pred_hi, bool *pred_lo) {
  const auto x = sycl::bit_cast<Vec>(a), y = sycl::bit_cast<Vec>(b);
  return sycl::bit_cast<unsigned int>(
      Vec(operation(x[0], y[0], pred_lo), operation(x[1], y[1], pred_hi)));
}

template <class Vec> unsigned int vectorized_sum_abs_diff(unsigned int a, unsigned int b) {
  const auto x = sycl::bit_cast<Vec>(a), y = sycl::bit_cast<Vec>(b);
  unsigned int sum = 0;
  sycl::detail::for_each_index<Vec::size()>([&](int i) { sum += sycl::abs(x[i] - y[i]); });
  return sum;
}

} // namespace syclcompat
