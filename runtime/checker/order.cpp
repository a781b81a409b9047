#include "runtime/checker/order.hpp"

#include "runtime/checker/threads.hpp"
#include "support/process_wide.hpp"

#include <unordered_map>
#include <unordered_set>

namespace sheaf::checker {
namespace {

constexpr std::size_t remembered_chains = 256;
constexpr std::size_t least_users_kept = 32;

struct buffer_user {
  std::size_t first, last;
  bool writes;
  std::shared_ptr<command> who;
};

struct graph : process_wide<graph> {
  std::mutex admission;
  spare_lines lines;

  /// Guards the members below, and every `command` and `queue_line`.
  std::recursive_mutex mutex;
  std::unordered_map<const void *, std::vector<buffer_user>> buffers;
};

} // namespace

struct queue_line {
  explicit queue_line(const clock &creator) : last(graph::get().lines.take(creator)) {}
  queue_line(const queue_line &) = delete;
  queue_line &operator=(const queue_line &) = delete;
  ~queue_line() {
    const inside_checker inside;
    graph::get().lines.give_back(last, last);
  }

  /// Goes on with a chain whose end the command follows, or starts a chain.
  std::uint64_t choose_chain(const clock &knows, std::uint64_t serial) {
    chain_ends.resize(remembered_chains);
    std::uint64_t chain = serial;
    for (const epoch &known : knows.entries())
      if (known.line == last.line && known.chain != 0 &&
          chain_ends[known.chain % remembered_chains] == known)
        chain = known.chain;
    chain_ends[chain % remembered_chains] = {last.line, chain, serial};
    return chain;
  }

