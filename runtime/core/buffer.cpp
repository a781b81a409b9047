#include "runtime/core/buffer.hpp"

#include "runtime/core/deadlock.hpp"
#include "runtime/core/hooks.hpp"
#include "runtime/core/memory_operations.hpp"
#include "runtime/core/reclaimer.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/usm.hpp"
#include "support/system/huge_pages.hpp"

#include <algorithm>
#include <cstring>

namespace sheaf::core {
namespace {

constexpr std::size_t least_readers_kept = 16;

[[noreturn]] void throw_no_room(std::size_t bytes, const std::string &where) {
  throw backend::error(backend::failure::out_of_memory, "there is no room for a buffer of " +
                                                            std::to_string(bytes) + " bytes on " +
                                                            where);
}

void depend(dependency_list &dependencies, const command_ref &on, need needs) {
  if (!on || (on->is_known_complete() && (needs == need::order || !on->failure()))) return;
  if (!dependencies.empty() && dependencies.back().on == on)
    dependencies.back().needs = std::max(dependencies.back().needs, needs);
  else
    dependencies.push_back({on, needs});
}

/// Keeps the list short: on each timeline, the latest reader stands for all.
void add_reader(std::vector<command_ref> &readers, const command_ref &latest) {
  // A reader that is dropped at once needs no marker.
  if (!readers.empty() && readers.back()->has(command::issued) && latest->has(command::issued) &&
      readers.back()->end.on() == latest->end.on() &&
      readers.back()->end.position() <= latest->end.position())
    readers.pop_back();
  if (readers.size() == readers.capacity()) {
    // Held readers reach their timelines in any order, so this takes two passes.
    std::map<const timeline *, std::uint64_t> furthest;
    for (const command_ref &reader : readers)
      if (reader->has(command::issued)) {
        std::uint64_t &position = furthest[reader->end.on()];
        position = std::max(position, reader->end.position());
      }
    std::erase_if(readers, [&](const command_ref &reader) {
      return reader->is_known_complete() ||
             (reader->has(command::issued) && reader->end.position() < furthest[reader->end.on()]);
    });
    readers.reserve(std::max(2 * readers.size(), least_readers_kept));
  }
  readers.push_back(latest);
}

} // namespace

buffer_storage::buffer_storage(options chosen)
    : m_options(std::move(chosen)), m_segments{{0, {}}},
      m_expects_write_back(m_options.initial != nullptr) {
  if (m_options.initial) m_segments[0].replicas.push_back({nullptr, {}});
}

buffer_storage::~buffer_storage() {
  hooks::tell<&hook::dropped_buffer>(this);
  m_rescuer.reset();
  if (m_own_host_memory) m_device_memory.emplace_back(nullptr, std::move(m_own_host_memory));
  for (auto &[space, memory] : m_device_memory)
    release_after({std::move(memory), m_options.bytes,
                   space ? space->pool_for(backend::memory_kind::device) : memory_pool::host()},
                  users());
}

std::byte *buffer_storage::allocate_on_host() {
  const auto &[bytes, alignment, initial, may_work_in_place, allocate] = m_options;
  if (initial && may_work_in_place && reinterpret_cast<std::uintptr_t>(initial) % alignment == 0) {
    m_region_in_place.emplace(initial, bytes);
    return static_cast<std::byte *>(const_cast<void *>(initial));
  }

  if (!allocate)
    m_own_host_memory = allocate_pageable(bytes, alignment);
  else if (std::shared_ptr<void> users = allocate(alignment))
    m_own_host_memory = with_known_region(std::move(users), bytes);
  if (!m_own_host_memory) throw_no_room(bytes, "the host");
  if (initial) {
    expect_dense_use(m_own_host_memory.get(), bytes);
    std::memcpy(m_own_host_memory.get(), initial, bytes);
  }
  return static_cast<std::byte *>(m_own_host_memory.get());
}

std::byte *buffer_storage::allocate_in(device *space) {
  if (m_options.bytes == 0) return nullptr;
  if (!space) return m_host ? m_host : m_host = allocate_on_host();

  for (const auto &[owner, memory] : m_device_memory)
    if (owner == space) return static_cast<std::byte *>(memory.get());
  auto memory =
      allocate_on(*space, backend::memory_kind::device, m_options.bytes, m_options.alignment);
  if (!memory) throw_no_room(m_options.bytes, space->properties.name);
  if (!m_rescuer) m_rescuer.emplace([this] { rescue(); });
  return static_cast<std::byte *>(
      m_device_memory.emplace_back(space, std::move(memory)).second.get());
}

backend::strided_memory buffer_storage::side_in(device *space, std::size_t offset) {
  return {.first = allocate_in(space) + offset,
          .kind = space ? backend::memory_kind::device : backend::memory_kind::pageable,
          .owner = space ? &space->driver : nullptr};
}

backend::strided_memory buffer_storage::memory_in(device *space) {
  const std::lock_guard lock(m_mutex);
  return side_in(space, 0);
}

void buffer_storage::leave_initial_untouched() {
  const std::lock_guard lock(m_mutex);
  m_options.may_work_in_place = false;
}

void buffer_storage::raise_alignment(std::size_t alignment) {
  const std::lock_guard lock(m_mutex);
  m_options.alignment = std::max(m_options.alignment, alignment);
}

void buffer_storage::expect_write_back() {
  const std::lock_guard lock(m_mutex);
  m_expects_write_back = true;
}

/// Copies the data that only a device holds, but not into the host's copy: that may be the user's
/// memory, which a leaked buffer outlives.
void buffer_storage::rescue() {
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock || !m_expects_write_back) return;
  std::shared_ptr<std::byte[]> spare;
  for (auto part = m_segments.begin(); part != m_segments.end(); ++part) {
    const std::size_t first = part->first;
    recycled_vector<replica> &replicas = part->second.replicas;
    if (replicas.empty() || !std::ranges::all_of(replicas, &replica::space)) continue;
    replica &original = replicas.front();
    if (!original.source->poll()) continue;
    if (!spare) spare = std::make_unique_for_overwrite<std::byte[]>(m_options.bytes);
    original.space->driver.copy_now(
        {{spare.get() + first}, side_in(original.space, first), {end_of(part) - first}});
    original.rescued = spare;
  }
}

