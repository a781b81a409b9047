#include "runtime/api/buffer.hpp"

#include "runtime/core/scheduler.hpp"

#include <cstring>

namespace sycl::detail {
namespace {

std::size_t size_of(const buffer_description &description) {
  std::size_t bytes = description.element_bytes;
  for (const std::size_t extent : description.extent) bytes = bytes_of(extent, bytes);
  return bytes;
}

/// The host's use of a buffer, from when it may begin until this is destroyed.
class host_lease {
public:
  explicit host_lease(const core::buffer_use &use)
      : m_command(core::buffer_storage::acquire(use)) {}
  host_lease(const host_lease &) = delete;
  host_lease &operator=(const host_lease &) = delete;
  ~host_lease() { core::advance(std::move(m_command)); }

private:
  core::command_ref m_command;
};

} // namespace

buffer_impl::buffer_impl(buffer_description description, property_list properties)
    : properties(std::move(properties)), offset(0), bytes(size_of(description)),
      m_storage(std::make_shared<core::buffer_storage>(core::buffer_storage::options{
          .bytes = bytes,
          .alignment = description.alignment,
          .initial = description.host_data,
          .may_work_in_place = description.host_data_is_writable || description.is_read_only,
          .allocate = description.allocate})),
      m_host_owner(std::move(description.host_owner)),
      m_must_block(description.host_data || description.allocate) {
  if (!description.host_data || !description.host_data_is_writable) return;
  m_writable_host_data = const_cast<void *>(description.host_data);
  m_final_data = [this](const void *contents) {
    if (contents != m_writable_host_data) std::memcpy(m_writable_host_data, contents, bytes);
  };
}

buffer_impl::buffer_impl(std::shared_ptr<buffer_impl> whole, std::size_t offset, std::size_t bytes)
    : parent(std::move(whole)), properties(parent->properties), offset(offset), bytes(bytes),
      m_storage(parent->m_storage) {
  if (parent->m_writable_host_data)
    m_writable_host_data = static_cast<std::byte *>(parent->m_writable_host_data) + offset;
}

buffer_impl::~buffer_impl() {
  try {
    if (m_final_data && m_writes_back && bytes != 0 && m_storage->was_written()) write_back();
  } catch (const sheaf::backend::error &) {
    const auto error =
        std::make_exception_ptr(*core::current_fault("a buffer was not written back: "));
    if (const auto errors = m_storage->writer_errors())
      errors->report(error);
    else
      core::print_error("error", error);
  } catch (...) {
    core::print_error("a buffer was not written back", std::current_exception());
  }
  if (m_must_block) m_storage->wait_for_users();
}

void buffer_impl::write_back() {
  const void *const contents = memory_in(nullptr).first;
  const host_lease lease(use(nullptr, 0));
  std::unique_lock<std::mutex> users_lock;
  if (properties.has_property<property::buffer::use_mutex>())
    users_lock =
        std::unique_lock(*properties.get_property<property::buffer::use_mutex>().get_mutex_ptr());
  m_final_data(contents);
}

core::buffer_use buffer_impl::use(core::device *space, std::uint32_t flags) const {
  return {.storage = m_storage.get(),
          .first = offset,
          .last = offset + bytes,
          .space = space,
          .writes = (flags & access_writes) != 0,
          .discards = (flags & access_discards) != 0};
}

sheaf::backend::strided_memory buffer_impl::memory_in(core::device *space) const {
  sheaf::backend::strided_memory memory = m_storage->memory_in(space);
  memory.first += offset;
  return memory;
}

void *buffer_impl::writable_host_data() const { return m_writable_host_data; }

/// Data that is not to be written back should not change at all, unless the user asked for that.
void buffer_impl::stop_working_in_place() {
  if (!parent && m_writable_host_data && !properties.has_property<property::buffer::use_host_ptr>())
    m_storage->leave_initial_untouched();
}

void buffer_impl::set_final_data(final_data_writer writer) {
  stop_working_in_place();
  if (writer) m_storage->expect_write_back();
  const std::lock_guard lock(m_mutex);
  m_final_data = std::move(writer);
}

void buffer_impl::set_write_back(bool enabled) {
  if (!enabled) stop_working_in_place();
  const std::lock_guard lock(m_mutex);
  m_writes_back = enabled;
}

std::shared_ptr<buffer_impl> make_buffer(buffer_description description,
                                         const property_list &properties) {
  return std::make_shared<buffer_impl>(std::move(description), properties);
}

std::shared_ptr<buffer_impl> make_sub_buffer(const std::shared_ptr<buffer_impl> &parent,
                                             std::size_t offset_bytes, std::size_t bytes) {
  if (parent->parent) fail(errc::invalid, "a sub-buffer cannot be made from another sub-buffer");
  return std::make_shared<buffer_impl>(parent, offset_bytes, bytes);
}

bool is_sub_buffer(const buffer_impl &subject) noexcept { return subject.parent != nullptr; }
const property_list &properties_of(const buffer_impl &subject) noexcept {
  return subject.properties;
}
void set_final_data(buffer_impl &subject, final_data_writer writer) {
  subject.set_final_data(std::move(writer));
}
void set_write_back(buffer_impl &subject, bool enabled) { subject.set_write_back(enabled); }

std::shared_ptr<void> acquire_on_host(const buffer_access &access) {
  struct accessor_state {
    explicit accessor_state(const buffer_access &access)
        : buffer(access.buffer->shared_from_this()), lease(buffer->use(nullptr, access.flags)) {}

    /// First, because the buffer's destructor waits for the lease.
    std::shared_ptr<buffer_impl> buffer;
    host_lease lease;
  };
  return translating([&] {
    void *const first = access.buffer->memory_in(nullptr).first;
    return std::shared_ptr<void>(std::make_shared<accessor_state>(access), first);
  });
}

accessor_identity new_accessor_identity() noexcept {
  static std::atomic<accessor_identity> count;
  return count.fetch_add(1, std::memory_order_relaxed) + 1;
}

void throw_outside_buffer(const char *what, int dimension, std::size_t offset, std::size_t extent,
                          std::size_t buffer_extent) {
  fail(errc::invalid, std::string("the ") + what + " has offset " + std::to_string(offset) +
                          " and range " + std::to_string(extent) + " in dimension " +
                          std::to_string(dimension) + ", where its buffer has only " +
                          std::to_string(buffer_extent) + " elements");
}

} // namespace sycl::detail
