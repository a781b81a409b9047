// One function of the BLAS, for all four types and in both libraries, which name it alike.
#pragma once

#include <oneapi/mkl/blas/detail/library.hpp>

#include <atomic>

namespace sheaf::math::blas {

/// Each address is looked up on first use. That throws if the library lacks it.
class function {
public:
  /// In `pattern`, % stands for a type's letter, and # for that of a complex type's real part. So
  /// "#%asum" is sasum or dzasum.
  constexpr function(const char *pattern) noexcept : pattern(pattern) {}

  static const function &of(op routine);

  void *in_cblas(element type) const;

  void *in_cublas(element type, bool counts_in_64_bits) const;

  const char *const pattern;

private:
  std::string stem(element type) const;

  mutable std::array<std::atomic<void *>, 4> m_cblas{}, m_cublas{}, m_cublas_64{};
};

const char *name_of(op routine);

} // namespace sheaf::math::blas
