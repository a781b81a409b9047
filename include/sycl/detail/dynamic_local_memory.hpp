// Local memory whose size can be changed once its kernel is in a graph.
#pragma once

#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/handler.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {
namespace detail {

struct local_memory_impl;

/// Constructs the accessor for a block of that extent in `group`, at `to`.
using local_memory_placer = void (*)(void *to, const std::size_t *extent, handler &group);

SHEAF_EXPORT std::shared_ptr<local_memory_impl> make_local_memory(local_memory_placer place,
                                                                  std::size_t element_bytes);
SHEAF_EXPORT void resize_local_memory(local_memory_impl &subject, const std::size_t *extent,
                                      int dimensions);
/// Does nothing unless a handler is copying a closure. `block` is where the copy's accessor lies.
SHEAF_EXPORT void note_copied_local_memory(const std::shared_ptr<local_memory_impl> &subject,
                                           void *block);
SHEAF_EXPORT void pass_dynamic_local_memory(handler &group, int index,
                                            const std::shared_ptr<local_memory_impl> &subject);

/// A kernel captures it. The graph then writes a `Block` of the present size into the closure.
template <class Block, class Element, int Dimensions> class dynamic_local_memory {
public:
  dynamic_local_memory() = default;
  dynamic_local_memory(range<Dimensions> extent, const property_list & = {})
      : m_impl(make_local_memory(place, sizeof(Element))) {
    update(extent);
  }
  dynamic_local_memory(const modifiable_graph &, range<Dimensions> extent,
                       const property_list & = {})
      : dynamic_local_memory(extent) {}
  dynamic_local_memory(const dynamic_local_memory &other) : m_impl(other.m_impl) {
    note_copied_local_memory(m_impl, m_block);
  }
  dynamic_local_memory &operator=(const dynamic_local_memory &) = default;

  Block get() const {
    if (!sheaf::on_device()) throw_error(errc::invalid, "get: only a kernel can use local memory");
    return *std::launder(reinterpret_cast<const Block *>(m_block));
  }
  void update(range<Dimensions> extent) {
    if (!m_impl) throw_error(errc::invalid, "update: the object was default-constructed");
    resize_local_memory(*m_impl, &extent[0], Dimensions);
  }

  friend bool operator==(const dynamic_local_memory &a, const dynamic_local_memory &b) noexcept {
    return a.m_impl == b.m_impl;
  }
  friend bool operator!=(const dynamic_local_memory &a, const dynamic_local_memory &b) noexcept {
    return !(a == b);
  }

private:
  friend handler;

  static void place(void *to, const std::size_t *extent, handler &group) {
    if constexpr (Dimensions == 1)
      ::new (to) Block(extent[0], group);
    else if constexpr (Dimensions == 2)
      ::new (to) Block({extent[0], extent[1]}, group);
    else
      ::new (to) Block({extent[0], extent[1], extent[2]}, group);
  }
  void pass_to(handler &group, int index) const { pass_dynamic_local_memory(group, index, m_impl); }

  alignas(Block) unsigned char m_block[sizeof(Block)] = {};
  std::shared_ptr<local_memory_impl> m_impl;
};

} // namespace detail

/// A kernel never looks at the pointer.
template <class Block, class Element, int Dimensions>
struct is_device_copyable<detail::dynamic_local_memory<Block, Element, Dimensions>>
    : std::true_type {};

namespace ext::oneapi::experimental {
template <class DataT, int Dimensions = 1>
using dynamic_local_accessor =
    sycl::detail::dynamic_local_memory<local_accessor<DataT, Dimensions>, DataT, Dimensions>;
template <class DataT, class Properties = empty_properties_t>
using dynamic_work_group_memory =
    sycl::detail::dynamic_local_memory<work_group_memory<DataT, Properties>,
                                       std::remove_extent_t<DataT>, 1>;
} // namespace ext::oneapi::experimental

} // namespace sycl
