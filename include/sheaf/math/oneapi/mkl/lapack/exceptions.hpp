// The exceptions of the LAPACK domain, which carry LAPACK's `info`.
#pragma once

#include <oneapi/mkl/exceptions.hpp>

namespace oneapi::mkl::lapack {

/// It is no `std::exception`, since the classes below would then have two of those.
class exception {
public:
  exception(const mkl::exception *cause, std::int64_t info, std::int64_t detail = 0)
      : m_cause(*cause), m_info(info), m_detail(detail) {}

  const char *what() const noexcept { return m_cause.what(); }
  std::int64_t info() const noexcept { return m_info; }
  std::int64_t detail() const noexcept { return m_detail; }

private:
  mkl::exception m_cause;
  std::int64_t m_info, m_detail;
};

/// `info()` is minus the argument's position after the queue.
class invalid_argument : public mkl::invalid_argument, public exception {
public:
  invalid_argument(const std::string &function, const std::string &text, std::int64_t info = 0,
                   std::int64_t detail = 0)
      : mkl::invalid_argument("lapack", function, text), lapack::exception(this, info, detail) {}
  using mkl::invalid_argument::what;
};

class computation_error : public mkl::computation_error, public exception {
public:
  computation_error(const std::string &function, const std::string &text, std::int64_t info)
      : mkl::computation_error("lapack", function, text), lapack::exception(this, info) {}
  using mkl::computation_error::what;
};

/// `info()` is the number of problems that failed.
class batch_error : public mkl::batch_error, public exception {
public:
  batch_error(const std::string &function, const std::string &text, std::int64_t count,
              std::vector<std::int64_t> ids = {}, std::vector<std::exception_ptr> exceptions = {})
      : mkl::batch_error("lapack", function, text), lapack::exception(this, count),
        m_failures(new failures{std::move(ids), std::move(exceptions)}) {}
  // Declared so that a move copies too, and leaves the lists behind.
  batch_error(const batch_error &) = default;
  batch_error &operator=(const batch_error &) = default;
  using mkl::batch_error::what;

  const std::vector<std::int64_t> &ids() const noexcept { return m_failures->ids; }
  const std::vector<std::exception_ptr> &exceptions() const noexcept { return m_failures->errors; }

private:
  struct failures {
    std::vector<std::int64_t> ids;
    std::vector<std::exception_ptr> errors;
  };

  std::shared_ptr<const failures> m_failures;
};

} // namespace oneapi::mkl::lapack
