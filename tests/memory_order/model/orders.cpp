// Lists the subject's atomic operations, and weakens chosen ones to show that the search notices.
#include "tests/memory_order/model/execution.hpp"

#include <cinttypes>
#include <cstdio>
#include <memory_resource>
#include <unordered_map>

namespace sheaf::model {
namespace {

using std::memory_order;

struct usage {
  bool has_run = false;
  memory_order written = memory_order::relaxed;
  memory_order limit = memory_order::seq_cst;
};

std::byte storage[1 << 20];
std::pmr::monotonic_buffer_resource pool(storage, sizeof storage, std::pmr::null_memory_resource());
std::pmr::unordered_map<std::uintptr_t, usage> by_offset(&pool);

} // namespace

void weaken(std::uintptr_t offset, memory_order limit) { by_offset[offset].limit = limit; }

memory_order order_at(site from, memory_order written) {
  if (!from) return written;
  usage &known = by_offset[offset_of(from)];
  known.has_run = true;
  known.written = std::max(known.written, written);
  return std::min(written, known.limit);
}

void print_sites() {
  constexpr const char *names[] = {"relaxed", "consume", "acquire",
                                   "release", "acq_rel", "seq_cst"};
  for (const auto &[offset, known] : by_offset)
    if (known.has_run)
      std::printf("site 0x%" PRIxPTR " %s\n", offset, names[static_cast<int>(known.written)]);
}

} // namespace sheaf::model
