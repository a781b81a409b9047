// The part of a buffer that does not depend on its element type, and so is compiled only once.
#pragma once

#include <sycl/detail/buffer_access.hpp>

namespace sycl::detail {

/// The user's allocator, for a buffer's or an image's memory on the host.
class host_allocator {
public:
  virtual ~host_allocator() = default;
  virtual void *allocate(std::size_t bytes) = 0;
  virtual void deallocate(void *first, std::size_t bytes) = 0;
};

/// Where the last contents of a buffer or an image go.
class final_data {
public:
  virtual ~final_data() = default;
  virtual void write(const void *contents, std::size_t bytes) = 0;
};

/// The first contents, which stay in place until the buffer dies.
struct host_data {
  /// May be null.
  const void *first;
  bool is_writable;
};

struct buffer_description {
  std::size_t element_bytes;
  std::size_t alignment;
  /// No accessor can write it.
  bool is_read_only;
  host_data initial;
  /// Null, or made with `new` for the library to own.
  host_allocator *allocator;
};

SHEAF_EXPORT std::shared_ptr<buffer_impl> make_buffer(const std::size_t (&extent)[3],
                                                      const buffer_description &description,
                                                      const property_list &properties);
SHEAF_EXPORT std::shared_ptr<buffer_impl>
make_sub_buffer(const std::shared_ptr<buffer_impl> &parent, std::size_t offset_bytes,
                std::size_t bytes);
SHEAF_EXPORT bool is_sub_buffer(const buffer_impl &subject) noexcept;
SHEAF_EXPORT const property_list &properties_of(const buffer_impl &subject) noexcept;
/// Shares ownership of the host data. For a buffer that has only just been made.
SHEAF_EXPORT void keep_alive(buffer_impl &subject, std::shared_ptr<const void> owner) noexcept;
/// Throws unless the buffer has that many bytes.
SHEAF_EXPORT void prepare_reinterpretation(buffer_impl &subject, std::size_t count,
                                           std::size_t element_bytes, std::size_t alignment);
/// `destination` is null, or made with `new` for the library to own.
SHEAF_EXPORT void set_final_data(buffer_impl &subject, final_data *destination);
SHEAF_EXPORT void set_write_back(buffer_impl &subject, bool enabled);

[[noreturn]] SHEAF_EXPORT void throw_outside_buffer(const char *what, int dimension,
                                                    std::size_t offset, std::size_t extent,
                                                    std::size_t buffer_extent);

template <int Rank>
void check_inside_buffer(const char *what, range<Rank> whole, range<Rank> window, id<Rank> offset) {
  for (int d = 0; d < Rank; ++d)
    if (window[d] > whole[d] || offset[d] > whole[d] - window[d])
      throw_outside_buffer(what, d, offset[d], window[d], whole[d]);
}

/// What buffers and images have in common.
template <int Dimensions> class memory_object : public compared_by_impl<memory_object<Dimensions>> {
public:
  range<Dimensions> get_range() const { return m_range; }
  std::size_t size() const noexcept { return m_range.size(); }

  template <class Property> bool has_property() const noexcept {
    return properties_of(*m_impl).template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties_of(*m_impl).template get_property<Property>();
  }

protected:
  friend impl_access;

  memory_object(std::shared_ptr<buffer_impl> impl, const range<Dimensions> &extent)
      : m_impl(std::move(impl)), m_range(extent) {}

  std::shared_ptr<buffer_impl> m_impl;
  range<Dimensions> m_range;
};

template <int Dimensions> class buffer_handle : public memory_object<Dimensions> {
  using base = memory_object<Dimensions>;

public:
  std::size_t get_count() const { return this->size(); }
  bool is_sub_buffer() const { return detail::is_sub_buffer(*this->m_impl); }
  void set_write_back(bool enabled = true) { detail::set_write_back(*this->m_impl, enabled); }

protected:
  buffer_handle(const std::shared_ptr<buffer_impl> &impl, const range<Dimensions> &extent)
      : base(impl, extent) {}

  buffer_handle(const range<Dimensions> &extent, const buffer_description &description,
                const property_list &properties)
      : base(make_buffer({extent[0], Dimensions > 2 ? extent[Dimensions / 2] : 1,
                          Dimensions > 1 ? extent[Dimensions - 1] : 1},
                         description, properties),
             extent) {}

  buffer_handle(const buffer_handle &parent, const id<Dimensions> &offset,
                const range<Dimensions> &extent, std::size_t element_bytes)
      : base(nullptr, extent) {
    check_inside_buffer("sub-buffer", parent.m_range, extent, offset);
    bool spans_rows = false;
    for (int d = 0; d < Dimensions; ++d) {
      if (spans_rows && extent[d] != parent.m_range[d])
        throw_error(errc::invalid, "a sub-buffer must be a contiguous part of its buffer");
      spans_rows = spans_rows || extent[d] > 1;
    }
    this->m_impl =
        make_sub_buffer(parent.m_impl, linear_index(offset, parent.m_range) * element_bytes,
                        extent.size() * element_bytes);
  }
};

} // namespace sycl::detail
