// The kernels that the process holds. The runtime looks for them only when a program asks, and
// again whenever a library has come or gone since.
#pragma once

#include "runtime/api/objects.hpp"

#include <sheaf/abi/kernel.hpp>
#include <sycl/kernel.hpp>

#include <string>
#include <vector>

namespace sheaf::abi {
inline bool operator==(identity a, identity b) { return a.name == b.name && a.file == b.file; }
} // namespace sheaf::abi

namespace sycl::detail {

/// One way in which a kernel is launched, or one library's copy of it.
struct kernel_form {
  /// Invalid once its library is unloaded.
  sheaf::abi::kernel_descriptor *descriptor;
  /// A copy, whose only valid pointer is `name`.
  sheaf::abi::kernel_descriptor facts;
  std::vector<sheaf::abi::identity> constants;
  /// `facts` and `constants` are those of one edition, which serves this range of
  /// `device_properties::cuda_architecture`.
  unsigned first_architecture = 0, next_edition = ~0U;
};

/// Never destroyed. Thread-safe.
class kernel_id_impl {
public:
  /// Empty if the kernel's library has been unloaded.
  std::vector<kernel_form> forms() const;
  std::vector<kernel_form> forms_for(const device &where) const;
  bool runs_on(const device &where) const { return !forms_for(where).empty(); }
  /// Why the kernel does not run on `where`, for a message.
  std::string obstacle_on(const device &where) const;

  sheaf::abi::identity identity;
  std::string name;
};

/// Throws errc::kernel_not_supported if a later Sheaf made some of the kernels.
std::vector<const kernel_id_impl *> all_kernels();

/// A `backend::kernel_walk`. It keeps nothing, and may miss kernels while libraries come and go.
void visit_kernels(const sheaf::backend::kernel_visitor &visit);

inline const kernel_id_impl &impl_of(const kernel_id &handle) { return *impl_access::get(handle); }

} // namespace sycl::detail
