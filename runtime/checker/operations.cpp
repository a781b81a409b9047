#include "runtime/checker/operations.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/launches.hpp"
#include "runtime/checker/threads.hpp"
#include "runtime/checker/transfers.hpp"
#include "support/process_wide.hpp"

#include <set>

namespace sheaf::checker {
namespace {

constinit std::atomic<std::size_t> g_under_way = 0;

/// A command from its submission until it has been checked.
class pending_command {
public:
  pending_command(std::shared_ptr<command> owner, std::vector<transfer> transfers, bool is_task,
                  std::vector<const void *> mutexes)
      : owner(std::move(owner)), m_transfers(std::move(transfers)), m_is_task(is_task),
        m_mutexes(std::move(mutexes)) {
    ++g_under_way;
    if (is_task) ++tasks_under_way;
    if (m_transfers.empty()) return;
    std::ranges::for_each(m_transfers, watch);
    const std::lock_guard lock(s_mutex);
    with_transfers().insert(this);
  }

  /// Call once the command holds the mutexes of its buffers.
  void learn_from_mutexes() {
    if (m_mutexes.empty()) return;
    clock learnt;
    for (const void *const each : m_mutexes)
      learnt.learn(released_into(reinterpret_cast<std::uintptr_t>(each)));
    start(*owner, learnt);
  }

  /// `has_run` is false if the command failed, or an earlier command did.
  void end(bool has_run, const clock &learnt = {}) {
    start(*owner);
    if (!m_transfers.empty()) {
      if (has_run)
        for (const transfer &each : m_transfers) check(each, {{owner->facts, {}}, owner->knows});
      const std::lock_guard lock(s_mutex);
      with_transfers().erase(this);
    }
    finish(*owner, learnt);
    for (const void *const each : m_mutexes)
      release_into(reinterpret_cast<std::uintptr_t>(each), knowledge_after(*owner));
    if (m_is_task) --tasks_under_way;
    if (--g_under_way == 0) report_suspects();
  }

  static bool check_free(const standpoint &freer, std::uintptr_t first, std::size_t bytes) {
    const std::lock_guard lock(s_mutex);
    bool is_used = false;
    for (const pending_command *const each : with_transfers())
      for (const transfer &part : each->m_transfers)
        is_used |= !each->owner->facts->owns_memory &&
                   check_against_free(part, {each->owner->facts, {}}, freer, first, bytes);
    return is_used;
  }

  const std::shared_ptr<command> owner;

private:
  static std::set<const pending_command *> &with_transfers() {
    static auto *const all = new std::set<const pending_command *>;
    return *all;
  }

  static inline constinit std::mutex s_mutex;
  const std::vector<transfer> m_transfers;
  const bool m_is_task;
  const std::vector<const void *> m_mutexes;
};

/// Shows what an operation enqueues. Without a stream behind it, nothing runs.
class listening_stream final : public backend::stream {
public:
  void copy(const backend::strided_copy &copy) override {
    behind ? behind->copy(copy) : transfers.push_back(copy);
  }
  void fill(const backend::pattern_fill &fill) override {
    behind ? behind->fill(fill) : transfers.push_back({fill.destination, {}, fill.size});
  }
  void launch(const backend::kernel_launch &launch) override {
    if (on_launch) on_launch(launch);
  }
  void add_native(backend::native_work work) override {
    if (behind) return behind->add_native(std::move(work));
    transfers = *work.touches;
  }
  std::unique_ptr<backend::marker> mark(backend::timing kind) override {
    return behind->mark(kind);
  }
  void wait_for(backend::marker &done) override { behind->wait_for(done); }
  void synchronize() override {
    if (behind) behind->synchronize();
  }
  bool idle() override { return !behind || behind->idle(); }

