// How the runtime talks to the lowering program.
//
// The program's standard input is a stream socket, on which it answers requests in turn. It ends
// when the socket closes or after some idle time. If it ends for another reason, its exit status
// and its standard error say why.
//
// A message is a list of fields, packed and then sent as one field. A field is a 64-bit length and
// that many bytes. Numbers in fields are decimal.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace sheaf::abi::lowering {

inline constexpr std::uint32_t protocol_version = 1;

/// With this argument, the program leaves the processor to others.
inline constexpr char low_priority_argument[] = "--low-priority";

using fields = std::vector<std::string>;

enum request_field {
  request_version,
  /// The format and the target are as in `kernel_image`.
  request_format,
  request_target,
  request_bitcode,
  /// This field and the later ones are `key=value` words, some from <sheaf/abi/variants.hpp>.
  request_options
};

enum reply_field {
  /// One of the three words below.
  reply_outcome,
  /// The image, or a sentence for the user.
  reply_body,
  /// This field and the later ones name files, apart from the program, that shaped the image.
  reply_files
};

inline constexpr std::string_view lowered = "lowered";
inline constexpr std::string_view not_installed = "not installed";
inline constexpr std::string_view refused = "refused";

/// An image for the CPU is itself a list of fields.
enum cpu_field {
  /// Code and constants, to be placed at the start of a page. They may be an ELF file, which
  /// describes the code to profilers as it is, and to debuggers once it has had its fixups.
  cpu_bytes,
  /// The members of `cpu_image`. The entry is an offset in the bytes.
  cpu_entry_offset,
  cpu_lanes,
  cpu_flags,
  cpu_frame_bytes,
  /// From here on, pairs of an offset and a symbol. The symbol's address is added to the 64 bits at
  /// that offset. The empty name stands for the start of the bytes.
  cpu_fixups
};

inline void append_field(std::string &packed, std::string_view field) {
  const std::uint64_t size = field.size();
  packed.append(reinterpret_cast<const char *>(&size), sizeof size).append(field);
}

inline std::string pack(const fields &list) {
  std::string packed;
  for (const std::string &field : list) append_field(packed, field);
  return packed;
}

/// Empty if `packed` is malformed.
inline fields unpack(std::string_view packed) {
  fields list;
  while (!packed.empty()) {
    std::uint64_t size = 0;
    if (packed.size() < sizeof size) return {};
    std::memcpy(&size, packed.data(), sizeof size);
    packed.remove_prefix(sizeof size);
    if (packed.size() < size) return {};
    list.emplace_back(packed.substr(0, size));
    packed.remove_prefix(size);
  }
  return list;
}

} // namespace sheaf::abi::lowering
