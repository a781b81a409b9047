#pragma once

#include <sycl/accessor.hpp>
#include <sycl/context.hpp>

#include <algorithm>
#include <mutex>

namespace sycl {

template <class T> class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() noexcept = default;
  template <class U> buffer_allocator(const buffer_allocator<U> &) noexcept {}

  T *allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T *first, std::size_t count) { std::allocator<T>().deallocate(first, count); }

  friend bool operator==(const buffer_allocator &, const buffer_allocator &) { return true; }
  friend bool operator!=(const buffer_allocator &, const buffer_allocator &) { return false; }
};

namespace property::buffer {

struct use_host_ptr : detail::property_tag<detail::property_id::use_host_ptr> {};

class use_mutex : public detail::property_tag<detail::property_id::use_mutex> {
public:
  use_mutex(std::mutex &mutex) : m_mutex(&mutex) {}
  std::mutex *get_mutex_ptr() const { return m_mutex; }

private:
  std::mutex *m_mutex;
};

class context_bound : public detail::property_tag<detail::property_id::context_bound> {
public:
  context_bound(context bound) : m_context(std::move(bound)) {}
  context get_context() const { return m_context; }

private:
  context m_context;
};

} // namespace property::buffer

namespace detail {

struct buffer_description {
  std::size_t extent[3];
  std::size_t element_bytes;
  std::size_t alignment;
  /// The first contents, which stay in place until the buffer dies; may be null.
  const void *host_data;
  bool host_data_is_writable;
  /// No accessor can write it.
  bool is_read_only;
  /// Set if the user shares ownership of `host_data`.
  std::shared_ptr<const void> host_owner;
  /// Set if host memory must come from the user's allocator.
  std::function<std::shared_ptr<void>()> allocate;
};

/// Takes a buffer's last contents.
using final_data_writer = std::function<void(const void *contents)>;

SHEAF_EXPORT std::shared_ptr<buffer_impl> make_buffer(buffer_description description,
                                                      const property_list &properties);
SHEAF_EXPORT std::shared_ptr<buffer_impl>
make_sub_buffer(const std::shared_ptr<buffer_impl> &parent, std::size_t offset_bytes,
                std::size_t bytes);
SHEAF_EXPORT bool is_sub_buffer(const buffer_impl &subject) noexcept;
SHEAF_EXPORT const property_list &properties_of(const buffer_impl &subject) noexcept;
/// An empty writer means that the contents go nowhere.
SHEAF_EXPORT void set_final_data(buffer_impl &subject, final_data_writer writer);
SHEAF_EXPORT void set_write_back(buffer_impl &subject, bool enabled);

template <class Container, class T>
using if_contiguous_container = std::enable_if_t<
    std::is_convertible_v<decltype(std::data(std::declval<Container &>())), const T *>,
    decltype(std::size(std::declval<Container &>()), int())>;

template <class Iterator>
using iterator_category_of = typename std::iterator_traits<Iterator>::iterator_category;

template <class T> inline constexpr bool is_weak_or_shared_ptr = false;
template <class T> inline constexpr bool is_weak_or_shared_ptr<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_weak_or_shared_ptr<std::shared_ptr<T>> = true;

} // namespace detail

template <class T, int Dimensions, class AllocatorT>
class buffer : detail::compared_by_impl<buffer<T, Dimensions, AllocatorT>> {
  using element = std::remove_const_t<T>;
  using extent = range<Dimensions>;
  template <class U>
  using rebound =
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>;
  template <class U> using if_mutable = std::enable_if_t<!std::is_const_v<U>, int>;
  template <class, int, class> friend class buffer;

public:
  using value_type = T;
  using reference = value_type &;
  using const_reference = const value_type &;
  using allocator_type = AllocatorT;

  buffer(const extent &size, const property_list &properties = {})
      : buffer(size, AllocatorT(), properties) {}
  buffer(const extent &size, AllocatorT allocator, const property_list &properties = {})
      : buffer(host_data{nullptr, false, nullptr}, size, std::move(allocator), properties) {}

