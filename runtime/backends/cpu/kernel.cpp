#include "runtime/backends/cpu/kernel.hpp"

#include "runtime/backends/cpu/lowered_image.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "support/rounding.hpp"
#include "support/system/huge_pages.hpp"

#include <algorithm>

namespace sheaf::backend::cpu {
namespace {

/// Work-items in a row that no two threads should share, lest they share a cache line.
constexpr std::uint64_t items_per_granule = 64;

/// Below either of these limits, a variant's guard would cost what the variant gains.
constexpr std::uint64_t least_specialised_items = 64;
constexpr std::uint64_t least_specialised_ticks = ticks_in_us(2);
/// A smaller launch is not worth lowering its kernel again.
constexpr std::uint64_t least_items_for_narrow_form = 1024;

bool has_int_ids(const abi::launch_geometry &shape) {
  constexpr std::uint64_t int_limit = std::uint64_t{1} << 31;
  for (int axis = 0; axis < 3; ++axis)
    if (shape.global_size[axis] + shape.global_offset[axis] >= int_limit) return false;
  return true;
}

/// Frees a block once the tasks before it are done.
class release_task final : public task {
public:
  release_task(const std::byte *, workspace &outgrown) { m_block.swap(outgrown); }
  bool run(work_queue &, runner &) noexcept override { return true; }

private:
  workspace m_block;
};

[[noreturn]] void refuse_for_room(std::size_t bytes) {
  throw error(failure::out_of_memory,
              "there is no room for the " + std::to_string(bytes) + " bytes that it works in");
}

/// Makes one of the queue's blocks large enough for the next task.
std::byte *reserve(work_queue &queue, workspace &block, std::size_t bytes, std::size_t zeroed) {
  if (bytes <= block.size()) return block.first();
  workspace larger;
  if (!larger.at_least(std::max(bytes, 2 * block.size()), zeroed) &&
      !larger.at_least(bytes, zeroed))
    refuse_for_room(bytes);
  if (block.first()) {
    const work_label own_label = std::exchange(queue.next_label, {});
    queue.enqueue<release_task>({}, 1, block);
    queue.next_label = own_label;
  }
  block.swap(larger);
  return block.first();
}

/// A thread's block of `group_bytes` holds the kernel's own stack, if the kernel needs one, and
/// then the local memory and the frames.
struct launch_memory {
  std::byte *scratch;
  /// For the thread that owns the launch, if it cannot get its own block.
  std::byte *spare_for_groups;
  std::size_t frames_offset;
  std::size_t group_bytes;
};

/// The distance between the blocks of a cooperative launch's groups.
std::size_t stride_of(const launch_memory &memory) {
  constexpr std::size_t page_bytes = 4096;
  return round_up(std::max<std::size_t>(memory.group_bytes, 1), page_bytes);
}

std::uint64_t groups_of(const abi::launch_geometry &shape) {
  return shape.group_count[0] * shape.group_count[1] * shape.group_count[2];
}

/// How many neighbouring groups it takes to fill the lanes, if the image merges groups.
std::uint32_t groups_in_batch(const abi::cpu_image &image, const abi::launch_geometry &shape) {
  if ((image.flags & abi::cpu_follows_range_rows) == 0 || shape.local_size[0] == 0) return 1;
  return std::max<std::uint64_t>(image.lanes / shape.local_size[0], 1);
}

launch_memory reserve_for(work_queue &queue, const kernel_launch &launch,
                          const abi::cpu_image &image) {
  const auto &code = static_cast<const cpu_kernel &>(*launch.code);
  // Code from GPUs often runs a little past its local memory. That must not reach the frames.
  const std::size_t slack_bytes = launch.local_bytes != 0 ? 4096 : 0;
  const std::size_t frames_offset =
      code.own_stack_bytes + round_up(launch.local_bytes + slack_bytes, abi::cpu_frame_alignment);
  const std::size_t group_bytes = frames_offset + abi::cpu_frames_size(image, launch.geometry);
  // The system would promise more, and end the process when it is touched.
  if (group_bytes > code.memory_bytes) refuse_for_room(group_bytes);
  return {reserve(queue, queue.launch_scratch, launch.scratch_bytes, abi::launch_scratch_zeroed),
          reserve(queue, queue.spare_group_memory, group_bytes, 0), frames_offset, group_bytes};
}

class launch_task : public task {
public:
  launch_task(const std::byte *closure, const kernel_launch &launch, const abi::cpu_image &image,
              const launch_memory &memory)
      : m_kernel(static_cast<const cpu_kernel &>(*launch.code)), m_entry(image.entry),
        m_closure(closure), m_launch{launch.geometry, memory.scratch}, m_memory(memory),
        m_lanes(image.lanes), m_denormals(launch.denormals),
        m_has_groups(launch.code->descriptor->kind == abi::kernel_kind::nd_range),
        m_groups_in_batch(groups_in_batch(image, launch.geometry)) {}

