// The host's side of buffers and images: allocators, final data and the properties about them.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/buffer_handle.hpp>
#include <sycl/multi_ptr.hpp>

#include <iterator>
#include <mutex>

namespace sycl {

template <class T> class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() noexcept = default;
  template <class U> buffer_allocator(const buffer_allocator<U> &) noexcept {}

  T *allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T *first, std::size_t count) { std::allocator<T>().deallocate(first, count); }
};

template <class T, class U>
bool operator==(const buffer_allocator<T> &, const buffer_allocator<U> &) noexcept {
  return true;
}
template <class T, class U>
bool operator!=(const buffer_allocator<T> &, const buffer_allocator<U> &) noexcept {
  return false;
}

#define SHEAF_STORAGE_PROPERTIES(kind, prefix)                                                     \
  namespace property::kind {                                                                       \
  struct use_host_ptr : detail::property_tag<detail::property_id::prefix##use_host_ptr> {};        \
                                                                                                   \
  class use_mutex : public detail::property_tag<detail::property_id::prefix##use_mutex> {          \
  public:                                                                                          \
    use_mutex(std::mutex &mutex) : m_mutex(&mutex) {}                                              \
    std::mutex *get_mutex_ptr() const { return m_mutex; }                                          \
                                                                                                   \
  private:                                                                                         \
    std::mutex *m_mutex;                                                                           \
  };                                                                                               \
                                                                                                   \
  class context_bound : public detail::property_tag<detail::property_id::prefix##context_bound> {  \
  public:                                                                                          \
    context_bound(context bound) : m_context(std::move(bound)) {}                                  \
    context get_context() const { return m_context; }                                              \
                                                                                                   \
  private:                                                                                         \
    context m_context;                                                                             \
  };                                                                                               \
  }
SHEAF_STORAGE_PROPERTIES(buffer, )
SHEAF_STORAGE_PROPERTIES(image, image_)
#undef SHEAF_STORAGE_PROPERTIES

namespace detail {

/// A constructor's smart pointer. A parameter of type `std::shared_ptr<T>` would instantiate that
/// class for every buffer's element.
template <class T> struct owned_host_data {
  template <class U>
  using if_fits = std::enable_if_t<pointee_converts<std::remove_extent_t<U>, T>, int>;

  template <class U, if_fits<U> = 0>
  owned_host_data(const std::shared_ptr<U> &shared) noexcept : first(shared.get()), owner(shared) {}
  template <class U, class Deleter, if_fits<U> = 0>
  owned_host_data(std::unique_ptr<U, Deleter> &&unique)
      : owned_host_data(std::shared_ptr<U>(std::move(unique))) {}

  T *first;
  std::shared_ptr<const void> owner;

protected:
  explicit owned_host_data(private_tag, T *borrowed) noexcept : first(borrowed) {}
};

template <class Allocator> class users_allocator final : public host_allocator {
  using unit = typename Allocator::value_type;

public:
  explicit users_allocator(const Allocator &source) : m_source(source) {}

  void *allocate(std::size_t bytes) override {
    return m_source.allocate((bytes + sizeof(unit) - 1) / sizeof(unit));
  }
  void deallocate(void *first, std::size_t bytes) override {
    m_source.deallocate(static_cast<unit *>(first), (bytes + sizeof(unit) - 1) / sizeof(unit));
  }

private:
  Allocator m_source;
};

template <class Allocator> inline constexpr bool is_default_allocator = false;
template <class T> inline constexpr bool is_default_allocator<buffer_allocator<T>> = true;

template <class Allocator>
host_allocator *erase_allocator([[maybe_unused]] const Allocator &source) {
  if constexpr (is_default_allocator<Allocator>)
    return nullptr;
  else
    return new users_allocator<Allocator>(source);
}

template <class T> inline constexpr bool is_weak_ptr = false;
template <class T> inline constexpr bool is_weak_ptr<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_shared_ptr = false;
template <class T> inline constexpr bool is_shared_ptr<std::shared_ptr<T>> = true;

/// An image has `void` elements: the destination says what its bytes are to be taken as.
template <class Element, class Output>
void write_elements(const void *contents, std::size_t bytes, Output to) {
  constexpr bool takes_bytes =
      std::is_void_v<Element> || std::is_same_v<Output, void *> ||
      (std::is_same_v<Output, Element *> && std::is_trivially_copyable_v<Element>);
  if constexpr (std::is_pointer_v<Output> && takes_bytes) {
    if (contents != to) __builtin_memmove(static_cast<void *>(to), contents, bytes);
  } else if constexpr (std::is_void_v<Element>) {
    using value = typename std::iterator_traits<Output>::value_type;
    // The texels may be less aligned than this type.
    std::conditional_t<std::is_void_v<value>, unsigned char, value> next;
    for (std::size_t at = 0; bytes - at >= sizeof next; at += sizeof next, (void)++to) {
      __builtin_memcpy(static_cast<void *>(&next), static_cast<const char *>(contents) + at,
                       sizeof next);
      *to = next;
    }
  } else {
    const auto *from = static_cast<const Element *>(contents);
    for (const auto *last = from + bytes / sizeof(Element); from != last; ++from, (void)++to)
      *to = *from;
  }
}

template <class Element, class Destination> class users_final_data final : public final_data {
public:
  explicit users_final_data(const Destination &destination) : m_destination(destination) {}

  void write(const void *contents, std::size_t bytes) override {
    if constexpr (!is_weak_ptr<Destination>)
      write_elements<Element>(contents, bytes, m_destination);
    else if (const auto alive = m_destination.lock())
      write_elements<Element>(contents, bytes, alive.get());
  }

private:
  Destination m_destination;
};

template <class Element, class Destination>
final_data *erase_final_data([[maybe_unused]] const Destination &destination) {
  if constexpr (std::is_null_pointer_v<Destination>)
    return nullptr;
  else if constexpr (is_shared_ptr<Destination>)
    return new users_final_data<Element, typename Destination::weak_type>(destination);
  else if constexpr (std::is_pointer_v<Destination>)
    return destination ? new users_final_data<Element, Destination>(destination) : nullptr;
  else
    return new users_final_data<Element, Destination>(destination);
}

} // namespace detail
} // namespace sycl
