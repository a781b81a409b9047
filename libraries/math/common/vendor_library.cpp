#include "libraries/math/common/vendor_library.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <dlfcn.h>

namespace sheaf::math {

vendor_library::vendor_library(const char *role, std::initializer_list<const char *> files,
                               const char *remedy)
    : m_remedy(remedy) {
  std::string reasons;
  for (const char *const file : files) {
    m_file = file;
    m_handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (m_handle) return;
    reasons += (reasons.empty() ? "" : "; ") + std::string(dlerror());
  }
  throw oneapi::mkl::library_not_found(
      "", "", std::string(role) + " cannot be opened: " + remedy + " (" + reasons + ")");
}

void *vendor_library::address_of(const char *symbol) const noexcept {
  return dlsym(m_handle, symbol);
}

void vendor_library::refuse(const std::string &symbol) const {
  throw oneapi::mkl::function_not_found("", "", m_file + (" lacks " + symbol) + ": " + m_remedy);
}

} // namespace sheaf::math
