// How the runtime finds all the kernels of a process, though nothing registers them.
//
// Each object file with kernels has one ELF note. Linkers keep notes, even with --gc-sections, and
// put them in a segment that `dl_iterate_phdr` shows. A descriptor may be listed several times.
#pragma once

#include <cstdint>

namespace sheaf::abi {

inline constexpr char kernel_list_section[] = ".note.sheaf";
inline constexpr char kernel_list_owner[] = "Sheaf";

/// The note's type, which is its version. The note holds a 64-bit number for each kernel: the
/// distance from the note's header to the descriptor.
inline constexpr std::uint32_t kernel_list_type = 0x53480001;

/// Windows has no notes. This section holds a record for each object file: the same type, a 32-bit
/// count, and that many pointers to descriptors. Records are aligned to 8 bytes, and the linker may
/// put zeros between them.
inline constexpr char kernel_list_pe_section[] = ".sheafk";

} // namespace sheaf::abi
