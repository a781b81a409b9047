#include "runtime/backends/cpu/launch.hpp"

#include "runtime/backends/cpu/launch_memory.hpp"
#include "runtime/backends/cpu/launch_units.hpp"
#include "runtime/backends/cpu/long_launch.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "support/rounding.hpp"
#include "support/system/huge_pages.hpp"

#include <algorithm>
#include <bit>

namespace sheaf::backend::cpu {
namespace {

/// Below either of these limits, a variant's guard would cost what the variant gains.
constexpr std::uint64_t least_specialised_items = 64;
constexpr std::uint64_t least_specialised_ticks = ticks_in_us(2);
/// A shorter launch cannot be cut into stretches whose times say anything.
constexpr std::uint64_t least_compared_ticks = ticks_in_us(10);
constexpr std::uint64_t stretch_ticks = ticks_in_us(50);
/// Stretches are shorter where that lets the threads finish together.
constexpr unsigned least_pairs_for_thread = 4;
/// How often, at least, a thread looks for a long launch's variant.
constexpr std::uint64_t stretches_for_thread = 64;

class launch_task : public task {
public:
  launch_task(const std::byte *closure, const kernel_launch &launch, const abi::cpu_image &image,
              const launch_memory &memory)
      : m_kernel(static_cast<const cpu_kernel &>(*launch.code)), m_general(image), m_image(&image),
        m_closure(closure), m_launch{launch.geometry, memory.scratch}, m_memory(memory),
        m_denormals(launch.denormals),
        m_has_groups(launch.code->descriptor->kind == abi::kernel_kind::nd_range) {}

  /// The variant is chosen only now: a program may submit all its launches before the first runs.
  bool run(work_queue &queue, runner &thread) noexcept override {
    auto &variants = m_kernel.variants;
    // A range too large for the vector image runs the baseline image, which does not fuse products.
    const bool may_change = variants && m_image->lanes == m_kernel.preferred_group_multiple;
    const bool is_general = may_change && !switch_to_variant(*variants, thread);
    if (is_general && m_kernel.widths && variants->is_closed()) adopt(*m_kernel.widths, thread);

    const bool is_large = units().items() >= least_specialised_items;
    const bool warms_variants = is_general && variants->is_cold();
    const bool is_timed = (warms_variants || m_widths) && is_large;
    const std::uint64_t start = is_timed ? ticks_now() : 0;
    const bool may_get_variant = is_general && is_large && !variants->is_closed();
    run_image(queue, thread, may_get_variant ? &*variants : nullptr);
    const std::uint64_t taken = is_timed ? ticks_now() - start : 0;
    if (warms_variants && taken >= least_specialised_ticks) variants->warm(taken);
    if (m_widths && taken >= least_compared_ticks) m_widths->warm(*m_kernel.descriptor, taken);
    return true;
  }

protected:
  const abi::cpu_image &image() const noexcept { return *m_image; }
  launch_units units() const noexcept { return {m_launch.geometry, m_has_groups}; }

  void run_with(const abi::cpu_image &image, std::byte *memory, std::uint64_t first,
                std::uint64_t last) const noexcept {
    // A kernel's results must not depend on which thread runs it.
    const float_environment environment(m_denormals);
    std::byte *const local_memory = memory + m_kernel.own_stack_bytes;
    const auto run_part = [&](const abi::cpu_image &code, std::uint64_t from, std::uint64_t to) {
      if (from != to)
        code.entry(m_closure, &m_launch, from, to, local_memory, memory + m_memory.frames_offset);
    };
    const auto run = [&] {
      if (m_has_groups || abi::cpu_stacked_rows(image) == 1) return run_part(image, first, last);
      for (std::uint64_t next = first; next != last;) {
        const auto [begin, end, rest] =
            units().first_stacks(abi::cpu_stacked_rows(image), next, last);
        run_part(m_general, next, begin);
        run_part(image, begin, end);
        run_part(m_general, end, rest);
        next = rest;
      }
    };
    if (local_memory == memory)
      run();
    else
      on_stack({memory, local_memory}, run);
  }

private:
  bool switch_to_variant(jit::specialiser &variants, runner &owner) noexcept {
    auto *const code = static_cast<width_choice *>(variants.choose(m_closure, m_launch.geometry));
    return code && adopt(*code, owner);
  }

