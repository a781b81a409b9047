// Loads and stores of a tile. Given `valid`, they skip the places from that one on.
#pragma once

#include <sycl/detail/geometry.hpp>

namespace syclcompat::group {
namespace detail {

// Where in the tile a work-item's element `i` is.
template <std::size_t Count> struct blocked {
  std::size_t operator()(std::size_t i) const { return __sheaf_local_linear_id() * Count + i; }
};
struct striped {
  std::size_t operator()(std::size_t i) const {
    return i * sycl::detail::work_group_size() + __sheaf_local_linear_id();
  }
};

template <class... Valid> bool is_valid([[maybe_unused]] std::size_t place, Valid... valid) {
  static_assert(sizeof...(Valid) <= 1);
  return ((valid > 0 && place < static_cast<std::size_t>(valid)) && ...);
}

template <class Place, class Input, class T, std::size_t Count, class... Valid>
void load(Place place, Input input, T (&own)[Count], Valid... valid) {
  for (std::size_t i = 0; i < Count; ++i)
    if (detail::is_valid(place(i), valid...)) own[i] = input[place(i)];
}
template <class Place, class Output, class T, std::size_t Count, class... Valid>
void store(Place place, Output output, const T (&own)[Count], Valid... valid) {
  for (std::size_t i = 0; i < Count; ++i)
    if (detail::is_valid(place(i), valid...)) output[place(i)] = own[i];
}

/// Direct loads and stores take local memory, as CUB's do, and need none.
struct needs_no_local_memory {
  needs_no_local_memory(std::uint8_t *) {}
  static std::size_t get_local_memory_size(std::size_t) { return 0; }
};

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHEAF_DIRECT(verb, arrangement, Place)                                                     \
  template <class T, std::size_t Count, class Iterator, class Item, class... Valid>                \
  void verb##_direct_##arrangement(const Item &, Iterator tile, T(&own)[Count], Valid... valid) {  \
    detail::verb(Place(), tile, own, valid...);                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_DIRECT(load, blocked, detail::blocked<Count>)
SHEAF_DIRECT(load, striped, detail::striped)
SHEAF_DIRECT(store, blocked, detail::blocked<Count>)
SHEAF_DIRECT(store, striped, detail::striped)
#undef SHEAF_DIRECT

enum load_algorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED };
enum class group_load_algorithm { blocked, striped };
enum class group_store_algorithm { blocked, striped };

template <class T, std::size_t Count, group_load_algorithm How = group_load_algorithm::blocked>
class group_load : public detail::needs_no_local_memory {
  using place = std::conditional_t<How == group_load_algorithm::blocked, detail::blocked<Count>,
                                   detail::striped>;

public:
  using needs_no_local_memory::needs_no_local_memory;

  template <class Item, class Input, class... Valid>
  void load(const Item &, Input tile, T (&own)[Count], Valid... valid) const {
    detail::load(place(), tile, own, valid...);
  }
};

template <class T, std::size_t Count, group_store_algorithm How = group_store_algorithm::blocked>
class group_store : public detail::needs_no_local_memory {
  using place = std::conditional_t<How == group_store_algorithm::blocked, detail::blocked<Count>,
                                   detail::striped>;

public:
  using needs_no_local_memory::needs_no_local_memory;

  template <class Item, class Output, class... Valid>
  void store(const Item &, Output tile, const T (&own)[Count], Valid... valid) const {
    detail::store(place(), tile, own, valid...);
  }
};

} // namespace syclcompat::group
