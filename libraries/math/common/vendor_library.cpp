#include "libraries/math/common/vendor_library.hpp"

#include "support/system/libraries.hpp"

#include <oneapi/mkl/exceptions.hpp>

namespace sheaf::math {

vendor_library::vendor_library(const char *role, std::initializer_list<const char *> files,
                               const char *remedy)
    : m_remedy(remedy) {
  std::string reasons;
  for (const char *const file : files) {
    if (!is_library_for_this_system(file)) continue;
    m_file = file;
    m_handle = open_library(file);
    if (m_handle) return;
    reasons += (reasons.empty() ? "" : "; ") + last_library_error();
  }
  throw oneapi::mkl::library_not_found(
      "", "", std::string(role) + " cannot be opened: " + remedy + " (" + reasons + ")");
}

void *vendor_library::address_of(const char *symbol) const noexcept {
  return find_symbol(m_handle, symbol);
}

void vendor_library::refuse(const std::string &symbol) const {
  throw oneapi::mkl::function_not_found("", "", m_file + (" lacks " + symbol) + ": " + m_remedy);
}

} // namespace sheaf::math
