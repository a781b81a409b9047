// A tuned library that is opened on first use, and never closed.
#pragma once

#include <initializer_list>
#include <string>

namespace sheaf::math {

class vendor_library {
public:
  /// Opens the first of `files` that is named for this system and exists. Otherwise throws
  /// `oneapi::mkl::library_not_found`, with `remedy`: "install OpenBLAS". So make it
  /// before submitting, as a local static.
  vendor_library(const char *role, std::initializer_list<const char *> files, const char *remedy);

  /// Null if the library lacks the symbol.
  template <class Signature> Signature *find(const char *symbol) const noexcept {
    return reinterpret_cast<Signature *>(address_of(symbol));
  }
  /// Throws `oneapi::mkl::function_not_found` if the library lacks the symbol.
  template <class Signature> Signature *require(const std::string &symbol) const {
    Signature *const found = find<Signature>(symbol.c_str());
    if (!found) refuse(symbol);
    return found;
  }

private:
  void *address_of(const char *symbol) const noexcept;
  [[noreturn]] void refuse(const std::string &symbol) const;

  const char *m_file = nullptr;
  const char *m_remedy;
  void *m_handle = nullptr;
};

} // namespace sheaf::math