  bool adopt(width_choice &code, runner &owner) noexcept {
    const abi::cpu_image &best = code.best();
    if (!make_room_for(best, owner)) return false;
    m_image = &best;
    if (code.has_others()) m_widths = &code;
    return true;
  }

  std::size_t group_bytes_for(const abi::cpu_image &image) const noexcept {
    return std::max<std::size_t>(m_memory.group_bytes,
                                 m_memory.frames_offset +
                                     abi::cpu_frames_size(image, m_launch.geometry));
  }

  /// The thread's block for the image. Null if the image cannot run this launch there.
  std::byte *block_for(const abi::cpu_image &image, runner &thread) const noexcept {
    if ((image.flags & abi::cpu_needs_int_ids) != 0 && !has_int_ids(m_launch.geometry))
      return nullptr;
    if (m_has_groups && m_launch.geometry.local_size[1] % abi::cpu_stacked_rows(image) != 0)
      return nullptr;
    // The spare block was reserved for the general image, and may be too small.
    return thread.group_memory.at_least(group_bytes_for(image));
  }

  /// False if the image cannot run this launch.
  bool make_room_for(const abi::cpu_image &image, runner &owner) noexcept {
    if (!block_for(image, owner)) return false;
    m_memory.group_bytes = group_bytes_for(image);
    return true;
  }

  /// Lets a rival share this launch, if each thread has units for both. Returns the granule.
  std::uint64_t admit_rival(std::uint64_t count, float rate, unsigned threads,
                            runner &owner) noexcept {
    const std::uint64_t usual = units().granule(*m_image, threads);
    const abi::cpu_image *const rival = m_widths ? m_widths->rival() : nullptr;
    if (!rival || rate * float(count) < least_compared_ticks) return usual;
    const std::uint64_t common = std::max(usual, units().granule(*rival, threads));
    const std::uint64_t longest =
        std::min(stretch_ticks / rate, float(count) / float(2 * least_pairs_for_thread * threads));
    const std::uint64_t stretch = std::max(longest / common * common, common);
    if (2 * stretch * threads > count || !m_widths->can_spare(rate * float(stretch)) ||
        !make_room_for(*rival, owner))
      return usual;
    m_rival = rival;
    m_stretch = stretch;
    return 2 * stretch;
  }

  /// `variants` is null unless this launch could still get one.
  void run_image(work_queue &queue, runner &thread, jit::specialiser *variants) noexcept {
    const std::uint64_t count = units().count();
    const float rate = m_kernel.ticks_per_unit.load(std::memory_order_relaxed);
    const auto expected =
        static_cast<std::uint64_t>(rate == 0 ? 0 : std::clamp(rate * float(count), 1.0F, 0x1p60F));
    const unsigned threads = queue.threads().size();
    const std::uint64_t granule = admit_rival(count, rate, threads, thread);
    const std::uint64_t room = m_kernel.memory_bytes / 2;
    m_is_short_of_memory = m_memory.group_bytes * threads > room;
    const std::uint64_t most_threads =
        m_is_short_of_memory ? std::max<std::uint64_t>(room / m_memory.group_bytes, 1) : 0;
    loop work{&run_units, this, count, granule, expected, m_memory.group_bytes, most_threads};
    std::optional<long_launch> watched;
    if (variants && !m_is_short_of_memory &&
        long_launch::is_possible(expected, units().items(), threads)) {
      SHEAF_ASSERT(!m_rival);
      m_watched = &watched.emplace(*variants, m_closure, units(), threads);
      m_stretch = round_up(divide_rounding_up(count, stretches_for_thread * threads), granule);
      work.body = &run_watched_units;
    }
    const std::uint64_t measured = queue.threads().run(work, thread);
    if (measured != 0)
      m_kernel.ticks_per_unit.store(float(measured) / float(count), std::memory_order_relaxed);
  }