  buffer(T *data, const extent &size, const property_list &properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(T *data, const extent &size, AllocatorT allocator, const property_list &properties = {})
      : buffer(host_data{data, !std::is_const_v<T>, nullptr}, size, std::move(allocator),
               properties) {}

  template <class U = T, if_mutable<U> = 0>
  buffer(const element *data, const extent &size, const property_list &properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  template <class U = T, if_mutable<U> = 0>
  buffer(const element *data, const extent &size, AllocatorT allocator,
         const property_list &properties = {})
      : buffer(host_data{data, false, nullptr}, size, std::move(allocator), properties) {}

  template <class Container, detail::if_contiguous_container<Container, T> = 0>
  buffer(Container &container, const property_list &properties = {})
      : buffer(container, AllocatorT(), properties) {}
  template <class Container, detail::if_contiguous_container<Container, T> = 0>
  buffer(Container &container, AllocatorT allocator, const property_list &properties = {})
      : buffer(std::data(container), range<1>(std::size(container)), std::move(allocator),
               properties) {}

  buffer(const std::shared_ptr<T> &data, const extent &size, const property_list &properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(const std::shared_ptr<T> &data, const extent &size, AllocatorT allocator,
         const property_list &properties = {})
      : buffer(host_data{data.get(), !std::is_const_v<T>, data}, size, std::move(allocator),
               properties) {}
  buffer(const std::shared_ptr<T[]> &data, const extent &size, const property_list &properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(const std::shared_ptr<T[]> &data, const extent &size, AllocatorT allocator,
         const property_list &properties = {})
      : buffer(std::shared_ptr<T>(data, data.get()), size, std::move(allocator), properties) {}

  template <class Iterator, class = detail::iterator_category_of<Iterator>>
  buffer(Iterator first, Iterator last, const property_list &properties = {})
      : buffer(first, last, AllocatorT(), properties) {}
  template <class Iterator, class = detail::iterator_category_of<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT allocator, const property_list &properties = {})
      : buffer(copy_of(first, last, std::move(allocator), properties)) {}

  buffer(buffer &parent, const id<Dimensions> &offset, const extent &size)
      : m_range(size), m_allocator(parent.m_allocator) {
    detail::check_inside_buffer("sub-buffer", parent.m_range, size, offset);
    bool spans_rows = false;
    for (int d = 0; d < Dimensions; ++d) {
      if (spans_rows && size[d] != parent.m_range[d])
        detail::throw_error(errc::invalid, "a sub-buffer must be a contiguous part of its buffer");
      spans_rows = spans_rows || size[d] > 1;
    }
    m_impl = detail::make_sub_buffer(
        parent.m_impl, detail::linear_index(offset, parent.m_range) * sizeof(T), byte_size());
  }

  extent get_range() const { return m_range; }
  std::size_t size() const noexcept { return m_range.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return m_allocator; }
  bool is_sub_buffer() const { return detail::is_sub_buffer(*m_impl); }

  template <class Property> bool has_property() const noexcept {
    return detail::properties_of(*m_impl).template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return detail::properties_of(*m_impl).template get_property<Property>();
  }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, extent window,
                                                   id<Dimensions> offset = {}) {
    return {*this, group, window, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent window,
                                                                id<Dimensions> offset = {}) {
    return {*this, window, offset};
  }
  template <class... Arguments> auto get_access(Arguments &&...arguments) {
    return accessor(*this, std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments> auto get_host_access(Arguments... arguments) {
    return host_accessor{*this, arguments...};
  }
  template <class... Arguments> auto get_host_access(handler &group, Arguments... arguments) {
    constexpr access_mode mode = detail::deduced_access<T, Arguments...>::mode;
    return accessor<T, Dimensions, mode, target::host_task>(*this, group, arguments...);
  }

  template <class Destination = std::nullptr_t>
  void set_final_data([[maybe_unused]] Destination destination = nullptr) {
    detail::final_data_writer writer;
    if constexpr (detail::is_weak_or_shared_ptr<Destination>) {
      writer = [weak = std::weak_ptr(destination), count = size()](const void *contents) {
        if (const auto alive = weak.lock()) copy_out(contents, count, alive.get());
      };
    } else if constexpr (!std::is_null_pointer_v<Destination>) {
      writer = [destination, count = size()](const void *contents) {
        copy_out(contents, count, destination);
      };
      if constexpr (std::is_pointer_v<Destination>)
        if (!destination) writer = nullptr;
    }
    detail::set_final_data(*m_impl, std::move(writer));
  }
  void set_write_back(bool enabled = true) { detail::set_write_back(*m_impl, enabled); }

  template <class U, int NewDimensions>
  buffer<U, NewDimensions, rebound<U>> reinterpret(range<NewDimensions> new_range) const {
    if (new_range.size() * sizeof(U) != byte_size())
      detail::throw_error(errc::invalid, "reinterpret must keep the buffer's size in bytes");
    return {detail::impl_access(), m_impl, new_range, rebound<U>(m_allocator)};
  }
  template <class U, int NewDimensions = Dimensions>
  buffer<U, NewDimensions, rebound<U>> reinterpret() const {
    if constexpr (NewDimensions == 1) {
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    } else {
      static_assert(NewDimensions == Dimensions && sizeof(U) == sizeof(T),
                    "this reinterpret needs the new range as an argument");
      return reinterpret<U>(m_range);
    }
  }

private:
  friend detail::impl_access;

  struct host_data {
    host_data(const void *first, bool is_writable, std::shared_ptr<const void> owner)
        : first(first), is_writable(is_writable), owner(std::move(owner)) {}

    const void *first;
    bool is_writable;
    std::shared_ptr<const void> owner;
  };

  buffer(detail::impl_access, std::shared_ptr<detail::buffer_impl> impl, const extent &size,
         AllocatorT allocator)
      : m_impl(std::move(impl)), m_range(size), m_allocator(std::move(allocator)) {}

  buffer(host_data data, const extent &size, AllocatorT allocator, const property_list &properties)
      : m_range(size), m_allocator(std::move(allocator)) {
    detail::buffer_description description{{1, 1, 1},
                                           sizeof(T),
                                           alignof(T),
                                           data.first,
                                           data.is_writable,
                                           std::is_const_v<T>,
                                           std::move(data.owner),
                                           {}};
    for (int d = 0; d < Dimensions; ++d) description.extent[d] = size[d];
    if constexpr (!std::is_same_v<rebound<T>, buffer_allocator<element>>)
      description.allocate = [source = rebound<T>(m_allocator), count = size.size()]() mutable {
        return std::shared_ptr<void>(
            source.allocate(count),
            [source, count](element *first) mutable { source.deallocate(first, count); });
      };
    m_impl = detail::make_buffer(std::move(description), properties);
  }

  template <class Iterator>
  static buffer copy_of(Iterator first, Iterator last, AllocatorT allocator,
                        const property_list &properties) {
    static_assert(Dimensions == 1, "a buffer made from iterators has one dimension");
    if constexpr (std::is_base_of_v<std::forward_iterator_tag,
                                    detail::iterator_category_of<Iterator>>) {
      buffer result(range<1>(std::distance(first, last)), std::move(allocator), properties);
      const auto contents = detail::acquire_on_host(
          {result.m_impl.get(), 0, detail::access_writes | detail::access_discards});
      std::uninitialized_copy(first, last, static_cast<element *>(contents.get()));
      return result;
    } else {
      const std::vector<element> values(first, last);
      return copy_of(values.begin(), values.end(), std::move(allocator), properties);
    }
  }

  template <class Output> static void copy_out(const void *contents, std::size_t count, Output to) {
    if constexpr (std::is_same_v<Output, void *>) {
      copy_out(contents, count, static_cast<element *>(to));
    } else {
      if constexpr (std::is_pointer_v<Output>)
        if (contents == to) return;
      std::copy_n(static_cast<const element *>(contents), count, to);
    }
  }

  std::shared_ptr<detail::buffer_impl> m_impl;
  extent m_range;
  AllocatorT m_allocator;
};

template <class Iterator, class AllocatorT, class = typename AllocatorT::value_type>
buffer(Iterator, Iterator, AllocatorT, const property_list & = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list & = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int Dimensions, class AllocatorT, class = typename AllocatorT::value_type>
buffer(const T *, const range<Dimensions> &, AllocatorT, const property_list & = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const T *, const range<Dimensions> &, const property_list & = {}) -> buffer<T, Dimensions>;
template <class Container, class AllocatorT, class = typename AllocatorT::value_type,
          detail::if_contiguous_container<Container, void> = 0>
buffer(Container &, AllocatorT, const property_list & = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, detail::if_contiguous_container<Container, void> = 0>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type, 1>;

#define SHEAF_BUFFER_PROPERTY(name)                                                                \
  template <class T, int Dimensions, class AllocatorT>                                             \
  struct is_property_of<property::buffer::name, buffer<T, Dimensions, AllocatorT>>                 \
      : std::true_type {};
SHEAF_BUFFER_PROPERTY(use_host_ptr)
SHEAF_BUFFER_PROPERTY(use_mutex)
SHEAF_BUFFER_PROPERTY(context_bound)
#undef SHEAF_BUFFER_PROPERTY

} // namespace sycl

template <class T, int Dimensions, class AllocatorT>
struct std::hash<sycl::buffer<T, Dimensions, AllocatorT>>
    : sycl::detail::handle_hash<sycl::buffer<T, Dimensions, AllocatorT>> {};
