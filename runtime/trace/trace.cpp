#include "runtime/trace/trace.hpp"

#include "runtime/core/hooks.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/trace/trace_records.hpp"
#include "support/system/pages.hpp"
#include "support/system/process.hpp"
#include "support/system/thread_end.hpp"

namespace sheaf::trace {
namespace {

thread_local ring *t_ring = nullptr;

class tracer final : public core::hook {
public:
  explicit tracer(file target) : m_file(std::move(target)) {}

  void admitted(const core::command &subject, const core::queue *by, std::size_t bytes,
                const core::dependency_list &dependencies) noexcept override {
    const auto &[number, ticks, name, thread] = subject.stamp;
    const bool is_issued = subject.has(core::command::issued);
    add({record::kind::submitted,
         0,
         ticks,
         ticks_now(),
         number,
         name,
         {by ? by->number : 0, is_issued ? subject.end.on()->number : 0,
          is_issued ? subject.end.position() : 0, bytes}});
    for (const auto &[earlier, needs] : dependencies)
      if (const auto &from = earlier->stamp; from.number != 0)
        add({record::kind::dependency,
             0,
             ticks,
             ticks,
             number,
             name,
             {from.number, from.ticks, from.thread}});
  }

  void issued(const core::command &subject) noexcept override {
    const std::uint64_t now = ticks_now();
    add({record::kind::issued,
         0,
         now,
         now,
         subject.stamp.number,
         subject.stamp.name,
         {subject.end.on()->number, subject.end.position()}});
  }

  void ran(const backend::work_label &label, std::uint64_t start,
           std::uint64_t end) noexcept override {
    add({record::kind::ran, 0, start, end, label.command, label.name, {}});
  }

  void reached(const core::timeline &subject, std::uint64_t position) noexcept override {
    const std::uint64_t now = ticks_now();
    add({record::kind::reached, 0, now, now, 0, "seen complete", {subject.number, position}});
  }

  void waited(const char *what, std::uint64_t command, std::uint64_t start) noexcept override {
    add({record::kind::waited, 0, start, ticks_now(), command, what, {}});
  }

  void finish() noexcept {
    if (this_process_id() != m_process || m_is_over.exchange(true)) return;
    if (write_trace(m_file, m_rings.load(), m_origin)) return;
    write_to_standard_error("sheaf: the SHEAF_TRACE file could not be written in full\n");
  }

private:
  /// Null if memory is short.
  ring *own_ring() noexcept { return t_ring ? t_ring : t_ring = take_ring(); }

  ring *take_ring() noexcept {
    ring *found = m_rings.load();
    while (found && found->is_taken.exchange(true)) found = found->next;
    if (!found) {
      void *const memory = map_pages(sizeof(ring), system_page_bytes());
      if (!memory) return nullptr;
      found = new (memory) ring;
      found->is_taken.store(true);
      found->next = m_rings.load();
      while (!m_rings.compare_exchange_weak(found->next, found)) {
      }
    }
    found->thread = this_thread_id();
    m_thread_end.arm(found);
    return found;
  }

  void add(record entry) noexcept {
    ring *const own = own_ring();
    if (!own || m_is_over.load(std::memory_order_relaxed)) return;
    entry.thread = own->thread;
    const std::uint64_t count = own->written.load(std::memory_order_relaxed);
    own->records[count % ring::capacity] = entry;
    own->written.store(count + 1, std::memory_order_release);
  }

  const file m_file;
  const int m_process = this_process_id();
  const clock_pair m_origin = clock_pair::now();
  const thread_end_hook m_thread_end{[](void *own) {
    t_ring = nullptr;
    static_cast<ring *>(own)->is_taken.store(false);
  }};
  std::atomic<ring *> m_rings = nullptr;
  std::atomic<bool> m_is_over = false;
};

tracer *started = nullptr;

/// A library's destructor runs after the program's static objects have done their last work.
[[gnu::destructor]] void finish_trace() {
  if (started) started->finish();
}

} // namespace

void start_trace(std::string path) {
  if (started) return;
  for (std::size_t at = 0; (at = path.find("%p", at)) != path.npos;)
    path.replace(at, 2, std::to_string(this_process_id()));
  file target(path, file::mode::replace);
  if (!target)
    throw std::invalid_argument("SHEAF_TRACE names '" + path +
                                "', which cannot be created: " + last_system_error().message());
  core::hooks::attach(*(started = new tracer(std::move(target))));
  // A trace matters most when the program crashes, or hangs and is stopped.
  at_abrupt_end(finish_trace);
}

} // namespace sheaf::trace
