#include "runtime/checker/blind_spots.hpp"

#include "runtime/checker/report.hpp"

#include <atomic>
#include <mutex>

namespace sheaf::checker {
namespace {

constinit std::atomic<bool> g_threads_are_unseen = false;
constinit std::atomic<bool> g_writes_are_unseen = false;

} // namespace

void lose_sight_of_threads(const std::string &because) {
  if (g_threads_are_unseen.exchange(true)) return;
  remark(because + ", so the checker cannot see all that the host does. It will not report races "
                   "that involve host tasks or several threads");
}

bool threads_are_unseen() noexcept { return g_threads_are_unseen.load(std::memory_order_relaxed); }

void pool_knowledge(clock &knowledge) {
  if (!threads_are_unseen()) return;
  static constinit std::mutex mutex;
  static auto *const pool = new clock;
  const std::lock_guard lock(mutex);
  pool->learn(knowledge);
  knowledge = *pool;
}

void lose_sight_of_writes(const std::string &because) {
  g_writes_are_unseen = true;
  if (!because.empty())
    remark(because + ", so the checker cannot see its accesses. It will not report reads of "
                     "memory that nothing wrote");
}

bool writes_are_unseen() noexcept { return g_writes_are_unseen.load(std::memory_order_relaxed); }

} // namespace sheaf::checker
