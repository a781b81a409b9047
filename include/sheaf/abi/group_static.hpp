// How a variable asks to live in local memory.
#pragma once

namespace sheaf::abi {

/// In a kernel, a variable that consists of nothing but these has one uninitialised copy for each
/// work-group, even if it is automatic. The compiler knows this type by its name.
template <class T> struct group_static {
  mutable T value;
};

inline constexpr char group_static_type_name[] = "struct.sheaf::abi::group_static";

} // namespace sheaf::abi
