// Solves one problem with the host's LAPACK, by its Fortran symbols. Every LAPACK has those, and
// unlike LAPACKE's they neither scan for NaN nor need a second library.
#pragma once

#include "libraries/math/lapack/problem.hpp"

namespace sheaf::math::lapack {

/// Throws if there is no LAPACK.
void open_host_lapack();

/// For one thread. It keeps its workspace from one problem to the next.
class host_solver {
public:
  explicit host_solver(const problem &task) : m_task(task) {}

  /// Returns LAPACK's `info`.
  int solve(const by_role<void *> &at);

private:
  template <class... Arguments> void invoke(const char *name, Arguments... arguments);
  template <class... Arguments> int info_of(const char *name, Arguments... arguments);
  template <class... Arguments> int with_work(const char *name, Arguments... arguments);
  template <class... Arguments> int eigenvalues(Arguments... arguments);
  template <class T> int factor_unpivoted(int m, int n, T *first);
  int singular_values(const by_role<void *> &at);
  void *reflectors(void *shared);
  int invert(const by_role<void *> &at);
  /// A size that a query has stored as a real.
  int size_in(const void *real) const;
  void *work(std::size_t slot, std::size_t bytes);

  const problem &m_task;
  std::vector<int> m_pivots;
  std::map<const char *, void (*)()> m_functions;
  std::array<std::pair<std::unique_ptr<std::byte[]>, std::size_t>, 3> m_work;
};

} // namespace sheaf::math::lapack
