#include "runtime/core/timeline.hpp"

#include "runtime/core/hooks.hpp"
#include "runtime/core/host_threads.hpp"

namespace sheaf::core {
namespace {

std::atomic<std::uint64_t> timelines_made;

} // namespace

milestone::~milestone() {
  if (is_last()) {
    const std::lock_guard lock(m_timeline->m_mutex);
    if (m_timeline->m_last == this) m_timeline->m_last = nullptr;
  }
  delete m_marker.load(std::memory_order_acquire);
}

bool milestone::poll() noexcept {
  if (is_known_reached()) return true;
  backend::marker *const own = m_marker.load(std::memory_order_acquire);
  return own ? m_timeline->observe(m_position, [&] { return own->reached(); }) : m_timeline->poll();
}

void milestone::wait() noexcept {
  if (is_known_reached()) return;
  backend::marker *const own = m_marker.load(std::memory_order_acquire);
  if (!own) return m_timeline->drain();
  m_timeline->observe(m_position, [&] {
    own->wait();
    return true;
  });
}

void milestone::watch(std::function<void()> then) {
  timeline &home = *m_timeline;
  {
    // Without a marker, the watcher could end up waiting for work that is enqueued later.
    const std::lock_guard lock(home.m_mutex);
    if (home.m_last == this) home.seal(*this);
  }
  {
    const std::lock_guard lock(home.m_news_mutex);
    home.m_watches.emplace(m_position, timeline::watch_request{this, std::move(then)});
    // A thread that waits for a later point would get to this milestone too late.
    if (!home.m_watched.empty() && *home.m_watched.begin() <= m_position) return;
    home.m_watched.insert(0);
  }
  run_on_host_thread([&home] { home.serve_watches(); }, urgency::at_once);
}

fault milestone::failure() const {
  if (!m_timeline->m_has_failures.load()) return nullptr;
  const std::lock_guard lock(m_timeline->m_news_mutex);
  for (const auto &[first, last, cause] : m_timeline->m_failures)
    if (first <= m_position && m_position <= last) return cause;
  return nullptr;
}

backend::marker &milestone::marker() {
  if (backend::marker *const own = m_marker.load(std::memory_order_acquire)) return *own;
  const std::lock_guard lock(m_timeline->m_mutex);
  return m_timeline->mark(*this);
}

void busy_timelines::add(timeline &used) noexcept {
  const std::lock_guard lock(m_mutex);
  used.m_next_busy = std::exchange(m_first, &used);
  used.m_is_listed = true;
}

std::vector<timeline *> busy_timelines::used_since(moment since) {
  std::vector<timeline *> found;
  const std::lock_guard lock(m_mutex);
  for (timeline **link = &m_first; timeline *const each = *link;) {
    if (!each->is_known_idle()) {
      if (each->was_used_since(since)) found.push_back(each);
    } else if (const std::unique_lock enqueuing(each->m_mutex, std::try_to_lock);
               enqueuing && each->is_known_idle()) {
      each->m_is_listed = false;
      *link = each->m_next_busy;
      continue;
    }
    link = &each->m_next_busy;
  }
  return found;
}

timeline::timeline(std::unique_ptr<backend::stream> stream, busy_timelines &busy)
    : number(++timelines_made), m_stream(std::move(stream)), m_busy(busy) {}

backend::marker &timeline::mark(milestone &subject) {
  if (!subject.m_marker.load(std::memory_order_relaxed))
    subject.m_marker.store(m_stream->mark(backend::timing::untimed).release(),
                           std::memory_order_release);
  return *subject.m_marker.load(std::memory_order_relaxed);
}

void timeline::seal(milestone &last) noexcept {
  try {
    if (!last.is_known_reached()) mark(last);
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): it then waits for the stream
  }
  m_last = nullptr;
  last.m_is_last.store(false, std::memory_order_release);
}

void timeline::follow(milestone &earlier) {
  followed_point &latest = m_followed[earlier.on()->number % m_followed.size()];
  if (latest.on == earlier.on() && latest.position >= earlier.position()) return;
  backend::marker *const done = earlier.m_marker.load(std::memory_order_acquire);
  SHEAF_ASSERT(done);
  m_stream->wait_for(*done);
  latest = {earlier.on(), earlier.position()};
}

bool timeline::poll() noexcept {
  return observe(m_enqueued.load(), [&] { return m_stream->idle(); });
}

void timeline::drain() noexcept {
  observe(m_enqueued.load(), [&] {
    m_stream->synchronize();
    return true;
  });
}

std::shared_ptr<milestone> timeline::tail() {
  if (is_known_idle()) return nullptr;
  const std::lock_guard lock(m_mutex);
  if (!m_tail || m_tail->m_position != m_enqueued.load()) {
    m_tail = std::make_shared<milestone>();
    m_tail->m_timeline = this;
    m_tail->m_position = m_enqueued.load();
    seal_last();
    seal(*m_tail);
  }
  return m_tail;
}

void timeline::report_to(const std::shared_ptr<mailbox> &errors) {
  const std::lock_guard lock(m_news_mutex);
  m_errors = errors;
  m_heir = errors ? errors->heir() : nullptr;
  m_reports = errors != nullptr;
}

template <class Question>
bool timeline::observe(std::uint64_t position, const Question &ask) noexcept {
  SHEAF_ASSERT(position <= m_enqueued.load());
  try {
    if (!ask()) return false;
  } catch (const std::exception &) {
    const fault cause = current_fault({});
    // Nothing more will run on a lost device.
    if (cause->kind() == backend::failure::device_lost) position = m_enqueued.load();
    note_failure(position, cause);
  }
  thread_sanitizer::take_over();
  std::uint64_t reached = m_reached.load();
  if (reached < position) hooks::tell<&hook::reached>(*this, position);
  while (reached < position && !m_reached.compare_exchange_weak(reached, position)) {
  }
  return true;
}

void timeline::note_failure(std::uint64_t position, const fault &cause) {
  const bool is_lost = cause->kind() == backend::failure::device_lost;
  std::shared_ptr<mailbox> errors;
  {
    const std::lock_guard lock(m_news_mutex);
    errors = m_errors.lock();
    const std::uint64_t known =
        std::max(m_reached.load(), m_failures.empty() ? 0 : m_failures.back().last);
    if (!errors && m_reports && position > known)
      errors = std::make_shared<mailbox>(nullptr, m_heir.lock());
    if (is_lost && !m_failures.empty() && m_failures.back().cause->kind() == cause->kind())
      m_failures.back().last = std::max(m_failures.back().last, position);
    else
      m_failures.push_back({m_reached.load() + 1, position, cause});
    m_has_failures.store(true);
  }
  if (errors)
    is_lost ? errors->report_lost_device(cause, m_last_command.load()) : errors->report(cause);
}

void timeline::serve_watches() {
  std::unique_lock lock(m_news_mutex);
  auto own = m_watched.find(0);
  SHEAF_ASSERT(own != m_watched.end());
  while (!m_watches.empty()) {
    {
      const auto next = m_watches.extract(m_watches.begin());
      m_watched.erase(own);
      own = m_watched.insert(next.key());
      lock.unlock();
      next.mapped().awaited->wait();
      next.mapped().then();
    }
    lock.lock();
  }
  m_watched.erase(own);
}

} // namespace sheaf::core
