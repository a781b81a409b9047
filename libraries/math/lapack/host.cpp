// Runs a call on the host: finds each problem's arrays, and shares small problems among the
// workers.
#include "libraries/math/blas/host_library.hpp"
#include "libraries/math/lapack/fortran.hpp"
#include "libraries/math/lapack/run.hpp"

namespace sheaf::math::lapack {
namespace {

/// The library uses threads of its own on larger matrices.
constexpr std::int64_t most_shared_elements = 63 * 63;
constexpr std::int64_t least_elements_per_share = 1 << 13;
/// OpenBLAS has buffers for only so many callers at once.
constexpr int most_shares = 32;

/// By role, each problem's array. Empty unless the call is grouped.
using pointer_lists = by_role<std::vector<void *>>;

pointer_lists reach_group(const batch &all, const problem &task, const command_arrays &arrays,
                          const host_run &run) {
  pointer_lists lists;
  for (std::size_t part = 0; all.shape == form::grouped && part < role_count; ++part) {
    const array_shape &shape = task.arrays[part];
    if (shape.is_empty()) continue;
    void *const *const pointers = arrays.declared[part]
                                      ? reinterpret_cast<void **>(arrays.first(role(part), run))
                                      : arrays.copied[part].data();
    for (void *const first : std::span(pointers + task.first, task.count)) {
      all.name.require(first != nullptr, "a pointer of the batch is null");
      lists[part].push_back(run.reach(first, shape.touched(), shape.how()));
    }
  }
  return lists;
}

int shares_of(const problem &task) {
  const std::int64_t elements = std::int64_t{task.m} * std::max(task.n, task.nrhs);
  if (task.count == 1 || elements > most_shared_elements || is_sequential()) return 1;
  return std::clamp<std::int64_t>(task.count * elements / least_elements_per_share, 1, most_shares);
}

void solve_group(const batch &all, const problem &task, const command_arrays &arrays,
                 const host_run &run, std::span<int> infos) {
  const pointer_lists lists = reach_group(all, task, arrays, run);
  const auto solve_range = [&](std::int64_t begin, std::int64_t end) {
    host_solver solver(task);
    for (std::int64_t item = begin; item < end; ++item) {
      by_role<void *> at{};
      for (std::size_t part = 0; part < role_count; ++part)
        if (const array_shape &shape = task.arrays[part]; !shape.is_empty())
          at[part] = all.shape == form::grouped ? lists[part][item]
                                                : arrays.first(role(part), run) +
                                                      item * shape.stride * shape.element_bytes;
      infos[task.first + item] = solver.solve(at);
    }
  };
  const int shares = shares_of(task);
  if (shares == 1) return solve_range(0, task.count);

  std::vector<std::exception_ptr> errors(shares);
  share_among_workers(shares, [&](std::int64_t first, std::int64_t end) {
    try {
      solve_range(task.count * first / shares, task.count * end / shares);
    } catch (...) {
      errors[first] = std::current_exception();
    }
  });
  for (const std::exception_ptr &error : errors)
    if (error) std::rethrow_exception(error);
}

} // namespace

sycl::event run_on_host(call &command, batch all, command_arrays arrays, const failures &errors) {
  open_host_lapack();
  return command.on_host(
      [all = std::move(all), arrays = std::move(arrays), errors](const host_run &run) {
        std::vector<int> infos(all.count);
        for (const problem &task : all.groups) solve_group(all, task, arrays, run, infos);
        errors.report(all, infos);
      });
}

} // namespace sheaf::math::lapack
