#pragma once

namespace sheaf::core {

/// Makes `exit` let submitted work finish before it destroys static objects, which that work may
/// use. Work that never ends delays the exit by a few seconds.
void finish_work_at_exit();

} // namespace sheaf::core