  /// The variant is chosen only now: a program may submit all its launches before the first runs.
  bool run(work_queue &queue, runner &thread) noexcept override {
    const auto &size = m_launch.geometry.global_size;
    auto &variants = m_kernel.variants;
    const bool is_timed = variants && !switch_to_variant(*variants, thread) &&
                          variants->is_cold() &&
                          size[0] * size[1] * size[2] >= least_specialised_items;
    const std::uint64_t start = is_timed ? ticks_now() : 0;
    run_image(queue, thread);
    if (const std::uint64_t taken = is_timed ? ticks_now() - start : 0;
        taken >= least_specialised_ticks)
      variants.value().warm(taken);
    return true;
  }

protected:
  void run_with(std::byte *memory, std::uint64_t first, std::uint64_t last) const noexcept {
    // A kernel's results must not depend on which thread runs it.
    const float_environment environment(m_denormals);
    std::byte *const local_memory = memory + m_kernel.own_stack_bytes;
    const auto run = [&] {
      m_entry(m_closure, &m_launch, first, last, local_memory, memory + m_memory.frames_offset);
    };
    if (local_memory == memory)
      run();
    else
      on_stack({memory, local_memory}, run);
  }

private:
  bool switch_to_variant(jit::specialiser &variants, runner &owner) noexcept {
    // A range too large for the vector image runs the baseline image, which does not fuse products.
    if (m_lanes != m_kernel.preferred_group_multiple) return false;
    const auto *const image =
        static_cast<const abi::cpu_image *>(variants.choose(m_closure, m_launch.geometry));
    if (!image) return false;
    const std::size_t bytes =
        m_memory.frames_offset + abi::cpu_frames_size(*image, m_launch.geometry);
    // The spare block was reserved for the general image, and may be too small.
    if (((image->flags & abi::cpu_needs_int_ids) != 0 && !has_int_ids(m_launch.geometry)) ||
        !owner.group_memory.at_least(bytes))
      return false;
    m_entry = image->entry;
    m_lanes = image->lanes;
    m_memory.group_bytes = bytes;
    return true;
  }

  void run_image(work_queue &queue, runner &thread) noexcept {
    const auto &extent =
        m_has_groups ? m_launch.geometry.group_count : m_launch.geometry.global_size;
    const std::uint64_t units = extent[0] * extent[1] * extent[2];
    const float rate = m_kernel.ticks_per_unit.load(std::memory_order_relaxed);
    const auto expected =
        static_cast<std::uint64_t>(rate == 0 ? 0 : std::clamp(rate * float(units), 1.0F, 0x1p60F));
    const unsigned threads = queue.threads().size();
    const std::uint64_t room = m_kernel.memory_bytes / 2;
    m_is_short_of_memory = m_memory.group_bytes * threads > room;
    const std::uint64_t most_threads =
        m_is_short_of_memory ? std::max<std::uint64_t>(room / m_memory.group_bytes, 1) : 0;
    const std::uint64_t measured =
        queue.threads().run({&run_units, this, units, granule(units, threads), expected,
                             m_memory.group_bytes, most_threads},
                            thread);
    if (measured != 0)
      m_kernel.ticks_per_unit.store(float(measured) / float(units), std::memory_order_relaxed);
  }

  /// Chunks are whole rows if there are plenty, so that no batch of lanes is cut in two.
  std::uint64_t granule(std::uint64_t units, unsigned threads) const {
    const std::uint64_t plenty = std::uint64_t{16} * threads;
    if (m_has_groups) return units >= plenty * m_groups_in_batch ? m_groups_in_batch : 1;
    const std::uint64_t row = m_launch.geometry.global_size[0];
    if (row * plenty <= units && row < units && row > abi::cpu_longest_narrow_row) return row;
    return units >= items_per_granule * plenty ? std::max<std::uint64_t>(items_per_granule, m_lanes)
                                               : m_lanes;
  }

