// oneMKL's discrete Fourier transforms. docs/math/dft.md describes them.
#pragma once

#include <mkl_dfti.h>
#include <oneapi/mkl/detail/operand.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl::dft {

#define SHEAF_DFTI(name) name = DFTI_##name
enum class precision { SHEAF_DFTI(SINGLE), SHEAF_DFTI(DOUBLE) };
enum class domain { SHEAF_DFTI(REAL), SHEAF_DFTI(COMPLEX) };

enum class config_param {
  SHEAF_DFTI(FORWARD_DOMAIN),
  SHEAF_DFTI(DIMENSION),
  SHEAF_DFTI(LENGTHS),
  SHEAF_DFTI(PRECISION),
  SHEAF_DFTI(FORWARD_SCALE),
  SHEAF_DFTI(BACKWARD_SCALE),
  SHEAF_DFTI(NUMBER_OF_TRANSFORMS),
  SHEAF_DFTI(COMPLEX_STORAGE),
  SHEAF_DFTI(REAL_STORAGE),
  SHEAF_DFTI(CONJUGATE_EVEN_STORAGE),
  SHEAF_DFTI(PLACEMENT),
  SHEAF_DFTI(INPUT_STRIDES),
  SHEAF_DFTI(OUTPUT_STRIDES),
  SHEAF_DFTI(FWD_DISTANCE),
  SHEAF_DFTI(BWD_DISTANCE),
  SHEAF_DFTI(WORKSPACE),
  SHEAF_DFTI(ORDERING),
  SHEAF_DFTI(TRANSPOSE),
  SHEAF_DFTI(PACKED_FORMAT),
  SHEAF_DFTI(COMMIT_STATUS),
  SHEAF_DFTI(THREAD_LIMIT),
  SHEAF_DFTI(DESTROY_INPUT),
  FWD_STRIDES = 100,
  BWD_STRIDES = 101,
  WORKSPACE_ESTIMATE_BYTES = 102,
  WORKSPACE_BYTES = 103,
  WORKSPACE_PLACEMENT = 104,
  WORKSPACE_EXTERNAL_BYTES = 105
};

enum class config_value {
  SHEAF_DFTI(COMMITTED),
  SHEAF_DFTI(UNCOMMITTED),
  SHEAF_DFTI(COMPLEX_COMPLEX),
  SHEAF_DFTI(REAL_COMPLEX),
  SHEAF_DFTI(REAL_REAL),
  SHEAF_DFTI(INPLACE),
  SHEAF_DFTI(NOT_INPLACE),
  SHEAF_DFTI(ORDERED),
  SHEAF_DFTI(BACKWARD_SCRAMBLED),
  SHEAF_DFTI(ALLOW),
  SHEAF_DFTI(AVOID),
  SHEAF_DFTI(NONE),
  SHEAF_DFTI(CCE_FORMAT),
  WORKSPACE_INTERNAL = 100,
  WORKSPACE_AUTOMATIC = 101,
  WORKSPACE_EXTERNAL = 102
};
#undef SHEAF_DFTI

} // namespace oneapi::mkl::dft

namespace sheaf::math::dft {

using oneapi::mkl::dft::config_param;

enum class direction { forward, backward };

/// A descriptor of any precision and domain. Its copies share nothing that can change.
class SHEAF_EXPORT any_descriptor {
public:
  any_descriptor(bool is_double, bool is_real, std::vector<std::int64_t> lengths);
  any_descriptor(const any_descriptor &other);
  any_descriptor &operator=(const any_descriptor &other);
  ~any_descriptor();

  // A choice is a value of `config_value`, `precision`, `domain` or `DFTI_CONFIG_VALUE`.
  void set_choice(config_param which, int value);
  void set_integer(config_param which, std::int64_t value);
  void set_scale(config_param which, double value);
  void set_strides(config_param which, const std::vector<std::int64_t> &value);
  int choice(config_param which) const;
  std::vector<std::int64_t> integers(config_param which) const;
  double scale(config_param which) const;
  std::size_t rank() const noexcept;

  void commit(const sycl::queue &queue);
  void set_workspace(const operand &memory);
  /// `arrays` are in the order of the public function's arguments.
  sycl::event compute(direction way, std::initializer_list<operand> arrays, bool are_one_buffer,
                      const events &dependencies) const;

private:
  struct state;
  std::unique_ptr<state> m_state;
};

template <class A, class B> bool is_same_buffer(const A &first, const B &second) {
  if constexpr (std::is_same_v<A, B>)
    return first == second;
  else
    return false;
}

struct access {
  template <class Descriptor> static const any_descriptor &of(const Descriptor &typed) {
    return typed.m_any;
  }
};

} // namespace sheaf::math::dft

