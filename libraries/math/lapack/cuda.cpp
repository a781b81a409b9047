// Runs a call on NVIDIA: a native command for the work, and then a check of `info`.
#include "libraries/math/lapack/cuda_libraries.hpp"
#include "libraries/math/lapack/run.hpp"
#include "support/process_wide.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <algorithm>
#include <mutex>
#include <numeric>

namespace sheaf::math::lapack {
namespace {

/// Pinned memory for the `info` of calls that are under way. It is kept, since pinning is slow.
struct info_pool : process_wide<info_pool> {
  std::shared_ptr<int> take(const sycl::queue &queue, std::size_t count, const routine &name) {
    constexpr std::size_t least_count = 1024;
    const std::size_t room = std::bit_ceil(std::max(count, least_count));
    const std::lock_guard lock(mutex);
    std::vector<int *> &spare = blocks[queue.get_context()][room];
    if (spare.empty()) {
      int *const made = sycl::malloc_host<int>(room, queue);
      if (!made) throw oneapi::mkl::host_bad_alloc(name.domain, name.name);
      spare.push_back(made);
    }
    int *const first = spare.back();
    spare.pop_back();
    return {first, [this, &spare](int *used) {
              const std::lock_guard again(mutex);
              spare.push_back(used);
            }};
  }

  /// Recursive, because a shared_ptr that cannot be made calls its deleter.
  std::recursive_mutex mutex;
  std::unordered_map<sycl::context, std::map<std::size_t, std::vector<int *>>> blocks;
};

by_role<place> places_of(const batch &all, const problem &task,
                         const by_role<std::byte *> &firsts) {
  by_role<place> at{};
  for (std::size_t part = 0; part < role_count; ++part) {
    const array_shape &shape = task.arrays[part];
    if (shape.is_empty()) continue;
    const auto step = static_cast<std::int64_t>(shape.element_bytes);
    at[part] = {nullptr, 0, step, step * shape.leading, step * shape.stride};
    if (all.shape == form::grouped)
      at[part].table = reinterpret_cast<void **>(firsts[part]) + task.first;
    else
      at[part].first = std::bit_cast<std::intptr_t>(firsts[part]);
  }
  return at;
}

/// The host cannot read a table without waiting for the stream, so a grouped problem is copied.
void solve_one_by_one(cuda_work &work, const by_role<place> &all, int *infos) {
  for (std::int64_t item = 0; item < work.task.count; ++item) {
    work.rewind();
    by_role<place> at{};
    for (std::size_t part = 0; part < role_count; ++part) {
      at[part] = all[part].item(item);
      if (!at[part].table) continue;
      at[part] = work.dense(work.extent_of(role(part), 1));
      copy(work.stream, work.extent_of(role(part), 1), at[part], all[part].item(item));
    }
    solve_single(work, at, infos + item);
    for (std::size_t part = 0; part < role_count; ++part)
      if (all[part].table && work.task.arrays[part].is_written)
        copy(work.stream, work.extent_of(role(part), 1), all[part].item(item), at[part]);
  }
}

void enqueue(const cuda_run &run, const batch &all, const command_arrays &arrays, int *host_infos) {
  by_role<std::byte *> firsts{};
  for (std::size_t part = 0; part < role_count; ++part) {
    firsts[part] = arrays.first(role(part), run);
    const std::span pointers = arrays.copied[part];
    if (pointers.empty()) continue;
    firsts[part] = static_cast<std::byte *>(run.stream.workspace(pointers.size_bytes()));
    run.stream.copy(firsts[part], pointers.data(), pointers.size_bytes());
  }
  const std::size_t info_bytes = all.count * sizeof(int);
  auto *const infos = static_cast<int *>(run.stream.workspace(info_bytes));
  if (host_infos) run.stream.clear(infos, info_bytes);
  for (const problem &task : all.groups) {
    cuda_work work(run.stream, task);
    (has_batched_routine(task) ? solve_batched : solve_one_by_one)(
        work, places_of(all, task, firsts), infos + task.first);
  }
  if (host_infos) run.stream.copy(host_infos, infos, info_bytes);
}

} // namespace

bool cuda_has(const problem &task) {
  // NVIDIA's routines do not all take an empty array.
  for (const role part : {a, b, tau})
    if (task.arrays[part].element_bytes != 0 && task.arrays[part].is_empty()) return false;
  using enum operation;
  switch (task.routine->does) {
  case gels: return task.trans == 'N' && task.m >= task.n;
  case sytrf:
  case gerqf:
  case ormrq:
  case gebrd:
  case orgbr:
  case sytrd:
  case orgtr:
  case ormtr: return false;
  default: return true;
  }
}

sycl::event run_on_cuda(call &command, batch given, command_arrays arrays, const failures &errors) {
  cublas(), cusolver();
  const auto all = std::make_shared<const batch>(std::move(given));
  std::shared_ptr<int> infos;
  if (all->groups.front().routine->failure)
    infos = info_pool::get().take(command.queue, all->count, all->name);
  sycl::event solved =
      command.on_cuda([all, arrays = std::move(arrays), infos](const cuda_run &run) {
        try {
          enqueue(run, *all, arrays, infos.get());
        } catch (...) {
          // The check runs all the same, and must not find an earlier call's values.
          if (infos) std::fill_n(infos.get(), all->count, 0);
          throw;
        }
      });
  if (!infos) return solved;
  const auto check = [all, infos, errors] {
    const std::span each(infos.get(), all->count);
    if (std::reduce(each.begin(), each.end(), 0, std::bit_or()) != 0) errors.report(*all, each);
  };
  if (errors.is_thrown_by_call()) {
    solved.wait();
    check();
    return solved;
  }
  if (try_check_after(solved, check)) return solved;
  return command.queue.submit([&](sycl::handler &group) {
    group.depends_on(solved);
    group.host_task(check);
    describe_command(group, {all->name.name});
  });
}

} // namespace sheaf::math::lapack
