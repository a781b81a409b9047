// What the runtime calls.
#include "runtime/checker/faults.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/process.hpp"
#include "runtime/checker/threads.hpp"
#include "support/rounding.hpp"

namespace sheaf::checker {
namespace {

using core::checker_note;

command &command_in(const core::command &subject) {
  return *static_cast<command *>(subject.checked.get());
}
std::uintptr_t address_of(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void record_free(allocation &subject) {
  host_thread &self = host_thread::current();
  self.flush();
  subject.freed = calling_site();
  subject.freed_by = self.self;
  subject.is_freed = true;
  if (!self.is_muted)
    record_range(self.now(), subject.first, subject.bytes,
                 {.site = subject.freed, .follows_acquire = self.has_acquired_from_usm, .frees = 1},
                 true);
}

class listener final : public core::checker {
  void *allocate(std::size_t bytes, std::size_t alignment) noexcept override {
    const inside_checker inside;
    return allocate_guarded(bytes, alignment);
  }

  void deallocate(void *first) noexcept override {
    if (!first) return;
    const inside_checker inside;
    if (host_thread *const self = host_thread::current_if_any()) self->flush();
    retire(first);
  }

  void submit(const core::checked_submission &group, std::unique_ptr<core::operation> &work,
              const std::function<void(checker_note)> &admit) override {
    const inside_checker inside;
    host_thread &self = host_thread::current();
    const auto added = std::make_shared<command>();
    added->facts = std::make_shared<command_facts>();
    added->facts->name = work->name;
    added->facts->submitted = calling_site();
    added->facts->described = std::max(group.group.site, unknown_site);
    added->facts->submitter = self.self.thread.line;
    self.release(added->knows);
    work = watched(std::move(work), added, group);
    add_command(added, group, [&] {
      const inside_checker outside(false);
      admit(added);
    });
  }

  void request_host_access(const core::checked_buffer_use &use,
                           const std::function<void(checker_note)> &admit) override {
    const inside_checker inside;
    const auto added = std::make_shared<command>();
    watch_pages(address_of(use.first), use.bytes);
    add_host_access(added, use, [&] {
      const inside_checker outside(false);
      admit(added);
    });
  }

  void began_host_access(const core::command &access) noexcept override {
    const inside_checker inside;
    start(command_in(access));
    host_thread::current().acquire(knowledge_after(command_in(access)));
  }

  void ended_host_access(const core::command &access) noexcept override {
    const inside_checker inside;
    clock done;
    host_thread::current().release(done);
    finish(command_in(access), done);
  }

  void note_command(core::checked_group &group) noexcept override {
    const inside_checker inside;
    group.site = calling_site();
  }

  /// Each array has pages of its own, and an empty page before the next.
  std::size_t reserve_local_array(core::checked_group &group, std::size_t bytes) override {
    auto &arrays = group.local_arrays;
    const std::size_t offset =
        arrays.empty()
            ? 0
            : round_up(arrays.back().first + arrays.back().second, page_bytes) + page_bytes;
    arrays.emplace_back(offset, bytes);
    return offset;
  }

  void saw_complete(const core::command &subject) noexcept override {
    const inside_checker inside;
    if (subject.checked) host_thread::current().acquire(knowledge_after(command_in(subject)));
  }

  void saw_buffer_idle(const void *storage) noexcept override {
    const inside_checker inside;
    host_thread::current().acquire(knowledge_after_users_of(storage));
  }

  bool watch_queue(checker_note &queue, const std::function<bool()> &is_done) override {
    const std::uint64_t count = count_of(queue);
    if (!is_done()) return false;
    const inside_checker inside;
    host_thread::current().acquire(knowledge_after_first(queue, count));
    return true;
  }

  void dropped_buffer(const void *storage) noexcept override {
    const inside_checker inside;
    forget_users_of(storage);
  }

  void allocated_usm(const void *first, backend::memory_kind kind,
                     std::uint64_t context) noexcept override {
    const inside_checker inside;
    mark_as_usm(first, kind, context);
  }

  bool free_usm(const void *first, std::uint64_t context) noexcept override {
    const inside_checker inside;
    host_thread &self = host_thread::current();
    const touch attempt{self.self, calling_site(), verb::frees};
    const std::shared_ptr<allocation> subject = owner_of(address_of(first));
    if (!subject || !subject->usm_kind || subject->first != address_of(first))
      return !report_free_of_no_allocation(attempt, {address_of(first), 0, subject.get()});
    if (subject->is_freed) return !report_double_free(attempt, *subject);
    if (subject->context != context) report_free_in_wrong_context(attempt, *subject);
    record_free(*subject);
    return true;
  }

  void freed_image(const void *first) noexcept override {
    const inside_checker inside;
    if (const std::shared_ptr<allocation> subject = owner_of(address_of(first)))
      record_free(*subject);
  }

  void overran_usm(const void *first, std::size_t bytes) noexcept override {
    const inside_checker inside;
    const std::shared_ptr<allocation> subject = owner_of(address_of(first));
    report_outside_allocation({host_thread::current().self, calling_site(), verb::transfers},
                              {address_of(first), bytes, subject.get()});
  }
};

} // namespace

core::checker &runtime_listener() {
  static auto *const instance = new listener;
  return *instance;
}

} // namespace sheaf::checker
