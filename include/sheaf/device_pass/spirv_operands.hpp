// The operands of SPIR-V's instructions, numbered as in its specification and named as in DPC++.
#pragma once

#include <sycl/memory_enums.hpp>

template <class T, int Count> using __ocl_vec_t = T __attribute__((ext_vector_type(Count)));

namespace __spv {

struct Scope {
  enum Flag : std::int32_t { CrossDevice, Device, Workgroup, Subgroup, Invocation };
};

struct MemorySemanticsMask {
  enum Flag : std::int32_t {
    None = 0,
    Acquire = 0x2,
    Release = 0x4,
    AcquireRelease = 0x8,
    SequentiallyConsistent = 0x10,
    UniformMemory = 0x40,
    SubgroupMemory = 0x80,
    WorkgroupMemory = 0x100,
    CrossWorkgroupMemory = 0x200,
    AtomicCounterMemory = 0x400,
    ImageMemory = 0x800
  };
};

enum class GroupOperation : std::int32_t { Reduce, InclusiveScan, ExclusiveScan };

} // namespace __spv

namespace sycl::detail::spirv_operands {

/// SPIR-V lists the scopes in the opposite order.
constexpr memory_scope scope_of(int scope) {
  return memory_scope(__spv::Scope::Invocation - scope);
}

constexpr memory_order order_of(int semantics) {
  using mask = __spv::MemorySemanticsMask;
  const bool acquires = (semantics & (mask::Acquire | mask::AcquireRelease)) != 0;
  const bool releases = (semantics & (mask::Release | mask::AcquireRelease)) != 0;
  if ((semantics & mask::SequentiallyConsistent) != 0) return memory_order::seq_cst;
  if (acquires) return releases ? memory_order::acq_rel : memory_order::acquire;
  return releases ? memory_order::release : memory_order::relaxed;
}

} // namespace sycl::detail::spirv_operands
