// Host copies of a device's USM, for a routine that has no library on that device.
#pragma once

#include "libraries/math/common/call.hpp"

#include <map>

namespace sheaf::math {

/// For use in a host task, since it waits for its copies.
class staging {
public:
  staging(const sycl::context &context, const sycl::device &device)
      : m_queue(
            context, device,
            [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); },
            sycl::property::queue::in_order()) {}

  /// Operands that start at one address get one copy, since some libraries work in place then. So
  /// name them all before asking for any.
  void expect(const void *usm, const footprint &touched);
  void *fetch(const void *usm, const footprint &touched, use how);
  /// Stores only the footprints, since other commands may be using the gaps.
  void store();

private:
  struct result {
    std::byte *usm, *host;
    footprint touched;
  };

  void copy(std::byte *to, const std::byte *from, const footprint &touched);

  sycl::queue m_queue;
  /// By address in USM, and then by size.
  std::map<std::pair<const void *, std::size_t>, std::unique_ptr<std::byte[]>> m_blocks;
  std::vector<result> m_results;
};

} // namespace sheaf::math
