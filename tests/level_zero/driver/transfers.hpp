// Copies and fills, and the caches in which their results get stuck.
//
// The first bytes that a transfer writes read 0xee from its start until something flushes them far
// enough for the reader: to its own stream at once, to other streams by a barrier or an event with
// a scope, and to the host by an event with host scope, a fence, or a wait for the queue.
#pragma once

#include <level_zero/ze_api.h>

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

namespace test_ze {

struct stream;

struct layout {
  char *first = nullptr;
  std::size_t pitch = 0, slice_pitch = 0;
};

struct transfer {
  layout to, from;
  /// For a fill, which has no `from`.
  std::string pattern;
  std::size_t width = 0, rows = 1, slices = 1;
  /// Unknown for pageable memory.
  ze_memory_type_t destination = ZE_MEMORY_TYPE_UNKNOWN;

  /// From the first byte to the last.
  std::size_t extent(const layout &side) const {
    return (slices - 1) * side.slice_pitch + (rows - 1) * side.pitch + width;
  }
};

enum class scope { none, device, host };

class memory_system {
public:
  void start(const transfer &work, const stream &by);
  void finish(const transfer &work, const stream &by);
  /// Before a command that may touch any memory.
  void expose_all(const stream &to);
  void flush(const stream &of, scope reach);
  /// The memory is being freed.
  void forget(const char *first, std::size_t bytes);

private:
  struct line {
    char *first;
    std::string bytes;
    /// Null once the whole device sees it.
    const stream *owner;
    bool is_device_memory;
  };

  /// Copies into pageable memory work in whole cache lines, as some drivers' do. Two that run at
  /// once and share a line each put back the other's bytes as they were at the start.
  struct pageable_copy {
    const transfer *work;
    std::vector<line> stale;
  };

  template <class Choose> void write_back(Choose chosen);
  void expose(const transfer &work, const stream &to);

  std::deque<line> m_held;
  std::vector<pageable_copy> m_pageable;
};

} // namespace test_ze
