// oneMKL's BLAS. docs/math/blas.md says what runs where.
#pragma once

#include <mkl_types.h>
#include <mkl_version.h>
#include <oneapi/mkl/blas/detail/arguments.hpp>

// What the routines' definitions repeat.
#define SHEAF_AFTER const impl::events &after = {}
#define SHEAF_MODE_AFTER const impl::mode_or_events &mode = {}, SHEAF_AFTER
#define SHEAF_ASK(name)                                                                            \
  impl::request { queue, impl::op::name, SHEAF_LAYOUT, after }
#define SHEAF_ASK_WITH_MODE(name, ...)                                                             \
  impl::request {                                                                                  \
    queue, impl::op::name, SHEAF_LAYOUT, mode.or_else(after), mode.option, __VA_ARGS__             \
  }
#define SHEAF_ASK_BATCH(name)                                                                      \
  impl::request { queue, impl::op::name, SHEAF_LAYOUT, after, {}, batch_size }

namespace oneapi::mkl::blas {

namespace impl = ::sheaf::math::blas;

namespace column_major {
#define SHEAF_LAYOUT layout::col_major
#include <oneapi/mkl/blas/detail/routines.def>
#undef SHEAF_LAYOUT
} // namespace column_major

namespace row_major {
#define SHEAF_LAYOUT layout::row_major
#include <oneapi/mkl/blas/detail/routines.def>
#undef SHEAF_LAYOUT
} // namespace row_major

using namespace column_major;

} // namespace oneapi::mkl::blas

#undef SHEAF_AFTER
#undef SHEAF_MODE_AFTER
#undef SHEAF_ASK
#undef SHEAF_ASK_WITH_MODE
#undef SHEAF_ASK_BATCH
