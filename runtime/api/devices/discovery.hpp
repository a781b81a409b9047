// Finding the platforms, once per process.
#pragma once

#include "runtime/api/objects.hpp"

namespace sycl::detail {

/// The platforms that the selector admits. Throws errc::invalid if a setting is malformed.
const std::vector<platform> &visible_platforms();

/// For when no device matches: lists all devices, and says how to choose.
std::string explain_devices();

/// The members of `devices` that this process has gone furthest in using, in their order. A default
/// context holds every GPU of its platform, and work for the context as a whole must not open them
/// all.
std::vector<device> devices_in_use(const std::vector<device> &devices);

} // namespace sycl::detail
