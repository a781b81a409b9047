// Copies that the driver is not trusted with.
//
// A driver that is given pageable memory pins or shadows it by whole pages. Two copies to
// neighbouring bytes, on different streams, can then undo each other, and either may be called
// complete before its bytes are back. So drivers see only pinned memory of ours.
#include "runtime/backends/spirv_common/device.hpp"

#include <cstring>

namespace sheaf::spirv_common {
namespace {

using backend::memory_kind;
using backend::strided_copy;
using backend::strided_memory;

constexpr std::size_t most_tile_bytes = 2 << 20;

void copy_on_host(const strided_copy &copy) {
  copy.size.for_each_row([&](std::size_t row, std::size_t slice) {
    std::memmove(copy.destination.row(row, slice), copy.source.row(row, slice),
                 copy.size.row_bytes);
  });
}

} // namespace

/// Moves tiles through two pinned blocks in turn, so that the host and the device work at once.
class device::staged_copy {
public:
  staged_copy(device &owner, const strided_copy &whole)
      : m_owner(owner), m_whole(whole), m_source(owner, whole.source),
        m_destination(owner, whole.destination) {}

  void run() {
    const auto &[to, from, size] = m_whole;
    if (!m_source.mover && !m_destination.mover) return copy_on_host(m_whole);
    const backend::extent tile = size.tile_within(most_tile_bytes);
    m_tile_bytes = tile.total_bytes();

    std::size_t count = 0;
    size.for_each_tile(tile, [&](auto column, auto row, auto slice, auto part) {
      start(m_slots[count++ % 2],
            {to.moved(column, row, slice), from.moved(column, row, slice), part});
    });
    for (slot &each : m_slots) finish(each);
  }

private:
  /// One end of the copy. The host accesses the memory directly unless the end has a `mover`.
  struct end {
    end(device &owner, const strided_memory &side) {
      if (side.kind == memory_kind::host || owner.needs_staging(side)) return;
      mover = owner.is_on_another_card(side) ? static_cast<device *>(side.owner) : &owner;
      line = mover->borrow_copy_stream();
    }
    end(const end &) = delete;
    end &operator=(const end &) = delete;
    ~end() {
      if (!line) return;
      try {
        // After a failure, earlier tiles may still be on their way.
        if (std::uncaught_exceptions() != 0) line->synchronize();
        mover->return_copy_stream(std::move(line));
      } catch (const std::exception &) {
        static_cast<void>(line.release()); // Only idle streams may be destroyed.
      }
    }

    device *mover = nullptr;
    std::unique_ptr<backend::stream> line;
  };

  struct slot {
    std::shared_ptr<std::byte> memory;
    std::unique_ptr<backend::marker> in_use;
    /// What the host has left to do when the device is done.
    std::optional<strided_copy> rest;
  };

  void start(slot &through, const strided_copy &tile) {
    finish(through);
    if (!through.memory) through.memory = m_owner.take(memory_kind::host, m_tile_bytes);
    const strided_memory pinned{through.memory.get(), tile.size.row_bytes, 0, memory_kind::host,
                                &m_owner};
    const strided_copy in{pinned, tile.source, tile.size}, out{tile.destination, pinned, tile.size};

    if (m_source.line)
      m_source.line->copy(in);
    else
      copy_on_host(in);
    if (m_destination.line) {
      if (m_source.line) m_source.line->synchronize();
      m_destination.line->copy(out);
    } else {
      through.rest = out;
    }
    through.in_use = (m_destination.line ? m_destination : m_source).line->mark({});
  }

  static void finish(slot &busy) {
    if (const auto done = std::move(busy.in_use)) done->wait();
    if (busy.rest) copy_on_host(*busy.rest);
    busy.rest.reset();
  }

  device &m_owner;
  const strided_copy &m_whole;
  std::size_t m_tile_bytes = 0;
  /// Declared before the ends, whose destructors wait for the work that uses the slots.
  slot m_slots[2];
  end m_source, m_destination;
};

bool device::needs_staging(const strided_memory &side) const {
  return side.kind == memory_kind::pageable && !m_properties.shares_host_memory &&
         !is_native_memory(side.first);
}

// Neither API promises that one card can reach another's memory, even if that memory is shared.
bool device::is_on_another_card(const strided_memory &side) const {
  return (side.kind == memory_kind::device || side.kind == memory_kind::shared) &&
         !m_properties.shares_host_memory &&
         static_cast<const device *>(side.owner)->m_root != m_root;
}

bool device::can_enqueue(const strided_copy &copy) const {
  if (is_on_another_card(copy.source) || is_on_another_card(copy.destination) ||
      needs_staging(copy.destination))
    return false;
  return (copy.size.is_one_row() && copy.size.row_bytes <= most_inline_bytes) ||
         !needs_staging(copy.source);
}

bool device::can_fill(const strided_memory &destination) const {
  return backend::device::can_fill(destination) && !is_on_another_card(destination);
}

void device::copy_now(const strided_copy &copy) {
  if (m_properties.shares_host_memory) return copy_on_host(copy);
  staged_copy(*this, copy).run();
}

std::unique_ptr<backend::stream> device::borrow_copy_stream() {
  std::unique_lock lock(m_mutex);
  if (m_copy_streams.empty()) {
    lock.unlock();
    return make_stream();
  }
  auto idle = std::move(m_copy_streams.back());
  m_copy_streams.pop_back();
  return idle;
}

void device::return_copy_stream(std::unique_ptr<backend::stream> idle) {
  const std::lock_guard lock(m_mutex);
  m_copy_streams.push_back(std::move(idle));
}

} // namespace sheaf::spirv_common