  static void run_units(const void *context, runner &thread, std::uint64_t first,
                        std::uint64_t last) noexcept {
    const auto &self = *static_cast<const launch_task *>(context);
    std::byte *memory = thread.group_memory.at_least(self.m_memory.group_bytes);
    if (!memory) memory = self.m_memory.spare_for_groups;
    self.run_with(memory, first, last);
    if (self.m_is_short_of_memory) discard_pages(memory, self.m_memory.group_bytes);
  }

  const cpu_kernel &m_kernel;
  abi::cpu_entry *m_entry;
  const void *m_closure;
  abi::cpu_launch m_launch;
  launch_memory m_memory;
  std::uint32_t m_lanes;
  denormal_mode m_denormals;
  bool m_has_groups;
  std::uint32_t m_groups_in_batch;
  /// A block for every thread would take too much memory. So only some threads run, and none keeps
  /// its pages.
  bool m_is_short_of_memory = false;
};

/// Gives each group a thread of its own.
class cooperative_task final : public launch_task {
public:
  cooperative_task(const std::byte *closure, const kernel_launch &launch,
                   const abi::cpu_image &image, const launch_memory &memory,
                   std::shared_ptr<workspace> blocks)
      : launch_task(closure, launch, image, memory), m_blocks(std::move(blocks)),
        m_stride(stride_of(memory)), m_groups(groups_of(launch.geometry)) {}

