// The processor that the program runs on, as a device.
#include "runtime/backends/interface/device.hpp"

#include "runtime/backends/cpu/core_share.hpp"
#include "runtime/backends/cpu/kernel.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "runtime/backends/cpu/stream.hpp"
#include "runtime/backends/cpu/virtual_memory.hpp"
#include "support/processor/identity.hpp"
#include "support/settings.hpp"
#include "support/system/host_memory.hpp"
#include "support/system/process_limits.hpp"
#include "support/system/topology.hpp"

#include <sheaf/abi/cpu_level.hpp>

#include <algorithm>

namespace sheaf::backend {
namespace cpu {
namespace {

constexpr std::size_t local_memory_bytes = std::size_t{1} << 20;
constexpr std::size_t max_closure_bytes = std::size_t{1} << 20;
/// More cache than this is shared by cores that are busy with other things.
constexpr std::uint64_t most_useful_cache_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t least_assumed_cache_bytes = std::uint64_t{4} << 20;

device_properties describe(unsigned level, unsigned threads) {
  device_properties facts;
  facts.type = device_type::cpu;
  const processor_identity identity = identify_processor();
  facts.name = identity.name;
  facts.vendor = identity.vendor;
  facts.vendor_id = identity.vendor_id;
  facts.device_id = identity.model;
  facts.version = std::to_string(level) + ".0";
  facts.driver_version = SHEAF_VERSION;
  facts.compute_units = threads;
  facts.clock_mhz = core_clock_mhz();
  facts.max_group_size = abi::cpu_max_group_size;
  facts.max_group_extent.fill(abi::cpu_max_group_size);
  facts.sub_group_sizes = {8, 16, abi::default_sub_group_size};
  facts.vector_bytes = vector_bytes_at(level);
  facts.features = abi::feature_fp16 | abi::feature_fp64 | abi::feature_atomic64;
  facts.max_closure_bytes = max_closure_bytes;
  facts.global_memory_bytes = usable_memory_bytes();
  facts.cache_bytes = largest_cache_bytes();
  facts.local_memory_bytes = local_memory_bytes;
  facts.tells_free_memory = true;
  facts.shares_host_memory = true;
  facts.atomic_host_allocations = true;
  facts.atomic_shared_allocations = true;
  facts.concurrent_streams = threads;
  return facts;
}

class cpu_device final : public device {
public:
  explicit cpu_device(const settings &chosen)
      : m_level(std::min(abi::host_cpu_level(), chosen.cpu_level)),
        m_pool(*new pool(chosen.cpu_threads != 0 ? chosen.cpu_threads : usable_cores())),
        m_properties(describe(m_level, m_pool.size())) {
    if (chosen.cpu_lists_one_sub_group_size)
      m_properties.unlisted_sub_group_sizes =
          std::exchange(m_properties.sub_group_sizes, {abi::default_sub_group_size});
  }
  cpu_device(const cpu_device &parent, core_share share)
      : m_level(parent.m_level), m_pool(*new pool(share.units(), share.numbers())),
        m_properties(parent.m_properties), m_share(std::move(share)) {
    m_properties.compute_units = m_properties.concurrent_streams = m_pool.size();
  }

  const device_properties &properties() const override { return m_properties; }

  void *allocate(memory_kind, std::size_t bytes, std::size_t alignment) override {
    return allocate_host_memory(bytes, alignment);
  }
  void deallocate(memory_kind, void *first, std::size_t bytes) noexcept override {
    free_host_memory(first, bytes);
  }
  std::uint64_t free_memory_bytes() override { return available_memory_bytes(); }
  virtual_memory *address_space() override { return &process_address_space(); }

  std::unique_ptr<kernel> load(const abi::kernel_descriptor &descriptor) override {
    return std::make_unique<cpu_kernel>(descriptor, m_level, m_properties.global_memory_bytes);
  }

  std::size_t concurrent_groups(const kernel &, std::size_t, std::size_t) override {
    return m_pool.size();
  }

  std::unique_ptr<stream> make_stream() override {
    if (m_pool.is_confined() && !m_pool.has_worker())
      throw error(failure::out_of_memory, "the system refuses a thread for the sub-device");
    return std::make_unique<cpu_stream>(
        m_pool,
        std::clamp(m_properties.cache_bytes, least_assumed_cache_bytes, most_useful_cache_bytes));
  }

  partition_options ways_to_partition() override {
    if (m_pool.size() < 2) return {};
    partition_options found{m_pool.size(), true, true, {}};
    using enum affinity_domain;
    for (const affinity_domain domain : {numa, l4_cache, l3_cache, l2_cache, l1_cache})
      if (share().split(domain).size() > 1) found.domains.push_back(domain);
    return found;
  }

  std::vector<std::unique_ptr<device>> partition(const partition_request &request) override {
    std::vector<std::unique_ptr<device>> parts;
    for (core_share &part :
         request.counts.empty() ? share().split(request.domain) : share().split(request.counts))
      parts.push_back(std::make_unique<cpu_device>(*this, std::move(part)));
    return parts;
  }

private:
  /// Read on first need, since that means reading several files for each core.
  const core_share &share() {
    const std::lock_guard lock(m_share_mutex);
    if (!m_share) m_share.emplace(m_pool.cores(), m_pool.size(), groups_of_cores(m_pool.cores()));
    return *m_share;
  }

  unsigned m_level;
  pool &m_pool;
  device_properties m_properties;
  std::mutex m_share_mutex;
  std::optional<core_share> m_share;
};

} // namespace
} // namespace cpu

std::vector<platform> discover_cpu() {
  std::vector<platform> found(1);
  found[0].name = "Sheaf native CPU";
  found[0].vendor = "Sheaf";
  found[0].version = SHEAF_VERSION;
  found[0].devices.push_back(std::make_unique<cpu::cpu_device>(settings::current()));
  return found;
}

} // namespace sheaf::backend
