// Native memory as buffers, and buffers as native memory.
#include "runtime/api/interop/interop.hpp"
#include "runtime/api/memory/buffer.hpp"

namespace sycl::detail {
namespace {

/// A buffer's `native`.
struct adopted_memory {
  device_impl &where;
  native_handle handle;
  /// Declared before `memory`, which needs the context.
  context within;
  std::unique_ptr<sheaf::backend::native_memory> memory;
};

class native_final_data final : public final_data {
public:
  explicit native_final_data(std::shared_ptr<adopted_memory> origin)
      : m_origin(std::move(origin)) {}

  void write(const void *contents, std::size_t bytes) override {
    m_origin->memory->write(contents, bytes);
  }

private:
  std::shared_ptr<adopted_memory> m_origin;
};

native_handle refreshed(backend expected, buffer_impl &subject, adopted_memory &origin) {
  require_backend(expected, origin.where.owner.id);
  const std::shared_ptr<void> contents = acquire_on_host({&subject, 0, access_from_host});
  if (subject.bytes != 0) origin.memory->write(contents.get(), subject.bytes);
  return hand_out(origin.where, native_type::memory, origin.handle);
}

/// Makes the device's copy the only valid copy, since the user may write it.
native_handle shown_on(device_impl &where, buffer_impl &subject) {
  void *const first = subject.memory_in(core::space_of(where)).first;
  core::buffer_use use = subject.use(core::space_of(where), access_writes);
  std::unique_ptr<core::operation> nothing = std::make_unique<core::no_operation>();
  core::dependency_list before;
  core::queue &mover = where.transfer_queue();
  const core::command_ref brought =
      core::buffer_storage::admit(mover, nothing, {&use, 1}, before, core::barrier::none);
  mover.start(brought);
  brought->wait_for_results();
  if (const core::fault cause = brought->failure()) throw translate(*cause);

  const native_hold shown = natives_on(where).show_memory(first, subject.bytes);
  return hand_out(where, native_type::memory, to_native_handle(shown.get()));
}

} // namespace

std::vector<native_handle> natives_of(backend expected, buffer_impl &subject) {
  return translating([&]() -> std::vector<native_handle> {
    if (subject.native)
      return {refreshed(expected, subject, *static_cast<adopted_memory *>(subject.native.get()))};
    for (core::device *const user : subject.devices_of_users())
      if (auto &where = static_cast<device_impl &>(*user); where.owner.id == expected)
        return {shown_on(where, subject)};
    if (expected != backend::opencl)
      fail(errc::invalid, "get_native: no device of that back end holds the buffer");
    return {};
  });
}

adopted_buffer adopt_buffer(backend owner, native_input native, const context &within,
                            const event &available, std::size_t element_bytes,
                            std::size_t alignment) {
  device_impl &where = first_worker(owner, within);
  return adopting("make_buffer", [&]() -> adopted_buffer {
    const auto origin = std::make_shared<adopted_memory>(
        adopted_memory{where, native.handle, within,
                       natives_on(where).adopt_memory(native.handle, native.takes_over)});
    const std::size_t count = origin->memory->bytes() / element_bytes;
    const auto contents = std::make_shared_for_overwrite<std::byte[]>(count * element_bytes);
    available.wait();
    if (count != 0) origin->memory->read(contents.get(), count * element_bytes);

    auto made = make_buffer(
        {count, 1, 1}, {element_bytes, alignment, false, {contents.get(), false}, nullptr}, {});
    made->keep_alive(contents);
    made->set_final_data(std::make_unique<native_final_data>(origin));
    made->native = origin;
    return {std::move(made), count};
  });
}

} // namespace sycl::detail
