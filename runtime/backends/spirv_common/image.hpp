// The parts of a SPIR-V image, as <sheaf/abi/spirv.hpp> lays them out.
#pragma once

#include "runtime/backends/interface/error.hpp"
#include "runtime/backends/interface/formats.hpp"

#include <sheaf/abi/lowering.hpp>
#include <sheaf/abi/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace sheaf::spirv_common {

struct image {
  /// Throws unless the image has a known format, and a module.
  image(std::string_view bytes, std::size_t closure_size) {
    if (bytes.size() > sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
    backend::require_readable("the kernel's SPIR-V", header.version, abi::spirv_format_version);
    bytes.remove_prefix(sizeof header);
    if (header.version < 3) {
      module = bytes;
      return;
    }

    abi::lowering::fields parts = abi::lowering::unpack(bytes);
    require(parts.size() > abi::spirv_module_field && !parts[abi::spirv_module_field].empty());
    module = std::move(parts[abi::spirv_module_field]);
    binaries.assign(parts.begin() + abi::spirv_first_binary_field, parts.end());
    const std::string &table = parts[abi::spirv_pointers_field];
    pointers.resize(table.size() / sizeof pointers[0]);
    table.copy(reinterpret_cast<char *>(pointers.data()), std::span(pointers).size_bytes());
    require(
        std::ranges::all_of(pointers, [&](auto each) { return each.lies_within(closure_size); }));
  }

  abi::spirv_header header{};
  std::vector<abi::spirv_pointer> pointers;
  std::string module;
  std::vector<std::string> binaries;

private:
  static void require(bool is_sound) {
    if (!is_sound) throw backend::error(backend::failure::build, "the kernel's SPIR-V is damaged");
  }
};

} // namespace sheaf::spirv_common
