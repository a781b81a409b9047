#include "libraries/math/lapack/failures.hpp"

#include <oneapi/mkl/lapack/exceptions.hpp>

namespace sheaf::math::lapack {
namespace {

namespace errors = oneapi::mkl::lapack;

std::string text_of(const batch &all, int info) {
  if (info == bad_pivots) return "ipiv names a row that the matrix does not have";
  const char *const failure = all.groups.front().routine->failure;
  return (info > 0 && failure ? failure : "the library refused an argument") +
         (" (info is " + std::to_string(info) + ")");
}

std::exception_ptr error_of(const batch &all, int info) {
  if (info < 0)
    return std::make_exception_ptr(
        errors::invalid_argument(all.name.name, text_of(all, info), info));
  return std::make_exception_ptr(
      errors::computation_error(all.name.name, text_of(all, info), info));
}

} // namespace

void failures::report(const batch &all, std::span<const int> infos) const {
  std::vector<std::int64_t> ids;
  std::vector<std::exception_ptr> each;
  for (std::int64_t id = 0; id < std::ssize(infos); ++id)
    if (infos[id] != 0) ids.push_back(id), each.push_back(error_of(all, infos[id]));
  if (ids.empty()) return;
  std::exception_ptr error = each.front();
  if (all.shape != form::single)
    error = std::make_exception_ptr(errors::batch_error(
        all.name.name,
        std::to_string(ids.size()) + " of the problems failed; in problem " +
            std::to_string(ids.front()) + ", " + text_of(all, infos[ids.front()]),
        std::ssize(ids), ids, each));
  if (!m_kept) std::rethrow_exception(error);
  *m_kept = error;
}

void failures::throw_if_wanted(sycl::event &done) const {
  if (!m_kept) return;
  done.wait();
  if (*m_kept) std::rethrow_exception(*m_kept);
}

} // namespace sheaf::math::lapack
