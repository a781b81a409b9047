// Copies and fills, shared among threads when they are large.
#include "runtime/backends/cpu/pool.hpp"
#include "runtime/backends/cpu/stream.hpp"
#include "support/system/huge_pages.hpp"

#include <algorithm>
#include <array>

namespace sheaf::backend::cpu {
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t piece_bytes = 32 << 10;
constexpr std::size_t least_shared_bytes = 128 << 10;
constexpr std::size_t bytes_per_tick = 4;

/// Also prefetches from `next`: the processor guesses neither the next page nor the next row.
void copy_past_cache(std::byte *to, const std::byte *from, std::size_t bytes,
                     const std::byte *next) {
  const std::size_t head = std::min(-reinterpret_cast<std::uintptr_t>(to) % line_bytes, bytes);
  std::memcpy(to, from, head);
  std::size_t at = head;
  for (; at + line_bytes <= bytes; at += line_bytes) {
    __builtin_prefetch(next + at, 0, 2);
    for (std::size_t part = at; part < at + line_bytes; part += 16)
      stream_16_bytes(to + part, from + part);
  }
  std::memcpy(to + at, from + at, bytes - at);
}

/// Writes a box. Its units are pieces of rows.
class box_task : public task {
public:
  bool run(work_queue &queue, runner &thread) noexcept final {
    const std::size_t bytes = m_size.total_bytes();
    const std::uint64_t units = m_pieces_per_row * m_size.rows * m_size.slices;
    if (bytes < least_shared_bytes)
      run_units(this, thread, 0, units);
    else
      queue.threads().run({&run_units, this, units, 1, bytes / bytes_per_tick}, thread);
    return true;
  }

protected:
  /// Pieces start at multiples of `element_bytes`.
  box_task(extent size, std::size_t element_bytes, std::size_t cache_bytes)
      : m_size(size),
        m_piece_bytes(std::max<std::size_t>(piece_bytes / element_bytes, 1) * element_bytes),
        m_pieces_per_row((size.row_bytes + m_piece_bytes - 1) / m_piece_bytes),
        m_bypasses_cache(size.total_bytes() > cache_bytes && size.row_bytes >= 16 * line_bytes) {}

  virtual void write(std::size_t row, std::size_t slice, std::size_t offset,
                     std::size_t bytes) const = 0;

  bool bypasses_cache() const { return m_bypasses_cache; }
  void copy_bytes(std::byte *to, const std::byte *from, std::size_t bytes,
                  const std::byte *next = nullptr) const {
    if (m_bypasses_cache)
      copy_past_cache(to, from, bytes, next ? next : from + small_page_bytes);
    else
      std::memmove(to, from, bytes);
  }

private:
  static void run_units(const void *context, runner &, std::uint64_t first,
                        std::uint64_t last) noexcept {
    const auto &self = *static_cast<const box_task *>(context);
    const std::uint64_t line = first / self.m_pieces_per_row;
    std::uint64_t piece = first % self.m_pieces_per_row;
    std::size_t row = line % self.m_size.rows;
    std::size_t slice = line / self.m_size.rows;
    for (std::uint64_t left = last - first; left != 0; piece = 0) {
      const std::uint64_t pieces = std::min(left, self.m_pieces_per_row - piece);
      const std::size_t offset = piece * self.m_piece_bytes;
      self.write(row, slice, offset,
                 std::min(pieces * self.m_piece_bytes, self.m_size.row_bytes - offset));
      left -= pieces;
      if (++row == self.m_size.rows) {
        row = 0;
        ++slice;
      }
    }
    // Streaming stores are not ordered by the atomic that will announce them.
    if (self.m_bypasses_cache) finish_streaming();
  }

  extent m_size;
  std::size_t m_piece_bytes;
  std::size_t m_pieces_per_row;
  bool m_bypasses_cache;
};

class copy_task final : public box_task {
public:
  copy_task(const std::byte *, const strided_copy &copy, std::size_t cache_bytes)
      : box_task(copy.size, 1, cache_bytes), m_destination(copy.destination), m_source(copy.source),
        m_has_short_rows(copy.size.rows > 1 && copy.size.row_bytes <= piece_bytes) {}

private:
  void write(std::size_t row, std::size_t slice, std::size_t offset,
             std::size_t bytes) const override {
    copy_bytes(m_destination.row(row, slice) + offset, m_source.row(row, slice) + offset, bytes,
               m_has_short_rows ? m_source.row(row + 1, slice) : nullptr);
  }

  strided_memory m_destination;
  strided_memory m_source;
  bool m_has_short_rows;
};

class fill_task final : public box_task {
public:
  fill_task(const std::byte *pattern, const pattern_fill &fill, std::size_t cache_bytes)
      : box_task(fill.size, fill.pattern.size(), cache_bytes), m_destination(fill.destination),
        m_pattern(pattern, fill.pattern.size()),
        m_is_one_byte(std::ranges::count(m_pattern, m_pattern[0]) == std::ssize(m_pattern)) {}

private:
  static constexpr std::size_t tile_bytes = 8 << 10;

  void write(std::size_t row, std::size_t slice, std::size_t offset,
             std::size_t bytes) const override {
    std::byte *to = m_destination.row(row, slice) + offset;
    if (m_is_one_byte && !bypasses_cache()) {
      std::memset(to, std::to_integer<int>(m_pattern[0]), bytes);
      return;
    }

    std::array<std::byte, tile_bytes> tile;
    std::span<const std::byte> source = m_pattern;
    if (m_pattern.size() <= tile_bytes / 2) {
      std::size_t length = m_pattern.size();
      std::memcpy(tile.data(), m_pattern.data(), length);
      for (; length < bytes && 2 * length <= tile_bytes; length *= 2)
        std::memcpy(tile.data() + length, tile.data(), length);
      source = {tile.data(), length};
    }
    for (std::size_t at = 0; at < bytes; at += source.size())
      copy_bytes(to + at, source.data(), std::min(source.size(), bytes - at));
  }

  strided_memory m_destination;
  std::span<const std::byte> m_pattern;
  bool m_is_one_byte;
};

} // namespace

void enqueue_copy(work_queue &queue, const strided_copy &copy, std::size_t cache_bytes) {
  if (copy.size.is_one_row()) expect_dense_use(copy.destination.first, copy.size.row_bytes);
  // The source needs room in the cache too.
  queue.enqueue<copy_task>({}, 1, copy, cache_bytes / 2);
}

void enqueue_fill(work_queue &queue, const pattern_fill &fill, std::size_t cache_bytes) {
  if (fill.size.is_one_row()) expect_dense_use(fill.destination.first, fill.size.row_bytes);
  queue.enqueue<fill_task>(fill.pattern, 1, fill, cache_bytes);
}

} // namespace sheaf::backend::cpu
