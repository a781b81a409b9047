#pragma once

#include "runtime/api/objects.hpp"
#include "runtime/core/buffer.hpp"

#include <sycl/buffer.hpp>

namespace sycl::detail {

/// A buffer or sub-buffer: a range of some storage, and what happens when the last handle goes.
class buffer_impl : public std::enable_shared_from_this<buffer_impl> {
public:
  buffer_impl(buffer_description description, property_list properties);
  buffer_impl(std::shared_ptr<buffer_impl> parent, std::size_t offset, std::size_t bytes);
  buffer_impl(const buffer_impl &) = delete;
  buffer_impl &operator=(const buffer_impl &) = delete;
  ~buffer_impl();

  /// `flags` are bits of `access_flag`.
  core::buffer_use use(core::device *space, std::uint32_t flags) const;
  /// Where this range starts. Allocates on first use.
  sheaf::backend::strided_memory memory_in(core::device *space) const;
  /// The user's memory that this range is written back to, or null.
  void *writable_host_data() const;

  void set_final_data(final_data_writer writer);
  void set_write_back(bool enabled);

  const std::shared_ptr<buffer_impl> parent;
  const property_list properties;
  const std::size_t offset;
  const std::size_t bytes;

private:
  void stop_working_in_place();
  void write_back();

  const std::shared_ptr<core::buffer_storage> m_storage;
  void *m_writable_host_data = nullptr;
  std::shared_ptr<const void> m_host_owner;
  /// It has memory of the user's, which may go as soon as the destructor returns.
  bool m_must_block = false;

  std::mutex m_mutex;
  final_data_writer m_final_data;
  bool m_writes_back = true;
};

} // namespace sycl::detail
