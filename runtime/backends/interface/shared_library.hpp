// A vendor's library, opened at run time and never closed.
#pragma once

#include "runtime/backends/interface/error.hpp"
#include "support/system/libraries.hpp"

namespace sheaf::backend {

template <class Signature> struct entry_point {
  const char *symbol;
  Signature *function = nullptr;

  template <class... Arguments> auto operator()(Arguments... arguments) const {
    return function(arguments...);
  }
};

/// A member for the function that a vendor's header declares under `name`.
#define SHEAF_ENTRY_POINT(name) backend::entry_point<decltype(::name)> name{#name};

/// Throws `failure::not_supported` with the reason, if the library cannot be used.
class shared_library {
public:
  /// `role` is for messages: "NVIDIA driver".
  shared_library(std::string file, const char *role)
      : m_file(std::move(file)), m_role(role), m_handle(open_library(m_file, binding::now)) {
    if (!m_handle)
      throw error(failure::not_supported, "no " + m_role + " was found: " + last_library_error());
  }

  /// Leaves `entry.function` null if the library lacks it.
  template <class Signature> void find(entry_point<Signature> &entry) const {
    entry.function = reinterpret_cast<Signature *>(find_symbol(m_handle, entry.symbol));
  }

  template <class Signature> void require(entry_point<Signature> &entry) const {
    find(entry);
    if (!entry.function)
      throw error(failure::not_supported,
                  m_file + " lacks " + entry.symbol + ", so it is no usable " + m_role);
  }

private:
  std::string m_file;
  std::string m_role;
  void *m_handle;
};

} // namespace sheaf::backend
