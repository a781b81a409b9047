// oneMKL's vector math: a function of each element of an array. docs/math/vm.md lists them.
#pragma once

#include <oneapi/mkl/vm/launch.hpp>

namespace oneapi::mkl::vm {
namespace detail {

#define SHEAF_VM_MEANING(name, ...)                                                                \
  struct name : overflows {                                                                        \
    template <class T> static status for_infinity([[maybe_unused]] T a, [[maybe_unused]] T b) {    \
      return __VA_ARGS__;                                                                          \
    }                                                                                              \
  };
SHEAF_VM_MEANING(has_poles, status::sing)
SHEAF_VM_MEANING(has_pole_where_b_is_zero, b == T() ? status::sing : status::overflow)
SHEAF_VM_MEANING(is_undefined_where_a_is_zero, a == T() ? status::errdom : status::overflow)
SHEAF_VM_MEANING(has_poles_of_gamma, is_pole_of_gamma(a) ? status::sing : status::overflow)
#undef SHEAF_VM_MEANING

struct is_singular_where_undefined : overflows {
  static constexpr status for_nan = status::sing;
};
struct steps_in_own_type : underflows {
  static constexpr bool keeps_half = true;
};

} // namespace detail

// One form of a function. `arrays` lists a, b, y and z, and `function` makes the function object.
#define SHEAF_VM_FORM(name, is_binary, is_sliced, parameters, events, dependencies, arrays,        \
                      function)                                                                    \
  template <class T, class Result>                                                                 \
  sycl::event name(sycl::queue &queue, SHEAF_VM_LIST parameters,                                   \
                   SHEAF_VM_LIST events mode wanted = mode::not_defined,                           \
                   const error_handler<detail::same<Result>> &handler = {}) {                      \
    return detail::launch<is_binary, is_sliced, T, Result>(#name, SHEAF_VM_LIST function, queue,   \
                                                           {{SHEAF_VM_LIST arrays}}, dependencies, \
                                                           wanted, handler);                       \
  }
#define SHEAF_VM_LIST(...) __VA_ARGS__
#define SHEAF_VM_WHOLE(Type, name) Type name
#define SHEAF_VM_SLICED(Type, name) Type name, slice name##_part
#define SHEAF_VM_WHOLE_ARRAY(name) {name, {0, std::size_t(n), 1}}
#define SHEAF_VM_SLICED_ARRAY(name) {name, name##_part}

// The four forms. `KIND##_PARAMETERS` and `KIND##_ARRAYS` give what differs between kinds.
#define SHEAF_VM_FORMS(KIND, name, is_binary, function)                                            \
  SHEAF_VM_TWO_FORMS(KIND, name, is_binary, function, sycl::buffer<T> &, sycl::buffer<Result> &,   \
                     (), {})                                                                       \
  SHEAF_VM_TWO_FORMS(KIND, name, is_binary, function, const T *, Result *,                         \
                     (const detail::events &dependencies = {}, ), dependencies)
