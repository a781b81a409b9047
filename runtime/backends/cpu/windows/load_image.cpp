#include "runtime/backends/cpu/lowered_image.hpp"
#include "runtime/backends/interface/error.hpp"

namespace sheaf::backend::cpu {

abi::cpu_image load_image(std::string_view, std::string_view) {
  throw error(failure::not_supported, "code that is made at run time cannot be loaded on Windows");
}

} // namespace sheaf::backend::cpu
