#include "libraries/math/lapack/fortran.hpp"

#include "libraries/math/blas/host_library.hpp"
#include "libraries/math/lapack/failures.hpp"

#include <numeric>

namespace sheaf::math::lapack {
namespace {

/// OpenBLAS has LAPACK in it.
const vendor_library &library() {
  static const vendor_library &opened =
      host_blas().find<void()>("dgetrf_")
          ? host_blas()
          : *new vendor_library("LAPACK", {"liblapack.so.3", "liblapack.dll"},
                                "install OpenBLAS, as from Debian's libopenblas0-pthread");
  return opened;
}

/// Fortran takes everything by its address.
template <class T> const void *address_of(const T &argument) {
  if constexpr (std::is_pointer_v<T>)
    return argument;
  else
    return &argument;
}
template <class> using address = const void *;

/// A size of -1 asks for the size that a workspace should have.
constexpr int query = -1;
/// Below this many columns, calling the BLAS costs more than it saves.
constexpr int most_unblocked_columns = 8;

} // namespace

void open_host_lapack() { library(); }

template <class... Arguments> void host_solver::invoke(const char *name, Arguments... arguments) {
  void (*&function)() = m_functions[name];
  if (!function) function = library().require<void()>(m_task.type + std::string(name) + '_');
  // The length of each letter comes after the other arguments. No routine has more than four.
  using length = std::size_t;
  reinterpret_cast<void (*)(address<Arguments>..., length, length, length, length)>(function)(
      address_of(arguments)..., 1, 1, 1, 1);
}

template <class... Arguments> int host_solver::info_of(const char *name, Arguments... arguments) {
  int info = 0;
  invoke(name, arguments..., &info);
  return info;
}

void *host_solver::work(std::size_t slot, std::size_t bytes) {
  auto &[block, size] = m_work.at(slot);
  if (!block || size < bytes) {
    block = std::make_unique_for_overwrite<std::byte[]>(bytes + m_task.element_bytes());
    size = bytes;
  }
  return block.get();
}

int host_solver::size_in(const void *real) const {
  // A float may have rounded the size down.
  const double size = m_task.real_bytes() == sizeof(float)
                          ? *static_cast<const float *>(real) * (1 + 0x1p-23)
                          : *static_cast<const double *>(real);
  return std::max(1, routine{"lapack", m_task.routine->name}.narrow(std::llround(size),
                                                                    "the workspace's size"));
}

template <class... Arguments> int host_solver::with_work(const char *name, Arguments... arguments) {
  if (const int info = info_of(name, arguments..., work(0, 0), query)) return info;
  const int size = size_in(work(0, 0));
  return info_of(name, arguments..., work(0, size * m_task.element_bytes()), size);
}

template <class... Arguments> int host_solver::eigenvalues(Arguments... arguments) {
  const char *const name = m_task.routine->name;
  // LAPACK works this size out in 32 bits.
  if (m_task.jobz == 'V')
    routine{"lapack", name}.narrow(2 * std::int64_t{m_task.n} * (m_task.n + 3L) + 1,
                                   "the workspace's size");
  const auto attempt = [&](int elements, int reals, int integers) {
    const auto room = [&](std::size_t slot, int count, std::size_t bytes) {
      return work(slot, std::max(count, 0) * bytes);
    };
    void *const first = room(0, elements, m_task.element_bytes());
    void *const last = room(2, integers, sizeof(int));
    if (!m_task.is_complex()) return info_of(name, arguments..., first, elements, last, integers);
    return info_of(name, arguments..., first, elements, room(1, reals, m_task.real_bytes()), reals,
                   last, integers);
  };
  if (const int info = attempt(query, query, query)) return info;
  return attempt(size_in(work(0, 0)), m_task.is_complex() ? size_in(work(1, 0)) : 0,
                 *static_cast<int *>(work(2, 0)));
}

int host_solver::singular_values(const by_role<void *> &at) {
  const problem &t = m_task;
  const auto call = [&](auto... rest) {
    return info_of("gesvd", t.jobu, t.jobvt, t.m, t.n, at[a], t.arrays[a].leading, at[w], at[u],
                   t.arrays[u].leading, at[vt], t.arrays[vt].leading, rest...);
  };
  const auto attempt = [&](int size) {
    void *const first = work(0, std::max(size, 0) * t.element_bytes());
    return t.is_complex() ? call(first, size, work(1, 5 * t.real_bytes() * std::min(t.m, t.n)))
                          : call(first, size);
  };
  if (const int info = attempt(query)) return info;
  return attempt(size_in(work(0, 0)));
}

// LAPACK has no LU without pivoting. This one factors the left half, updates the right half with
// the BLAS, and factors what is left of that.
template <class T> int host_solver::factor_unpivoted(int m, int n, T *first) {
  const int leading = m_task.arrays[a].leading, steps = std::min(m, n);
  const auto at = [=](int row, int column) {
    return first + std::ptrdiff_t{leading} * column + row;
  };
  if (steps <= most_unblocked_columns) {
    int info = 0;
    for (int step = 0; step < steps; ++step) {
      const T pivot = *at(step, step);
      if (pivot == T() && info == 0) info = step + 1;
      for (int row = step + 1; row < m && pivot != T(); ++row) *at(row, step) /= pivot;
      for (int column = step + 1; column < n; ++column) {
        const T factor = *at(step, column);
        for (int row = step + 1; row < m; ++row) *at(row, column) -= *at(row, step) * factor;
      }
    }
    return info;
  }
  const int half = steps / 2, left_info = factor_unpivoted(m, half, first);
  invoke("trsm", 'L', 'L', 'N', 'U', half, n - half, T(1), first, leading, at(0, half), leading);
  invoke("gemm", 'N', 'N', m - half, n - half, half, T(-1), at(half, 0), leading, at(0, half),
         leading, T(1), at(half, half), leading);
  const int right_info = factor_unpivoted(m - half, n - half, at(half, half));
  return left_info != 0 || right_info == 0 ? left_info : right_info + half;
}

// LAPACK changes the reflectors while it applies them, and other commands may be reading them.
void *host_solver::reflectors(void *shared) {
  const array_shape &shape = m_task.arrays[a];
  void *const own = work(1, m_task.element_bytes() * shape.rows * shape.columns);
  invoke("lacpy", 'A', shape.rows, shape.columns, shared, shape.leading, own,
         std::max(shape.rows, 1));
  return own;
}

int host_solver::invert(const by_role<void *> &at) {
  const role result = m_task.arrays[b].is_written ? b : a;
  const int n = m_task.n, leading = m_task.arrays[result].leading;
  if (result == b) invoke("lacpy", 'A', n, n, at[a], m_task.arrays[a].leading, at[b], leading);
  return with_work("getri", n, at[result], leading, m_pivots.data());
}

int host_solver::solve(const by_role<void *> &at) {
  const problem &t = m_task;
  const char *const name = t.routine->name;
  const int m = t.m, n = t.n, k = t.k, lda = t.arrays[a].leading, ldb = t.arrays[b].leading;
  const int reflector_rows = std::max(t.arrays[a].rows, 1);

  m_pivots.resize(std::min(m, n));
  int *const pivots = m_pivots.data();
  auto *const wide_pivots = static_cast<std::int64_t *>(at[ipiv]);
  for (int row = 0; wide_pivots && !t.arrays[ipiv].is_written && row < n; ++row) {
    if (wide_pivots[row] < 1 || wide_pivots[row] > n) return bad_pivots;
    pivots[row] = static_cast<int>(wide_pivots[row]);
  }
  const auto storing_pivots = [&](int info) {
    std::ranges::copy(m_pivots, wide_pivots);
    return info;
  };

  using enum operation;
  switch (t.routine->does) {
  case getrf: return storing_pivots(info_of(name, m, n, at[a], lda, pivots));
  case getrfnp:
    return t.type == 's'   ? factor_unpivoted(m, n, static_cast<float *>(at[a]))
           : t.type == 'd' ? factor_unpivoted(m, n, static_cast<double *>(at[a]))
           : t.type == 'c' ? factor_unpivoted(m, n, static_cast<std::complex<float> *>(at[a]))
                           : factor_unpivoted(m, n, static_cast<std::complex<double> *>(at[a]));
  case getrsnp: std::iota(m_pivots.begin(), m_pivots.end(), 1); [[fallthrough]];
  case getrs: return info_of("getrs", t.trans, n, t.nrhs, at[a], lda, pivots, at[b], ldb);
  case geinv:
    if (const int info = info_of("getrf", n, n, at[a], lda, pivots)) return info;
    [[fallthrough]];
  case getri: return invert(at);
  case gesv:
    if (const int info = storing_pivots(info_of("getrf", n, n, at[a], lda, pivots))) return info;
    return info_of("getrs", 'N', n, t.nrhs, at[a], lda, pivots, at[b], ldb);
  case potrf:
  case potri: return info_of(name, t.uplo, n, at[a], lda);
  case potrs: return info_of(name, t.uplo, n, t.nrhs, at[a], lda, at[b], ldb);
  case sytrf: return storing_pivots(with_work(name, t.uplo, n, at[a], lda, pivots));
  case trtrs: return info_of(name, t.uplo, t.trans, t.diag, n, t.nrhs, at[a], lda, at[b], ldb);
  case trtri: return info_of(name, t.uplo, t.diag, n, at[a], lda);
  case geqrf:
  case gerqf: return with_work(name, m, n, at[a], lda, at[tau]);
  case orgqr: return with_work(name, m, n, k, at[a], lda, at[tau]);
  case ormqr:
  case ormrq:
    return with_work(name, t.side, t.trans, m, n, k, reflectors(at[a]), reflector_rows, at[tau],
                     at[b], ldb);
  case gels: return with_work(name, t.trans, m, n, t.nrhs, at[a], lda, at[b], ldb);
  case gesvd: return singular_values(at);
  case syevd: return eigenvalues(t.jobz, t.uplo, n, at[a], lda, at[w]);
  case sygvd: return eigenvalues(t.itype, t.jobz, t.uplo, n, at[a], lda, at[b], ldb, at[w]);
  case gebrd: return with_work(name, m, n, at[a], lda, at[w], at[e], at[tau], at[taup]);
  case orgbr: return with_work(name, t.gen, m, n, k, at[a], lda, at[tau]);
  case sytrd: return with_work(name, t.uplo, n, at[a], lda, at[w], at[e], at[tau]);
  case orgtr: return with_work(name, t.uplo, n, at[a], lda, at[tau]);
  case ormtr:
    return with_work(name, t.side, t.uplo, t.trans, m, n, reflectors(at[a]), reflector_rows,
                     at[tau], at[b], ldb);
  }
  __builtin_unreachable();
}

} // namespace sheaf::math::lapack