namespace oneapi::mkl::dft {

template <precision Precision, domain Domain> class descriptor {
  using real_type = std::conditional_t<Precision == precision::DOUBLE, double, float>;

public:
  descriptor(std::int64_t length) : descriptor(std::vector<std::int64_t>{length}) {}
  descriptor(std::vector<std::int64_t> lengths)
      : m_any(Precision == precision::DOUBLE, Domain == domain::REAL, std::move(lengths)) {}

  void set_value(config_param which, const std::vector<std::int64_t> &strides) {
    m_any.set_strides(which, strides);
  }

  /// Takes what the typed overloads take, and what the older variadic function does.
  template <class Value,
            std::enable_if_t<std::is_scalar_v<Value> && !std::is_null_pointer_v<Value>, int> = 0>
  void set_value(config_param which, Value value) {
    if constexpr (std::is_pointer_v<Value>) {
      static_assert(std::is_integral_v<std::remove_pointer_t<Value>>, "strides are integers");
      if (!value) throw invalid_argument("dft", "set_value", "the pointer to the strides is null");
      m_any.set_strides(which, std::vector<std::int64_t>(value, value + m_any.rank() + 1));
    } else if constexpr (std::is_enum_v<Value> && !is_plain_constant<Value>) {
      m_any.set_choice(which, static_cast<int>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      m_any.set_scale(which, static_cast<real_type>(value));
    } else {
      m_any.set_integer(which, static_cast<std::int64_t>(value));
    }
  }

  /// `result` has room for all the lengths or strides, if those are asked for.
  template <class Value> void get_value(config_param which, Value *result) const {
    if (!result) throw invalid_argument("dft", "get_value", "the pointer to the result is null");
    if constexpr (std::is_enum_v<Value>) {
      *result = static_cast<Value>(m_any.choice(which));
    } else if constexpr (std::is_floating_point_v<Value>) {
      *result = static_cast<Value>(m_any.scale(which));
    } else if constexpr (std::is_integral_v<Value>) {
      for (const std::int64_t each : m_any.integers(which)) *result++ = static_cast<Value>(each);
    } else {
      std::vector<std::int64_t> values = m_any.integers(which);
      if (result->size() != values.size())
        throw invalid_argument("dft", "get_value",
                               "the vector's size must be " + std::to_string(values.size()));
      *result = std::move(values);
    }
  }

  void commit(const sycl::queue &queue) { m_any.commit(queue); }

  void set_workspace(void *memory) { m_any.set_workspace(memory); }
  template <class T, class Allocator> void set_workspace(sycl::buffer<T, 1, Allocator> &memory) {
    if (memory.is_sub_buffer())
      throw invalid_argument("dft", "set_workspace", "a workspace cannot be a sub-buffer");
    m_any.set_workspace(memory);
  }

private:
  /// As in `enum { batch = 8 };`.
  template <class Enum>
  static constexpr bool is_plain_constant =
      std::is_convertible_v<Enum, std::int64_t> && !std::is_same_v<Enum, DFTI_CONFIG_VALUE>;

  friend sheaf::math::dft::access;
  sheaf::math::dft::any_descriptor m_any;
};

// Two arrays are the input and the output, or the real and imaginary parts of an in-place
// transform. Four are those parts of the input and of the output.
#define SHEAF_DFT_RUN(way, ...)                                                                    \
  sheaf::math::dft::access::of(desc).compute(sheaf::math::dft::direction::way, __VA_ARGS__)
#define SHEAF_DFT_COMPUTE(way)                                                                     \
  template <class Descriptor, class Data>                                                          \
  sycl::event compute_##way(Descriptor &desc, Data *inout,                                         \
                            const std::vector<sycl::event> &dependencies = {}) {                   \
    return SHEAF_DFT_RUN(way, {inout}, false, dependencies);                                       \
  }                                                                                                \
  template <class Descriptor, class Input, class Output>                                           \
  sycl::event compute_##way(Descriptor &desc, Input *in, Output *out,                              \
                            const std::vector<sycl::event> &dependencies = {}) {                   \
    return SHEAF_DFT_RUN(way, {in, out}, false, dependencies);                                     \
  }                                                                                                \
  template <class Descriptor, class Input, class Output>                                           \
  sycl::event compute_##way(Descriptor &desc, Input *in_re, Input *in_im, Output *out_re,          \
                            Output *out_im, const std::vector<sycl::event> &dependencies = {}) {   \
    return SHEAF_DFT_RUN(way, {in_re, in_im, out_re, out_im}, false, dependencies);                \
  }                                                                                                \
  template <class Descriptor, class Data>                                                          \
  void compute_##way(Descriptor &desc, sycl::buffer<Data> &inout) {                                \
    SHEAF_DFT_RUN(way, {inout}, false, {});                                                        \
  }                                                                                                \
  template <class Descriptor, class Input, class Output>                                           \
  void compute_##way(Descriptor &desc, sycl::buffer<Input> &in, sycl::buffer<Output> &out) {       \
    SHEAF_DFT_RUN(way, {in, out}, sheaf::math::dft::is_same_buffer(in, out), {});                  \
  }                                                                                                \
  template <class Descriptor, class Input, class Output>                                           \
  void compute_##way(Descriptor &desc, sycl::buffer<Input> &in_re, sycl::buffer<Input> &in_im,     \
                     sycl::buffer<Output> &out_re, sycl::buffer<Output> &out_im) {                 \
    SHEAF_DFT_RUN(way, {in_re, in_im, out_re, out_im}, false, {});                                 \
  }
SHEAF_DFT_COMPUTE(forward)
SHEAF_DFT_COMPUTE(backward)
#undef SHEAF_DFT_COMPUTE
#undef SHEAF_DFT_RUN

} // namespace oneapi::mkl::dft
