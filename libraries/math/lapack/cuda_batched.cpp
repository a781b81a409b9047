// Many small problems on NVIDIA, by the batched routines of cuBLAS and cuSOLVER. Those take arrays
// of pointers, and dense 32-bit pivots.
#include "libraries/math/lapack/cuda_libraries.hpp"
#include "support/assert.hpp"

namespace sheaf::math::lapack {
namespace {

class batched_solver {
public:
  batched_solver(cuda_work &work, const by_role<place> &at, int *infos)
      : m_work(work), m_task(work.task), m_at(at), m_infos(infos),
        m_count(static_cast<int>(work.task.count)) {}

  void solve() {
    const problem &t = m_task;
    const int lda = m_at[a].leading(), ldb = m_at[b].leading();
    using enum operation;
    switch (t.routine->does) {
    case getrf:
      return widen(m_work.stream, pivots(), m_at[ipiv], factor_lu(m_work.dense(pivots())));
    case getrfnp: factor_lu({}); return m_work.check_diagonal(m_at[a], m_count, m_infos);
    case getrs:
    case getrsnp:
      return m_work.blas("getrsBatched", operation_code(t.trans), t.n, t.nrhs, table(m_at[a]), lda,
                         load_pivots().data(), table(m_at[b]), ldb, &m_argument_info, m_count);
    case getri: return invert(load_pivots());
    case geinv: return invert(factor_lu(m_work.dense(pivots())));
    case potrf: return factor_cholesky();
    case potrs:
      solve_triangles(t.uplo == 'L' ? 'N' : t.adjoint());
      return solve_triangles(t.uplo == 'L' ? t.adjoint() : 'N');
    case trtrs: m_work.check_diagonal(m_at[a], m_count, m_infos); return solve_triangles(t.trans);
    case geqrf:
      return m_work.blas("geqrfBatched", t.m, t.n, table(m_at[a]), lda, table(m_at[tau]),
                         &m_argument_info, m_count);
    case gels:
      m_work.blas("gelsBatched", operation_code('N'), t.m, t.n, t.nrhs, table(m_at[a]), lda,
                  table(m_at[b]), ldb, &m_argument_info, m_infos, m_count);
      return m_work.check_diagonal(m_at[a], m_count, m_infos);
    default: SHEAF_ASSERT(!"has_batched_routine() allows no other routine");
    }
  }

private:
  extent pivots() const { return {sizeof(int), m_task.n, 1, m_count}; }
  extent matrices() const { return m_work.extent_of(a, m_count); }

  void *const *table(const place &all) {
    if (all.table) return all.table;
    auto **const made = static_cast<void **>(m_work.memory(m_count * sizeof(void *)));
    list(m_work.stream, m_count, made, all);
    return made;
  }

  place load_pivots() {
    if (m_task.arrays[ipiv].is_empty()) return {};
    const place narrow = m_work.dense(pivots());
    copy(m_work.stream, pivots(), narrow, m_at[ipiv]);
    return narrow;
  }

  place factor_lu(const place &narrow) {
    m_work.blas("getrfBatched", m_task.n, table(m_at[a]), m_at[a].leading(), narrow.data(), m_infos,
                m_count);
    return narrow;
  }

  void invert(const place &narrow) {
    const bool is_in_place = m_task.arrays[a].is_written;
    const place result = is_in_place ? m_work.dense(matrices()) : m_at[b];
    m_work.blas("getriBatched", m_task.n, table(m_at[a]), m_at[a].leading(), narrow.data(),
                table(result), result.leading(), m_infos, m_count);
    m_work.check_diagonal(m_at[a], m_count, m_infos);
    if (is_in_place) copy(m_work.stream, matrices(), m_at[a], result);
  }

  // cuSOLVER uses the other triangle as a workspace, so it gets a copy.
  void factor_cholesky() {
    const place own = m_work.dense(matrices());
    copy(m_work.stream, matrices(), own, m_at[a]);
    m_work.solver("potrfBatched", fill_code(m_task.uplo), m_task.n, table(own), own.leading(),
                  m_infos, m_count);
    copy(m_work.stream, matrices(), m_at[a], own, triangle(m_task.uplo, 'N'));
  }

  void solve_triangles(char trans) {
    m_work.blas("trsmBatched", side_code('L'), fill_code(m_task.uplo), operation_code(trans),
                diagonal_code(m_task.diag), m_task.n, m_task.nrhs, m_work.one(), table(m_at[a]),
                m_at[a].leading(), table(m_at[b]), m_at[b].leading(), m_count);
  }

  cuda_work &m_work;
  const problem &m_task;
  const by_role<place> &m_at;
  int *m_infos;
  int m_count;
  /// Where cuBLAS names a bad argument, which its status reports as well.
  int m_argument_info = 0;
};

} // namespace

bool has_batched_routine(const problem &task) {
  // A batched routine gives a matrix few threads, so it pays only for many or small ones.
  constexpr int order_per_problem = 32;
  if (task.count < 2 || std::max(task.m, task.n) > order_per_problem * task.count) return false;
  using enum operation;
  switch (task.routine->does) {
  case getrf:
  case getrfnp: return task.m == task.n;
  case getrs:
  case getrsnp:
  case getri:
  case geinv:
  case potrf:
  case potrs:
  case trtrs:
  case geqrf:
  case gels: return true;
  default: return false;
  }
}

void solve_batched(cuda_work &work, const by_role<place> &at, int *infos) {
  batched_solver(work, at, infos).solve();
}

} // namespace sheaf::math::lapack
