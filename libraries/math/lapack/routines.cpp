// What each routine is, and the shapes of its arrays.
#include "libraries/math/lapack/problem.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <algorithm>

namespace sheaf::math::lapack {
namespace {

constexpr const char *singular = "the matrix is singular",
                     *indefinite = "the matrix is not positive definite",
                     *deficient = "the matrix does not have full rank",
                     *diverged = "the iteration did not converge",
                     *indefinite_or_diverged =
                         "b is not positive definite, or the iteration did not converge";

#define SHEAF_TWIN(name, does, ...) {#name, #name "_batch", operation::does, __VA_ARGS__}
#define SHEAF_ROUTINE(name, ...) SHEAF_TWIN(name, name, __VA_ARGS__)
// clang-format off
constexpr known_routine routines[] = {
    SHEAF_ROUTINE(getrf, singular), SHEAF_ROUTINE(getrfnp, "a pivot is zero"),
    SHEAF_ROUTINE(getrs), SHEAF_ROUTINE(getrsnp),
    SHEAF_ROUTINE(getri, singular), SHEAF_ROUTINE(geinv, singular), SHEAF_ROUTINE(gesv, singular),
    SHEAF_ROUTINE(potrf, indefinite), SHEAF_ROUTINE(potrs), SHEAF_ROUTINE(potri, singular),
    SHEAF_ROUTINE(sytrf, singular), SHEAF_TWIN(hetrf, sytrf, singular),
    SHEAF_ROUTINE(trtrs, singular), SHEAF_ROUTINE(trtri, singular),
    SHEAF_ROUTINE(geqrf), SHEAF_ROUTINE(gerqf), SHEAF_ROUTINE(gels, deficient),
    SHEAF_ROUTINE(orgqr), SHEAF_TWIN(ungqr, orgqr),
    SHEAF_ROUTINE(ormqr), SHEAF_TWIN(unmqr, ormqr),
    SHEAF_ROUTINE(ormrq), SHEAF_TWIN(unmrq, ormrq),
    SHEAF_ROUTINE(gesvd, diverged),
    SHEAF_ROUTINE(syevd, diverged), SHEAF_TWIN(heevd, syevd, diverged),
    SHEAF_ROUTINE(sygvd, indefinite_or_diverged), SHEAF_TWIN(hegvd, sygvd, indefinite_or_diverged),
    SHEAF_ROUTINE(gebrd), SHEAF_ROUTINE(orgbr), SHEAF_TWIN(ungbr, orgbr),
    SHEAF_ROUTINE(sytrd), SHEAF_TWIN(hetrd, sytrd),
    SHEAF_ROUTINE(orgtr), SHEAF_TWIN(ungtr, orgtr),
    SHEAF_ROUTINE(ormtr), SHEAF_TWIN(unmtr, ormtr)};
// clang-format on
#undef SHEAF_ROUTINE
#undef SHEAF_TWIN

} // namespace

const known_routine &routine_named(std::string_view name) {
  for (const known_routine &each : routines)
    if (name == each.name) return each;
  throw oneapi::mkl::unimplemented("lapack", std::string(name),
                                   "this libsheaf-math is older than the program's headers");
}

const char *shape_arrays(problem &task) {
  const auto shape = [&](role part, int rows, int columns = 1) {
    task.arrays[part].rows = std::max(rows, 0), task.arrays[part].columns = columns;
  };
  const int m = task.m, n = task.n, k = task.k, least = std::min(m, n);
  shape(a, m, n), shape(b, n, task.nrhs), shape(e, least - 1);
  for (const role vector : {ipiv, tau, taup, w}) shape(vector, least);
  // A complex Q can be applied as it is, or as its adjoint.
  const char *const bad_trans = task.is_complex() && task.trans == 'T' ? "trans" : nullptr;
  const int order = task.side == 'L' ? m : n;

  using enum operation;
  switch (task.routine->does) {
  case getri: shape(b, n, n); return nullptr;
  case sygvd: shape(b, n, n); return task.itype < 1 || task.itype > 3 ? "itype" : nullptr;
  case gels: shape(b, std::max(m, n), task.nrhs); return bad_trans;
  case orgqr: shape(tau, k); return n > m ? "n" : k > n ? "k" : nullptr;
  case ormqr: shape(a, order, k), shape(tau, k), shape(b, m, n); return k > order ? "k" : bad_trans;
  case ormrq: shape(a, k, order), shape(tau, k), shape(b, m, n); return k > order ? "k" : bad_trans;
  case ormtr: shape(a, order, order), shape(tau, order - 1), shape(b, m, n); return bad_trans;
  case sytrd:
  case orgtr: shape(tau, n - 1); return nullptr;
  case orgbr: {
    const int longer = task.gen == 'Q' ? m : n, shorter = task.gen == 'Q' ? n : m;
    shape(tau, std::min(longer, k));
    return shorter > longer || shorter < std::min(longer, k) ? "n" : nullptr;
  }
  case gesvd:
    if (task.jobu == 'A' || task.jobu == 'S') shape(u, m, task.jobu == 'A' ? m : least);
    if (task.jobvt == 'A' || task.jobvt == 'S') shape(vt, task.jobvt == 'A' ? n : least, n);
    return task.jobu == 'O' && task.jobvt == 'O' ? "jobvt" : nullptr;
  default: return nullptr;
  }
}

} // namespace sheaf::math::lapack
