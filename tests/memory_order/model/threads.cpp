// The subject's threads, as Relacy's fibres.
//
// The runtime's threads never return, and Relacy wants every thread to. So once all of them sleep,
// each is woken and jumps out of its code. It leaves nothing behind: see `restore_subject`.
// LINT: alone
#include "tests/memory_order/model/relacy.hpp"

namespace sheaf::model {
namespace {

/// A thread that takes this many steps in a row may be waiting for another without saying so.
constexpr unsigned longest_turn = 300;
/// The longer steps end the runtime's spins at once, and the shortest lets them go round.
constexpr std::array<std::uint64_t, 3> clock_steps_us{1000, 60, 15};

struct thread {
  void *(*body)(void *) = nullptr;
  void *argument = nullptr;
  rl::win_waitable_object *handle = nullptr;
  rl::thread_id_t fibre = 0;
  const void *sleeps_on = nullptr;
  bool has_ended = false;
  std::jmp_buf way_out;
};

struct {
  std::array<thread, most_threads> threads;
  std::array<int, most_threads> number_of_fibre{};
  int started = 0, awake = 0, last_to_run = 0;
  unsigned steps_in_turn = 0;
  std::uint64_t now_us = 0, clock_step_us = 0;
  bool is_executing = false, is_ending = false;
} state;

/// What thread 0 sleeps on once the scenario has returned.
const void *const all_asleep = &state;

void wake(thread &sleeper) {
  sleeper.sleeps_on = nullptr;
  ++state.awake;
  rl::ctx().unpark_thread(sleeper.fibre, false, {});
}

/// The calling thread is about to sleep or to end.
void count_out() {
  if (--state.awake != 0 || state.is_ending) return;
  if (state.threads[0].sleeps_on != all_asleep) fail("deadlock: every thread sleeps");
  wake(state.threads[0]);
}

void *run(void *argument) {
  thread &self = *static_cast<thread *>(argument);
  self.fibre = running_thread().index_;
  state.number_of_fibre[self.fibre] = &self - state.threads.data();
  if (_setjmp(self.way_out) == 0) self.body(self.argument);
  self.has_ended = true;
  if (!state.is_ending) model::wake(&self);
  count_out();
  return nullptr;
}

} // namespace

bool is_executing() { return state.is_executing; }
bool is_ending() { return state.is_ending; }

void execute(void (*body)()) {
  restore_subject();
  forget_accesses();
  begin_report();
  state = {};
  state.started = state.awake = 1;
  // A search of every schedule cannot afford the spinning.
  state.clock_step_us =
      clock_steps_us[rl::ctx().is_random_sched() ? choose(clock_steps_us.size()) : 0];
  state.is_executing = true;
  body();
  if (state.awake != 1) sleep_on(all_asleep);
  state.is_ending = true;
  for (thread &each : state.threads)
    if (each.sleeps_on) wake(each);
}

unsigned choose(unsigned limit) { return rl::rand(limit); }

int this_thread() { return is_executing() ? state.number_of_fibre[running_thread().index_] : 0; }

int start_thread(void *(*body)(void *), void *argument) {
  if (state.started == most_threads) fail("too many threads");
  thread &added = state.threads[state.started];
  added.body = body;
  added.argument = argument;
  added.handle = rl::ctx().create_thread(run, &added);
  ++state.awake;
  return state.started++;
}

void join(int number) {
  thread &awaited = state.threads[number];
  if (!awaited.has_ended) sleep_on(&awaited);
  awaited.handle->wait(false, false, {});
}

void allow_switch() {
  if (!is_executing()) return;
  if (std::exchange(state.last_to_run, this_thread()) != this_thread()) state.steps_in_turn = 0;
  ++state.steps_in_turn % longest_turn == 0 ? yield() : rl::ctx().sched();
}

void yield() { rl::ctx().yield(1, {}); }

void sleep_on(const void *key) {
  thread &self = state.threads[this_thread()];
  record("sleep", {key, 0, nullptr}, 0);
  self.sleeps_on = key;
  count_out();
  rl::ctx().park_current_thread(false, false, false, {});
  if (state.is_ending) _longjmp(self.way_out, 1);
}

void wake(const void *key, int threads) {
  for (; threads != 0; --threads) {
    std::array<thread *, most_threads> sleepers{};
    unsigned count = 0;
    for (thread &each : state.threads)
      if (each.sleeps_on == key) sleepers[count++] = &each;
    if (count == 0) return;
    record("wake", {key, 0, nullptr}, 0);
    wake(*sleepers[count > unsigned(threads) ? choose(count) : 0]);
  }
}

std::uint64_t next_microsecond() { return state.now_us += state.clock_step_us; }

} // namespace sheaf::model
