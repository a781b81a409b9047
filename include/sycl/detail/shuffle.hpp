// Moves a value of any device-copyable type between the work-items of a sub-group.
#pragma once

#include <sheaf/abi/builtins.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/device_copyable.hpp>

// Padding bytes are shuffled too. Without this, passing them would be undefined behaviour.
#if __has_attribute(maybe_undef)
#define SHEAF_MAYBE_UNDEFINED __attribute__((maybe_undef))
#else
#define SHEAF_MAYBE_UNDEFINED
#endif

namespace sycl::detail {

inline std::uint32_t shuffle_word(std::uint32_t word SHEAF_MAYBE_UNDEFINED, std::uint32_t lane) {
  return __sheaf_shuffle_u32(word, lane);
}
inline std::uint64_t shuffle_word(std::uint64_t word SHEAF_MAYBE_UNDEFINED, std::uint32_t lane) {
  return __sheaf_shuffle_u64(word, lane);
}
inline std::uint32_t shuffle_word(std::uint32_t word SHEAF_MAYBE_UNDEFINED, std::uint32_t lane,
                                  std::uint32_t members) {
  return __sheaf_shuffle_among(word, lane, members);
}
#undef SHEAF_MAYBE_UNDEFINED

/// A mask of `members` confines it to those work-items.
template <class T, class... Mask> T shuffle(T value, std::uint32_t lane, Mask... members) {
  static_assert(is_device_copyable_v<T>,
                "work-items can only exchange values of a device-copyable type");
  using word = std::conditional_t<alignof(element_t<T>) >= 8 && sizeof...(Mask) == 0, std::uint64_t,
                                  std::uint32_t>;
  constexpr std::size_t count = (sizeof(T) + sizeof(word) - 1) / sizeof(word);
  word words[count] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  for_each_index<count>([&](int i) { words[i] = shuffle_word(words[i], lane, members...); });
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

// The specification leaves a shift's result open where there is no work-item to read from. Code
// written for CUDA counts on getting its own value back, so it does.

template <class T> T shift_left(const T &value, std::uint32_t delta) {
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  const T shifted = detail::shuffle(value, lane + delta);
  return delta < __sheaf_sub_group_max_size() - lane ? shifted : value;
}

template <class T> T shift_right(const T &value, std::uint32_t delta) {
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  const T shifted = detail::shuffle(value, lane - delta);
  return delta <= lane ? shifted : value;
}

} // namespace sycl::detail
