// The subject's scenarios, heap and variables. The runtime never destroys its devices and threads,
// so each execution starts from a copy of the subject's memory instead.
#include "tests/memory_order/model/execution.hpp"

#include "support/rounding.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include <link.h>

namespace sheaf::model {
namespace {

/// Blocks start at multiples of this, and each has its size in the unit before it.
constexpr std::size_t unit_bytes = 16;

// The subject's constructors run before this program's, so these need none.
constinit const scenario *scenarios = nullptr;
alignas(4096) std::byte heap[16 << 20];
bool released_units[sizeof heap / unit_bytes];
constinit std::size_t heap_used = 0;

std::uintptr_t load_address = 0;
std::span<std::byte> variables;
std::vector<std::byte> saved_variables, saved_heap;

std::size_t heap_offset(const void *address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(heap);
}

int find_variables(dl_phdr_info *object, std::size_t, void *) {
  for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t first = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD ||
        reinterpret_cast<std::uintptr_t>(scenarios) - first >= segment.p_memsz)
      continue;
    load_address = object->dlpi_addr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    variables = {reinterpret_cast<std::byte *>(first), segment.p_memsz};
  }
  return !variables.empty();
}

} // namespace

scenario::scenario(const char *name, void (*body)()) noexcept
    : name(name), body(body), next(std::exchange(scenarios, this)) {}

const scenario *first_scenario() { return scenarios; }

void save_subject() {
  dl_iterate_phdr(find_variables, nullptr);
  saved_variables.assign(variables.begin(), variables.end());
  saved_heap.assign(heap, heap + heap_used);
}

void restore_subject() {
  std::ranges::copy(saved_variables, variables.begin());
  std::fill(std::ranges::copy(saved_heap, heap).out, heap + heap_used, std::byte{0});
  std::fill_n(released_units, heap_used / unit_bytes, false);
  heap_used = saved_heap.size();
}

void *allocate(std::size_t bytes, std::size_t alignment) {
  const std::size_t start = round_up(heap_used + unit_bytes, std::max(alignment, unit_bytes));
  heap_used = start + round_up(std::max(bytes, std::size_t{1}), unit_bytes);
  if (heap_used > sizeof heap) fail("the model's heap is full");
  std::memcpy(heap + start - unit_bytes, &bytes, sizeof bytes);
  return heap + start;
}

void release(void *first, site from) {
  const std::size_t start = heap_offset(first);
  if (start >= heap_used) return;
  std::size_t bytes = 0;
  std::memcpy(&bytes, heap + start - unit_bytes, sizeof bytes);
  write({first, bytes, from});
  std::fill_n(released_units + start / unit_bytes, divide_rounding_up(bytes, unit_bytes), true);
}

bool is_released(const void *address) {
  return heap_offset(address) < heap_used && released_units[heap_offset(address) / unit_bytes];
}

// A site is a return address, which may belong to the next line.
std::uintptr_t offset_of(site from) {
  return reinterpret_cast<std::uintptr_t>(from) - 1 - load_address;
}

} // namespace sheaf::model
