#include "runtime/core/memory_operations.hpp"

#include "runtime/core/queue.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace sheaf::core {
namespace {

using backend::extent;
using backend::strided_copy;
using backend::strided_memory;

/// Up to this size, handing a staged copy to another thread would add a tenth or more to its time.
constexpr std::size_t most_brief_bytes = 3 << 20;
constexpr std::size_t fill_tile_bytes = 1 << 20;

/// Merges slices, then rows, that are adjacent on every side.
void merge_adjacent(extent &size, std::initializer_list<strided_memory *> sides) {
  const auto all_sides = [&](auto holds) { return std::ranges::all_of(sides, holds); };
  if (!all_sides([](const strided_memory *side) { return !side->is_opaque(); })) return;
  const auto slices_become_rows = [&] {
    for (strided_memory *side : sides) side->row_pitch_bytes = side->slice_pitch_bytes;
    size.rows = std::exchange(size.slices, 1);
  };
  const auto merge_rows = [&] {
    if (all_sides(
            [&](const strided_memory *side) { return side->row_pitch_bytes == size.row_bytes; }))
      size.row_bytes *= std::exchange(size.rows, 1);
  };

  merge_rows();
  if (size.rows == 1) {
    slices_become_rows();
    merge_rows();
  } else if (all_sides([&](const strided_memory *side) {
               return side->slice_pitch_bytes == side->row_pitch_bytes * size.rows;
             })) {
    size.rows *= std::exchange(size.slices, 1);
  }
}

operation::place staging_place(std::size_t bytes) {
  return bytes <= most_brief_bytes ? operation::place::any_thread : operation::place::host_thread;
}

/// A copy or fill can fail when part of it is on the stream. Nothing keeps a failed command's
/// memory alive, so that part must end first.
template <class Action> void enqueue_in_parts(backend::stream &stream, const Action &add_parts) {
  try {
    add_parts();
  } catch (const std::exception &) {
    stream.synchronize();
    throw;
  }
}

class copy_operation final : public operation {
public:
  copy_operation(device &where, std::span<const strided_copy> parts,
                 std::shared_ptr<const void> owner)
      : m_owner(std::move(owner)) {
    name = "copy";
    bool is_staged = false;
    for (strided_copy part : parts) {
      if (part.size.total_bytes() == 0) continue;
      merge_adjacent(part.size, {&part.destination, &part.source});
      is_staged = is_staged || !where.driver.can_enqueue(part);
      bytes += part.size.total_bytes();
      m_parts.push_back(part);
    }
    if (is_staged) runs_on = staging_place(bytes);
    has_user_objects = m_owner != nullptr;
  }

  std::string describe() const override { return "a copy of " + std::to_string(bytes) + " bytes"; }

  void enqueue(backend::stream &stream) override {
    enqueue_in_parts(stream, [&] {
      for (const strided_copy &part : m_parts) stream.copy(part);
    });
  }
  bool list_work(std::vector<backend::graph_work> &work) const override {
    work.insert(work.end(), m_parts.begin(), m_parts.end());
    return true;
  }
  std::unique_ptr<operation> take_stream_part(device &where) override {
    if (m_parts.size() == 1) m_landing = where.driver.borrow_landing(m_parts[0]);
    if (!m_landing) return nullptr;
    strided_copy fetch = m_parts[0];
    fetch.destination = {m_landing.get(), 0, 0, backend::memory_kind::host, &where.driver};
    return std::make_unique<copy_operation>(where, std::span(&fetch, 1), nullptr);
  }
  void run(queue &owner) override {
    if (m_landing)
      std::memcpy(m_parts[0].destination.first, m_landing.get(), bytes);
    else
      for (const strided_copy &part : m_parts) owner.where.driver.copy_now(part);
  }

private:
  std::vector<strided_copy> m_parts;
  /// Where the stream's part puts the bytes.
  std::shared_ptr<std::byte> m_landing;
  std::shared_ptr<const void> m_owner;
};

class fill_operation final : public operation {
public:
  fill_operation(device &where, const backend::pattern_fill &fill)
      : m_pattern(reinterpret_cast<const char *>(fill.pattern.data()), fill.pattern.size()),
        m_fill{fill.destination, fill.size, std::as_bytes(std::span(m_pattern))} {
    name = "fill";
    bytes = fill.size.total_bytes();
    merge_adjacent(m_fill.size, {&m_fill.destination});
    if (!where.driver.can_fill(fill.destination)) runs_on = staging_place(bytes);
  }

  std::string describe() const override { return "a fill of " + std::to_string(bytes) + " bytes"; }

  std::span<const std::byte> pattern() const { return m_fill.pattern; }

  void enqueue(backend::stream &stream) override {
    enqueue_in_parts(stream, [&] { stream.fill(m_fill); });
  }
  bool list_work(std::vector<backend::graph_work> &work) const override {
    work.emplace_back(m_fill);
    return true;
  }

  /// Copies from a tile. Memory that Sheaf did not allocate may still be the device's, and then the
  /// host cannot write it.
  void run(queue &owner) override {
    const std::size_t unit = m_pattern.size();
    const extent shape = m_fill.size.tile_within(std::max(fill_tile_bytes / unit * unit, unit));
    std::vector<std::byte> tile(shape.total_bytes());
    for (std::size_t at = 0; at < tile.size(); at += unit)
      std::memcpy(&tile[at], m_pattern.data(), unit);
    m_fill.size.for_each_tile(shape, [&](auto column, auto row, auto slice, extent part) {
      owner.where.driver.copy_now(
          {m_fill.destination.moved(column, row, slice), {tile.data(), shape.row_bytes}, part});
    });
  }

private:
  /// A string, because a string holds the usual pattern without an allocation.
  std::string m_pattern;
  backend::pattern_fill m_fill;
};

class hint_operation final : public operation {
public:
  hint_operation(const void *first, std::size_t bytes, std::optional<int> advice)
      : m_first(first), m_bytes(bytes), m_advice(advice) {
    name = advice ? "mem_advise" : "prefetch";
  }

  std::string describe() const override { return name; }

  void enqueue(backend::stream &stream) override {
    if (m_advice)
      stream.advise(m_first, m_bytes, *m_advice);
    else
      stream.prefetch(m_first, m_bytes);
  }

private:
  const void *m_first;
  std::size_t m_bytes;
  std::optional<int> m_advice;
};

} // namespace

std::unique_ptr<operation> make_copy(device &where, std::span<const strided_copy> parts,
                                     std::shared_ptr<const void> owner) {
  auto copy = std::make_unique<copy_operation>(where, parts, std::move(owner));
  if (!settings::current().verify) return copy;
  std::vector<strided_copy> filled(parts.begin(), parts.end());
  std::erase_if(filled, [](const strided_copy &part) { return part.size.total_bytes() == 0; });
  return verified(std::move(copy), std::move(filled));
}

std::unique_ptr<operation> make_fill(device &where, const backend::pattern_fill &fill) {
  if (fill.size.total_bytes() == 0) return std::make_unique<no_operation>();
  auto work = std::make_unique<fill_operation>(where, fill);
  if (!settings::current().verify) return work;
  const backend::pattern_fill checked{fill.destination, fill.size, work->pattern()};
  return verified(std::move(work), checked);
}

std::unique_ptr<operation> make_prefetch(const void *first, std::size_t bytes) {
  return std::make_unique<hint_operation>(first, bytes, std::nullopt);
}

std::unique_ptr<operation> make_advice(const void *first, std::size_t bytes, int advice) {
  return std::make_unique<hint_operation>(first, bytes, advice);
}

} // namespace sheaf::core
