// What Level Zero must know of a SPIR-V module, and OpenCL does not tell.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace test_ze {

enum class parameter_kind { value, pointer, local };

struct entry_point {
  std::vector<parameter_kind> parameters;
  /// Zero where the kernel requires none.
  std::array<std::uint32_t, 3> group_size{};
  std::uint32_t sub_group_size = 0;
};

struct spirv_facts {
  /// As in the module's header. Zero if the bytes are not SPIR-V.
  std::uint32_t version = 0;
  std::map<std::string, entry_point> entries;
  bool prints = false;
  /// The module gets a pointer from memory or from an integer, so it may reach more than its
  /// arguments point into.
  bool finds_pointers = false;
  /// The size of each specialisation constant, by its id.
  std::map<std::uint32_t, std::size_t> constant_bytes;
};

spirv_facts read_spirv(const std::string &bytes);

} // namespace test_ze