#define SHEAF_VM_TWO_FORMS(KIND, name, is_binary, function, In, Out, events, dependencies)         \
  SHEAF_VM_FORM(name, is_binary, false,                                                            \
                (std::int64_t n, SHEAF_VM_##KIND##_PARAMETERS(SHEAF_VM_WHOLE, In, Out)), events,   \
                dependencies, (SHEAF_VM_##KIND##_ARRAYS(SHEAF_VM_WHOLE_ARRAY)), function)          \
  SHEAF_VM_FORM(name, is_binary, true, (SHEAF_VM_##KIND##_PARAMETERS(SHEAF_VM_SLICED, In, Out)),   \
                events, dependencies, (SHEAF_VM_##KIND##_ARRAYS(SHEAF_VM_SLICED_ARRAY)), function)

#define SHEAF_VM_UNARY_HAS_B false
#define SHEAF_VM_BINARY_HAS_B true
#define SHEAF_VM_TWO_RESULTS_HAS_B false
#define SHEAF_VM_UNARY_PARAMETERS(ARRAY, In, Out) ARRAY(In, a), ARRAY(Out, y)
#define SHEAF_VM_UNARY_ARRAYS(ARRAY)                                                               \
  ARRAY(a), {}, ARRAY(y), {}
#define SHEAF_VM_BINARY_PARAMETERS(ARRAY, In, Out) ARRAY(In, a), ARRAY(In, b), ARRAY(Out, y)
#define SHEAF_VM_BINARY_ARRAYS(ARRAY)                                                              \
  ARRAY(a), ARRAY(b), ARRAY(y), {}
#define SHEAF_VM_TWO_RESULTS_PARAMETERS(ARRAY, In, Out) ARRAY(In, a), ARRAY(Out, y), ARRAY(Out, z)
#define SHEAF_VM_TWO_RESULTS_ARRAYS(ARRAY) ARRAY(a), {}, ARRAY(y), ARRAY(z)

#define SHEAF_VM_FUNCTION(KIND, name, meaning, ...)                                                \
  namespace detail {                                                                               \
  struct name##_function : meaning {                                                               \
    template <class T> auto operator()(T a, [[maybe_unused]] T b) const { __VA_ARGS__; }           \
  };                                                                                               \
  }                                                                                                \
  SHEAF_VM_FORMS(KIND, name, SHEAF_VM_##KIND##_HAS_B, (detail::name##_function()))
#define SHEAF_VM_ANY(KIND, name, meaning, ...)                                                     \
  SHEAF_VM_FUNCTION(KIND, name, meaning, return __VA_ARGS__)
#define SHEAF_VM_REAL(KIND, name, meaning, ...)                                                    \
  SHEAF_VM_FUNCTION(KIND, name, meaning,                                                           \
                    static_assert(!is_complex<T>, "vm::" #name " takes no complex numbers");       \
                    return __VA_ARGS__)
#define SHEAF_VM_BOTH(KIND, name, meaning, ...)                                                    \
  SHEAF_VM_FUNCTION(KIND, name, meaning, if constexpr (is_complex<T>) return std::__VA_ARGS__;     \
                    else return sycl::__VA_ARGS__)
#include <oneapi/mkl/vm/functions.def>

namespace detail {

template <class T> struct powx_function : is_undefined_where_a_is_zero {
  T operator()(T a, T) const { return pow_function()(a, exponent); }
  T exponent;
};

template <class T> struct linearfrac_function : overflows {
  T operator()(T a, T b) const { return (scale_a * a + shift_a) / (scale_b * b + shift_b); }
  T scale_a, shift_a, scale_b, shift_b;
};

} // namespace detail

#define SHEAF_VM_POWX_PARAMETERS(ARRAY, In, Out) ARRAY(In, a), detail::same<T> b, ARRAY(Out, y)
#define SHEAF_VM_POWX_ARRAYS SHEAF_VM_UNARY_ARRAYS
SHEAF_VM_FORMS(POWX, powx, false, (detail::powx_function<detail::wide<T>>{{}, b}))

#define SHEAF_VM_FRACTION_PARAMETERS(ARRAY, In, Out)                                               \
  ARRAY(In, a), ARRAY(In, b), detail::same<T> scale_a, detail::same<T> shift_a,                    \
      detail::same<T> scale_b, detail::same<T> shift_b, ARRAY(Out, y)
#define SHEAF_VM_FRACTION_ARRAYS SHEAF_VM_BINARY_ARRAYS
SHEAF_VM_FORMS(FRACTION, linearfrac, true,
               (detail::linearfrac_function<detail::wide<T>>{
                   {}, scale_a, shift_a, scale_b, shift_b}))

#undef SHEAF_VM_FORM
#undef SHEAF_VM_LIST
#undef SHEAF_VM_WHOLE
#undef SHEAF_VM_SLICED
#undef SHEAF_VM_WHOLE_ARRAY
#undef SHEAF_VM_SLICED_ARRAY
#undef SHEAF_VM_FORMS
#undef SHEAF_VM_TWO_FORMS
#undef SHEAF_VM_UNARY_HAS_B
#undef SHEAF_VM_BINARY_HAS_B
#undef SHEAF_VM_TWO_RESULTS_HAS_B
#undef SHEAF_VM_UNARY_PARAMETERS
#undef SHEAF_VM_UNARY_ARRAYS
#undef SHEAF_VM_BINARY_PARAMETERS
#undef SHEAF_VM_BINARY_ARRAYS
#undef SHEAF_VM_TWO_RESULTS_PARAMETERS
#undef SHEAF_VM_TWO_RESULTS_ARRAYS
#undef SHEAF_VM_FUNCTION
#undef SHEAF_VM_ANY
#undef SHEAF_VM_REAL
#undef SHEAF_VM_BOTH
#undef SHEAF_VM_POWX_PARAMETERS
#undef SHEAF_VM_POWX_ARRAYS
#undef SHEAF_VM_FRACTION_PARAMETERS
#undef SHEAF_VM_FRACTION_ARRAYS

} // namespace oneapi::mkl::vm
