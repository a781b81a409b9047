#include "runtime/api/memory/buffer.hpp"

#include "runtime/core/deadlock.hpp"

#include <climits>
#include <cstring>

namespace sycl::detail {
namespace {

/// Null if memory is short. Many allocators ignore their type's alignment, but kernels need it.
std::shared_ptr<void> allocate_aligned(const std::shared_ptr<host_allocator> &source,
                                       std::size_t bytes, std::size_t alignment) {
  const auto allocate = [&](std::size_t size) -> std::shared_ptr<void> {
    void *const first = source->allocate(size);
    if (!first) return nullptr;
    return {first, [source, size](void *own) { source->deallocate(own, size); }};
  };
  try {
    std::shared_ptr<void> memory = allocate(bytes);
    if (reinterpret_cast<std::uintptr_t>(memory.get()) % alignment == 0) return memory;
    memory.reset();
    std::size_t room = bytes + alignment;
    memory = allocate(room);
    void *first = memory.get();
    return memory ? std::shared_ptr<void>(memory, std::align(alignment, bytes, first, room))
                  : nullptr;
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

core::buffer_storage::options storage_options(std::size_t bytes,
                                              const buffer_description &description,
                                              const std::shared_ptr<host_allocator> &allocator) {
  core::buffer_storage::options options{.bytes = bytes,
                                        .alignment = description.alignment,
                                        .initial = description.initial.first,
                                        .may_work_in_place = description.initial.is_writable ||
                                                             description.is_read_only,
                                        .allocate = {}};
  if (allocator)
    options.allocate = [allocator, bytes](std::size_t alignment) {
      return allocate_aligned(allocator, bytes, alignment);
    };
  return options;
}

class back_to_host_data final : public final_data {
public:
  explicit back_to_host_data(void *first) : m_first(first) {}

  void write(const void *contents, std::size_t bytes) override {
    if (contents != m_first) std::memcpy(m_first, contents, bytes);
  }

private:
  void *m_first;
};

// Buffers and images have properties of the same names and meanings.

bool uses_host_pointer(const property_list &given) {
  return given.has_property<property::buffer::use_host_ptr>() ||
         given.has_property<property::image::use_host_ptr>();
}

std::mutex *mutex_in(const property_list &given) {
  if (given.has_property<property::buffer::use_mutex>())
    return given.get_property<property::buffer::use_mutex>().get_mutex_ptr();
  if (given.has_property<property::image::use_mutex>())
    return given.get_property<property::image::use_mutex>().get_mutex_ptr();
  return nullptr;
}

/// Memory belongs to devices here, so another context of the same device does no harm. Programs
/// rely on that, since DPC++ checks nothing.
template <class Property>
void check_context(const property_list &given, const queue_impl &user, const char *what) {
  if (given.has_property<Property>())
    impl_access::get(given.get_property<Property>().get_context())
        ->require_member(what, handle_of(user.where));
}

/// The host's use of a buffer, from when it may begin until this object is destroyed.
class host_lease {
public:
  host_lease(const core::buffer_use &use, const core::host_window &window, const void *accessor)
      : m_command(core::buffer_storage::acquire(use, window, accessor)) {}
  host_lease(const host_lease &) = delete;
  host_lease &operator=(const host_lease &) = delete;
  ~host_lease() { core::buffer_storage::release(std::move(m_command)); }

private:
  core::command_ref m_command;
};

std::shared_ptr<void> acquire_window(const buffer_access &access, const core::host_window &window,
                                     const void *accessor) {
  struct accessor_state {
    accessor_state(const buffer_access &access, const core::host_window &window,
                   const void *accessor)
        : buffer(access.buffer->shared_from_this()),
          lease(buffer->use(nullptr, access.flags), window, accessor) {}

    /// Declared first, because the buffer's destructor waits for the lease.
    std::shared_ptr<buffer_impl> buffer;
    host_lease lease;
  };
  refuse_after_fork();
  if ((access.buffer->parent ? *access.buffer->parent : *access.buffer).recorded_uses.load() != 0)
    fail(errc::invalid, "a buffer can have no host accessor while a graph that uses it is being "
                        "recorded");
  return translating([&] {
    void *const first = access.buffer->memory_in(nullptr).first;
    return std::shared_ptr<void>(std::make_shared<accessor_state>(access, window, accessor), first);
  });
}

} // namespace

buffer_impl::buffer_impl(std::size_t bytes, const buffer_description &description,
                         std::shared_ptr<host_allocator> allocator, property_list properties)
    : properties(std::move(properties)), users_mutex(mutex_in(this->properties)), offset(0),
      bytes(bytes), m_storage(std::make_shared<core::buffer_storage>(
                        storage_options(bytes, description, allocator))),
      m_must_block(description.initial.first || allocator) {
  if (!description.initial.first || !description.initial.is_writable) return;
  m_writable_host_data = const_cast<void *>(description.initial.first);
  m_final_data = std::make_unique<back_to_host_data>(m_writable_host_data);
}

buffer_impl::buffer_impl(std::shared_ptr<buffer_impl> whole, std::size_t offset, std::size_t bytes)
    : parent(std::move(whole)), properties(parent->properties), users_mutex(parent->users_mutex),
      offset(offset), bytes(bytes), m_storage(parent->m_storage) {
  if (parent->m_writable_host_data)
    m_writable_host_data = static_cast<std::byte *>(parent->m_writable_host_data) + offset;
}

buffer_impl::~buffer_impl() {
  // In a forked child the users never end, and the parent writes the buffer back.
  if (core::is_forked_child) return;
  try {
    if (needs_write_back()) write_back();
  } catch (const sheaf::backend::error &problem) {
    const auto error = std::make_exception_ptr(problem.after("a buffer was not written back: "));
    if (const auto errors = m_storage->writer_errors())
      errors->report(error);
    else
      core::report_unheard("error", error);
  } catch (...) {
    core::report_unheard("a buffer was not written back", std::current_exception());
  }
  try {
    if (m_must_block) m_storage->wait_for_users();
  } catch (const sheaf::backend::error &) {
    // To return would leave a command with memory that the program is about to free.
    core::print_error("a buffer cannot be destroyed", std::current_exception());
    std::terminate();
  }
}

bool buffer_impl::has_final_data() {
  const std::lock_guard lock(m_mutex);
  return m_final_data && m_write_back != write_back_rule::never;
}

bool buffer_impl::needs_write_back() const {
  if (!m_final_data || m_write_back == write_back_rule::never || bytes == 0) return false;
  return m_storage->was_written() ||
         (m_write_back == write_back_rule::always && m_storage->has_initial_contents());
}

void buffer_impl::write_back() {
  const void *const contents = memory_in(nullptr).first;
  const host_lease lease(use(nullptr, 0), core::host_window::whole(offset, bytes), nullptr);
  const auto lock = users_mutex ? std::unique_lock(*users_mutex) : std::unique_lock<std::mutex>();
  m_final_data->write(contents, bytes);
}

void buffer_impl::check_user(const queue_impl &user, std::uint32_t flags) const {
  check_context<property::buffer::context_bound>(properties, user, "a buffer with context_bound");
  check_context<property::image::context_bound>(properties, user, "an image with context_bound");
  if (offset == 0 || (flags & access_from_host) != 0) return;
  const std::size_t alignment =
      handle_of(user.where).get_info<info::device::mem_base_addr_align>() / CHAR_BIT;
  if (offset % alignment != 0)
    fail(errc::invalid, "the sub-buffer starts " + std::to_string(offset) +
                            " bytes into its buffer, and " + user.where.properties.name +
                            " needs a multiple of " + std::to_string(alignment) +
                            " (info::device::mem_base_addr_align, which is in bits)");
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

/// Data that is not to be written back should not change at all, except with use_host_ptr.
void buffer_impl::stop_working_in_place() {
  if (!parent && m_writable_host_data && !uses_host_pointer(properties) && !users_mutex)
    m_storage->leave_initial_untouched();
}

void buffer_impl::set_final_data(std::unique_ptr<final_data> destination) {
  stop_working_in_place();
  if (destination) m_storage->expect_write_back();
  const std::lock_guard lock(m_mutex);
  m_final_data = std::move(destination);
}

void buffer_impl::set_write_back(bool enabled) {
  if (!enabled) stop_working_in_place();
  const std::lock_guard lock(m_mutex);
  m_write_back = enabled ? write_back_rule::always : write_back_rule::never;
}

std::shared_ptr<buffer_impl> make_buffer(const std::size_t (&extent)[3],
                                         const buffer_description &description,
                                         const property_list &properties) {
  std::shared_ptr<host_allocator> allocator;
  if (description.allocator) allocator.reset(description.allocator);
  std::size_t bytes = description.element_bytes;
  for (const std::size_t count : extent) bytes = bytes_of(count, bytes);
  return std::make_shared<buffer_impl>(bytes, description, std::move(allocator), properties);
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
void keep_alive(buffer_impl &subject, std::shared_ptr<const void> owner) noexcept {
  subject.keep_alive(std::move(owner));
}
void set_final_data(buffer_impl &subject, final_data *destination) {
  subject.set_final_data(std::unique_ptr<final_data>(destination));
}
void set_write_back(buffer_impl &subject, bool enabled) { subject.set_write_back(enabled); }

void prepare_reinterpretation(buffer_impl &subject, std::size_t count, std::size_t element_bytes,
                              std::size_t alignment) {
  if (const std::size_t bytes = bytes_of(count, element_bytes); bytes != subject.bytes)
    fail(errc::invalid, "reinterpret: the buffer has " + std::to_string(subject.bytes) +
                            " bytes, and its new type and range make " + std::to_string(bytes));
  subject.raise_alignment(alignment);
}

std::uint32_t access_flags_of(access_mode mode, const property_list &properties,
                              bool covers_buffer) {
  const bool has_no_init = properties.has_property<property::no_init>();
  if (mode == access_mode::read) {
    if (has_no_init) fail(errc::invalid, "a read-only accessor cannot have the no_init property");
    return 0;
  }
  std::uint32_t flags = access_writes;
  if (has_no_init) flags |= access_has_no_init;
  if (covers_buffer && (has_no_init || mode == access_mode::discard_write ||
                        mode == access_mode::discard_read_write))
    flags |= access_discards;
  return flags;
}

std::shared_ptr<void> acquire_on_host(const buffer_access &access) {
  return acquire_window(
      access, core::host_window::whole(access.buffer->offset, access.buffer->bytes), nullptr);
}

std::shared_ptr<void> acquire_region_on_host(const buffer_region &region, const void *accessor) {
  const auto in_bytes = [&](const std::size_t (&elements)[3]) {
    return core::host_window::by_axis{elements[0] * region.element_bytes, elements[1], elements[2]};
  };
  return acquire_window(region.access,
                        {region.access.buffer->offset, in_bytes(region.buffer_extent),
                         in_bytes(region.offset), in_bytes(region.extent)},
                        accessor);
}

void note_passed_host_accessor() noexcept { ++core::host_accessor_copies; }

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
