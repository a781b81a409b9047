#pragma once

#include "runtime/api/objects.hpp"
#include "runtime/core/buffer.hpp"

#include <sycl/buffer.hpp>

namespace sycl::detail {

/// A buffer, sub-buffer or image: a range of some storage, and what happens when the last handle
/// goes.
class buffer_impl : public std::enable_shared_from_this<buffer_impl> {
public:
  buffer_impl(std::size_t bytes, const buffer_description &description,
              std::shared_ptr<host_allocator> allocator, property_list properties);
  buffer_impl(std::shared_ptr<buffer_impl> parent, std::size_t offset, std::size_t bytes);
  buffer_impl(const buffer_impl &) = delete;
  buffer_impl &operator=(const buffer_impl &) = delete;
  ~buffer_impl();

  // `flags` are bits of `access_flag`.
  /// Throws if the queue's commands may not make such an access.
  void check_user(const queue_impl &user, std::uint32_t flags) const;
  core::buffer_use use(core::device *space, std::uint32_t flags) const;
  /// Where this range starts. Allocates on first use.
  sheaf::backend::strided_memory memory_in(core::device *space) const;
  /// The user's memory that this range is written back to, or null.
  void *writable_host_data() const;
  /// Whether the buffer is written back, if it has been written by then.
  bool has_final_data();
  std::vector<core::device *> devices_of_users() const { return m_storage->devices_of_users(); }

  void keep_alive(std::shared_ptr<const void> owner) noexcept { m_host_owner = std::move(owner); }
  void raise_alignment(std::size_t alignment) { m_storage->raise_alignment(alignment); }
  void set_final_data(std::unique_ptr<final_data> destination);
  void set_write_back(bool enabled);

  const std::shared_ptr<buffer_impl> parent;
  const property_list properties;
  /// From the use_mutex property, or null.
  std::mutex *const users_mutex;
  const std::size_t offset;
  const std::size_t bytes;
  /// The native memory that the buffer was made from, if any.
  std::shared_ptr<void> native;
  /// The program does not know of this buffer, and whatever uses it keeps it alive.
  bool is_runtimes_own = false;
  /// The uses of this buffer and its sub-buffers by graphs that are being recorded.
  std::atomic<std::size_t> recorded_uses = 0;

private:
  /// Contents that no accessor wrote are written back only if the program asks for that.
  enum class write_back_rule { never, if_written, always };

  void stop_working_in_place();
  bool needs_write_back() const;
  void write_back();

  const std::shared_ptr<core::buffer_storage> m_storage;
  void *m_writable_host_data = nullptr;
  std::shared_ptr<const void> m_host_owner;
  /// The buffer uses the user's memory, which may go as soon as the destructor returns.
  bool m_must_block = false;

  std::mutex m_mutex;
  std::unique_ptr<final_data> m_final_data;
  write_back_rule m_write_back = write_back_rule::if_written;
};

} // namespace sycl::detail
