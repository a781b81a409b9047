#include "runtime/backends/level_zero/stream.hpp"

#include <utility>

namespace sheaf::level_zero {
namespace {

/// After about this many commands a marker is put in, so that their events can be used again.
constexpr std::size_t most_in_batch = 64;
constexpr unsigned most_fills_in_list = 256;
/// A shorter copy is over before another engine has started.
constexpr std::size_t least_transfer_bytes = 64 << 10;
constexpr std::uint64_t most_region_bytes = ~std::uint32_t{0};

} // namespace

bool marker::reached() {
  if (!m_owner.is_signalled(m_event->handle)) return false;
  m_owner.collect_text();
  return where.note(true);
}

void marker::wait() {
  m_owner.wait_for(m_event->handle);
  m_owner.collect_text();
  where.note(true);
}

stream::stream(device &owner, ze_command_queue_priority_t priority)
    : spirv_common::stream(owner, /*is_exposed=*/false), m_owner(owner), m_priority(priority),
      m_own_list(owner.make_list(owner.queue_group, priority)), m_list(m_own_list.get()) {}

stream::stream(device &owner, backend::native_handle adopted)
    : spirv_common::stream(owner, /*is_exposed=*/true), m_owner(owner) {
  if (adopted & abi::handle_is_command_queue)
    m_queue = std::bit_cast<ze_command_queue_handle_t>(adopted ^ abi::handle_is_command_queue);
  else
    m_list = std::bit_cast<ze_command_list_handle_t>(adopted);
}

template <class Action> void stream::with_list(const Action &action) {
  if (m_list) return action(m_list);
  auto wanted = blank<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
  wanted.commandQueueGroupOrdinal = m_owner.queue_group;
  ze_command_list_handle_t list = nullptr;
  m_owner.call(api.zeCommandListCreate, m_owner.within().handle(), m_owner.handle, &wanted, &list);
  m_lists.push_back(own(list, api.zeCommandListDestroy));
  action(list);
  m_owner.call(api.zeCommandListClose, list);
  m_owner.call(api.zeCommandQueueExecuteCommandLists, m_queue, 1U, &list, nullptr);
}

template <class Signature, class... Arguments>
void stream::append(const route &how, event_ref done, const backend::entry_point<Signature> &entry,
                    Arguments... arguments) {
  ze_event_handle_t awaited[2];
  std::uint32_t count = 0;
  for (const event_ref *const each : {&std::as_const(m_last), &how.awaited})
    if (*each) {
      awaited[count++] = (*each)->handle;
      m_in_use.push_back(*each);
    }
  const auto append_to = [&](ze_command_list_handle_t list) {
    m_owner.call(entry, list, arguments..., done->handle, count, count != 0 ? awaited : nullptr);
    m_in_use.push_back(done);
  };

  const auto earlier_lists = std::exchange(m_lists, {});
  m_in_use.insert(m_in_use.end(), earlier_lists.begin(), earlier_lists.end());
  if (how.aside) {
    m_lists.push_back(how.aside);
    append_to(how.aside.get());
  } else {
    with_list([&](ze_command_list_handle_t list) {
      const auto order_users_work = [&] {
        if (m_is_exposed) m_owner.call(api.zeCommandListAppendBarrier, list, nullptr, 0U, nullptr);
      };
      order_users_work();
      append_to(list);
      if (done->reach == scope::device) order_users_work();
    });
  }
  m_last = std::move(done);
}

void stream::append_barrier(scope reach) {
  append({}, m_owner.within().take_event(reach), api.zeCommandListAppendBarrier);
}

template <class Signature, class... Arguments>
void stream::enqueue(const route &how, const backend::entry_point<Signature> &entry,
                     Arguments... arguments) {
  const command in_progress(m_progress);
  const std::lock_guard lock(m_mutex);
  // An event of one engine does not show the host what another has written.
  const bool needs_barrier = how.aside && (m_is_exposed || (m_last && how.reach == scope::host));
  if (needs_barrier || m_in_use.size() >= 2 * most_in_batch) end_of_work();
  const event_ref done = m_owner.within().take_event(how.reach);
  append(how, done, entry, arguments...);
  if (how.prints) {
    m_owner.expect_text(done);
    // No marker may be this event: a wait for it prints its text, ahead of earlier kernels' text.
    append_barrier(scope::host);
  }
  if (how.aside && m_is_exposed) append_barrier(scope::device);
  if (m_last->reach == scope::host) close_batch();
}

void stream::close_batch() {
  m_batches.push_back({m_last, std::exchange(m_in_use, {})});
  while (m_batches.size() > 1 && m_owner.is_signalled(m_batches.front().end->handle))
    m_batches.pop_front();
}

const event_ref &stream::end_of_work() {
  if (m_is_exposed || !m_last || m_last->reach != scope::host) {
    append_barrier(scope::host);
    close_batch();
  }
  return m_last;
}

void stream::copy_run(void *to, const void *from, std::size_t bytes) {
  if (to != from) enqueue({}, api.zeCommandListAppendMemoryCopy, to, from, bytes);
}

void stream::transfer_run(void *to, const void *from, std::size_t bytes) {
  if (!m_owner.copy_group || bytes < least_transfer_bytes) return copy_run(to, from, bytes);
  if (!m_transfers) m_transfers = m_owner.make_list(*m_owner.copy_group, m_priority);
  // With host scope the copy needs no marker, which would wait behind other streams' kernels.
  enqueue({m_transfers, scope::host}, api.zeCommandListAppendMemoryCopy, to, from, bytes);
}

bool stream::copy_box(const backend::strided_copy &copy) {
  const auto &[to, from, size] = copy;
  struct pitches {
    std::uint64_t row, slice;
  };
  const auto pitches_of = [&](const backend::strided_memory &side) -> pitches {
    const std::uint64_t row = size.rows > 1 ? side.row_pitch_bytes : size.row_bytes;
    return {row, size.slices > 1 ? side.slice_pitch_bytes : row * size.rows};
  };
  // Regions are described, and may be addressed, in 32 bits. Drivers count a slice in rows.
  const auto suits = [&](const pitches &side) {
    return side.row >= size.row_bytes && side.slice >= side.row * size.rows &&
           side.slice % side.row == 0 && side.slice * size.slices <= most_region_bytes;
  };
  const pitches there = pitches_of(to), here = pitches_of(from);
  if (!suits(there) || !suits(here)) return false;

  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  const ze_copy_region_t region{
      0, 0, 0, narrow(size.row_bytes), narrow(size.rows), narrow(size.slices)};
  enqueue({}, api.zeCommandListAppendMemoryCopyRegion, to.first, &region, narrow(there.row),
          narrow(there.slice), from.first, &region, narrow(here.row), narrow(here.slice));
  return true;
}

void stream::fill_run(void *first, std::span<const std::byte> pattern, std::size_t bytes) {
  // The specification does not say that the driver reads the pattern during the call.
  std::byte *const lasting = pinned_bytes(pattern.size());
  std::ranges::copy(pattern, lasting);
  route how;
  // A single byte travels in the command.
  if (pattern.size() > 1) {
    if (!m_fills) m_fills = m_owner.borrow_list();
    how.aside = ++m_fill_count % most_fills_in_list == 0 ? std::exchange(m_fills, {}) : m_fills;
  }
  enqueue(how, api.zeCommandListAppendMemoryFill, first, lasting, pattern.size(), bytes);
}

void stream::launch(launchable &code, const spirv_common::sizes &group,
                    const spirv_common::sizes &group_count, bool prints) {
  const auto narrow = [](std::uint64_t value) {
    if (value > ~std::uint32_t{0})
      throw backend::error(backend::failure::invalid_launch, "Level Zero counts groups in 32 bits");
    return static_cast<std::uint32_t>(value);
  };
  m_owner.call(api.zeKernelSetGroupSize, code.kernel.get(), narrow(group[0]), narrow(group[1]),
               narrow(group[2]));
  const ze_group_count_t count{narrow(group_count[0]), narrow(group_count[1]),
                               narrow(group_count[2])};
  route how{.reach = prints ? scope::host : scope::device, .prints = prints};
  if (code.follows_shared_pointers && m_owner.traits().moves_shared_memory) {
    if (!m_open_kernels) m_open_kernels = m_owner.make_list(m_owner.queue_group, m_priority);
    how.aside = m_open_kernels;
  }
  enqueue(how, api.zeCommandListAppendLaunchKernel, code.kernel.get(), &count);
}

void stream::run(spirv_common::function &compiled, const spirv_common::dispatch &work) {
  auto &code = static_cast<function &>(compiled);
  const std::lock_guard lock(code.mutex);
  const spirv_common::launch_argument first(work.parameters, code.header);
  code.set_argument(abi::spirv_launch_argument, first.words.data(), first.bytes);
  if (work.spilled_closure)
    code.set_argument(abi::spirv_closure_argument, static_cast<const void *>(&work.spilled_closure),
                      sizeof work.spilled_closure);
  else
    code.set_argument(abi::spirv_closure_argument, work.closure.data(), work.closure.size());
  if (work.local_bytes != 0)
    code.set_argument(abi::spirv_local_argument, nullptr, work.local_bytes);
  for (std::uint32_t index = code.first_pointer_argument(); void *const &address : work.pointers)
    code.set_argument(index++, address ? static_cast<const void *>(&address) : nullptr,
                      sizeof address);
  launch(code, work.group, work.group_count, (code.header.flags & abi::spirv_prints) != 0);
}

// These are hints, so a refusal is no error. They take no events, so a barrier follows them:
// otherwise the memory could be freed before the driver has got to them.
template <class Hint> void stream::hint(const Hint &append_hint) {
  const command in_progress(m_progress);
  const std::lock_guard lock(m_mutex);
  if (!m_list) return;
  append_hint();
  m_owner.call(api.zeCommandListAppendBarrier, m_list, nullptr, 0U, nullptr);
  if (m_in_use.size() >= 2 * most_in_batch) end_of_work();
  append_barrier(scope::device);
}

void stream::prefetch(const void *first, std::size_t bytes) {
  hint([&] { m_owner.attempt(api.zeCommandListAppendMemoryPrefetch, m_list, first, bytes); });
}

void stream::advise(const void *first, std::size_t bytes, int advice) {
  if (advice < 0 || advice > ZE_MEMORY_ADVICE_BIAS_UNCACHED) return;
  hint([&] {
    m_owner.attempt(api.zeCommandListAppendMemAdvise, m_list, m_owner.handle, first, bytes,
                    static_cast<ze_memory_advice_t>(advice));
  });
}

std::unique_ptr<backend::marker> stream::mark(backend::timing kind) {
  m_owner.require_usable();
  if (m_is_exposed) const command users_work(m_progress);
  const std::lock_guard lock(m_mutex);
  if (kind == backend::timing::untimed)
    return std::make_unique<marker>(m_owner, end_of_work(), here());

  const epoch origin = m_owner.current_epoch();
  const event_ref written = m_owner.within().take_event(scope::host);
  append({}, written, api.zeCommandListAppendWriteGlobalTimestamp, written->timestamp);
  close_batch();
  return std::make_unique<marker>(m_owner, written, here(), origin);
}

void stream::wait_for(backend::marker &done) {
  const command in_progress(m_progress);
  const auto &awaited = static_cast<marker &>(done);
  enqueue({.awaited = awaited.signal()}, api.zeCommandListAppendBarrier);
  if (awaited.where.line) m_progress.follow(*awaited.where.line, awaited.where.position);
}

void stream::synchronize() {
  if (!m_owner.driver_has_stopped()) mark({})->wait();
}

bool stream::idle() {
  if (m_owner.driver_has_stopped()) return true;
  std::unique_lock lock(m_mutex);
  if (!m_is_exposed) {
    const spirv_common::place end = here();
    const bool is_done = !m_last || m_owner.is_signalled(end_of_work()->handle);
    lock.unlock();
    if (is_done) m_owner.collect_text();
    return end.note(is_done);
  }
  if (!m_batches.empty() && !m_owner.is_signalled(m_batches.back().end->handle)) return false;
  lock.unlock();
  return is_users_work_done();
}

backend::native_handle stream::native() {
  const std::lock_guard lock(m_mutex);
  // What the user appends next must follow the work so far.
  if (!m_is_exposed && m_last) append_barrier(scope::device);
  m_is_exposed = true;
  return m_list ? to_native(m_list) : to_native(m_queue) | abi::handle_is_command_queue;
}

} // namespace sheaf::level_zero