  static void run_units(const void *context, runner &thread, std::uint64_t first,
                        std::uint64_t last) noexcept {
    const auto &self = *static_cast<const launch_task *>(context);
    std::byte *memory = thread.group_memory.at_least(self.m_memory.group_bytes);
    if (!memory) memory = self.m_memory.spare_for_groups;
    if (self.m_rival)
      self.run_in_match(memory, first, last);
    else
      self.run_with(*self.m_image, memory, first, last);
    if (self.m_is_short_of_memory) discard_pages(memory, self.m_memory.group_bytes);
  }

  /// Times the general image until a variant is ready, which runs the rest.
  static void run_watched_units(const void *context, runner &thread, std::uint64_t first,
                                std::uint64_t last) noexcept {
    const auto &self = *static_cast<const launch_task *>(context);
    while (first != last) {
      if (const abi::cpu_image *const variant = self.m_watched->variant())
        if (std::byte *const memory = self.block_for(*variant, thread))
          return self.run_with(*variant, memory, first, last);
      const std::uint64_t units = std::min(last - first, self.m_stretch), start = ticks_now();
      run_units(context, thread, first, first + units);
      self.m_watched->note_chunk(units, ticks_now() - start);
      first += units;
    }
  }

  /// Times both images on neighbouring units until the match ends. The winner runs the rest.
  void run_in_match(std::byte *memory, std::uint64_t first, std::uint64_t last) const noexcept {
    const auto run_stretch = [&](const abi::cpu_image &image) {
      const std::uint64_t start = ticks_now();
      run_with(image, memory, first, first + m_stretch);
      first += m_stretch;
      return ticks_now() - start;
    };
    while (last - first >= 2 * m_stretch && m_widths->is_between(*m_image, *m_rival)) {
      // Whichever runs second may find its data in the cache. The order has no period, lest it
      // follow a pattern in the work.
      const bool rival_starts = std::popcount(first / (2 * m_stretch)) % 2 != 0;
      const std::uint64_t early = run_stretch(rival_starts ? *m_rival : *m_image);
      const std::uint64_t late = run_stretch(rival_starts ? *m_image : *m_rival);
      m_widths->report(*m_image, rival_starts ? late : early, *m_rival,
                       rival_starts ? early : late);
    }
    if (first != last)
      run_with(&m_widths->best() == m_rival ? *m_rival : *m_image, memory, first, last);
  }

  const cpu_kernel &m_kernel;
  const abi::cpu_image &m_general;
  const abi::cpu_image *m_image;
  /// Null unless other widths may replace the image.
  width_choice *m_widths = nullptr;
  /// Null unless this launch is part of a match.
  const abi::cpu_image *m_rival = nullptr;
  /// Null unless a variant may take over during this launch.
  long_launch *m_watched = nullptr;
  /// How many units either of these times at once.
  std::uint64_t m_stretch = 0;
  const void *m_closure;
  abi::cpu_launch m_launch;
  launch_memory m_memory;
  denormal_mode m_denormals;
  bool m_has_groups;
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
        m_stride(stride_of(memory)), m_groups(units().groups()) {}

  bool run(work_queue &queue, runner &) noexcept override {
    queue.threads().cooperators().run(m_groups - 1, [this](unsigned group) {
      run_with(image(), m_blocks->first() + group * m_stride, group, group + 1);
    });
    return true;
  }

private:
  std::shared_ptr<workspace> m_blocks;
  std::size_t m_stride;
  unsigned m_groups;
};

} // namespace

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
  const launch_units units{launch.geometry, code.descriptor->kind == abi::kernel_kind::nd_range};
  expect_launch(closure, units.items());
  if (const std::uint64_t groups = units.groups(); launch.is_cooperative && groups > 1) {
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