std::size_t buffer_storage::end_of(segment_map::const_iterator part) const {
  return ++part != m_segments.end() ? part->first : m_options.bytes;
}

bool buffer_storage::was_written() {
  const std::lock_guard lock(m_mutex);
  return m_was_written;
}

std::shared_ptr<mailbox> buffer_storage::writer_errors() {
  const std::lock_guard lock(m_mutex);
  return m_writer_errors.lock();
}

std::vector<command_ref> buffer_storage::users() const {
  std::vector<command_ref> all;
  for (const auto &[first, part] : m_segments) {
    for (const replica &each : part.replicas)
      if (each.source) all.push_back(each.source);
    all.insert(all.end(), part.readers.begin(), part.readers.end());
    for (const lease &each : part.leases) all.push_back(each.held);
  }
  return all;
}

std::vector<device *> buffer_storage::devices_of_users() {
  const std::lock_guard lock(m_mutex);
  std::vector<device *> found;
  for (const command_ref &user : users())
    if (user->where) found.push_back(user->where);
  return found;
}

void buffer_storage::wait_for_users() {
  std::unique_lock lock(m_mutex);
  const std::vector<command_ref> all = users();
  lock.unlock();
  const observed_wait traced("buffer destructor");
  for (const command_ref &user : all) {
    refuse_deadlock(*user);
    user->wait_for_results();
  }
  hooks::tell<&hook::saw_buffer_idle>(this);
}

