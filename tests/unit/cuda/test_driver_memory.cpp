// The test driver's entry points for allocation, copies and sets.
#include "tests/unit/cuda/test_driver_state.hpp"

#include <cstring>

using namespace test_driver;

namespace {

constexpr int poison = 0xa5;

status allocate(void **address, std::size_t bytes, memory kind) {
  state &driver = the_state();
  if (bytes == 0) return violate("allocates nothing");
  if (kind == memory::device) {
    if (bytes > memory_bytes - driver.device_bytes) return status::out_of_memory;
    driver.device_bytes += bytes;
  }
  // Aligned to 256 bytes and no more, as the driver may.
  allocation block{kind, bytes, false, std::make_unique<std::byte[]>(bytes + 512)};
  std::byte *first = block.storage.get();
  while (reinterpret_cast<std::uintptr_t>(first) % 512 != 256) ++first;
  *address = std::memset(first, poison, bytes);
  driver.allocations.emplace(first, std::move(block));
  return status::success;
}

status release(void *address, bool pinned) {
  const auto found = the_state().allocations.find(static_cast<std::byte *>(address));
  if (found == the_state().allocations.end() || found->second.freed)
    return violate("this is not the start of a live allocation");
  allocation &block = found->second;
  if (pinned != (block.kind == memory::pinned)) return violate("frees another kind of memory");
  if (block.kind == memory::device) the_state().device_bytes -= block.bytes;
  block.freed = true;
  control().blocking_frees += has_work();
  return status::success;
}

void move_bytes(void *to, const void *from, std::size_t bytes) {
  touch(to, bytes);
  touch(from, bytes);
  std::memcpy(to, from, bytes);
}

bool is_on_host(memory kind) { return kind == memory::pageable || kind == memory::pinned; }

/// Runs a copy as the driver does: at once, after the stream's earlier work, if the host must help.
status enqueue_copy(stream_handle stream, memory to, memory from, std::function<void()> copy) {
  const status result = enqueue(stream, std::move(copy));
  if (result != status::success) return result;
  if (to == memory::pageable || from == memory::pageable || (is_on_host(to) && is_on_host(from))) {
    ++control().blocking_copies;
    run_until(stream, end_of(stream));
  }
  return result;
}

/// Null if the side can be the end of that copy.
const char *fault_of(const box_side &side, const box_copy &copy) {
  if (side.memory_type != memory_type_array) {
    const bool fits = side.pitch_bytes >= copy.row_bytes && side.pitch_bytes <= 0x7fffffff &&
                      side.rows_per_slice >= copy.rows;
    return fits ? nullptr : "a pitch is out of range";
  }
  const auto &array = *static_cast<array_handle>(side.array);
  const std::size_t texel_bytes = array.row_bytes / array.description.width;
  if (side.x_bytes % texel_bytes != 0 || copy.row_bytes % texel_bytes != 0) return "splits a texel";
  const bool fits = side.x_bytes + copy.row_bytes <= array.row_bytes &&
                    side.y + copy.rows <= array.rows && side.z + copy.slices <= array.slices;
  return fits ? nullptr : "leaves an array";
}

std::byte *row_of(const box_side &side, std::size_t row, std::size_t slice) {
  if (side.memory_type != memory_type_array)
    return static_cast<std::byte *>(const_cast<void *>(side.address)) +
           (slice * side.rows_per_slice + row) * side.pitch_bytes;
  auto &array = *static_cast<array_handle>(side.array);
  if (array.destroyed) violate("uses a destroyed array");
  return &array.texels[((side.z + slice) * array.rows + side.y + row) * array.row_bytes +
                       side.x_bytes];
}

memory kind_of(const box_side &side) {
  return side.memory_type == memory_type_array ? memory::device : touch(side.address, 1);
}

template <class Word> status set(void *first, Word value, std::size_t count, stream_handle stream) {
  if (reinterpret_cast<std::uintptr_t>(first) % sizeof value != 0) return violate("is misaligned");
  return enqueue(stream, [=] {
    touch(first, count * sizeof value);
    std::fill_n(static_cast<Word *>(first), count, value);
  });
}

status hint(const void *first, std::size_t bytes) {
  return touch(first, bytes) == memory::managed ? status::success : status::invalid_value;
}

} // namespace

extern "C" {

status cuMemAlloc_v2(void **address, std::size_t bytes) {
  return entry(__func__, needs::context, [&] { return allocate(address, bytes, memory::device); });
}

status cuMemAllocManaged(void **address, std::size_t bytes, unsigned) {
  return entry(__func__, needs::context, [&] { return allocate(address, bytes, memory::managed); });
}

status cuMemHostAlloc(void **address, std::size_t bytes, unsigned) {
  return entry(__func__, needs::context, [&] { return allocate(address, bytes, memory::pinned); });
}

status cuPointerGetAttribute(void *, int, const void *address) {
  return entry(__func__, needs::context, [&] {
    return touch(address, 1) == memory::pageable ? status::invalid_value : status::success;
  });
}

status cuMemFree_v2(void *address) {
  return entry(__func__, needs::context, [&] { return release(address, false); });
}

status cuMemFreeHost(void *address) {
  return entry(__func__, needs::context, [&] { return release(address, true); });
}

status cuMemPrefetchAsync(const void *first, std::size_t bytes, int, stream_handle) {
  return entry(__func__, needs::context, [&] { return hint(first, bytes); });
}

status cuMemAdvise(const void *first, std::size_t bytes, int, int) {
  return entry(__func__, needs::context, [&] { return hint(first, bytes); });
}

status cuMemcpyAsync(void *to, const void *from, std::size_t bytes, stream_handle stream) {
  return entry(__func__, needs::context, [&] {
    const memory target = touch(to, bytes), source = touch(from, bytes);
    if (source != memory::pageable || target != memory::device)
      return enqueue_copy(stream, target, source, [=] { move_bytes(to, from, bytes); });
    // An upload is staged: the call returns when the source has been read, before it has arrived.
    if (bytes > 64 * 1024) {
      ++control().blocking_copies;
      run_until(stream, end_of(stream));
    }
    const auto *first = static_cast<const std::byte *>(from);
    return enqueue(stream, [to, staged = std::vector(first, first + bytes)] {
      move_bytes(to, staged.data(), staged.size());
    });
  });
}

status cuMemcpy3DAsync_v2(const box_copy *copy, stream_handle stream) {
  return entry(__func__, needs::context, [&] {
    for (const box_side &side : {copy->source, copy->destination})
      if (const char *fault = fault_of(side, *copy)) return violate(fault);
    return enqueue_copy(stream, kind_of(copy->destination), kind_of(copy->source), [box = *copy] {
      for (std::size_t slice = 0; slice < box.slices; ++slice)
        for (std::size_t row = 0; row < box.rows; ++row)
          move_bytes(row_of(box.destination, row, slice), row_of(box.source, row, slice),
                     box.row_bytes);
    });
  });
}

status cuMemsetD8Async(void *first, std::uint8_t value, std::size_t count, stream_handle stream) {
  return entry(__func__, needs::context, [&] { return set(first, value, count, stream); });
}

status cuMemsetD16Async(void *first, std::uint16_t value, std::size_t count, stream_handle stream) {
  return entry(__func__, needs::context, [&] { return set(first, value, count, stream); });
}

status cuMemsetD32Async(void *first, std::uint32_t value, std::size_t count, stream_handle stream) {
  return entry(__func__, needs::context, [&] { return set(first, value, count, stream); });
}

} // extern "C"
