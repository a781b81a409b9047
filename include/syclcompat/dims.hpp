#pragma once

#include <sycl/range.hpp>

#include <stdexcept>

namespace syclcompat {

/// A size by axis. `x` moves fastest, so it is a range's last dimension.
class dim3 {
public:
  unsigned int x, y, z;

  constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(const sycl::range<1> &extent) : dim3(extent[0]) {}
  constexpr dim3(const sycl::range<2> &extent) : dim3(extent[1], extent[0]) {}
  constexpr dim3(const sycl::range<3> &extent) : dim3(extent[2], extent[1], extent[0]) {}

  constexpr std::size_t size() const { return std::size_t{x} * y * z; }

  operator sycl::range<3>() const { return {z, y, x}; }
  operator sycl::range<2>() const {
    if (z != 1) throw std::invalid_argument("syclcompat: a dim3 with z != 1 is no range<2>");
    return {y, x};
  }
  operator sycl::range<1>() const {
    if (y != 1 || z != 1)
      throw std::invalid_argument("syclcompat: a dim3 with y != 1 or z != 1 is no range<1>");
    return {x};
  }
};

constexpr dim3 operator+(const dim3 &a, const dim3 &b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr dim3 operator-(const dim3 &a, const dim3 &b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr dim3 operator*(const dim3 &a, const dim3 &b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

} // namespace syclcompat
