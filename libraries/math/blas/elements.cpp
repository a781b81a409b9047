#include "libraries/math/blas/elements.hpp"

#include "support/processor/clones.hpp"

#include <cmath>
#include <cstring>

namespace sheaf::math::blas {
namespace {

template <class Action> void with_real_type(element type, const Action &action) {
  switch (type) {
  case element::f32: return action(0.0F);
  case element::f16: return action(_Float16());
  case element::bf16: return action(oneapi::mkl::bfloat16(0));
  // NOLINTNEXTLINE(bugprone-branch-clone): the types differ
  case element::i8: return action(std::int8_t());
  case element::u8: return action(std::uint8_t());
  case element::i32: return action(std::int32_t());
  case element::i64: return action(std::int64_t());
  default: return action(0.0);
  }
}

template <class To, class From> To converted(From value) {
  if constexpr (std::is_integral_v<To>) {
    using limits = std::numeric_limits<To>;
    if (value >= static_cast<From>(limits::max())) return limits::max();
    return value > limits::min() ? static_cast<To>(std::nearbyint(value)) : limits::min();
  } else if constexpr (std::is_class_v<To> || std::is_class_v<From>) {
    return static_cast<To>(static_cast<float>(value));
  } else {
    return static_cast<To>(value);
  }
}

template <class From, class To>
[[gnu::always_inline]] inline void convert(const void *from, index from_step, void *to,
                                           index to_step, index count) {
  for (index i = 0; i < count; ++i)
    static_cast<To *>(to)[i * to_step] =
        converted<To>(static_cast<const From *>(from)[i * from_step]);
}

// Without F16C each of these conversions is a call.
SHEAF_FOR_EACH_VECTOR_SIZE void widen_halves(const void *from, void *to, index count) {
  convert<_Float16, float>(from, 1, to, 1, count);
}

SHEAF_FOR_EACH_VECTOR_SIZE void narrow_to_halves(const void *from, void *to, index count) {
  convert<float, _Float16>(from, 1, to, 1, count);
}

} // namespace

number load(element type, const void *from) {
  std::array<double, 2> parts{};
  widen(real_type(type), from, 1, element::f64, parts.data(), is_complex(type) ? 2 : 1);
  return {parts[0], parts[1]};
}

void store(element type, void *to, number value) {
  const std::array parts{value.real(), value.imag()};
  narrow(element::f64, parts.data(), real_type(type), to, 1, is_complex(type) ? 2 : 1);
}

void widen(element from_type, const void *from, index step, element to_type, void *to,
           index count) {
  if (from_type == element::f16 && to_type == element::f32 && step == 1)
    return widen_halves(from, to, count);
  with_real_type(from_type, [&]<class From>(From) {
    if (to_type == element::f32)
      convert<From, float>(from, step, to, 1, count);
    else
      convert<From, double>(from, step, to, 1, count);
  });
}

void narrow(element from_type, const void *from, element to_type, void *to, index step,
            index count) {
  if (from_type == element::f32 && to_type == element::f16 && step == 1)
    return narrow_to_halves(from, to, count);
  with_real_type(to_type, [&]<class To>(To) {
    if (from_type == element::f32)
      convert<float, To>(from, 1, to, step, count);
    else
      convert<double, To>(from, 1, to, step, count);
  });
}

} // namespace sheaf::math::blas