  bool run(work_queue &queue, runner &) noexcept override {
    queue.threads().cooperators().run(m_groups - 1, [this](unsigned group) {
      run_with(m_blocks->first() + group * m_stride, group, group + 1);
    });
    return true;
  }

private:
  std::shared_ptr<workspace> m_blocks;
  std::size_t m_stride;
  unsigned m_groups;
};

const abi::cpu_image *best_image(const abi::kernel_descriptor &source, unsigned level,
                                 std::uint32_t unwanted_flags) {
  const abi::cpu_image *best = nullptr;
  unsigned best_level = 0;
  for (const abi::kernel_image &candidate : std::span(source.images, source.image_count)) {
    if (candidate.format != abi::image_format::cpu) continue;
    const auto *const image = static_cast<const abi::cpu_image *>(candidate.data);
    if (candidate.target > level || candidate.target <= best_level ||
        (image->flags & unwanted_flags) != 0)
      continue;
    best = image;
    best_level = candidate.target;
  }
  return best;
}

const abi::cpu_image *image_of(const abi::kernel_descriptor &source, unsigned level,
                               abi::image_format format = abi::image_format::cpu) {
  for (const abi::kernel_image &each : std::span(source.images, source.image_count))
    if (each.format == format && each.target == level)
      return static_cast<const abi::cpu_image *>(each.data);
  return nullptr;
}

/// Null if lowering fails, and the program's own image will do.
const abi::cpu_image *try_to_lower(const abi::kernel_descriptor &source, unsigned level) {
  try {
    return &lowered_image(source, level);
  } catch (const error &) {
    return nullptr;
  }
}

} // namespace

cpu_kernel::cpu_kernel(const abi::kernel_descriptor &source, unsigned level,
                       std::uint64_t memory_bytes)
    : memory_bytes(memory_bytes), own_stack_bytes(stack_for_private_memory(source.private_bytes)),
      m_level(level), m_best(best_image(source, level, 0)),
      m_best_for_any_size(best_image(source, level, abi::cpu_needs_int_ids)) {
  if (!m_best_for_any_size)
    throw error(failure::kernel_not_supported, "the program holds no code for this processor");
  // Code that is lowered at run time has neither variables nor counters for coverage.
  const bool is_debugged = (m_best->flags & abi::cpu_for_debugger) != 0;
  const abi::cpu_image *const lowered =
      is_debugged || image_of(source, level) ? nullptr : try_to_lower(source, level);
  if (lowered) {
    m_best = lowered;
    if ((lowered->flags & abi::cpu_needs_int_ids) == 0) m_best_for_any_size = lowered;
  }
  descriptor = &source;
  max_group_size = abi::cpu_max_group_size;
  preferred_group_multiple = m_best->lanes;
  // Only fused products round alike in every variant.
  if (!is_debugged && level >= first_vector_level && (lowered || image_of(source, level)))
    allow_variants({});
}

cpu_kernel::cpu_kernel(const cpu_kernel &general, const abi::cpu_image *embedded,
                       const std::vector<std::string> &options)
    : kernel(general), memory_bytes(general.memory_bytes), own_stack_bytes(general.own_stack_bytes),
      m_level(general.m_level),
      m_best(embedded ? embedded : &lowered_image(*descriptor, m_level, options)),
      m_best_for_any_size(m_best) {
  preferred_group_multiple = m_best->lanes;
  allow_variants(options);
}

void cpu_kernel::allow_variants(std::vector<std::string> options) {
  // A variant keeps the choice between scalar and vector code, which may have been the user's.
  options.insert(options.begin(), m_best->lanes > 1 ? "vectorize=always" : "vectorize=never");
  variants.emplace(*descriptor,
                   jit::image_request{abi::image_format::cpu, m_level, std::move(options)},
                   [name = std::string(descriptor->name)](const jit::image &made) {
                     return std::make_shared<abi::cpu_image>(load_image(made.bytes, name));
                   });
}

const cpu_kernel &cpu_kernel::suited_to(const abi::launch_geometry &shape) const {
  const auto &size = shape.global_size;
  const bool follows_range = (m_best->flags & abi::cpu_follows_range_rows) != 0;
  if ((follows_range ? size[0] : shape.local_size[0]) > abi::cpu_longest_narrow_row ||
      (!follows_range && (m_best->flags & abi::cpu_follows_group_rows) == 0))
    return *this;

  const std::uint64_t items = size[0] * size[1] * size[2];
  const bool has_groups = descriptor->kind == abi::kernel_kind::nd_range;
  const auto &rows = has_groups ? shape.local_size : size;
  const bool is_single = rows[1] == 1 && (!has_groups || rows[2] == 1);
  const bool must_stay = (m_best->flags & (abi::cpu_checked | abi::cpu_for_debugger)) != 0;
  if (must_stay || items < least_items_for_narrow_form || items > INT32_MAX ||
      !has_int_ids(shape) || (has_groups && follows_range && is_single))
    return *this;

  narrow_form &form = m_narrow_forms[rows[0] - 1][is_single];
  std::call_once(form.is_tried, [&] {
    std::vector<std::string> options{abi::cpu_row_option + ("=" + std::to_string(rows[0]))};
    if (is_single) options.push_back(abi::cpu_single_row_option + std::string("=1"));
    const abi::cpu_image *const embedded =
        rows[0] == 1 ? image_of(*descriptor, m_level, abi::image_format::cpu_column) : nullptr;
    try {
      form.code.reset(new cpu_kernel(*this, embedded, options));
    } catch (const error &) { // NOLINT(bugprone-empty-catch): the general code serves any launch
    }
  });
  return form.code ? *form.code : *this;
}

const abi::cpu_image &cpu_kernel::image_for(const abi::launch_geometry &shape) const {
  return has_int_ids(shape) ? *m_best : *m_best_for_any_size;
}

void enqueue_launch(work_queue &queue, const kernel_launch &given) {
  // The groups of a cooperative launch wait for each other, so no batch may span two.
  const auto &general = static_cast<const cpu_kernel &>(*given.code);
  const cpu_kernel &code = given.is_cooperative ? general : general.suited_to(given.geometry);
  kernel_launch launch = given;
  launch.code = &code;
  const abi::cpu_image &image = code.image_for(launch.geometry);
  const launch_memory memory = reserve_for(queue, launch, image);
  const std::span closure(static_cast<const std::byte *>(launch.closure),
                          code.descriptor->closure_size);
  const auto &size = launch.geometry.global_size;
  expect_launch(closure, size[0] * size[1] * size[2]);
  if (const std::uint64_t groups = groups_of(launch.geometry);
      launch.is_cooperative && groups > 1) {
    const std::size_t bytes = groups * stride_of(memory);
    if (bytes > code.memory_bytes) refuse_for_room(bytes);
    auto blocks = queue.threads().cooperators().prepare(groups - 1, bytes);
    queue.enqueue<cooperative_task>(closure, code.descriptor->closure_alignment, launch, image,
                                    memory, blocks);
    return;
  }
  queue.enqueue<launch_task>(closure, code.descriptor->closure_alignment, launch, image, memory);
}

} // namespace sheaf::backend::cpu