/// Returns the segment that starts at `offset`.
auto buffer_storage::split_at(std::size_t offset) -> segment_map::iterator {
  if (offset == m_options.bytes) return m_segments.end();
  const auto after = m_segments.upper_bound(offset);
  return m_segments.try_emplace(after, offset, std::prev(after)->second);
}

/// Returns the command after which the segment is up to date in `space`.
command_ref buffer_storage::bring(segment_map::iterator part, device *space) {
  recycled_vector<replica> &replicas = part->second.replicas;
  if (replicas.empty()) return {};
  if (const auto found = std::ranges::find(replicas, space, &replica::space);
      found != replicas.end()) {
    if (found == replicas.begin() || !found->source->failure()) return found->source;
    replicas.erase(found); // The copy failed, but its original may be sound.
  }

  // Between two devices, the data goes through the host.
  device *const origin = space ? nullptr : replicas.front().space;
  dependency_list before;
  depend(before, bring(part, origin), need::results);
  for (const lease &each : part->second.leases)
    if (each.writes) depend(before, each.held, need::order);

  const std::size_t first = part->first;
  const std::size_t last = end_of(part);
  if (origin && replicas.front().rescued) {
    std::memcpy(allocate_in(nullptr) + first, &replicas.front().rescued[first], last - first);
    return replicas.emplace_back(replica{nullptr, replicas.front().source}).source;
  }

  backend::strided_copy copy{side_in(space, first), {}, {last - first}};
  if (origin || m_host)
    copy.source = side_in(origin, first);
  else
    copy.source.first = static_cast<std::byte *>(const_cast<void *>(m_options.initial)) + first;

  if (origin && m_own_host_memory) expect_dense_use(copy.destination.first, last - first);
  device &mover = space ? *space : *origin;
  replicas.reserve(replicas.size() + 1);
  replicas.push_back({space, mover.transfer_queue().submit(make_copy(mover, copy), before)});
  return replicas.back().source;
}

auto buffer_storage::segments_of(const buffer_use &use)
    -> std::ranges::subrange<segment_map::iterator> {
  SHEAF_ASSERT(use.first <= use.last && use.last <= m_options.bytes);
  if (use.first == use.last) return {};
  if (use.last - use.first == m_options.bytes) return m_segments;
  return {split_at(use.first), split_at(use.last)};
}

void buffer_storage::follow_commands(const buffer_use &use, dependency_list &dependencies) {
  for (auto [next, end] = segments_of(use); next != end; ++next) {
    const segment &part = next->second;
    if (!use.discards) depend(dependencies, bring(next, use.space), need::results);
    if (!use.writes) continue;
    for (const replica &each : part.replicas) depend(dependencies, each.source, need::order);
    for (const command_ref &reader : part.readers) depend(dependencies, reader, need::order);
  }
}

/// `window` is null for a command.
void buffer_storage::follow_leases(const buffer_use &use, const host_window *window,
                                   dependency_list &dependencies) {
  for (const auto &[first, part] : segments_of(use))
    for (const lease &each : part.leases) {
      if (!use.writes && !each.writes) break;
      if (!window || window->overlaps(each.window)) depend(dependencies, each.held, need::order);
    }
}

void buffer_storage::record(const buffer_use &use, const command_ref &user) {
  const auto parts = segments_of(use);
  if (!use.writes || parts.empty()) {
    for (auto &[first, part] : parts) add_reader(part.readers, user);
    return;
  }
  segment &merged = parts.front().second;
  m_segments.erase(std::next(parts.begin()), parts.end());
  merged.replicas.assign(1, {use.space, user});
  merged.readers.clear();
  merged.leases.clear();
  m_was_written = true;
  if (user->errors) m_writer_errors = user->errors;
}

