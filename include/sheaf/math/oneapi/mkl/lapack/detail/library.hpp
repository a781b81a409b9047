// How the LAPACK headers call libsheaf-math: with a routine's name, and its arguments by name.
#pragma once

#include <oneapi/mkl/detail/operand.hpp>

#include <complex>

namespace sheaf::math::lapack {

enum class form { single, strided, grouped };

struct named {
  const char *name;
  std::int64_t value = 0;
  /// An array; or for a group, its values or its array of pointers.
  operand memory{};
  /// The size of a group's values. Zero for anything else.
  std::size_t value_bytes = 0;
  bool is_written = false;

  template <class Value> static named of_value(const char *name, Value value) {
    return {name, static_cast<std::int64_t>(value)};
  }
  template <class Value> static named of_value(const char *name, const Value *each) {
    return {name, 0, each, sizeof(Value)};
  }
  template <class Element> static named of_array(const char *name, operand memory) {
    return {name, 0, std::move(memory), 0, !std::is_const_v<Element>};
  }
};

struct request {
  /// Without `_batch`.
  const char *name;
  /// LAPACK's letter: s, d, c or z.
  char type;
  form shape;
  /// In the public function's order.
  std::initializer_list<named> arguments;
  /// Whether a routine that can fail waits, and throws its failure itself.
  bool throws_failures;
};

#ifdef SHEAF_LAPACK_THROWS
constexpr bool throws_failures = true;
#else
constexpr bool throws_failures = false;
#endif

SHEAF_EXPORT sycl::event run(sycl::queue &queue, const request &wanted, const events &dependencies);
SHEAF_EXPORT std::int64_t scratchpad_size(const sycl::queue &queue, const request &wanted);

template <class T, class Real, char Letter> struct scalar_facts {
  using type = T;
  using real = Real;
  static constexpr char letter = Letter;
  static constexpr bool is_any = true, is_real = std::is_same_v<T, Real>, is_complex = !is_real;
};
template <class T> struct scalar {};
template <> struct scalar<float> : scalar_facts<float, float, 's'> {};
template <> struct scalar<double> : scalar_facts<double, double, 'd'> {};
template <> struct scalar<std::complex<float>> : scalar_facts<std::complex<float>, float, 'c'> {};
template <>
struct scalar<std::complex<double>> : scalar_facts<std::complex<double>, double, 'z'> {};

/// Takes no part in deduction, so that such an argument can be `nullptr`.
template <class T> using same = typename scalar<T>::type;
template <class T> using real = typename scalar<T>::real;

} // namespace sheaf::math::lapack
