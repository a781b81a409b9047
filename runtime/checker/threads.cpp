#include "runtime/checker/threads.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "support/process_wide.hpp"

#include <string_view>

#include <unistd.h>

namespace sheaf::checker {
namespace {

struct registry : process_wide<registry> {
  std::mutex mutex;
  std::map<pthread_t, std::shared_ptr<host_thread>> started;
};

struct thread_start {
  std::shared_ptr<host_thread> state;
  void *(*body)(void *);
  void *argument;
};

actor new_thread() { return {nullptr, {.line = new_line(), .serial = 1}}; }

/// A key's destructor runs after those of thread-local objects, and after pthread_exit too.
pthread_key_t key_for_ends() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void *start) {
      const inside_checker inside;
      const std::unique_ptr<thread_start> own(static_cast<thread_start *>(start));
      own->state->flush();
      forget_dead_frames();
      own->state->knows.learn(own->state->self.thread);
      own->state->cells = {};
      // Other keys' destructors may still run checked code.
      static auto *const ended = new host_thread(new_thread(), {});
      ended->is_muted = true;
      host_thread::make_current(ended);
    });
    return made;
  }();
  return key;
}

void *run_thread(void *start) {
  const auto &own = *static_cast<thread_start *>(start);
  host_thread::make_current(own.state.get());
  pthread_setspecific(key_for_ends(), start);
  return own.body(own.argument);
}

bool is_runtime_thread() {
  char name[16] = "";
  pthread_getname_np(pthread_self(), name, sizeof name);
  const std::string_view text = name;
  return text == "sheaf-cpu" || text == "sheaf-host";
}

} // namespace

host_thread &host_thread::current() {
  if (t_current) return *t_current;
  t_current = new host_thread(new_thread(), {});
  if (gettid() == getpid()) return *t_current;
  if (is_runtime_thread())
    t_current->is_muted = true;
  else
    lose_sight_of_threads("a thread was started by code that was built without -fsanitize=sycl");
  return *t_current;
}

standpoint host_thread::now() {
  pool_knowledge(knows);
  return {self, knows};
}

void host_thread::flush() {
  if (!cells.pages().empty()) cells.commit(now(), 0);
}

void host_thread::release(clock &into) {
  if (is_muted) return into.learn(knows);
  flush();
  into.learn(now().knows);
  into.learn(self.thread);
  ++self.thread.serial;
}

void host_thread::acquire(const clock &from) {
  if (knows.covers(from)) return;
  flush();
  knows.learn(from);
  pool_knowledge(knows);
}

thread_stack own_stack() {
  static constinit thread_local thread_stack known;
  if (known.bytes == 0) known = thread_stack::of_this_thread();
  return known;
}

void forget_dead_frames() {
  // The main thread's stack may have no limit.
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::size_t bytes = std::min(frame - own_stack().first, most_bytes);
  forget_range(frame - bytes, bytes);
}

void release_into(std::uintptr_t address, const clock &knowledge) {
  if (knowledge.entries().empty() || !is_address(address)) return;
  page &where = page_at(address);
  const auto lock = lock_page(address);
  where.recorded().released[address % page_bytes].learn(knowledge);
}

clock released_into(std::uintptr_t address) {
  page *const where = find_page(address);
  if (!where || !where->has_history) return {};
  const auto lock = lock_page(address);
  const auto &released = where->recorded().released;
  const auto found = released.find(address % page_bytes);
  return found == released.end() ? clock() : found->second;
}

int start_checked_thread(decltype(pthread_create) *create, pthread_t *thread,
                         const pthread_attr_t *attributes, void *(*body)(void *), void *argument) {
  const auto state = std::make_shared<host_thread>(new_thread(), clock());
  host_thread::current().release(state->knows);
  auto *const start = new thread_start{state, body, argument};

  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  const int status = create(thread, attributes, run_thread, start);
  if (status == 0)
    all.started[*thread] = state;
  else
    delete start;
  return status;
}

std::shared_ptr<host_thread> take_thread(pthread_t thread) {
  registry &all = registry::get();
  const std::lock_guard lock(all.mutex);
  auto found = all.started.extract(thread);
  return found ? std::move(found.mapped()) : nullptr;
}

} // namespace sheaf::checker
