#pragma once

#include <sycl/detail/library.hpp>

namespace sycl {

enum class SHEAF_EXPORT bundle_state { input, object, executable };

class kernel;
class kernel_id;
template <bundle_state State> class SHEAF_EXPORT kernel_bundle;

} // namespace sycl
