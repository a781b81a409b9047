#pragma once

#include <sycl/detail/index_array.hpp>
#include <sycl/specialization_id.hpp>

namespace sycl {

class kernel_handler {
public:
  explicit kernel_handler(detail::private_tag) noexcept {}

  template <auto &Name> detail::constant_type<Name> get_specialization_constant() const {
    return detail::specialization<Name>::on_device();
  }
};

} // namespace sycl
