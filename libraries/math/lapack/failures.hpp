// Turns LAPACK's `info` into exceptions, and takes them to the program.
#pragma once

#include "libraries/math/lapack/problem.hpp"

namespace sheaf::math::lapack {

/// An `info` for pivots that no factorisation can have made.
inline constexpr int bad_pivots = -1000;

/// Commands keep a copy.
class failures {
public:
  /// Unless `is_thrown_by_call`, a failure is an asynchronous error.
  explicit failures(bool is_thrown_by_call)
      : m_kept(is_thrown_by_call ? std::make_shared<std::exception_ptr>() : nullptr) {}

  bool is_thrown_by_call() const noexcept { return m_kept != nullptr; }

  /// For the command. `infos` has one value for each problem.
  void report(const batch &all, std::span<const int> infos) const;
  /// For the call, once it has submitted the command.
  void throw_if_wanted(sycl::event &done) const;

private:
  std::shared_ptr<std::exception_ptr> m_kept;
};

} // namespace sheaf::math::lapack
