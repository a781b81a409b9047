// A call of a LAPACK routine, once its arguments have been checked.
#pragma once

#include "libraries/math/common/call.hpp"

#include <oneapi/mkl/lapack/detail/library.hpp>

namespace sheaf::math::lapack {

/// A real routine stands for its complex twin too.
// clang-format off
enum class operation {
  getrf, getrfnp, getrs, getrsnp, getri, geinv, gesv, potrf, potrs, potri, sytrf, trtrs, trtri,
  geqrf, gerqf, orgqr, ormqr, ormrq, gels, gesvd, syevd, sygvd, gebrd, orgbr, sytrd, orgtr, ormtr
};
// clang-format on

struct known_routine {
  const char *name, *batch_name;
  operation does;
  /// What a positive `info` means. Null if there is no such failure.
  const char *failure = nullptr;
};
const known_routine &routine_named(std::string_view name);

/// `b` also stands for c and ainv, `tau` for tauq, and `w` for s and d.
enum role : std::size_t { a, b, ipiv, tau, taup, w, e, u, vt, role_count };
template <class T> using by_role = std::array<T, role_count>;

/// A column-major matrix. A vector is one column.
struct array_shape {
  /// Zero if the routine has no such array.
  std::size_t element_bytes = 0;
  int rows = 0, columns = 0, leading = 1;
  /// In elements, for a strided batch.
  std::int64_t stride = 0;
  bool is_written = false;

  bool is_empty() const noexcept { return element_bytes == 0 || rows == 0 || columns == 0; }
  use how() const noexcept { return is_written ? use::update : use::read; }
  footprint touched() const noexcept {
    return footprint(element_bytes).repeated(rows, 1).repeated(columns, leading);
  }
};

/// `count` problems with the same sizes: a whole call, or one group of it.
struct problem {
  const known_routine *routine = nullptr;
  char type = 0;
  /// `m` is `n` if the routine has only that.
  int m = 0, n = 0, k = 0, nrhs = 0, itype = 0;
  /// LAPACK's letters. `trans` is never C for real numbers.
  char trans = 'N', uplo = 0, diag = 'N', side = 0, jobz = 0, jobu = 0, jobvt = 0, gen = 0;
  by_role<array_shape> arrays{};
  /// `first` counts the problems of earlier groups.
  std::int64_t first = 0, count = 1;

  bool is_complex() const noexcept { return type == 'c' || type == 'z'; }
  std::size_t real_bytes() const noexcept { return type == 's' || type == 'c' ? 4 : 8; }
  std::size_t element_bytes() const noexcept { return real_bytes() * (is_complex() ? 2 : 1); }
  /// The letter for the conjugate transpose.
  char adjoint() const noexcept { return is_complex() ? 'C' : 'T'; }
};

/// Sets each array's rows and columns from the sizes. Returns the name of an argument that does
/// not agree with the others, or null.
const char *shape_arrays(problem &task);

/// It holds no SYCL object, so a command can keep it.
struct batch {
  routine name;
  form shape;
  /// Leaves out the groups that have nothing to write.
  std::vector<problem> groups{};
  std::int64_t count = 0;
};

/// Throws `lapack::invalid_argument`, or `unimplemented` for a size beyond 32 bits.
batch check(const request &wanted);
/// The array that plays `part`. Null if there is none.
const named *array_in(const request &wanted, role part);
[[noreturn]] void refuse(const request &wanted, const named &argument, const std::string &problem);

} // namespace sheaf::math::lapack
