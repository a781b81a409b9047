#include "tests/level_zero/driver/transfers.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace test_ze {
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t most_held_lines = 64;
constexpr int unfinished = 0xee;

bool overlap(const char *one, std::size_t one_bytes, const char *other, std::size_t other_bytes) {
  return one < other + other_bytes && other < one + one_bytes;
}

/// None where marking the destination could spoil the source.
std::size_t held_bytes(const transfer &work) {
  const bool may_overlap = work.from.first && overlap(work.to.first, work.extent(work.to),
                                                      work.from.first, work.extent(work.from));
  return may_overlap ? 0 : std::min(work.width, line_bytes);
}

void fill(char *row, std::size_t width, const std::string &pattern) {
  for (std::size_t done = pattern.copy(row, width); done < width; done *= 2)
    std::memcpy(row + done, row, std::min(done, width - done));
}

/// The bytes of `other`'s first row that lie in the cache lines of `work`'s first row, but not in
/// it.
std::pair<char *, char *> neighbouring_bytes(const transfer &work, const transfer &other) {
  const auto offset = [](const char *at) {
    return reinterpret_cast<std::uintptr_t>(at) % line_bytes;
  };
  char *const first = work.to.first, *const end = first + work.width;
  char *const other_end = other.to.first + other.width;
  if (other_end <= first) return {std::max(other.to.first, first - offset(first)), other_end};
  if (other.to.first < end) return {};
  return {other.to.first, std::min(other_end, end + (line_bytes - offset(end)) % line_bytes)};
}

} // namespace

template <class Choose> void memory_system::write_back(Choose chosen) {
  std::erase_if(m_held, [&](const line &held) {
    if (!chosen(held)) return false;
    held.bytes.copy(held.first, held.bytes.size());
    return true;
  });
}

void memory_system::expose(const transfer &work, const stream &to) {
  write_back([&](const line &held) {
    const auto touches = [&](const layout &side) {
      return side.first && overlap(held.first, held.bytes.size(), side.first, work.extent(side));
    };
    return (!held.owner || held.owner == &to) && (touches(work.to) || touches(work.from));
  });
}

void memory_system::expose_all(const stream &to) {
  write_back([&](const line &held) { return !held.owner || held.owner == &to; });
}

void memory_system::flush(const stream &of, scope reach) {
  if (reach == scope::none) return;
  for (line &held : m_held)
    if (held.owner == &of) held.owner = nullptr;
  write_back([&](const line &held) {
    return !held.owner && (held.is_device_memory || reach == scope::host);
  });
}

void memory_system::forget(const char *first, std::size_t bytes) {
  std::erase_if(m_held, [&](const line &held) { return overlap(held.first, 1, first, bytes); });
}

void memory_system::start(const transfer &work, const stream &by) {
  expose(work, by);
  std::memset(work.to.first, unfinished, held_bytes(work));
  if (work.destination != ZE_MEMORY_TYPE_UNKNOWN) return;

  const auto remember = [](pageable_copy &copy, const transfer &other) {
    if (const auto [first, end] = neighbouring_bytes(*copy.work, other); first < end)
      copy.stale.push_back({first, {first, end}, nullptr, false});
  };
  pageable_copy fresh{&work, {}};
  for (pageable_copy &running : m_pageable) {
    remember(running, work);
    remember(fresh, *running.work);
  }
  m_pageable.push_back(std::move(fresh));
}

void memory_system::finish(const transfer &work, const stream &by) {
  expose(work, by);
  // The held bytes never reach memory here, where another thread might glimpse them.
  const std::size_t held = held_bytes(work);
  line front{work.to.first, std::string(held, '\0'), &by,
             work.destination == ZE_MEMORY_TYPE_DEVICE};
  if (work.from.first) {
    front.bytes.assign(work.from.first, held);
    for (std::size_t slice = 0; slice < work.slices; ++slice)
      for (std::size_t row = 0; row < work.rows; ++row) {
        const std::size_t skip = slice + row == 0 ? held : 0;
        const auto place = [&](const layout &side) {
          return side.first + slice * side.slice_pitch + row * side.pitch + skip;
        };
        std::memmove(place(work.to), place(work.from), work.width - skip);
      }
  } else {
    fill(front.bytes.data(), held, work.pattern);
    fill(work.to.first + held, work.width - held, work.pattern);
  }
  m_held.push_back(std::move(front));

  if (const auto own = std::ranges::find(m_pageable, &work, &pageable_copy::work);
      own != m_pageable.end()) {
    for (line &neighbour : own->stale) {
      neighbour.owner = &by;
      m_held.push_back(std::move(neighbour));
    }
    m_pageable.erase(own);
  }
  for (; m_held.size() > most_held_lines; m_held.pop_front())
    m_held.front().bytes.copy(m_held.front().first, m_held.front().bytes.size());
}

} // namespace test_ze
