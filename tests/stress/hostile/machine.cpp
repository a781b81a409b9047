#include "tests/stress/hostile/machine.hpp"

#include "runtime/backends/interface/error.hpp"

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <utility>

namespace hostile {
namespace {

using sheaf::backend::error;
using sheaf::backend::failure;

constexpr std::chrono::milliseconds quiet_period{2};
constexpr std::uint64_t periods_per_forced_step = 64;

std::atomic<std::uint64_t> current_seed;

} // namespace

void violation(const std::string &rule) {
  std::fprintf(stderr, "hostile back end, seed %" PRIu64 ": %s\n", current_seed.load(),
               rule.c_str());
  std::abort();
}

std::string name_of_device(unsigned device) { return "Hostile device " + std::to_string(device); }

machine::machine() {
  std::thread([this] { work_while_nobody_calls(); }).detach();
}

machine &machine::get() {
  static auto *const instance = new machine;
  return *instance;
}

void machine::reseed(std::uint64_t seed) {
  current_seed.store(seed);
  m_has_seed = true;
  dice = stress::random(~seed);
  // The laziest schedule runs only what a wait needs, which exposes every missing dependency.
  m_stray_step_odds = dice.pick({0, 0, 16, 3, 1});
  m_burst_end_odds = dice.pick({1, 2, 8});
  m_delay_odds = dice.pick({0, 0, 128, 32});
}

void machine::be_lazy() {
  reseed(0);
  m_stray_step_odds = m_delay_odds = 0;
}

void machine::choose_seed_if_none() {
  if (m_has_seed) return;
  const char *const chosen = std::getenv("SHEAF_HOSTILE_SEED");
  char *end = nullptr;
  const std::uint64_t seed = chosen ? std::strtoull(chosen, &end, 10) : std::random_device()();
  require(!chosen || (end != chosen && *end == '\0'), "SHEAF_HOSTILE_SEED must be a number");
  std::fprintf(stderr, "hostile back end: SHEAF_HOSTILE_SEED=%" PRIu64 "\n", seed);
  reseed(seed);
}

failed_call machine::end_injection() {
  m_injection.reset();
  return std::exchange(m_failed, {});
}

void machine::strike_if_due(const char *name, unsigned device, needs_memory needs) {
  if (!m_injection || (m_injection->kind == fault::out_of_memory && needs == needs_memory::no) ||
      m_injection->calls_left-- != 0)
    return;
  m_failed = {name, device};
  const fault kind = m_injection->kind;
  m_injection.reset();
  if (kind == fault::out_of_memory)
    throw error(failure::out_of_memory, name_of_device(device) + " is out of memory in " + name);

  m_is_lost[device] = true;
  std::erase_if(m_busy, [&](line *each) {
    if (each->device != device) return false;
    each->done = each->enqueued();
    each->pending.clear();
    return true;
  });
}

void machine::throw_if_lost(unsigned device) const {
  if (m_is_lost[device])
    throw error::loss_of(&m_is_lost[device], name_of_device(device) + " is lost");
}

void machine::enqueue(line &subject, line::entry work) {
  if (subject.pending.empty()) m_busy.push_back(&subject);
  subject.pending.push_back(std::move(work));
}

void machine::step_towards(line &subject) {
  line *runnable = &subject;
  for (;;) {
    const line::entry &next = runnable->pending.front();
    if (!next.awaited || next.awaited->done >= next.position) break;
    runnable = next.awaited;
  }
  if (!runnable->pending.front().work()) return;
  runnable->pending.pop_front();
  ++runnable->done;
  if (runnable->pending.empty()) std::erase(m_busy, runnable);
}

void machine::step_anywhere() {
  // Half of the time the stream that became busy last, since later work is what must not overtake.
  if (!m_busy.empty()) step_towards(dice.one_in(2) ? *m_busy.back() : *dice.pick(m_busy));
}

void machine::work_while_nobody_calls() {
  for (std::uint64_t seen = 0, periods = 0;;) {
    std::this_thread::sleep_for(quiet_period);
    std::unique_lock lock(m_mutex);
    while (!m_busy.empty() && m_calls == seen) {
      step_anywhere();
      lock.unlock();
      lock.lock();
    }
    // Now and then a step even while calls go on, since they may all be for other streams.
    if (++periods % periods_per_forced_step == 0) step_anywhere();
    seen = m_calls;
  }
}

machine::call::call() : m_machine(get()), m_lock(m_machine.m_mutex) {}

machine::call::call(const char *name, unsigned device, needs_memory needs) : call() {
  m_device = device;
  ++m_machine.m_calls;
  dawdle();
  if (m_machine.dice.one_in(m_machine.m_stray_step_odds)) {
    do m_machine.step_anywhere();
    while (!m_machine.dice.one_in(m_machine.m_burst_end_odds));
  }
  m_machine.strike_if_due(name, device, needs);
  m_machine.throw_if_lost(device);
}

void machine::call::dawdle() {
  if (m_machine.dice.one_in(m_machine.m_delay_odds)) {
    const std::chrono::microseconds delay(m_machine.dice.between(1, 100));
    m_lock.unlock();
    std::this_thread::sleep_for(delay);
    m_lock.lock();
  }
  m_machine.throw_if_lost(m_device);
}

void machine::call::finish(line &subject, std::uint64_t position) {
  while (subject.done < position) {
    if (m_machine.dice.one_in(m_machine.m_stray_step_odds)) m_machine.step_anywhere();
    if (subject.done < position) m_machine.step_towards(subject);
    dawdle();
  }
}

bool machine::call::poll(line &subject, std::uint64_t position) {
  if (subject.done < position && m_machine.dice.one_in(4)) m_machine.step_towards(subject);
  return subject.done >= position;
}

void reseed(std::uint64_t seed) { machine::call()->reseed(seed); }
void be_lazy() { machine::call()->be_lazy(); }
void limit_memory(std::size_t bytes) { machine::call()->memory.capacity = bytes; }
void inject(fault kind, std::uint64_t calls) { machine::call()->inject(kind, calls); }
failed_call end_injection() { return machine::call()->end_injection(); }

census take_census() {
  const machine::call locked;
  locked->memory.empty_quarantine();
  return {locked->memory.allocations(), locked->markers, locked->streams};
}

} // namespace hostile
