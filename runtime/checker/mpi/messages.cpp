#include "runtime/checker/mpi/messages.hpp"

#include "runtime/checker/faults.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/order.hpp"
#include "runtime/checker/threads.hpp"
#include "support/process_wide.hpp"

#include <cstring>

namespace sheaf::checker::mpi {

struct request {
  word handle;
  /// On no line while the request is not active.
  epoch step;
  /// Null unless the request is persistent.
  const char *function = nullptr;
  footprint touched{};
};

namespace {

struct traffic : process_wide<traffic> {
  spare_lines lines;
  std::mutex mutex;
  std::multimap<word, std::shared_ptr<request>> requests;
  /// What threads knew when they called MPI. Messages may carry that to any other thread.
  clock told;
};

void mark_written(const allocation &owner, const span &part) {
  if (owner.written) std::memset(owner.written + (part.first - owner.first), 1, part.bytes);
}

class recorder {
public:
  recorder(const host_thread &thread, const standpoint &from, bool blocks, bool writes)
      : m_thread(thread), m_from(from), m_blocks(blocks), m_writes(writes) {}

  void add(std::span<const span> parts) {
    for (const span &part : parts)
      if (part.bytes != 0 && is_valid(part) && matters(part))
        for_each_page(part.first, part.bytes,
                      [&](word start, std::uint16_t first, std::uint16_t last) {
                        if (start != m_page || (!m_runs.empty() && first < m_runs.back().last))
                          end_page();
                        m_page = start;
                        m_runs.push_back({.first = first,
                                          .last = last,
                                          .follows_acquire = m_thread.has_acquired_from_usm});
                      });
    end_page();
  }

private:
  bool is_valid(const span &part) {
    if (!m_owner || !m_owner->holds(part.first, part.bytes)) m_owner = owner_of(part.first);
    if (!m_owner) return true;
    const touch use{m_from.by, unknown_site, m_writes ? verb::writes : verb::reads};
    const byte_range range{part.first, part.bytes, m_owner.get()};
    if (m_owner->is_freed) {
      report_freed_memory(use, m_from.knows, range);
    } else if (!m_owner->holds(part.first, part.bytes)) {
      report_outside_allocation(use, range);
    } else {
      if (m_writes) mark_written(*m_owner, part);
      return true;
    }
    return false;
  }

  /// A blocking call can race only with work that has been submitted already.
  bool matters(const span &part) const {
    if (part.first >= m_thread.private_first && part.first < m_thread.private_last) return false;
    return !m_blocks || tasks_under_way != 0 || has_history(part.first, part.bytes);
  }

  void end_page() {
    const run_list none;
    if (!m_runs.empty())
      record_page(m_from, m_page, m_writes ? none : m_runs, m_writes ? m_runs : none);
    m_runs.clear();
  }

  const host_thread &m_thread;
  const standpoint &m_from;
  bool m_blocks, m_writes;
  std::shared_ptr<allocation> m_owner;
  word m_page = 0;
  run_list m_runs;
};

void add(std::shared_ptr<request> added) {
  traffic &all = traffic::get();
  const std::lock_guard lock(all.mutex);
  const word handle = added->handle;
  all.requests.emplace(handle, std::move(added));
}

void end_requests(const request_list &ended, bool keeps_persistent) {
  traffic &all = traffic::get();
  for (const std::shared_ptr<request> &each : ended) {
    std::unique_lock lock(all.mutex);
    const epoch step = std::exchange(each->step, {});
    if (!each->function || !keeps_persistent)
      for (auto [at, end] = all.requests.equal_range(each->handle); at != end; ++at)
        if (at->second == each) {
          all.requests.erase(at);
          break;
        }
    all.told.learn(step);
    lock.unlock();
    if (step.line != 0) all.lines.give_back(step, step);
  }
  complete_message({});
}

} // namespace

epoch start_message(const char *function, const footprint &touched, bool blocks) {
  traffic &all = traffic::get();
  host_thread &thread = host_thread::current();
  clock knows;
  thread.release(knows);
  {
    const std::lock_guard lock(all.mutex);
    all.told.learn(knows);
  }
  for (const span &part : touched.defines)
    if (const auto owner = owner_of(part.first); owner && owner->holds(part.first, part.bytes))
      mark_written(*owner, part);
  if (touched.reads.empty() && touched.writes.empty()) return {};

  const auto facts = std::make_shared<command_facts>();
  facts->name = function;
  facts->submitted = facts->described = calling_site();
  facts->sequence = next_sequence();
  facts->submitter = thread.self.thread.line;
  facts->is_message = true;
  facts->is_from_host_task = thread.self.command != nullptr;
  facts->step = all.lines.take(knows);
  ++facts->step.serial;
  const standpoint from{{facts, {}}, knows};
  recorder(thread, from, blocks, false).add(touched.reads);
  recorder(thread, from, blocks, true).add(touched.writes);
  return facts->step;
}

void complete_message(const epoch &step) {
  traffic &all = traffic::get();
  std::unique_lock lock(all.mutex);
  all.told.learn(step);
  const clock learnt = all.told;
  lock.unlock();
  if (step.line != 0) all.lines.give_back(step, step);
  host_thread::current().acquire(learnt);
}

void add_request(word handle, const epoch &step) { add(std::make_shared<request>(handle, step)); }

void add_persistent_request(word handle, const char *function, footprint touched) {
  add(std::make_shared<request>(handle, epoch{}, function, std::move(touched)));
}

request_list requests_with(word handle) {
  traffic &all = traffic::get();
  const std::lock_guard lock(all.mutex);
  request_list found;
  for (auto [at, end] = all.requests.equal_range(handle); at != end; ++at)
    found.push_back(at->second);
  return found;
}

void start_requests(const request_list &persistent) {
  for (const std::shared_ptr<request> &each : persistent)
    if (each->function) each->step = start_message(each->function, each->touched, false);
}

void complete_requests(const request_list &done) { end_requests(done, true); }

void free_requests(const request_list &dropped) { end_requests(dropped, false); }

} // namespace sheaf::checker::mpi
