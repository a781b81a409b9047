// What stands for CUDA's __device__, __constant__ and __managed__ variables.
#pragma once

#include <sycl/accessor.hpp>
#include <syclcompat/detail/allocation.hpp>

#include <mutex>

namespace syclcompat {

enum class memory_region { global = 0, constant, local, usm_shared };

using byte_t = std::uint8_t;

namespace detail {

template <memory_region Memory, class T = byte_t> struct memory_traits {
  static constexpr sycl::access_mode mode =
      Memory == memory_region::constant ? sycl::access_mode::read : sycl::access_mode::read_write;

  using value_t = std::remove_cv_t<T>;
  using element_t = std::conditional_t<Memory == memory_region::constant, const T, T>;
  using pointer_t = element_t *;
  template <std::size_t Dimension = 1>
  using accessor_t =
      std::conditional_t<Memory == memory_region::local, sycl::local_accessor<T, Dimension>,
                         sycl::accessor<T, Dimension, mode>>;
};

/// USM that is allocated and initialised on first use, by whichever thread comes first.
class SHEAF_EXPORT lazy_allocation {
public:
  lazy_allocation(std::size_t bytes, std::size_t alignment, sycl::usm::alloc kind, sycl::queue home)
      : m_bytes(bytes), m_alignment(alignment), m_kind(kind), m_home(std::move(home)) {}
  lazy_allocation(const lazy_allocation &) = delete;
  lazy_allocation &operator=(const lazy_allocation &) = delete;
  ~lazy_allocation();