  epoch last;
  bool is_in_order = false;
  /// The command that every later command follows.
  std::shared_ptr<command> gate;
  /// What the queue's finished commands knew of other lines.
  clock learnt;
  std::vector<epoch> chain_ends;
};

namespace {

/// A command that has not finished by now never ran, since it or something before it failed.
void learn_from(const command &subject, clock &knowledge) {
  if (subject.has_finished) return knowledge.learn(subject.knows);
  std::unordered_set<const command *> seen{&subject};
  for (std::vector<const command *> open{&subject}; !open.empty();) {
    const command &next = *open.back();
    open.pop_back();
    knowledge.learn(next.knows);
    for (const auto &earlier : next.after)
      if (seen.insert(earlier.get()).second) open.push_back(earlier.get());
  }
}

/// Finished readers of the same bytes are merged, so a buffer that is only read has a short list.
void merge_readers(std::vector<buffer_user> &users) {
  std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<command>> merged;
  std::erase_if(users, [&](const buffer_user &each) {
    if (each.writes || !each.who->has_finished) return false;
    std::shared_ptr<command> &all = merged[{each.first, each.last}];
    if (!all) all = std::make_shared<command>();
    all->has_started = all->has_finished = true;
    all->knows.learn(each.who->knows);
    return true;
  });
  for (auto &[range, all] : merged) users.push_back({range.first, range.second, false, all});
  users.reserve(std::max(2 * users.size(), least_users_kept));
}

void follow_users(command &added, const core::checked_buffer_use &use) {
  for (const buffer_user &each : graph::get().buffers[use.storage])
    if ((each.writes || use.writes) && each.first < use.offset + use.bytes &&
        use.offset < each.last)
      added.after.push_back(each.who);
}

void add_user(const std::shared_ptr<command> &added, const core::checked_buffer_use &use) {
  std::vector<buffer_user> &users = graph::get().buffers[use.storage];
  const std::size_t last = use.offset + use.bytes;
  if (use.writes)
    std::erase_if(users, [&](const buffer_user &each) {
      // Host accessors of disjoint ranges are alive together, so one cannot stand for another.
      const bool may_outlast = !added->facts && !each.who->facts && !each.who->has_finished;
      return each.first >= use.offset && each.last <= last && !may_outlast;
    });
  if (users.size() == users.capacity()) merge_readers(users);
  users.push_back({use.offset, last, use.writes, added});
}

} // namespace

std::uint64_t next_sequence() noexcept {
  static constinit std::atomic<std::uint64_t> count = 0;
  return ++count;
}

void add_command(const std::shared_ptr<command> &added, const core::checked_submission &group,
                 const std::function<void()> &admit) {
  graph &all = graph::get();
  const std::lock_guard admission(all.admission);
  std::unique_lock lock(all.mutex);
  if (!group.queue) group.queue = std::make_shared<queue_line>(added->knows);
  const auto queue = std::static_pointer_cast<queue_line>(group.queue);
  queue->is_in_order = group.is_in_order;
  ++queue->last.serial;
  added->facts->step = queue->last;
  added->facts->sequence = next_sequence();
  added->queue = queue;
  added->waits_for_earlier_commands = group.waits_for_earlier_commands;
  if (queue->gate) added->after.push_back(queue->gate);
  for (const core::checker_note &event : group.events)
    if (event) added->after.push_back(std::static_pointer_cast<command>(event));
  for (const core::checked_buffer_use &use : group.buffers) follow_users(*added, use);

  lock.unlock();
  admit();
  lock.lock();
  if (group.is_in_order || group.holds_back_later_commands) queue->gate = added;
  for (const core::checked_buffer_use &use : group.buffers) add_user(added, use);
}

void add_host_access(const std::shared_ptr<command> &added, const core::checked_buffer_use &use,
                     const std::function<void()> &admit) {
  graph &all = graph::get();
  const std::lock_guard admission(all.admission);
  admit();
  const std::lock_guard lock(all.mutex);
  follow_users(*added, use);
  add_user(added, use);
}

void start(command &subject, const clock &learnt) {
  const std::lock_guard lock(graph::get().mutex);
  if (std::exchange(subject.has_started, true)) return;
  subject.knows.learn(learnt);
  for (const auto &earlier : std::exchange(subject.after, {})) learn_from(*earlier, subject.knows);
  if (!subject.queue || subject.queue->is_in_order) return;

  epoch &step = subject.facts->step;
  if (subject.waits_for_earlier_commands) {
    subject.knows.learn(subject.queue->learnt);
    subject.knows.learn(epoch{step.line, 0, step.serial - 1});
  }
  step.chain = subject.queue->choose_chain(subject.knows, step.serial);
}

void finish(command &subject, const clock &learnt) {
  const std::lock_guard lock(graph::get().mutex);
  start(subject);
  subject.has_finished = true;
  subject.knows.learn(learnt);
  if (const auto queue = std::exchange(subject.queue, nullptr)) {
    queue->learnt.learn(subject.knows);
    queue->learnt.forget_line(queue->last.line);
    subject.knows.learn(subject.facts->step);
  }
}

clock knowledge_after(command &subject) {
  const std::lock_guard lock(graph::get().mutex);
  clock knowledge;
  learn_from(subject, knowledge);
  return knowledge;
}

clock knowledge_after_users_of(const void *storage) {
  graph &all = graph::get();
  const std::lock_guard lock(all.mutex);
  clock knowledge;
  for (const buffer_user &each : all.buffers[storage]) learn_from(*each.who, knowledge);
  return knowledge;
}

void forget_users_of(const void *storage) {
  graph &all = graph::get();
  const std::lock_guard lock(all.mutex);
  all.buffers.erase(storage);
}

std::uint64_t count_of(const core::checker_note &queue) {
  // A command that is half admitted would be counted, and perhaps not waited for.
  const std::lock_guard admission(graph::get().admission);
  return queue ? static_cast<const queue_line *>(queue.get())->last.serial : 0;
}

clock knowledge_after_first(const core::checker_note &queue, std::uint64_t count) {
  if (count == 0) return {};
  const std::lock_guard lock(graph::get().mutex);
  const auto &line = *static_cast<const queue_line *>(queue.get());
  clock knowledge = line.learnt;
  knowledge.learn(epoch{line.last.line, 0, count});
  return knowledge;
}

} // namespace sheaf::checker
