// Copies data from one layout to another on the device, and scales it on the way.
#pragma once

#include "libraries/math/dft/layout.hpp"

#include <oneapi/mkl/detail/operand.hpp>

namespace sheaf::math::dft {

/// An array of reals, which starts `shift` reals into `memory`.
struct placed {
  const operand &memory;
  const layout &where;
  std::int64_t shift = 0;
};

/// The layouts have the same counts. `width` reals of each element are moved. The two arrays are
/// either the same or apart.
sycl::event move(sycl::queue &queue, bool is_double, const placed &from, const placed &to,
                 int width, double scale, const events &dependencies);

} // namespace sheaf::math::dft
