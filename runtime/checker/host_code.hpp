// What checked host code says that its next call will do.
#pragma once

namespace sheaf::checker {

inline constinit thread_local const void *t_about_to_free = nullptr;
inline constinit thread_local bool t_about_to_start_thread = false;

} // namespace sheaf::checker
