#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/host_storage.hpp>

#include <new>
#include <vector>

namespace sycl {
namespace detail {

/// A class, so that the compiler remembers the answer for each type.
template <class Container, class = void> struct contiguous_container {};
template <class Container>
struct contiguous_container<Container,
                            std::void_t<decltype(std::data(std::declval<Container &>())),
                                        decltype(std::size(std::declval<Container &>()))>> {
  using data = decltype(std::data(std::declval<Container &>()));
};
template <class Container> using data_of = typename contiguous_container<Container>::data;

/// A class, so that only a buffer that is reinterpreted instantiates the traits.
template <class Allocator, class T> struct rebound_allocator {
  using type =
      typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<T>>;
};

template <class Iterator>
using iterator_category_of = typename std::iterator_traits<Iterator>::iterator_category;

} // namespace detail

template <class T, int Dimensions, class AllocatorT>
class buffer : public detail::buffer_handle<Dimensions> {
  using base = detail::buffer_handle<Dimensions>;
  using element = std::remove_const_t<T>;
  using extent = range<Dimensions>;
  template <class U> using rebound = typename detail::rebound_allocator<AllocatorT, U>::type;
  template <class U> using if_mutable = std::enable_if_t<!std::is_const_v<U>, int>;
  template <class Container>
  using if_container = std::enable_if_t<
      std::is_convertible_v<detail::data_of<Container>, const T *> && Dimensions == 1, int>;

public:
  using value_type = T;
  using reference = value_type &;
  using const_reference = const value_type &;
  using allocator_type = AllocatorT;

  buffer(const extent &size, const property_list &properties = {})
      : buffer(detail::host_data{}, size, AllocatorT(), properties) {}
  buffer(const extent &size, AllocatorT allocator, const property_list &properties = {})
      : buffer(detail::host_data{}, size, allocator, properties) {}

  buffer(T *data, const extent &size, const property_list &properties = {})
      : buffer(detail::host_data{data, !std::is_const_v<T>}, size, AllocatorT(), properties) {}
  buffer(T *data, const extent &size, AllocatorT allocator, const property_list &properties = {})
      : buffer(detail::host_data{data, !std::is_const_v<T>}, size, allocator, properties) {}

  template <class U = T, if_mutable<U> = 0>
  buffer(const element *data, const extent &size, const property_list &properties = {})
      : buffer(detail::host_data{data, false}, size, AllocatorT(), properties) {}
  template <class U = T, if_mutable<U> = 0>
  buffer(const element *data, const extent &size, AllocatorT allocator,
         const property_list &properties = {})
      : buffer(detail::host_data{data, false}, size, allocator, properties) {}

  template <class Container, if_container<Container> = 0>
  buffer(Container &container, const property_list &properties = {})
      : buffer(std::data(container), range<1>(std::size(container)), properties) {}
  template <class Container, if_container<Container> = 0>
  buffer(Container &container, AllocatorT allocator, const property_list &properties = {})
      : buffer(std::data(container), range<1>(std::size(container)), allocator, properties) {}

  buffer(const detail::owned_host_data<T> &data, const extent &size,
         const property_list &properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(const detail::owned_host_data<T> &data, const extent &size, AllocatorT allocator,
         const property_list &properties = {})
      : buffer(data.first, size, allocator, properties) {
    detail::keep_alive(*this->m_impl, data.owner);
  }

  template <class Iterator, class = detail::iterator_category_of<Iterator>>
  buffer(Iterator first, Iterator last, const property_list &properties = {})
      : buffer(copy_of(first, last, AllocatorT(), properties)) {}
  template <class Iterator, class = detail::iterator_category_of<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT allocator, const property_list &properties = {})
      : buffer(copy_of(first, last, allocator, properties)) {}

  buffer(buffer &parent, const id<Dimensions> &offset, const extent &size)
      : base(parent, offset, size, sizeof(T)), m_allocator(parent.m_allocator) {}

  /// For Sheaf's own headers: a view of memory that the library has already.
  buffer(detail::impl_access, const std::shared_ptr<detail::buffer_impl> &impl, const extent &size,
         const AllocatorT &allocator)
      : base(impl, size), m_allocator(allocator) {}

  std::size_t byte_size() const noexcept { return this->size() * sizeof(T); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return m_allocator; }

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
  void set_final_data(Destination destination = nullptr) {
    detail::set_final_data(*this->m_impl, detail::erase_final_data<element>(destination));
  }

  template <class U, int NewDimensions>
  buffer<U, NewDimensions, rebound<U>> reinterpret(range<NewDimensions> new_range) const {
    detail::prepare_reinterpretation(*this->m_impl, new_range.size(), sizeof(U), alignof(U));
    return {detail::impl_access(), this->m_impl, new_range, rebound<U>(m_allocator)};
  }
  template <class U, int NewDimensions = Dimensions>
  buffer<U, NewDimensions, rebound<U>> reinterpret() const {
    if constexpr (NewDimensions == 1) {
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    } else {
      static_assert(NewDimensions == Dimensions && sizeof(U) == sizeof(T),
                    "this reinterpret needs the new range as an argument");
      return reinterpret<U>(this->m_range);
    }
  }

private:
  buffer(detail::host_data data, const extent &size, const AllocatorT &allocator,
         const property_list &properties)
      : base(size,
             {sizeof(T), alignof(T), std::is_const_v<T>, data, detail::erase_allocator(allocator)},
             properties),
        m_allocator(allocator) {}

  template <class Iterator>
  static buffer copy_of(Iterator first, Iterator last, const AllocatorT &allocator,
                        const property_list &properties) {
    static_assert(Dimensions == 1, "a buffer made from iterators has one dimension");
    if constexpr (std::is_base_of_v<std::forward_iterator_tag,
                                    detail::iterator_category_of<Iterator>>) {
      buffer result(detail::host_data{}, std::distance(first, last), allocator, properties);
      const auto contents = detail::acquire_on_host(
          {result.m_impl.get(), 0, detail::access_writes | detail::access_discards});
      for (auto *to = static_cast<element *>(contents.get()); first != last; ++first)
        ::new (static_cast<void *>(to++)) element(*first);
      return result;
    } else {
      const std::vector<element> values(first, last);
      return copy_of(values.begin(), values.end(), allocator, properties);
    }
  }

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
template <class T, int Dimensions, class AllocatorT, class = typename AllocatorT::value_type>
buffer(const std::shared_ptr<T> &, const range<Dimensions> &, AllocatorT,
       const property_list & = {}) -> buffer<std::remove_extent_t<T>, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const std::shared_ptr<T> &, const range<Dimensions> &, const property_list & = {})
    -> buffer<std::remove_extent_t<T>, Dimensions>;
template <class Container, class AllocatorT, class = typename AllocatorT::value_type,
          class = detail::data_of<Container>>
buffer(Container &, AllocatorT, const property_list & = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, class = detail::data_of<Container>>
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
    : sycl::detail::handle_hash<sycl::detail::memory_object<Dimensions>> {};
