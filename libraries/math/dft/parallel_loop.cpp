#include "libraries/math/dft/parallel_loop.hpp"

#include "support/process_wide.hpp"
#include "support/system/threads.hpp"

#include <cfenv>
#include <condition_variable>
#include <mutex>

namespace sheaf::math::dft {
namespace {

struct loop {
  const std::function<void(int)> &body;
  int count;
  /// The caller's, so that it never matters which thread takes an index.
  femode_t float_modes{};
  int started = 0, finished = 0;
  std::condition_variable is_finished{};
};

struct pool : process_wide<pool> {
  /// `job` has an index left.
  void run_next(loop &job, std::unique_lock<std::mutex> &lock) {
    const int index = job.started++;
    if (job.started == job.count) std::erase(open, &job);
    lock.unlock();
    fesetmode(&job.float_modes);
    job.body(index);
    lock.lock();
    if (++job.finished == job.count) job.is_finished.notify_one();
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex);;) {
      has_work.wait(lock, [&] { return !open.empty(); });
      run_next(*open.back(), lock);
    }
  }

  std::mutex mutex;
  std::condition_variable has_work;
  std::vector<loop *> open;
  unsigned threads = 0;
};

} // namespace

void parallel_loop(int count, const std::function<void(int)> &body) {
  if (count <= 0) return;
  pool &shared = pool::get();
  loop job{body, count};
  fegetmode(&job.float_modes);
  std::unique_lock lock(shared.mutex);
  shared.open.push_back(&job);
  for (int woken = 1; woken < count; ++woken) shared.has_work.notify_one();
  while (job.started < count) shared.run_next(job, lock);
  job.is_finished.wait(lock, [&] { return job.finished == count; });
}

void provide_threads(unsigned count) {
  pool &shared = pool::get();
  const std::lock_guard lock(shared.mutex);
  while (shared.threads + 1 < count && start_thread("sheaf-fftw", [&shared] { shared.serve(); }))
    ++shared.threads;
}

} // namespace sheaf::math::dft
