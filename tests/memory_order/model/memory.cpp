// Gives Relacy a variable for each byte that the subject touches, and an atomic for each address
// that it uses as one. The subject's memory always holds the latest value.
// LINT: alone
#include "tests/memory_order/model/relacy.hpp"

#include <cstring>

namespace sheaf::model {
namespace {

using std::memory_order;
constexpr std::size_t word_bytes = 8;

struct variable {
  rl::var_data_impl<most_threads> clocks;
  site last_read = nullptr, last_write = nullptr;
};

struct atomic {
  rl::atomic_data_impl<most_threads> history;
  std::array<std::uint64_t, rl::atomic_history_size> values{};

  std::uint64_t latest() const { return values[history.current_index_ % values.size()]; }
};

/// Its bytes share one variable until an access covers only some of them.
struct word {
  variable whole;
  std::array<variable, word_bytes> *bytes = nullptr;
  std::array<atomic *, word_bytes> atomics{};
};

std::byte storage[64 << 20];
std::pmr::monotonic_buffer_resource pool(storage, sizeof storage, std::pmr::null_memory_resource());
using word_table = std::pmr::unordered_map<std::uintptr_t, word>;
word_table *words = nullptr;

template <class T, class... Arguments> T *make(Arguments... arguments) {
  return std::pmr::polymorphic_allocator<>(&pool).new_object<T>(arguments...);
}

void check(variable &touched, bool is_write, site from) {
  rl::thread_info_base &self = running_thread();
  if (!touched.clocks.load(self)) fail("data race with a write", from, touched.last_write);
  if (is_write && !touched.clocks.store(self))
    fail("data race with a read", from, touched.last_read);
  (is_write ? touched.last_write : touched.last_read) = from;
}

void check(word &touched, std::size_t first, std::size_t end, bool is_write, site from) {
  // A plain write, such as a constructor's, ends the life of an atomic.
  if (is_write) std::fill(touched.atomics.begin() + first, touched.atomics.begin() + end, nullptr);
  if (!touched.bytes) {
    if (end - first == word_bytes) return check(touched.whole, is_write, from);
    touched.bytes = make<std::array<variable, word_bytes>>();
    touched.bytes->fill(touched.whole);
  }
  for (std::size_t byte = first; byte != end; ++byte) check((*touched.bytes)[byte], is_write, from);
}

void check(const access &made, bool is_write) {
  if (!is_executing() || made.bytes == 0) return;
  if (is_released(made.address)) fail("use of freed memory", made.from);
  auto next = reinterpret_cast<std::uintptr_t>(made.address);
  for (const std::uintptr_t end = next + made.bytes; next != end;) {
    const std::uintptr_t start = next - next % word_bytes, stop = std::min(end, start + word_bytes);
    check((*words)[start], next - start, stop - start, is_write, made.from);
    next = stop;
  }
}

std::uint64_t peek(const access &at) {
  std::uint64_t value = 0;
  std::memcpy(&value, at.address, at.bytes);
  return value;
}

void poke(const access &at, std::uint64_t value) {
  std::memcpy(const_cast<void *>(at.address), &value, at.bytes);
}

/// An atomic operation races with a plain write as a read does.
atomic &begin_operation(const access &at) {
  allow_switch();
  check(at, false);
  const auto address = reinterpret_cast<std::uintptr_t>(at.address);
  atomic *&known = (*words)[address - address % word_bytes].atomics[address % word_bytes];
  if (!known) {
    known = make<atomic>();
    const unsigned index = running_thread().atomic_init(&known->history);
    known->values[index] = peek(at);
    std::ranges::fill(known->history.history_[index].first_seen_order_, ~rl::timestamp_t{0});
  }
  if (known->latest() != peek(at)) fail("code that is not instrumented wrote an atomic", at.from);
  return *known;
}

void set(atomic &target, unsigned index, const access &at, std::uint64_t value) {
  poke(at, value);
  target.values[index] = peek(at);
}

void replace(atomic &target, const access &at, std::uint64_t value, memory_order order) {
  using thread = rl::thread_info_base;
  constexpr std::array by_order{&thread::atomic_rmw_relaxed, &thread::atomic_rmw_acquire,
                                &thread::atomic_rmw_acquire, &thread::atomic_rmw_release,
                                &thread::atomic_rmw_acq_rel, &thread::atomic_rmw_seq_cst};
  const auto perform = by_order[static_cast<int>(order_at(at.from, order))];
  bool was_unseen = false;
  set(target, (running_thread().*perform)(&target.history, was_unseen), at, value);
  record("update to", at, peek(at));
}

std::uint64_t combine(update_kind kind, std::uint64_t value, std::uint64_t operand) {
  switch (kind) {
  case update_kind::add: return value + operand;
  case update_kind::subtract: return value - operand;
  case update_kind::bit_and: return value & operand;
  case update_kind::bit_or: return value | operand;
  default: return operand;
  }
}

} // namespace

void forget_accesses() {
  pool.release();
  words = make<word_table>(std::size_t{2048});
}

void read(access made) { check(made, false); }
void write(access made) { check(made, true); }

std::uint64_t load(access at, memory_order order) {
  if (!is_executing()) return peek(at);
  atomic &source = begin_operation(at);
  rl::thread_info_base &self = running_thread();
  // Relacy never repeats a stale value after a yield, so that its searches end. That hides the
  // faults of a thread that spins and then sleeps, and a random search ends without it.
  if (rl::ctx().is_random_sched()) self.last_yield_ = 0;
  order = order_at(at.from, order);
  const std::uint64_t value =
      source.values[order == memory_order::seq_cst   ? self.atomic_load_seq_cst(&source.history)
                    : order == memory_order::relaxed ? self.atomic_load_relaxed(&source.history)
                                                     : self.atomic_load_acquire(&source.history)];
  record(value == source.latest() ? "load" : "load stale", at, value);
  return value;
}

void store(access at, std::uint64_t value, memory_order order) {
  if (!is_executing()) return poke(at, value);
  atomic &target = begin_operation(at);
  rl::thread_info_base &self = running_thread();
  order = order_at(at.from, order);
  // Relacy continues a release sequence through its thread's later stores, which C++20 does not.
  auto &before = target.history.history_[target.history.current_index_ % target.values.size()];
  const rl::thread_id_t writer = std::exchange(before.thread_id_, -1);
  const unsigned index = order == memory_order::seq_cst ? self.atomic_store_seq_cst(&target.history)
                         : order == memory_order::relaxed
                             ? self.atomic_store_relaxed(&target.history)
                             : self.atomic_store_release(&target.history);
  before.thread_id_ = writer;
  set(target, index, at, value);
  record("store", at, value);
}

std::uint64_t update(access at, update_kind kind, std::uint64_t operand, memory_order order) {
  atomic *const target = is_executing() ? &begin_operation(at) : nullptr;
  const std::uint64_t found = peek(at), result = combine(kind, found, operand);
  target ? replace(*target, at, result, order) : poke(at, result);
  return found;
}

std::uint64_t compare_exchange(access at, std::uint64_t expected, std::uint64_t desired,
                               memory_order success, memory_order failure) {
  atomic *const target = is_executing() ? &begin_operation(at) : nullptr;
  const std::uint64_t found = peek(at);
  if (found == expected) {
    target ? replace(*target, at, desired, success) : poke(at, desired);
  } else if (target) {
    order_at(at.from, failure) == memory_order::relaxed
        ? running_thread().atomic_load_relaxed_rmw(&target->history)
        : running_thread().atomic_load_acquire_rmw(&target->history);
    record("fail to replace", at, found);
  }
  return found;
}

void fence(site from, memory_order order) {
  if (!is_executing()) return;
  switch (order_at(from, order)) {
  case memory_order::relaxed: return;
  case memory_order::release: return rl::ctx().atomic_thread_fence_release();
  case memory_order::acq_rel: return rl::ctx().atomic_thread_fence_acq_rel();
  case memory_order::seq_cst: return rl::ctx().atomic_thread_fence_seq_cst();
  default: return rl::ctx().atomic_thread_fence_acquire();
  }
}

} // namespace sheaf::model
