// SHEAF_VERIFY: a copy or fill takes its usual way through the back end, and is then read back. A
// wrong byte is printed at once and fails the command.
#include "runtime/core/hosted_operation.hpp"
#include "runtime/core/memory_operations.hpp"

#include <algorithm>
#include <cstdio>

namespace sheaf::core {
namespace {

using backend::extent;
using backend::strided_memory;

constexpr std::size_t piece_bytes = 1 << 20;

/// Part of a box: whole rows of one slice, or part of one row.
struct piece {
  std::size_t column, row, slice;
  extent size;
};

/// Host memory is read directly, as the program would read it, so bytes that are still on their way
/// count as wrong.
void read(device &where, strided_memory from, const piece &part, std::vector<std::byte> &into) {
  const std::size_t width = part.size.row_bytes;
  into.resize(part.size.total_bytes());
  from = from.moved(part.column, part.row, part.slice);
  if (from.kind == backend::memory_kind::device && !where.properties.shares_host_memory) {
    const bool is_one_run = !from.is_opaque() && from.row_pitch_bytes == width;
    return where.driver.copy_now(
        {{into.data(), width}, from, is_one_run ? extent{into.size()} : part.size});
  }
  for (std::size_t row = 0; row < part.size.rows; ++row)
    std::copy_n(from.row(row, 0), width, &into[row * width]);
}

/// `expect(piece, bytes)` supplies what the piece should hold.
template <class Expect>
void compare(device &where, const strided_memory &destination, extent size, const Expect &expect) {
  std::vector<std::byte> found, wanted;
  const extent tile = size.tile_within(piece_bytes);
  size.for_each_tile(tile, [&](std::size_t column, std::size_t row, std::size_t slice, extent own) {
    const piece part{column, row, slice, own};
    read(where, destination, part, found);
    expect(part, wanted);
    const auto [wrong, right] = std::ranges::mismatch(found, wanted);
    if (wrong == found.end()) return;

    const std::size_t at = wrong - found.begin();
    const std::size_t byte = column + at % part.size.row_bytes;
    const std::size_t line = row + at / part.size.row_bytes;
    char place[32] = "in an image";
    if (!destination.is_opaque())
      std::snprintf(place, sizeof place, "at %p",
                    static_cast<void *>(destination.row(line, slice) + byte));
    char text[200];
    std::snprintf(text, sizeof text,
                  "SHEAF_VERIFY found 0x%02x instead of 0x%02x %s, which is byte %zu of row "
                  "%zu of slice %zu, on ",
                  std::to_integer<unsigned>(*wrong), std::to_integer<unsigned>(*right), place, byte,
                  line, slice);
    throw backend::error(backend::failure::runtime, text + where.properties.name);
  });
}

class verified_operation final : public hosted_operation {
public:
  verified_operation(std::unique_ptr<operation> work, std::function<void(device &)> check)
      : hosted_operation(std::move(work)), m_check(std::move(check)) {}

  void run(queue &owner) override {
    if (m_inner->runs_on == place::stream) {
      milestone end;
      owner.timeline_for_host_task().enqueue(
          end, [&](backend::stream &line) { m_inner->enqueue(line); });
      end.wait();
      if (const fault cause = end.failure()) throw backend::error(*cause);
    } else {
      m_inner->run(owner);
    }
    try {
      m_check(owner.where);
    } catch (const backend::error &problem) {
      // The program may well end on the wrong data before it asks for its errors.
      std::fprintf(stderr, "sheaf: %s failed: %s\n", describe().c_str(), problem.what());
      throw;
    }
  }

private:
  std::function<void(device &)> m_check;
};

} // namespace

std::unique_ptr<operation> verified(std::unique_ptr<operation> copy,
                                    std::vector<backend::strided_copy> parts) {
  return std::make_unique<verified_operation>(
      std::move(copy), [parts = std::move(parts)](device &where) {
        for (const backend::strided_copy &each : parts)
          compare(where, each.destination, each.size,
                  [&](const piece &part, auto &wanted) { read(where, each.source, part, wanted); });
      });
}

std::unique_ptr<operation> verified(std::unique_ptr<operation> fill,
                                    const backend::pattern_fill &description) {
  return std::make_unique<verified_operation>(std::move(fill), [description](device &where) {
    const std::span pattern = description.pattern;
    compare(where, description.destination, description.size, [&](const piece &part, auto &wanted) {
      wanted.resize(part.size.total_bytes());
      for (std::size_t at = 0; at < wanted.size(); ++at)
        wanted[at] = pattern[(part.column + at % part.size.row_bytes) % pattern.size()];
    });
  });
}

} // namespace sheaf::core
