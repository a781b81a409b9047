#pragma once

#include <sycl/detail/library.hpp>

#include <exception>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

enum class errc {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

SHEAF_EXPORT const std::error_category &sycl_category() noexcept;

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

namespace detail {
struct exception_access;
} // namespace detail

class SHEAF_EXPORT exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string &message);
  exception(std::error_code code, const char *message);
  exception(std::error_code code);
  exception(int value, const std::error_category &category, const std::string &message);
  exception(int value, const std::error_category &category, const char *message);
  exception(int value, const std::error_category &category);
  exception(context origin, std::error_code code, const std::string &message);
  exception(context origin, std::error_code code, const char *message);
  exception(context origin, std::error_code code);
  exception(context origin, int value, const std::error_category &category,
            const std::string &message);
  exception(context origin, int value, const std::error_category &category, const char *message);
  exception(context origin, int value, const std::error_category &category);
  exception(const exception &) noexcept = default;
  exception &operator=(const exception &) noexcept = default;
  ~exception() override;

  const std::error_code &code() const noexcept { return m_code; }
  const std::error_category &category() const noexcept { return m_code.category(); }
  const char *what() const noexcept override;

  bool has_context() const noexcept { return m_context != nullptr; }
  context get_context() const;

private:
  friend detail::exception_access;

  std::error_code m_code;
  std::shared_ptr<const std::string> m_message;
  std::shared_ptr<detail::context_impl> m_context;
  int m_driver_code = 0;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = std::vector<value_type>::const_iterator;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const noexcept { return m_impl.size(); }
  iterator begin() const noexcept { return m_impl.begin(); }
  iterator end() const noexcept { return m_impl.end(); }

private:
  friend detail::impl_access;
  exception_list(detail::impl_access, std::vector<value_type> errors) : m_impl(std::move(errors)) {}

  std::vector<value_type> m_impl;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// Keeps the code that builds an exception out of templates.
[[noreturn]] SHEAF_EXPORT void throw_error(errc code, const char *message);

/// The code with which a driver's call failed; zero if none did.
SHEAF_EXPORT int driver_code_of(const exception &subject) noexcept;

} // namespace detail
} // namespace sycl
