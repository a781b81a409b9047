// The shapes that a device lists for joint matrices.
#include "runtime/api/objects.hpp"

#include <sycl/detail/matrix/hardware.hpp>

namespace sycl {
namespace {

namespace experimental = ext::oneapi::experimental;
using detail::matrix::hardware;
using detail::matrix::offer;
using experimental::matrix::combination;
using experimental::matrix::matrix_type;

void append_combinations(std::vector<combination> &all, const offer &shape) {
  using enum matrix_type;
  constexpr matrix_type types[] = {fp32, fp64, sint32, fp16, bf16, tf32, sint8, uint8};
  const auto limit = [&](int index, std::size_t size) { return index < shape.limits ? size : 0; };
  const std::size_t m = limit(0, shape.m), n = limit(1, shape.n), k = limit(2, shape.k);
  for (const matrix_type a : types)
    for (const matrix_type b : types)
      for (const matrix_type c : types)
        for (const matrix_type d : types)
          if (shape.takes(a, b) && shape.sums_in(c) && shape.sums_in(d))
            all.push_back({m, n, k, shape.m - m, shape.n - n, shape.k - k, a, b, c, d});
}

/// An NVIDIA card lists what its tensor cores do. Other devices run every shape alike, and list
/// those that most programs are written for.
bool lists(const offer &shape, unsigned cuda_architecture) {
  if (cuda_architecture == 0) return shape.unit == hardware::xmx_16 || shape.is_nvidia();
  return shape.is_made_by(cuda_architecture >= 80   ? hardware::ampere
                          : cuda_architecture >= 72 ? hardware::xavier
                                                    : hardware::volta);
}

} // namespace

template <>
SHEAF_EXPORT std::vector<combination>
device::get_info<experimental::info::device::matrix_combinations>() const {
  std::vector<combination> all;
  for (const offer &shape : detail::matrix::offers)
    if (lists(shape, m_impl->properties.cuda_architecture) &&
        (shape.input != matrix_type::fp64 || has(aspect::fp64)) &&
        (shape.input != matrix_type::fp16 || has(aspect::fp16)))
      append_combinations(all, shape);
  return all;
}

} // namespace sycl
