#include "runtime/backends/cpu/stream.hpp"

#include "runtime/backends/cpu/launch.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "runtime/backends/interface/worker_team.hpp"

#include "support/system/recycled.hpp"
#include <bit>

namespace sheaf::backend::cpu {
namespace {

class cpu_marker final : public marker, public recycled<cpu_marker> {
public:
  cpu_marker(work_queue &queue, std::shared_ptr<std::uint64_t> time)
      : queue(queue), position(queue.enqueued()), m_time(std::move(time)) {}

  bool reached() override { return queue.done() >= position; }
  void wait() override { queue.wait(position); }
  std::uint64_t time_ns() override { return *m_time; }

  work_queue &queue;
  const ticket position;

private:
  std::shared_ptr<std::uint64_t> m_time;
};

class timestamp_task final : public task {
public:
  timestamp_task(const std::byte *, std::shared_ptr<std::uint64_t> time)
      : m_time(std::move(time)) {}

  bool run(work_queue &, runner &) noexcept override {
    *m_time = steady_now_ns();
    return true;
  }

private:
  std::shared_ptr<std::uint64_t> m_time;
};

class wait_task final : public task {
public:
  wait_task(const std::byte *, const cpu_marker &done)
      : m_other(done.queue.shared_from_this()), m_position(done.position) {}

  bool run(work_queue &queue, runner &thread) noexcept override {
    return queue.pass_after(*m_other, m_position, thread);
  }

private:
  std::shared_ptr<work_queue> m_other;
  ticket m_position;
};

class lent_workers final : public worker_team {
public:
  lent_workers(pool &threads, runner &owner) : m_threads(threads), m_owner(owner) {}

  void share(std::size_t count, const loop_body &body) noexcept override {
    const auto run = [](const void *context, runner &, std::uint64_t first,
                        std::uint64_t last) noexcept {
      (*static_cast<const loop_body *>(context))(first, last);
    };
    // The owner has only one job, so a loop inside a shared loop stays on its thread.
    if (std::exchange(m_is_sharing, true)) return body(0, count);
    m_threads.run({run, &body, count, 1, 0}, m_owner);
    m_is_sharing = false;
  }

private:
  pool &m_threads;
  runner &m_owner;
  bool m_is_sharing = false;
};

class native_task final : public task {
public:
  native_task(const std::byte *, native_work work) : m_call(std::move(work.call)) {}

  bool run(work_queue &queue, runner &thread) noexcept override {
    lent_workers workers(queue.threads(), thread);
    std::exchange(m_call, nullptr)(std::bit_cast<native_handle, worker_team *>(&workers));
    return true;
  }

private:
  decltype(native_work::call) m_call;
};

} // namespace

void cpu_stream::copy(const strided_copy &copy) { enqueue_copy(*m_queue, copy, m_cache_bytes); }
void cpu_stream::fill(const pattern_fill &fill) { enqueue_fill(*m_queue, fill, m_cache_bytes); }
void cpu_stream::launch(const kernel_launch &launch) { enqueue_launch(*m_queue, launch); }

void cpu_stream::add_native(native_work work) {
  m_queue->enqueue<native_task>({}, 1, std::move(work));
}

std::unique_ptr<marker> cpu_stream::mark(timing kind) {
  std::shared_ptr<std::uint64_t> time;
  if (kind == timing::timed) {
    time = std::make_shared<std::uint64_t>();
    m_queue->enqueue<timestamp_task>({}, 1, time);
  }
  return std::make_unique<cpu_marker>(*m_queue, std::move(time));
}

void cpu_stream::wait_for(marker &done) {
  const auto &other = static_cast<const cpu_marker &>(done);
  if (other.queue.done() < other.position) m_queue->enqueue<wait_task>({}, 1, other);
}

void cpu_stream::synchronize() { cpu_marker(*m_queue, nullptr).wait(); }
bool cpu_stream::idle() { return cpu_marker(*m_queue, nullptr).reached(); }
bool cpu_stream::advances_by_itself() { return m_queue->threads().has_worker(); }

} // namespace sheaf::backend::cpu
