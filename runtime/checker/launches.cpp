#include "runtime/checker/launches.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/threads.hpp"
#include "support/process_wide.hpp"

#include <cstring>

namespace sheaf::checker {
namespace {

constexpr std::size_t cpu_levels = 4;

/// A kernel whose closure is one pointer, and whose entries are the checker's.
struct stand_in {
  abi::kernel_descriptor descriptor{};
  /// By level.
  abi::cpu_image real[cpu_levels]{}, own[cpu_levels]{};
  std::vector<abi::kernel_image> images;
  /// Null if the real kernel is not checked.
  std::unique_ptr<backend::kernel> code;

  void add_image(unsigned level, abi::cpu_image image, abi::cpu_entry *entry) {
    real[level - 1] = image;
    image.entry = entry;
    own[level - 1] = image;
    images.push_back({abi::image_format::cpu, level, &own[level - 1], sizeof image, {}});
  }

  void load(backend::device &where, const abi::kernel_descriptor &like) {
    descriptor.version = like.version;
    descriptor.kind = like.kind;
    descriptor.dimensions = like.dimensions;
    descriptor.name = like.name;
    descriptor.private_bytes = like.private_bytes;
    descriptor.closure_size = descriptor.closure_alignment = sizeof(void *);
    descriptor.image_count = images.size();
    descriptor.images = images.data();
    code = where.load(descriptor);
  }
};

/// Workers keep their cells from launch to launch.
struct spare_workers : process_wide<spare_workers> {
  std::mutex mutex;
  std::vector<std::unique_ptr<worker>> all;
};

struct running_launch {
  std::unique_ptr<worker> borrow() {
    spare_workers &spares = spare_workers::get();
    const std::lock_guard lock(spares.mutex);
    const bool has_joined = !resting.empty();
    auto &source = has_joined ? resting : spares.all;
    if (source.empty()) source.push_back(std::make_unique<worker>());
    std::unique_ptr<worker> taken = std::move(source.back());
    source.pop_back();
    if (!has_joined) taken->join(facts);
    return taken;
  }

  void give_back(std::unique_ptr<worker> borrowed) {
    const std::lock_guard lock(spare_workers::get().mutex);
    resting.push_back(std::move(borrowed));
  }

  void end() {
    for (const auto &each : resting) each->commit();
    spare_workers &spares = spare_workers::get();
    const std::lock_guard lock(spares.mutex);
    std::ranges::move(resting, std::back_inserter(spares.all));
  }

  const stand_in *kernel;
  std::shared_ptr<command> owner;
  launch_facts facts;
  std::vector<std::byte> closure;
  std::vector<std::unique_ptr<worker>> resting;
};

template <class T> T &behind(const void *closure) { return **static_cast<T *const *>(closure); }

template <unsigned Level>
void run_units(const void *closure, const abi::cpu_launch *shape, std::uint64_t first,
               std::uint64_t last, void *, void *frames) {
  const inside_checker inside;
  auto &launch = behind<running_launch>(closure);
  start(*launch.owner);
  std::unique_ptr<worker> own = launch.borrow();
  own->run(launch.kernel->real[Level - 1], *shape, first, last, frames);
  launch.give_back(std::move(own));
}

void run_step(const void *closure, const abi::cpu_launch *, std::uint64_t, std::uint64_t, void *,
              void *) {
  const inside_checker inside;
  const std::unique_ptr<std::function<void()>> step(&behind<std::function<void()>>(closure));
  (*step)();
}

/// `real` is null for the kernel that runs steps.
const stand_in &stand_in_for(backend::device &where, const backend::kernel *real) {
  static constinit std::mutex mutex;
  static auto *const all = new std::map<std::pair<const void *, const void *>, stand_in>;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = all->try_emplace({&where, real});
  stand_in &made = entry->second;
  if (!is_new) return made;

  if (!real) {
    abi::kernel_descriptor step{};
    step.version = abi::descriptor_version;
    step.kind = abi::kernel_kind::single_task;
    step.dimensions = 1;
    step.name = "check";
    made.add_image(1, {nullptr, 1, 0, 0}, run_step);
    made.load(where, step);
    return made;
  }
  constexpr abi::cpu_entry *entries[] = {run_units<1>, run_units<2>, run_units<3>, run_units<4>};
  for (const abi::kernel_image &each :
       std::span(real->descriptor->images, real->descriptor->image_count))
    if (const auto *const image = static_cast<const abi::cpu_image *>(each.data);
        each.format == abi::image_format::cpu && (image->flags & abi::cpu_checked) != 0)
      made.add_image(each.target, *image, entries[each.target - 1]);
  if (!made.images.empty()) made.load(where, *real->descriptor);
  return made;
}

} // namespace

void enqueue_step(backend::device &where, backend::stream &stream, std::function<void()> step) {
  auto own = std::make_unique<std::function<void()>>(std::move(step));
  const void *const pointer = own.get();
  stream.launch({.code = stand_in_for(where, nullptr).code.get(),
                 .closure = static_cast<const void *>(&pointer),
                 .geometry = {{1, 1, 1}, {}, {1, 1, 1}, {1, 1, 1}}});
  std::ignore = own.release();
}

void launch_checked(backend::device &where, backend::stream &stream,
                    const backend::kernel_launch &launch, const std::shared_ptr<command> &owner,
                    const core::checked_group &group, const std::vector<address_range> &buffers) {
  const stand_in &kernel = stand_in_for(where, launch.code);
  const abi::kernel_descriptor &real = *launch.code->descriptor;
  backend::kernel_launch changed = launch;
  if (!kernel.code) {
    lose_sight_of_writes(launch.code->title + " was built without -fsanitize=sycl");
    if (!group.local_arrays.empty())
      changed.local_bytes = group.local_arrays.back().first + group.local_arrays.back().second;
    return stream.launch(changed);
  }

  command_facts &facts = *owner->facts;
  facts.dimensions = real.kind == abi::kernel_kind::single_task ? 0 : real.dimensions;
  facts.has_groups = real.kind == abi::kernel_kind::nd_range;
  facts.geometry = launch.geometry;

  const auto running = std::make_shared<running_launch>();
  std::size_t room = real.closure_size + real.closure_alignment;
  running->closure.resize(room);
  void *closure = running->closure.data();
  std::align(real.closure_alignment, real.closure_size, closure, room);
  std::memcpy(closure, launch.closure, real.closure_size);
  running->kernel = &kernel;
  running->owner = owner;
  running->facts = {.by = {owner->facts, {}},
                    .knows = &owner->knows,
                    .closure = closure,
                    .closure_bytes = real.closure_size,
                    .scratch_bytes = launch.scratch_bytes,
                    .own_local_bytes = real.group_memory_bytes,
                    .local_arrays = group.local_arrays,
                    .buffers = buffers};

  const void *const pointer = running.get();
  changed.code = kernel.code.get();
  changed.closure = static_cast<const void *>(&pointer);
  changed.local_bytes = 0;
  stream.launch(changed);
  try {
    enqueue_step(where, stream, [running] { running->end(); });
  } catch (...) {
    stream.synchronize();
    throw;
  }
}

} // namespace sheaf::checker
