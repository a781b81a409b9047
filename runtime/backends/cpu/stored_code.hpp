// Reads the CPU images that <sheaf/abi/lowering.hpp> describes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::backend::cpu {

struct stored_code {
  struct fixup {
    std::uint64_t offset;
    std::string symbol;
  };

  std::string bytes;
  std::uint64_t entry_offset;
  std::uint32_t lanes;
  std::uint32_t flags;
  std::uint64_t frame_bytes;
  std::vector<fixup> fixups;
};

/// Throws unless the entry and every fixup lie inside the bytes.
stored_code read_stored_code(std::string_view image);

} // namespace sheaf::backend::cpu
