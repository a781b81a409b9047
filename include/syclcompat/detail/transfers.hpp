// Copies and fills. Each is one command whatever its shape, so its event stands for all of it.
//
// Component 0 of a position or a size is x. Pitches and x count bytes, except that the width of a
// `_d16` or `_d32` fill counts values.
#pragma once

#include <syclcompat/detail/pitched_data.hpp>
#include <syclcompat/device.hpp>
#include <syclcompat/traits.hpp>

namespace syclcompat {
namespace detail {

/// The first component of `size` counts patterns.
SHEAF_EXPORT sycl::event fill_box(pitched_data to, const void *pattern, std::size_t pattern_bytes,
                                  sycl::range<3> size, sycl::queue &q);

template <class Value>
sycl::event fill_rows(void *first, std::size_t pitch, Value value, std::size_t x, std::size_t y,
                      sycl::queue &q) {
  return fill_box({first, pitch, pitch, y}, &value, sizeof value, {x, y, 1}, q);
}

/// A blocking call must not return as if it had worked when it has not.
inline void finish(const sycl::event &done) { done.wait_and_throw(); }

} // namespace detail

inline sycl::event memcpy_async(void *to, const void *from, std::size_t bytes,
                                sycl::queue q = get_default_queue()) {
  return q.memcpy(to, from, bytes);
}
template <class T>
sycl::event memcpy_async(type_identity_t<T> *to, const type_identity_t<T> *from, std::size_t count,
                         sycl::queue q = get_default_queue()) {
  return q.memcpy(to, from, sycl::detail::bytes_of(count, sizeof(T)));
}
SHEAF_EXPORT sycl::event memcpy_async(pitched_data to, sycl::id<3> to_position, pitched_data from,
                                      sycl::id<3> from_position, sycl::range<3> size,
                                      sycl::queue q = get_default_queue());
inline sycl::event memcpy_async(void *to, std::size_t to_pitch, const void *from,
                                std::size_t from_pitch, std::size_t x, std::size_t y,
                                sycl::queue q = get_default_queue()) {
  return memcpy_async({to, to_pitch, x, y}, {}, {const_cast<void *>(from), from_pitch, x, y}, {},
                      sycl::range<3>(x, y, 1), q);
}

template <class T>
sycl::event fill_async(void *first, const T &pattern, std::size_t count,
                       sycl::queue q = get_default_queue()) {
  return q.fill(first, pattern, count);
}

inline sycl::event memset_async(pitched_data to, int value, sycl::range<3> size,
                                sycl::queue q = get_default_queue()) {
  const auto byte = static_cast<unsigned char>(value);
  return detail::fill_box(to, &byte, 1, size, q);
}

/// The linear and the pitched form, which store `value` as a `Stored`.
#define SHEAF_MEMSET_ASYNC(name, Value, Stored)                                                    \
  inline sycl::event name##_async(void *first, Value value, std::size_t count,                     \
                                  sycl::queue q = get_default_queue()) {                           \
    return q.fill(first, static_cast<Stored>(value), count);                                       \
  }                                                                                                \
  inline sycl::event name##_async(void *first, std::size_t pitch, Value value, std::size_t x,      \
                                  std::size_t y, sycl::queue q = get_default_queue()) {            \
    return detail::fill_rows(first, pitch, static_cast<Stored>(value), x, y, q);                   \
  }
SHEAF_MEMSET_ASYNC(memset, int, std::uint8_t)
SHEAF_MEMSET_ASYNC(memset_d16, unsigned short, std::uint16_t)
SHEAF_MEMSET_ASYNC(memset_d32, unsigned int, std::uint32_t)
#undef SHEAF_MEMSET_ASYNC

// The blocking forms. See allocation.hpp for the namespace.
namespace c_library_names {

inline void memcpy(void *to, const void *from, std::size_t bytes,
                   sycl::queue q = get_default_queue()) {
  detail::finish(memcpy_async(to, from, bytes, q));
}
template <class T>
void memcpy(type_identity_t<T> *to, const type_identity_t<T> *from, std::size_t count,
            sycl::queue q = get_default_queue()) {
  detail::finish(syclcompat::memcpy_async<T>(to, from, count, q));
}
inline void memcpy(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                   std::size_t x, std::size_t y, sycl::queue q = get_default_queue()) {
  detail::finish(memcpy_async(to, to_pitch, from, from_pitch, x, y, q));
}
inline void memcpy(pitched_data to, sycl::id<3> to_position, pitched_data from,
                   sycl::id<3> from_position, sycl::range<3> size,
                   sycl::queue q = get_default_queue()) {
  detail::finish(memcpy_async(to, to_position, from, from_position, size, q));
}

template <class T>
void fill(void *first, const T &pattern, std::size_t count, sycl::queue q = get_default_queue()) {
  detail::finish(syclcompat::fill_async(first, pattern, count, q));
}

inline void memset(pitched_data to, int value, sycl::range<3> size,
                   sycl::queue q = get_default_queue()) {
  detail::finish(memset_async(to, value, size, q));
}

#define SHEAF_MEMSET(name, Value)                                                                  \
  inline void name(void *first, Value value, std::size_t count,                                    \
                   sycl::queue q = get_default_queue()) {                                          \
    detail::finish(name##_async(first, value, count, q));                                          \
  }                                                                                                \
  inline void name(void *first, std::size_t pitch, Value value, std::size_t x, std::size_t y,      \
                   sycl::queue q = get_default_queue()) {                                          \
    detail::finish(name##_async(first, pitch, value, x, y, q));                                    \
  }
SHEAF_MEMSET(memset, int)
SHEAF_MEMSET(memset_d16, unsigned short)
SHEAF_MEMSET(memset_d32, unsigned int)
#undef SHEAF_MEMSET

} // namespace c_library_names
using namespace c_library_names;

namespace experimental {

// DPC++ declares these two and defines neither.
class image_matrix;
class image_mem_wrapper;

struct memcpy_parameter {
  struct data_wrapper {
    pitched_data pitched{};
    sycl::id<3> pos{};
    image_mem_wrapper *image_bindless = nullptr;
    image_matrix *image = nullptr;
  };
  data_wrapper from{};
  data_wrapper to{};
  sycl::range<3> size{};
};

/// An image at either end throws `errc::feature_not_supported`.
SHEAF_EXPORT sycl::event memcpy_async(const memcpy_parameter &copy,
                                      sycl::queue q = get_default_queue());
inline void memcpy(const memcpy_parameter &copy, sycl::queue q = get_default_queue()) {
  syclcompat::detail::finish(memcpy_async(copy, q));
}

} // namespace experimental
} // namespace syclcompat
