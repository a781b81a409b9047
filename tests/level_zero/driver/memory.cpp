#include "tests/level_zero/driver/memory.hpp"

#include "tests/level_zero/driver/engine.hpp"
#include "tests/level_zero/driver/limits.hpp"

#include <csignal>
#include <cstring>
#include <map>

#include <sys/mman.h>

namespace test_ze {
namespace {

constexpr std::size_t page_bytes = 4096;
/// How much of new memory is marked as never written. All of it would cost too much.
constexpr std::size_t marked_bytes = 64 << 10;
constexpr int never_written = 0xcd;
/// So many freed allocations keep their addresses, with no access.
constexpr std::size_t quarantine_size = 256;

std::map<const char *, std::shared_ptr<allocation>> &allocations() {
  static auto *const all = new std::map<const char *, std::shared_ptr<allocation>>;
  return *all;
}

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

struct sigaction earlier_handler;

void handle_fault(int signal, siginfo_t *facts, void *) {
  const auto hit = allocation_at(facts->si_addr);
  if (hit && hit->is_destroyed) violate("a kernel or the host has used memory after it was freed");
  // The instruction runs again.
  if (hit)
    mprotect(hit->first, hit->bytes, PROT_READ | PROT_WRITE);
  else
    sigaction(signal, &earlier_handler, nullptr);
}

void protect(const allocation &memory) {
  [[maybe_unused]] static const int installed = [] {
    struct sigaction handler{};
    handler.sa_sigaction = handle_fault;
    handler.sa_flags = SA_SIGINFO;
    return sigaction(SIGSEGV, &handler, &earlier_handler);
  }();
  mprotect(memory.first, memory.bytes, PROT_NONE);
}

void quarantine(const std::shared_ptr<allocation> &freed) {
  protect(*freed);
  madvise(freed->first, freed->bytes, MADV_DONTNEED);

  static auto *const recent = new std::deque<std::shared_ptr<allocation>>;
  recent->push_back(freed);
  if (recent->size() <= quarantine_size) return;
  munmap(recent->front()->first, recent->front()->bytes);
  allocations().erase(recent->front()->first);
  recent->pop_front();
}

char *map_aligned(std::size_t bytes, std::size_t alignment) {
  const std::size_t slack = alignment > page_bytes ? alignment : 0;
  auto *first = static_cast<char *>(mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (first == MAP_FAILED) return nullptr;
  if (slack == 0) return first;
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(first) % alignment;
  if (before != 0) munmap(first, before);
  munmap(first + before + bytes, slack - before);
  return first + before;
}

struct request {
  ze_memory_type_t type;
  ze_context_handle_t home;
  ze_device_handle_t owner;
  std::size_t bytes, alignment;
  const void *extensions;
};

ze_result_t allocate(const request &wanted, void **result) {
  const auto *limit = static_cast<const ze_relaxed_allocation_limits_exp_desc_t *>(
      find_extension(wanted.extensions, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC));
  const bool is_relaxed = limit && (limit->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE);
  if (wanted.bytes == 0 || (wanted.bytes > limits::allocation_bytes && !is_relaxed))
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if ((wanted.alignment & (wanted.alignment - 1)) != 0 || wanted.alignment > limits::alignment)
    return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;

  auto made = std::make_shared<allocation>();
  made->home = find<context>(wanted.home);
  made->type = wanted.type;
  made->bytes = wanted.bytes;
  if (wanted.owner || wanted.type == ZE_MEMORY_TYPE_DEVICE)
    made->owner = find<device>(wanted.owner);
  const std::uint64_t taken = made->owner ? made->owner->allocated_bytes : 0;
  if (wanted.bytes > device_memory_bytes() - taken)
    return made->owner ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  made->first = map_aligned(whole_pages(wanted.bytes), wanted.alignment);
  if (!made->first) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;

  static std::uint64_t count = 0;
  made->id = ++count;
  if (made->owner) made->owner->allocated_bytes += made->bytes;
  std::memset(made->first, never_written, std::min(made->bytes, marked_bytes));
  *result = made->first;
  allocations()[made->first] = std::move(made);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemAllocHost(ze_context_handle_t home, const ze_host_mem_alloc_desc_t *how,
                           std::size_t bytes, std::size_t alignment, void **result) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate({ZE_MEMORY_TYPE_HOST, home, nullptr, bytes, alignment, how->pNext}, result);
}

ze_result_t zeMemAllocDevice(ze_context_handle_t home, const ze_device_mem_alloc_desc_t *how,
                             std::size_t bytes, std::size_t alignment, ze_device_handle_t owner,
                             void **result) {
  TEST_ZE_ENTER;
  require_type(how, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  return allocate({ZE_MEMORY_TYPE_DEVICE, home, owner, bytes, alignment, how->pNext}, result);
}

ze_result_t zeMemAllocShared(ze_context_handle_t home, const ze_device_mem_alloc_desc_t *on_device,
                             const ze_host_mem_alloc_desc_t *on_host, std::size_t bytes,
                             std::size_t alignment, ze_device_handle_t owner, void **result) {
  TEST_ZE_ENTER;
  require_type(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  require_type(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate({ZE_MEMORY_TYPE_SHARED, home, owner, bytes, alignment, on_device->pNext}, result);
}

/// Null unless it is live and of that context.
std::shared_ptr<allocation> own_allocation(ze_context_handle_t home, const void *address) {
  auto found = allocation_at(address);
  return found && !found->is_destroyed && found->home == find<context>(home) ? found : nullptr;
}

ze_result_t zeMemFree(ze_context_handle_t home, void *first) {
  TEST_ZE_ENTER_AND(works);
  const auto dying = own_allocation(home, first);
  require(dying && dying->first == first, "no live allocation of the context starts there");
  destroy_object(*dying);
  if (dying->owner) dying->owner->allocated_bytes -= dying->bytes;
  engine::get().memory.forget(dying->first, dying->bytes);
  // A lost device's last kernel may still be running.
  if (!engine::get().is_lost()) quarantine(dying);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t home, const void *address,
                                    ze_memory_allocation_properties_t *facts,
                                    ze_device_handle_t *owner) {
  TEST_ZE_ENTER;
  require_type(facts, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  const auto found = own_allocation(home, address);
  facts->type = found ? found->type : ZE_MEMORY_TYPE_UNKNOWN;
  facts->id = found ? found->id : 0;
  facts->pageSize = page_bytes;
  if (owner)
    *owner =
        static_cast<ze_device_handle_t>(found && found->owner ? found->owner->handle : nullptr);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t home, const void *address, void **first,
                                 std::size_t *bytes) {
  TEST_ZE_ENTER;
  const auto found = own_allocation(home, address);
  if (!found) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  if (first) *first = found->first;
  if (bytes) *bytes = found->bytes;
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_residency(ze_context_handle_t home, ze_device_handle_t where, void *first,
                          std::size_t bytes, bool is_resident) {
  const auto found = reachable_allocation(first, bytes, *find<context>(home), *find<device>(where));
  if (!found) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  require(is_resident || found->uses == 0, "the device still refers to the allocation");
  found->is_resident = is_resident;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextMakeMemoryResident(ze_context_handle_t home, ze_device_handle_t where,
                                        void *first, std::size_t bytes) {
  TEST_ZE_ENTER;
  return set_residency(home, where, first, bytes, true);
}

ze_result_t zeContextEvictMemory(ze_context_handle_t home, ze_device_handle_t where, void *first,
                                 std::size_t bytes) {
  TEST_ZE_ENTER;
  return set_residency(home, where, first, bytes, false);
}

} // namespace

std::shared_ptr<allocation> allocation_at(const void *address) {
  const auto *byte = static_cast<const char *>(address);
  auto found = allocations().upper_bound(byte);
  if (found == allocations().begin()) return nullptr;
  const std::shared_ptr<allocation> &candidate = (--found)->second;
  return byte < candidate->first + candidate->bytes ? candidate : nullptr;
}

std::shared_ptr<allocation> reachable_allocation(const void *first, std::size_t bytes,
                                                 const context &from, const device &by) {
  auto found = allocation_at(first);
  if (!found) return nullptr;
  require(!found->is_destroyed, "the memory has been freed");
  require(found->home.get() == &from, "the memory belongs to another context");
  require(!found->owner || found->owner.get() == &by, "the memory belongs to another device");
  require(bytes <= std::size_t(found->first + found->bytes - static_cast<const char *>(first)),
          "the bytes go beyond their allocation");
  return found;
}

std::uint64_t device_memory_bytes() {
  static const std::uint64_t bytes = number_from_environment("TEST_ZE_MEMORY_MIB", 8192) << 20;
  return bytes;
}

bool shared_memory_moves() { return number_from_environment("TEST_ZE_SHARED_MOVES", 0) != 0; }

void move_shared_memory() {
  if (!shared_memory_moves()) return;
  for (const auto &[first, each] : allocations())
    if (each->type == ZE_MEMORY_TYPE_SHARED) protect(*each);
}

void offer_residency(ze_context_dditable_t *table) {
  TEST_ZE_OFFER(Context, MakeMemoryResident);
  TEST_ZE_OFFER(Context, EvictMemory);
}

TEST_ZE_TABLE(Mem, ze_mem_dditable_t) {
  TEST_ZE_OFFER(Mem, AllocHost);
  TEST_ZE_OFFER(Mem, AllocDevice);
  TEST_ZE_OFFER(Mem, AllocShared);
  TEST_ZE_OFFER(Mem, Free);
  TEST_ZE_OFFER(Mem, GetAllocProperties);
  TEST_ZE_OFFER(Mem, GetAddressRange);
  return ZE_RESULT_SUCCESS;
}

} // namespace test_ze
