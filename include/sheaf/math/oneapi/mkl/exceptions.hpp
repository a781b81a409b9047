// The exceptions of the oneMKL interface.
#pragma once

#include <sycl/sycl.hpp>

#include <exception>
#include <memory>
#include <string>

namespace oneapi::mkl {

class exception : public std::exception {
public:
  exception(const std::string &domain, const std::string &function, const std::string &info = "") {
    std::string text = "oneapi::mkl";
    if (!domain.empty()) text += "::" + domain;
    if (!function.empty()) text += "::" + function;
    if (!info.empty()) text += ": " + info;
    m_text = std::make_shared<const std::string>(std::move(text));
  }

  // Declared so that a move copies too, and leaves the text behind.
  exception(const exception &) = default;
  exception &operator=(const exception &) = default;

  const char *what() const noexcept override { return m_text->c_str(); }

private:
  // Shared, because copying an exception must not throw.
  std::shared_ptr<const std::string> m_text;
};

#define SHEAF_MKL_EXCEPTION(name)                                                                  \
  class name : public exception {                                                                  \
  public:                                                                                          \
    using exception::exception;                                                                    \
  };
SHEAF_MKL_EXCEPTION(invalid_argument)
SHEAF_MKL_EXCEPTION(unimplemented)
SHEAF_MKL_EXCEPTION(uninitialized)
SHEAF_MKL_EXCEPTION(computation_error)
SHEAF_MKL_EXCEPTION(batch_error)
SHEAF_MKL_EXCEPTION(library_not_found)
SHEAF_MKL_EXCEPTION(function_not_found)
#undef SHEAF_MKL_EXCEPTION

#define SHEAF_MKL_DEVICE_EXCEPTION(kind, cause)                                                    \
  class kind : public exception {                                                                  \
  public:                                                                                          \
    kind(const std::string &domain, const std::string &function, const sycl::device &device)       \
        : exception(domain, function, cause + device.get_info<sycl::info::device::name>()) {}      \
  };
SHEAF_MKL_DEVICE_EXCEPTION(unsupported_device, "not supported on ")
SHEAF_MKL_DEVICE_EXCEPTION(device_bad_alloc, "out of memory on ")
#undef SHEAF_MKL_DEVICE_EXCEPTION

class host_bad_alloc : public exception {
public:
  host_bad_alloc(const std::string &domain, const std::string &function)
      : exception(domain, function, "out of memory on the host") {}
};

} // namespace oneapi::mkl
