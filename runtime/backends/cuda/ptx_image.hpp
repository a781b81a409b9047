// Reads the PTX images that <sheaf/abi/ptx.hpp> describes.
#pragma once

#include <sheaf/abi/ptx.hpp>

#include <string>
#include <string_view>

namespace sheaf::cuda {

/// The newest PTX that a card of this compute capability runs. Throws if there is none, and says
/// how to get one.
const abi::kernel_image &choose_image(const abi::kernel_descriptor &kernel, unsigned capability,
                                      const std::string &device_name);

/// The dynamic shared memory that comes before the local accessors. Throws on another format.
std::size_t reserved_local_bytes(std::string_view ptx);

/// The driver compiles every entry of a module, so it is given only the one that is wanted.
std::string without_entry(std::string ptx, std::string_view entry);

} // namespace sheaf::cuda