  backend::stream *behind = nullptr;
  std::function<void(const backend::kernel_launch &)> on_launch;
  std::vector<transfer> transfers;
};

/// A host task's accesses are also known through its command, so its line may be forgotten once it
/// ends. That is not true of a queue's line, so tasks take none of those.
struct task_lines : spare_lines, process_wide<task_lines> {};

/// Lets the user's code run as `thread`.
class acting_as {
public:
  explicit acting_as(host_thread &thread)
      : m_before(host_thread::make_current(&thread)),
        m_caller(std::exchange(__sheaf_check_caller, nullptr)) {}
  acting_as(const acting_as &) = delete;
  acting_as &operator=(const acting_as &) = delete;
  ~acting_as() {
    host_thread::make_current(m_before);
    __sheaf_check_caller = m_caller;
  }

private:
  host_thread *m_before;
  abi::check_site *m_caller;
  inside_checker m_outside{false};
};

class watched_operation final : public core::operation {
public:
  watched_operation(std::unique_ptr<operation> work, std::shared_ptr<command> owner,
                    const core::checked_submission &group)
      : operation(*work), m_work(std::move(work)), m_where(group.where), m_group(group.group) {
    listening_stream rehearsal;
    if (bytes != 0) m_work->enqueue(rehearsal);
    if (has_unknown_writes) lose_sight_of_writes(describe() + " does not say what it writes");
    if (bytes != 0 && rehearsal.transfers.empty())
      lose_sight_of_writes("SHEAF_VERIFY takes over a " + std::string(name));
    owner->facts->owns_memory = shares_user_memory;
    m_pending = std::make_shared<pending_command>(std::move(owner), std::move(rehearsal.transfers),
                                                  is_up_to_user, group.mutexes);
    for (const core::checked_buffer_use &use : group.buffers) {
      m_buffers.push_back({reinterpret_cast<std::uintptr_t>(use.first), use.bytes});
      watch_pages(m_buffers.back().first, use.bytes);
    }
  }
  watched_operation(const watched_operation &) = delete;
  watched_operation &operator=(const watched_operation &) = delete;

  /// The closure's destructor may hand what the command has done to another owner of its objects.
  ~watched_operation() override {
    const inside_checker inside;
    if (!m_is_under_way) m_pending->end(false);
    if (!has_user_objects) return;
    host_thread cleaner({nullptr, {.line = new_line(), .serial = 1}},
                        knowledge_after(*m_pending->owner));
    cleaner.is_muted = true;
    const acting_as role(cleaner);
    m_work.reset();
  }

  std::string describe() const override { return m_work->describe(); }

  void enqueue(backend::stream &stream) override {
    m_pending->learn_from_mutexes();
    listening_stream listener;
    listener.behind = &stream;
    listener.on_launch = [&](const backend::kernel_launch &launch) {
      launch_checked(m_where, stream, launch, m_pending->owner, m_group, m_buffers);
    };
    m_work->enqueue(listener);
    enqueue_step(m_where, stream, [pending = m_pending] { pending->end(true); });
    m_is_under_way = true;
  }

  void run(core::queue &queue) override {
    const inside_checker inside;
    command &owner = *m_pending->owner;
    m_pending->learn_from_mutexes();
    start(owner);
    host_thread task({owner.facts, task_lines::get().take(owner.knows)}, owner.knows);
    ++task.self.thread.serial;
    // The stack also holds the thread-local objects. Tasks that nothing orders take turns with
    // both.
    const thread_stack stack = own_stack();
    task.private_first = stack.first;
    task.private_last = stack.first + stack.bytes;
    pool_knowledge(task.knows);
    {
      const acting_as role(task);
      m_work->run(queue);
    }
    task.flush();
    forget_dead_frames();
    pool_knowledge(task.knows);
    task.knows.forget_line(task.self.thread.line);
    // A line that is still at its first step has been released into no clock.
    if (task.self.thread.serial > 1)
      task_lines::get().give_back(task.self.thread, owner.facts->step);
    m_is_under_way = true;
    m_pending->end(true, task.knows);
  }

private:
  std::unique_ptr<operation> m_work;
  backend::device &m_where;
  core::checked_group m_group;
  std::vector<address_range> m_buffers;
  std::shared_ptr<pending_command> m_pending;
  bool m_is_under_way = false;
};

} // namespace

std::unique_ptr<core::operation> watched(std::unique_ptr<core::operation> work,
                                         std::shared_ptr<command> owner,
                                         const core::checked_submission &group) {
  return std::make_unique<watched_operation>(std::move(work), std::move(owner), group);
}

bool are_commands_under_way() noexcept { return g_under_way != 0; }

bool check_free_against_transfers(const standpoint &freer, std::uintptr_t first,
                                  std::size_t bytes) {
  return pending_command::check_free(freer, first, bytes);
}

} // namespace sheaf::checker
