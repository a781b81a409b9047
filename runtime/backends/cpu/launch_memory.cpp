#include "runtime/backends/cpu/launch_memory.hpp"

#include "support/rounding.hpp"

#include <algorithm>

namespace sheaf::backend::cpu {
namespace {

/// Frees a block once the tasks before it are done.
class release_task final : public task {
public:
  release_task(const std::byte *, workspace &outgrown) { m_block.swap(outgrown); }
  bool run(work_queue &, runner &) noexcept override { return true; }

private:
  workspace m_block;
};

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

} // namespace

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

std::size_t stride_of(const launch_memory &memory) {
  constexpr std::size_t page_bytes = 4096;
  return round_up(std::max<std::size_t>(memory.group_bytes, 1), page_bytes);
}

void refuse_for_room(std::size_t bytes) {
  throw error(failure::out_of_memory,
              "there is no room for the " + std::to_string(bytes) + " bytes that it works in");
}

} // namespace sheaf::backend::cpu
