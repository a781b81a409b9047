// Calls of cuSOLVER and cuBLAS for one group of problems, and the memory that those need.
#pragma once

#include "libraries/math/common/vendor_library.hpp"
#include "libraries/math/lapack/cuda_arrays.hpp"
#include "libraries/math/lapack/problem.hpp"

namespace sheaf::math::lapack {

// Each throws if its library is missing.
const vendor_library &cusolver();
const vendor_library &cublas();

/// Throws unless the function returns 0. The arguments have exactly the parameters' types.
void check_status(int status, const std::string &function);
template <class... Arguments>
void call_checked(const vendor_library &library, const std::string &function,
                  Arguments... arguments) {
  check_status(library.require<int(Arguments...)>(function)(arguments...), function);
}
template <class... Arguments> void call_driver(const char *function, Arguments... arguments) {
  call_checked(cuda_driver(), function, arguments...);
}

// NVIDIA's numbers for LAPACK's letters.
constexpr int operation_code(char trans) { return trans == 'N' ? 0 : trans == 'T' ? 1 : 2; }
constexpr int fill_code(char uplo) { return uplo == 'U'; }
constexpr int side_code(char side) { return side == 'R'; }
constexpr int diagonal_code(char diag) { return diag == 'U'; }

/// The part of a triangular matrix that is stored.
band triangle(char uplo, char diag);

class cuda_work {
public:
  cuda_work(cuda_stream &stream, const problem &task) : stream(stream), task(task) {}

  // `name` lacks the library's prefix and the type's letter. The handle is added.
  template <class... Arguments> void solver(const std::string &name, Arguments... arguments) {
    call_checked(cusolver(), "cusolverDn" + (letter() + name), solver_handle(), arguments...);
  }
  template <class... Arguments> void blas(const std::string &name, Arguments... arguments) {
    call_checked(cublas(), "cublas" + (letter() + name), blas_handle(), arguments...);
  }
  /// For cuSOLVER's functions that take 64-bit pivots, and the type as `data_type()`.
  template <class... Arguments>
  void generic_solver(const std::string &name, Arguments... arguments) {
    call_checked(cusolver(), "cusolverDnX" + name, solver_handle(), solver_options(), arguments...);
  }
  int data_type() const noexcept;
  /// The number 1, on the host.
  const void *one() const noexcept;

  void *memory(std::size_t bytes);
  /// It lasts as long as the stream.
  void *host_memory(std::size_t bytes);
  place dense(const extent &size);
  /// For a call whose `info` can only repeat its status.
  int *unread_info() { return static_cast<int *>(memory(sizeof(int))); }
  /// The next problem makes the same calls, and gets the same memory from them.
  void rewind() noexcept { m_next = 0; }

  extent extent_of(role part, std::int64_t count) const noexcept {
    return {task.arrays[part].element_bytes, task.arrays[part].rows, task.arrays[part].columns,
            count};
  }
  /// Sets the `info` of singular triangular matrices, which not every routine of NVIDIA's does.
  void check_diagonal(const place &matrices, std::int64_t count, int *infos);

  cuda_stream &stream;
  const problem &task;

private:
  char letter() const noexcept { return static_cast<char>(task.type - 'a' + 'A'); }
  void *solver_handle();
  void *solver_options();
  void *blas_handle();

  std::vector<std::pair<void *, std::size_t>> m_blocks;
  std::size_t m_next = 0;
};

/// Solves one problem, whose arrays have no tables.
void solve_single(cuda_work &work, const by_role<place> &at, int *info);

bool has_batched_routine(const problem &task);
void solve_batched(cuda_work &work, const by_role<place> &at, int *infos);

} // namespace sheaf::math::lapack
