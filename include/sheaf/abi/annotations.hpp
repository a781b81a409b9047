// What the front end and extraction agree on about the annotations that carry kernel attributes.
#pragma once

namespace sheaf::abi {

/// Fills an annotation's arguments up to a fixed number, and is not one of them.
inline constexpr long long attribute_padding = -(1LL << 62);

/// Marks a const variable that never changes, though its destructor keeps it writable in the IR.
inline constexpr char constant_annotation[] = "sheaf.constant";

/// With a number behind it, marks the entries of one kernel in the host's pass and in device
/// passes.
inline constexpr char entry_annotation[] = "sheaf.entry=";

/// With a compute capability or 0 behind it, names the host's variable that holds the bitcode of a
/// device pass, and a zero byte.
inline constexpr char device_code_prefix[] = "sheaf.device_code.";

} // namespace sheaf::abi