/// A later lease need not wait for `added`, so the commands that `added` waits for stay on record.
void buffer_storage::record_lease(const buffer_use &use, const lease &added) {
  for (auto &[first, part] : segments_of(use)) {
    std::vector<lease> &leases = part.leases;
    if (leases.size() == leases.capacity()) {
      std::erase_if(leases, [](const lease &each) { return !each.held->is_held(); });
      leases.reserve(2 * leases.size());
    }
    leases.insert(
        added.writes ? std::ranges::partition_point(leases, &lease::writes) : leases.end(), added);
    if (!use.writes) continue;
    replica on_host{nullptr, {}};
    for (replica &each : part.replicas)
      if (!each.space && !use.discards)
        on_host.source = std::move(each.source);
      else if (each.source && !each.source->is_known_complete())
        add_reader(part.readers, each.source);
    part.replicas.assign(1, on_host);
    m_was_written = true;
  }
}

command_ref buffer_storage::admit(queue &to, std::unique_ptr<operation> &work,
                                  std::span<buffer_use> uses, dependency_list &dependencies,
                                  barrier kind) {
  // All threads lock buffers in the same order.
  std::ranges::sort(uses, std::less(), &buffer_use::storage);
  recycled_vector<std::unique_lock<std::mutex>> locks;
  locks.reserve(uses.size());
  for (const buffer_use &use : uses)
    if (locks.empty() || locks.back().mutex() != &use.storage->m_mutex)
      locks.emplace_back(use.storage->m_mutex);

  // A writer usually follows one writer and one reader.
  dependencies.reserve(dependencies.size() + 2 * uses.size());
  for (const buffer_use &use : uses) {
    use.storage->follow_commands(use, dependencies);
    use.storage->follow_leases(use, nullptr, dependencies);
  }
  command_ref admitted = to.admit(work, dependencies, kind);
  for (const buffer_use &use : uses) use.storage->record(use, admitted);
  return admitted;
}

/// Runs before the use is recorded, so that a refusal changes nothing.
void buffer_storage::refuse_deadlock_of(const buffer_use &use, const host_window &window) {
  dependency_list before;
  {
    const std::lock_guard lock(m_mutex);
    follow_commands(use, before);
    follow_leases(use, &window, before);
  }
  for (const dependency &earlier : before) refuse_deadlock(*earlier.on, waiter::host_accessor);
}

command_ref buffer_storage::acquire(const buffer_use &use, const host_window &window,
                                    const void *accessor) {
  command_ref held = command::make(nullptr, nullptr);
  hooks::stamp(*held, "host access");
  const observed_wait traced("host access", held->stamp.number);
  if (host_accessors_alive.load() != 0) use.storage->refuse_deadlock_of(use, window);

  held->is_up_to_user = true;
  held->behind_accessor = std::make_shared<host_accessor_origin>(accessor);
  held->pending = std::make_unique<backlog>();
  dependency_list &before = held->pending->dependencies;
  const auto admit = [&](checker_note note) {
    held->checked = std::move(note);
    const std::lock_guard lock(use.storage->m_mutex);
    use.storage->follow_commands(use, before);
    use.storage->follow_leases(use, &window, before);
    use.storage->record_lease(use, {held, use.writes, window});
  };
  if (hooks::checker())
    hooks::checker()->request_host_access(
        as_checked(use, use.storage->memory_in(nullptr).first + use.first), admit);
  else
    admit(nullptr);

  hooks::tell<&hook::admitted>(*held, nullptr, std::size_t{0}, before);

  for (const auto &[earlier, needs] : before) {
    earlier->wait_for_results();
    if (const fault cause = needs == need::results ? earlier->failure() : nullptr) {
      held->behind_accessor->is_alive.store(false);
      advance(held);
      throw backend::error(cause->kind(), "the buffer's contents were lost, because an earlier "
                                          "command failed: " +
                                              std::string(cause->what()));
    }
  }
  before.clear();
  hooks::tell<&hook::began_host_access>(*held);
  ++host_accessors_alive;
  return held;
}

void buffer_storage::release(command_ref held) {
  --host_accessors_alive;
  held->behind_accessor->is_alive.store(false);
  hooks::tell<&hook::ended_host_access>(*held);
  advance(std::move(held));
}

} // namespace sheaf::core
