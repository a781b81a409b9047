#include "compiler/embed/editions.hpp"

#include "compiler/embed/fingerprint.hpp"
#include "compiler/extract/finish.hpp"
#include "compiler/kernel/kernel.hpp"

using namespace llvm;

namespace sheaf::embed {

bool finish_editions(editions &kernel, const settings &how, extract::stage now) {
  const bool has_several = kernel.size() > 1;
  const bool needs_portable = !has_several || is_contained(how.words, "target=spirv");
  std::optional<fingerprint> last_kept;
  for (std::unique_ptr<Module> &edition : std::exchange(kernel, {})) {
    const std::optional<fingerprint> own =
        has_several ? std::optional(fingerprint_of(*edition)) : std::nullopt;
    if (own && own == last_kept) continue;
    extract::finish(*edition, how.check.has_value());
    if (!needs_portable && kernel::architecture_of(*edition) == 0 &&
        !extract::is_sound(*edition, now))
      continue;
    if (!extract::check_kernel(*edition, now)) return false;
    last_kept = own;
    kernel.push_back(std::move(edition));
  }
  return true;
}

} // namespace sheaf::embed
