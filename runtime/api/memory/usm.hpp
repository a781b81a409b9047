#pragma once

#include "runtime/api/objects.hpp"

#include <sycl/usm.hpp>

namespace sycl::detail {

struct usm_source {
  device_impl &where;
  sheaf::backend::memory_kind kind;
  /// The context's number.
  std::uint64_t context;
};

/// Who provides memory of a kind other than `unknown`. Throws if nobody can.
usm_source source_of(const usm_place &place, usm::alloc kind);

} // namespace sycl::detail
