// Memory that every launch takes and drops. Each thread keeps a few blocks, so that a launch calls
// no allocator. A block has its cache lines to itself: its neighbour on the heap could otherwise be
// a small buffer that a kernel on another core keeps writing.
#pragma once

#include "support/rounding.hpp"
#include "support/system/futex.hpp"
#include "support/system/thread_end.hpp"

#include <cstddef>
#include <new>
#include <vector>

namespace sheaf {

/// Cleared, before the first command, for a tool that must see memory change hands.
inline constinit bool keeps_spare_blocks = true;

template <std::size_t Bytes> class spare_blocks {
public:
  static void *take() {
    spares &own = t_spares;
    return own.count != 0 ? own.blocks[--own.count] : ::operator new(Bytes, alignment);
  }

  static void give_back(void *block) noexcept {
    spares &own = t_spares;
    if (own.count < most_spares && (own.is_watched || watch_thread()))
      own.blocks[own.count++] = block;
    else
      ::operator delete(block, alignment);
  }

private:
#ifdef __SANITIZE_ADDRESS__
  static constexpr int most_spares = 0; // A spare block would hide a use after free.
#else
  static constexpr int most_spares = 16;
#endif
  static constexpr std::align_val_t alignment{false_sharing_bytes};
  static_assert(Bytes % false_sharing_bytes == 0);

  struct spares {
    void *blocks[most_spares + 1];
    int count;
    bool is_watched;
  };

  static bool watch_thread() noexcept {
    if (!keeps_spare_blocks) return false;
    static const thread_end_hook hook(release);
    return t_spares.is_watched = hook.arm(&t_spares);
  }

  static void release(void *) noexcept {
    for (t_spares.is_watched = false; t_spares.count != 0;)
      ::operator delete(t_spares.blocks[--t_spares.count], alignment);
  }

  static inline thread_local constinit spares t_spares{};
};

/// A base of the final class `Object`.
template <class Object> struct recycled {
  static void *operator new(std::size_t) {
    return spare_blocks<round_up(sizeof(Object), false_sharing_bytes)>::take();
  }
  static void operator delete(void *block) noexcept {
    spare_blocks<round_up(sizeof(Object), false_sharing_bytes)>::give_back(block);
  }
};

template <class T> struct recycling_allocator {
  using value_type = T;

  recycling_allocator() = default;
  template <class Other> recycling_allocator(const recycling_allocator<Other> &) noexcept {}
  bool operator==(const recycling_allocator &) const = default;

  T *allocate(std::size_t count) {
    if (count > large_bytes / sizeof(T)) return std::allocator<T>().allocate(count);
    return static_cast<T *>(count * sizeof(T) <= small_bytes ? spare_blocks<small_bytes>::take()
                                                             : spare_blocks<large_bytes>::take());
  }
  void deallocate(T *first, std::size_t count) noexcept {
    if (count > large_bytes / sizeof(T)) return std::allocator<T>().deallocate(first, count);
    count * sizeof(T) <= small_bytes ? spare_blocks<small_bytes>::give_back(first)
                                     : spare_blocks<large_bytes>::give_back(first);
  }

private:
  static constexpr std::size_t small_bytes = false_sharing_bytes, large_bytes = 4 * small_bytes;
};

/// For a list that is usually short.
template <class T> using recycled_vector = std::vector<T, recycling_allocator<T>>;

} // namespace sheaf
