#pragma once

#include <cstdint>
#include <string>

namespace sheaf {

struct processor_identity {
  std::string name;
  std::string vendor = "unknown";
  /// As in PCI.
  std::uint32_t vendor_id = 0;
  /// x86-64: a byte each for the family and the model. AArch64: the part's number.
  std::uint32_t model = 0;
};

processor_identity identify_processor();

/// The width of the vectors in code for a level.
unsigned vector_bytes_at(unsigned level);

} // namespace sheaf
