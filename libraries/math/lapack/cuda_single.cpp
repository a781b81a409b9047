// One problem on NVIDIA. What cuSOLVER lacks is made of its other routines.
#include "libraries/math/lapack/cuda_libraries.hpp"
#include "support/assert.hpp"

namespace sheaf::math::lapack {
namespace {

using wide = std::int64_t;

/// For the functions whose query takes the same arguments as they do.
template <class... Arguments>
void with_work(cuda_work &work, const std::string &name, int *info, Arguments... arguments) {
  int size = 0;
  work.solver(name + "_bufferSize", arguments..., &size);
  work.solver(name, arguments..., work.memory(size * work.task.element_bytes()), size, info);
}

/// Without `pivots`, rows are not exchanged.
void factor_lu(cuda_work &work, const place &matrix, void *pivots, int *info) {
  const wide m = work.task.m, n = work.task.n, leading = matrix.leading();
  const int type = work.data_type();
  std::size_t bytes = 0, host_bytes = 0;
  work.generic_solver("getrf_bufferSize", m, n, type, matrix.data(), leading, type, &bytes,
                      &host_bytes);
  work.generic_solver("getrf", m, n, type, matrix.data(), leading, pivots, type, work.memory(bytes),
                      bytes, work.host_memory(host_bytes), host_bytes, info);
}

void solve_lu(cuda_work &work, const place &factors, void *pivots, const place &sides,
              wide columns) {
  work.generic_solver("getrs", operation_code(work.task.trans), wide{work.task.n}, columns,
                      work.data_type(), factors.data(), wide{factors.leading()}, pivots,
                      work.data_type(), sides.data(), wide{sides.leading()}, work.unread_info());
}

void solve_triangle(cuda_work &work, char uplo, const place &matrix, const place &sides,
                    int columns) {
  const problem &task = work.task;
  work.blas("trsm_v2", side_code('L'), fill_code(uplo), operation_code(task.trans),
            diagonal_code(task.diag), task.n, columns, work.one(), matrix.data(), matrix.leading(),
            sides.data(), sides.leading());
}

place identity(cuda_work &work) {
  const extent size = work.extent_of(a, 1);
  const place made = work.dense(size);
  work.stream.clear(made.data(), made.stride);
  // Only the last word of a real 1 is not zero.
  const std::size_t last_word = work.task.real_bytes() / 4 - 1;
  std::uint32_t word = 0;
  std::memcpy(&word, static_cast<const std::byte *>(work.one()) + 4 * last_word, sizeof word);
  fill(work.stream, {4, size.rows, 1, 1}, made.diagonal().shifted(wide(4 * last_word)), word);
  return made;
}

void invert_lu(cuda_work &work, const place &factors, void *pivots, const place &result,
               int *info) {
  work.check_diagonal(factors, 1, info);
  const place inverse = identity(work);
  solve_lu(work, factors, pivots, inverse, work.task.n);
  copy(work.stream, work.extent_of(a, 1), result, inverse);
}

void factor_qr(cuda_work &work, const place &matrix, void *scales) {
  const int m = work.task.m, n = work.task.n;
  int size = 0;
  work.solver("geqrf_bufferSize", m, n, matrix.data(), matrix.leading(), &size);
  work.solver("geqrf", m, n, matrix.data(), matrix.leading(), scales,
              work.memory(size * work.task.element_bytes()), size, work.unread_info());
}

void least_squares(cuda_work &work, const by_role<place> &at, int *info) {
  const problem &task = work.task;
  void *const scales = work.memory(task.n * task.element_bytes());
  factor_qr(work, at[a], scales);
  with_work(work, task.is_complex() ? "unmqr" : "ormqr", work.unread_info(), side_code('L'),
            operation_code(task.adjoint()), task.m, task.nrhs, task.n, at[a].data(),
            at[a].leading(), scales, at[b].data(), at[b].leading());
  work.check_diagonal(at[a], 1, info);
  solve_triangle(work, 'U', at[a], at[b], task.nrhs);
}

// cuSOLVER takes no wide matrix. The transpose of a decomposition is one of the transposed matrix,
// with U and V exchanged.
void singular_values(cuda_work &work, const by_role<place> &at, int *info) {
  const problem &task = work.task;
  const bool is_wide = task.m < task.n;
  const int rows = std::max(task.m, task.n), columns = std::min(task.m, task.n);
  const std::size_t bytes = task.element_bytes();
  place matrix = at[a];
  if (is_wide) {
    matrix = work.dense({bytes, rows, columns, 1});
    copy(work.stream, {bytes, rows, columns, 1}, matrix, at[a].transposed());
  }

  struct factor {
    signed char job;
    extent size;
    place wanted, computed;
    bool is_moved;
  };
  const auto prepare = [&](char job, role part, extent size) {
    const place wanted = at[job == 'O' ? a : part];
    const bool is_moved = job != 'N' && (is_wide || job == 'O');
    const place unused{.step = 1, .pitch = size.rows};
    return factor{static_cast<signed char>(job == 'O' ? 'S' : job), size,
                  is_wide ? wanted.transposed() : wanted,
                  is_moved     ? work.dense(size)
                  : job == 'N' ? unused
                               : wanted,
                  is_moved};
  };
  const char left_job = is_wide ? task.jobvt : task.jobu,
             right_job = is_wide ? task.jobu : task.jobvt;
  const factor left =
      prepare(left_job, is_wide ? vt : u, {bytes, rows, left_job == 'A' ? rows : columns, 1});
  const factor right = prepare(right_job, is_wide ? u : vt, {bytes, columns, columns, 1});

  int size = 0;
  work.solver("gesvd_bufferSize", rows, columns, &size);
  void *const elements = work.memory(size * bytes);
  work.solver("gesvd", left.job, right.job, rows, columns, matrix.data(), matrix.leading(),
              at[w].data(), left.computed.data(), left.computed.leading(), right.computed.data(),
              right.computed.leading(), elements, size,
              work.memory(5 * task.real_bytes() * columns), info);
  for (const factor &each : {left, right})
    if (each.is_moved) copy(work.stream, each.size, each.wanted, each.computed);
}

} // namespace

void solve_single(cuda_work &work, const by_role<place> &at, int *info) {
  const problem &t = work.task;
  const char *const name = t.routine->name;
  void *const matrix = at[a].data(), *const pivots = at[ipiv].data();
  const int lda = at[a].leading(), ldb = at[b].leading(), uplo = fill_code(t.uplo);
  const int has_vectors = t.jobz == 'V';

  using enum operation;
  switch (t.routine->does) {
  case getrf: return factor_lu(work, at[a], pivots, info);
  case getrfnp:
    factor_lu(work, at[a], nullptr, work.unread_info());
    return work.check_diagonal(at[a], 1, info);
  case gesv: factor_lu(work, at[a], pivots, info); [[fallthrough]];
  case getrs:
  case getrsnp: return solve_lu(work, at[a], pivots, at[b], t.nrhs);
  case getri: return invert_lu(work, at[a], pivots, at[t.arrays[b].is_written ? b : a], info);
  case geinv: {
    void *const own_pivots = work.memory(t.n * sizeof(wide));
    factor_lu(work, at[a], own_pivots, work.unread_info());
    return invert_lu(work, at[a], own_pivots, at[a], info);
  }
  case potrf: return with_work(work, name, info, uplo, t.n, matrix, lda);
  case potri:
    work.check_diagonal(at[a], 1, info);
    return with_work(work, name, work.unread_info(), uplo, t.n, matrix, lda);
  case potrs: return work.solver(name, uplo, t.n, t.nrhs, matrix, lda, at[b].data(), ldb, info);
  case trtrs:
    work.check_diagonal(at[a], 1, info);
    return solve_triangle(work, t.uplo, at[a], at[b], t.nrhs);
  case trtri: {
    work.check_diagonal(at[a], 1, info);
    const place inverse = identity(work);
    solve_triangle(work, t.uplo, at[a], inverse, t.n);
    return copy(work.stream, work.extent_of(a, 1), at[a], inverse, triangle(t.uplo, t.diag));
  }
  case geqrf: return factor_qr(work, at[a], at[tau].data());
  case orgqr: return with_work(work, name, info, t.m, t.n, t.k, matrix, lda, at[tau].data());
  case ormqr:
    return with_work(work, name, info, side_code(t.side), operation_code(t.trans), t.m, t.n, t.k,
                     matrix, lda, at[tau].data(), at[b].data(), ldb);
  case gels: return least_squares(work, at, info);
  case gesvd: return singular_values(work, at, info);
  case syevd: return with_work(work, name, info, has_vectors, uplo, t.n, matrix, lda, at[w].data());
  case sygvd:
    return with_work(work, name, info, t.itype, has_vectors, uplo, t.n, matrix, lda, at[b].data(),
                     ldb, at[w].data());
  default: SHEAF_ASSERT(!"cuda_has() keeps the other routines on the host");
  }
}

} // namespace sheaf::math::lapack
