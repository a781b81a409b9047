#include "runtime/backends/cuda/stream.hpp"

#include "runtime/backends/cuda/device.hpp"
#include "runtime/backends/cuda/launch_shape.hpp"
#include "runtime/backends/cuda/marker.hpp"

#include <bit>

namespace sheaf::cuda {
namespace {

constexpr std::size_t smallest_workspace = 64 * 1024;

struct launch_plan {
  const function *code;
  dimensions block;
};

launch_plan plan(program &code, abi::kernel_kind kind, const backend::kernel_launch &launch,
                 unsigned multiprocessors) {
  const abi::launch_geometry &shape = launch.geometry;
  if (kind == abi::kernel_kind::single_task)
    return {&code.general().function_for(false, 1), {1, 1, 1}};
  const bool wide = needs_wide_entry(shape);
  if (kind == abi::kernel_kind::range) {
    const function &entry = code.general().function_for(wide, 1);
    return {&entry, choose_block(shape.global_size, entry.best_threads, multiprocessors)};
  }
  dimensions block{};
  std::copy_n(shape.local_size, block.size(), block.begin());
  ptx_module &chosen = wide ? code.general() : code.specialised_for(launch.closure);
  return {&chosen.function_for(wide, block[0] * block[1] * block[2]), block};
}

} // namespace

stream::stream(device &owner, stream_handle adopted)
    : owner_(owner), gpu_(owner.gpu()), kernels_(gpu_.watch_stream()), handle_(adopted) {}

stream::stream(device &owner) : stream(owner, nullptr) {
  gpu_.call(gpu_.api.stream_create, &handle_, stream_non_blocking);
  owns_handle_ = true;
}

stream::~stream() {
  for (void *block : blocks_) gpu_.release(gpu_.api.free_device, block);
  if (owns_handle_) gpu_.release(gpu_.api.stream_destroy, handle_);
  gpu_.forget_stream(kernels_);
}

bool stream::ask(const entry_point<status(stream_handle)> &question) {
  const std::uint64_t position = kernels_.position();
  if (!gpu_.is_done(question, handle_)) return false;
  kernels_.finished_up_to(position);
  return true;
}

stream::workspace stream::allocate_workspace(std::size_t bytes) {
  bytes = std::bit_ceil(std::max(bytes, smallest_workspace));
  blocks_.reserve(blocks_.size() + 1);
  void *block = nullptr;
  gpu_.call(gpu_.api.allocate_device, &block, bytes);
  blocks_.push_back(block);
  return {static_cast<std::byte *>(block), bytes};
}

void *stream::launch_scratch(std::size_t bytes) {
  if (bytes > scratch_.bytes) {
    const workspace larger = allocate_workspace(bytes);
    gpu_.call(gpu_.api.set_8, larger.first, std::uint8_t{0}, abi::launch_scratch_zeroed, handle_);
    scratch_ = larger;
  }
  return scratch_.first;
}

void *stream::upload(std::span<const std::byte> data, std::size_t alignment) {
  if (data.size() + alignment > uploads_.bytes)
    uploads_ = allocate_workspace(data.size() + alignment);
  void *aligned = uploads_.first;
  std::size_t space = uploads_.bytes;
  std::align(alignment, data.size(), aligned, space);

  // The driver would read pinned memory later, when the caller's bytes may be gone.
  const std::vector<std::byte> pageable(data.begin(), data.end());
  for (std::size_t done = 0; done < pageable.size(); done += max_inline_upload_bytes)
    gpu_.call(gpu_.api.copy, static_cast<std::byte *>(aligned) + done, &pageable[done],
              std::min(pageable.size() - done, max_inline_upload_bytes), handle_);
  return aligned;
}

void stream::launch(const backend::kernel_launch &launch) {
  const auto &loaded = static_cast<const kernel &>(*launch.code);
  const abi::kernel_descriptor &facts = *loaded.descriptor;
  const abi::launch_geometry &shape = launch.geometry;
  const auto [code, block] =
      plan(*loaded.code, facts.kind, launch, owner_.properties().compute_units);

  const std::size_t shared_bytes = loaded.code->reserved_bytes() + launch.local_bytes;
  if (shared_bytes > code->max_dynamic_shared_bytes)
    throw backend::error(backend::failure::invalid_launch,
                         "the kernel needs " + std::to_string(shared_bytes) +
                             " bytes of local memory besides its fixed variables, which leave " +
                             std::to_string(code->max_dynamic_shared_bytes));

  abi::ptx_launch parameters{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    parameters.global_size[axis] = shape.global_size[axis];
    parameters.global_offset[axis] = shape.global_offset[axis];
    parameters.group_count[axis] = divide_rounding_up(shape.global_size[axis], block[axis]);
  }
  parameters.launch_scratch = launch_scratch(launch.scratch_bytes);

  void *spilled = nullptr;
  void *arguments[] = {&parameters, const_cast<void *>(launch.closure)};
  if (abi::ptx_closure_is_spilled(facts.closure_size, facts.closure_alignment)) {
    spilled = upload({static_cast<const std::byte *>(launch.closure), facts.closure_size},
                     facts.closure_alignment);
    arguments[1] = static_cast<void *>(&spilled);
  }

  for_each_grid(parameters, [&](const dimensions &grid) {
    kernels_.add(*loaded.name);
    gpu_.call(gpu_.api.launch, code->handle, grid[0], grid[1], grid[2], block[0], block[1],
              block[2], static_cast<unsigned>(shared_bytes), handle_, arguments, nullptr);
    kernels_.enqueued();
  });
}

// Hints: the driver refuses them for memory that is not managed, which is no error.
void stream::prefetch(const void *first, std::size_t bytes) {
  if (owner_.shared_is_managed())
    gpu_.attempt(gpu_.api.prefetch, first, bytes, gpu_.device, handle_);
}

void stream::advise(const void *first, std::size_t bytes, int advice) {
  if (owner_.shared_is_managed()) gpu_.attempt(gpu_.api.advise, first, bytes, advice, gpu_.device);
}

std::unique_ptr<backend::marker> stream::mark(backend::timing kind) {
  return std::make_unique<marker>(gpu_, handle_, kernels_,
                                  kind == backend::timing::timed ? owner_.timer().current_epoch()
                                                                 : nullptr);
}

void stream::wait_for(backend::marker &done) {
  gpu_.call(gpu_.api.stream_wait, handle_, static_cast<marker &>(done).event(), 0U);
}

} // namespace sheaf::cuda