  /// Sets part of the first contents, which are otherwise zero. `room` bounds `bytes`.
  void preset(std::size_t offset, std::size_t room, const void *values, std::size_t bytes);
  /// `q`, if not null, replaces the home queue for an allocation that is still to be made.
  void *get(const sycl::queue *q);
  /// From now on, stands for memory that belongs to somebody else.
  void borrow(void *memory, std::size_t bytes);
  std::size_t bytes() const;

private:
  mutable std::mutex m_mutex;
  std::size_t m_bytes;
  std::size_t m_alignment;
  sycl::usm::alloc m_kind;
  sycl::queue m_home;
  std::vector<byte_t> m_first_contents;
  sycl::event m_initialised;
  void *m_memory = nullptr;
  bool m_is_borrowed = false;
};

} // namespace detail

/// Indexes a pointer like an array of two or three dimensions.
template <class T, memory_region Memory, std::size_t Dimension> class accessor {
  static_assert(Dimension == 2 || Dimension == 3, "in one dimension, use the pointer");

public:
  using memory_t = detail::memory_traits<Memory, T>;
  using element_t = typename memory_t::element_t;
  using pointer_t = typename memory_t::pointer_t;
  using accessor_t = typename memory_t::template accessor_t<Dimension>;

  accessor(pointer_t first, const sycl::range<Dimension> &extent)
      : m_first(first), m_extent(extent) {}
  accessor(const accessor_t &source, const sycl::range<Dimension> &extent)
      : accessor(source.template get_multi_ptr<sycl::access::decorated::no>().get(), extent) {}
  accessor(const accessor_t &source) : accessor(source, source.get_range()) {}

  auto operator[](std::size_t index) const {
    if constexpr (Dimension == 2) {
      return m_first + index * m_extent[1];
    } else {
      const sycl::range<2> slice(m_extent[1], m_extent[2]);
      return accessor<T, Memory, 2>(m_first + index * slice.size(), slice);
    }
  }
  pointer_t get_ptr() const { return m_first; }

private:
  pointer_t m_first;
  sycl::range<Dimension> m_extent;
};

/// An array that is allocated on first use. Elements without an initial value are zero.
template <class T, memory_region Memory, std::size_t Dimension> class device_memory {
  static_assert(Memory != memory_region::local, "local memory comes from local_mem, in a kernel");
  using extent_t = sycl::range<Dimension>;
  template <std::size_t D> using if_dimension = std::enable_if_t<D == Dimension, int>;

public:
  using value_t = typename detail::memory_traits<Memory, T>::value_t;
  using accessor_t = typename detail::memory_traits<Memory, T>::template accessor_t<Dimension>;
  using syclcompat_accessor_t = accessor<T, Memory, Dimension>;

  device_memory(const extent_t &extent, sycl::queue q = get_default_queue())
      : m_extent(extent), m_storage(bytes_in(extent), alignof(T),
                                    Memory == memory_region::usm_shared ? sycl::usm::alloc::shared
                                                                        : sycl::usm::alloc::device,
                                    std::move(q)) {}
  device_memory(sycl::queue q = get_default_queue()) : device_memory(extent_t() + 1, q) {}

  template <std::size_t D = 1, if_dimension<D> = 0>
  device_memory(std::size_t n0, sycl::queue q = get_default_queue())
      : device_memory(extent_t(n0), q) {}
  template <std::size_t D = 2, if_dimension<D> = 0>
  device_memory(std::size_t n0, std::size_t n1, sycl::queue q = get_default_queue())
      : device_memory(extent_t(n0, n1), q) {}
  template <std::size_t D = 3, if_dimension<D> = 0>
  device_memory(std::size_t n0, std::size_t n1, std::size_t n2, sycl::queue q = get_default_queue())
      : device_memory(extent_t(n0, n1, n2), q) {}

  device_memory(const extent_t &extent, std::initializer_list<value_t> values,
                sycl::queue q = get_default_queue())
      : device_memory(extent, q) {
    m_storage.preset(0, get_size(), values.begin(), values.size() * sizeof(T));
  }
  template <std::size_t D = 2, if_dimension<D> = 0>
  device_memory(const extent_t &extent, std::initializer_list<std::initializer_list<value_t>> rows,
                sycl::queue q = get_default_queue())
      : device_memory(extent, q) {
    const std::size_t row_bytes = extent[1] * sizeof(T);
    std::size_t index = 0;
    for (const auto &row : rows)
      m_storage.preset(index++ * row_bytes, row_bytes, row.begin(), row.size() * sizeof(T));
  }

  value_t *get_ptr() { return static_cast<value_t *>(m_storage.get(nullptr)); }
  value_t *get_ptr(sycl::queue q) { return static_cast<value_t *>(m_storage.get(&q)); }
  void init() { get_ptr(); }
  void init(sycl::queue q) { get_ptr(q); }
  /// In bytes.
  std::size_t get_size() const { return m_storage.bytes(); }

  /// Frees its own memory, and stands for `bytes` at `memory`, which it will not free.
  void assign(value_t *memory, std::size_t bytes) { m_storage.borrow(memory, bytes); }

  /// On the host, only shared memory can be read or written through the result.
  template <std::size_t D = 1, if_dimension<D> = 0> T &operator[](std::size_t index) {
    return get_ptr()[index];
  }
  template <std::size_t D = Dimension, std::enable_if_t<D != 1, int> = 0>
  syclcompat_accessor_t get_access(sycl::handler &) {
    return {get_ptr(), m_extent};
  }

private:
  static std::size_t bytes_in(const extent_t &extent) {
    std::size_t bytes = sizeof(T);
    for (std::size_t d = 0; d < Dimension; ++d) bytes = sycl::detail::bytes_of(extent[d], bytes);
    return bytes;
  }

  extent_t m_extent;
  detail::lazy_allocation m_storage;
};

/// A single value.
template <class T, memory_region Memory>
class device_memory<T, Memory, 0> : public device_memory<T, Memory, 1> {
public:
  using base = device_memory<T, Memory, 1>;
  using value_t = typename base::value_t;
  using accessor_t = typename detail::memory_traits<Memory, T>::template accessor_t<0>;

  device_memory(sycl::queue q = get_default_queue()) : base(q) {}
  device_memory(const value_t &value, sycl::queue q = get_default_queue())
      : base(sycl::range<1>(1), std::initializer_list<value_t>{value}, q) {}
};

template <class T, std::size_t Dimension>
using global_memory = device_memory<T, memory_region::global, Dimension>;
template <class T, std::size_t Dimension>
using constant_memory = device_memory<T, memory_region::constant, Dimension>;
template <class T, std::size_t Dimension>
using shared_memory = device_memory<T, memory_region::usm_shared, Dimension>;

} // namespace syclcompat
