#include "runtime/backends/cuda/printer.hpp"

#include "runtime/backends/cuda/print_format.hpp"
#include "support/system/threads.hpp"

#include <bitset>
#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

namespace sheaf::cuda {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::microseconds shortest_pause = 50us, longest_pause = 20ms;

} // namespace

void printer::reader::take(const abi::print_slot &slot, std::uint64_t number, std::string &text) {
  const std::string_view bytes(reinterpret_cast<const char *>(slot.words), sizeof slot.words);
  if (slot.parts == 1) return append_formatted(text, bytes);
  const std::uint64_t first = number - slot.part;
  partial_record &record = m_partial[first];
  record.bytes.resize(std::max(record.bytes.size(), (slot.part + std::size_t{1}) * bytes.size()));
  record.bytes.replace(slot.part * bytes.size(), bytes.size(), bytes);
  if (++record.parts != slot.parts) return;
  append_formatted(text, record.bytes);
  m_partial.erase(first);
}

// Skips slots that are still being written, since no finished record can be ordered after them. So
// the reader never waits for a kernel, not even for one that has faulted half way through a record.
bool printer::reader::read() {
  const std::lock_guard lock(mutex);
  if (!ring || std::atomic_ref(ring->is_used).load() == 0) return false;
  constexpr std::uint64_t taken = std::uint64_t{1} << 63;
  constexpr std::uint64_t count = abi::print_ring::slot_count;
  const std::uint64_t start = ring->released;
  const auto slot_at = [&](std::uint64_t number) -> abi::print_slot & {
    return ring->slots[number % count];
  };
  // From the newest back, so that whatever came before a record that is seen is seen too.
  std::bitset<count> is_written;
  for (std::uint64_t number = start + count; number-- > start;)
    is_written[number - start] =
        (std::atomic_ref(slot_at(number).stamp).load(std::memory_order_acquire) & ~taken) ==
        number + 1;

  std::uint64_t released = start;
  std::string text;
  for (std::uint64_t number = start; number < start + count; ++number) {
    if (!is_written[number - start]) continue;
    abi::print_slot &slot = slot_at(number);
    if ((slot.stamp & taken) == 0) take(slot, number, text);
    slot.stamp |= taken;
    if (released == number) ++released;
  }
  std::atomic_ref(ring->released).store(released, std::memory_order_release);
  if (!text.empty()) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    // A failed assertion may end the process next.
    std::fflush(stdout);
  }
  return released != start;
}

// The thread outlasts its users for a while, or a loop of launches and waits would start one each
// time round.
void printer::reader::serve() {
  for (auto pause = shortest_pause;;) {
    std::this_thread::sleep_for(pause);
    if (const std::lock_guard lock(mutex); (users == 0 && pause == longest_pause) || !ring) {
      has_thread = false;
      return;
    }
    pause = std::min(2 * pause, longest_pause);
    while (read()) pause = shortest_pause;
  }
}

printer::printer(context &gpu) : m_gpu(gpu) {
  gpu.before_driver_stops([weak = std::weak_ptr(m_reader)] {
    const auto last = weak.lock();
    if (!last) return;
    last->read();
    const std::lock_guard lock(last->mutex);
    last->ring = nullptr;
  });
}

printer::~printer() {
  const std::lock_guard lock(m_reader->mutex);
  if (void *const ring = std::exchange(m_reader->ring, nullptr))
    m_gpu.release(m_gpu.api.free_host, ring);
  if (m_counts) m_gpu.release(m_gpu.api.free_device, static_cast<void *>(m_counts));
}

// Zeroes the counts on a stream of their own, so that the fill waits for no work and is done before
// any kernel prints.
void printer::make_counts() {
  const driver &api = m_gpu.api;
  if (!m_counts)
    m_gpu.call(api.allocate_device, reinterpret_cast<void **>(&m_counts), sizeof *m_counts);
  stream_handle line = nullptr;
  m_gpu.call(api.stream_create, &line, stream_non_blocking);
  const status result = m_gpu.attempt(api.set_8, m_counts, std::uint8_t{0}, sizeof *m_counts, line);
  m_gpu.call(api.stream_synchronize, line);
  m_gpu.release(api.stream_destroy, line);
  if (result != status::success) api.fail(result, api.set_8.symbol);
}

abi::print_channel printer::enter() {
  m_gpu.throw_if_lost();
  const std::lock_guard lock(m_reader->mutex);
  if (!m_reader->ring) {
    make_counts();
    void *memory = nullptr;
    m_gpu.call(m_gpu.api.allocate_host, &memory, sizeof(abi::print_ring), host_portable_and_mapped);
    m_reader->ring = new (memory) abi::print_ring();
  }
  if (!m_reader->has_thread && !start_thread("sheaf-printf", [own = m_reader] { own->serve(); }))
    throw backend::error(backend::failure::runtime,
                         "the system refuses the thread that would print the kernel's text");
  m_reader->has_thread = true;
  ++m_reader->users;
  m_is_needed.store(true, std::memory_order_release);
  return {m_reader->ring, m_counts};
}

void printer::leave() {
  const std::lock_guard lock(m_reader->mutex);
  if (--m_reader->users == 0) m_is_needed.store(false, std::memory_order_release);
}

} // namespace sheaf::cuda
