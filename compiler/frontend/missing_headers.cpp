#include "compiler/frontend/missing_headers.hpp"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace sheaf::frontend {
namespace {

struct known_header {
  llvm::StringLiteral prefix, reason;
};

/// The first match counts.
constexpr known_header known_headers[] = {
    {"oneapi/dpl/", "oneDPL works with Sheaf, but does not come with it. Add its 'include' folder "
                    "with -I or CPATH"},
    {"oneapi/mkl", "Sheaf does not support this part of oneMKL. See docs/math.md"},
    {"mkl_", "Sheaf does not support this part of oneMKL. See docs/math.md"},
    {"oneapi/math", "Sheaf does not support this part of oneMath. See docs/math.md"},
    {"oneapi/dnnl", "Sheaf does not support oneDNN"},
    {"oneapi/ccl", "Sheaf does not support oneCCL"},
    {"dpct/", "Sheaf does not support dpct. It has <syclcompat.hpp>, which grew out of that"},
    {"sycl/ext/intel/fpga", "Sheaf does not support FPGAs"},
    {"sycl/ext/", "Sheaf does not support this extension. docs/extensions.md lists those it does"}};

class watcher : public PPCallbacks {
public:
  explicit watcher(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  // This message comes before clang's own error, which is fatal and would hide whatever followed
  // it.
  bool FileNotFound(StringRef name) override {
    const auto *known = llvm::find_if(
        known_headers, [&](const known_header &each) { return name.starts_with(each.prefix); });
    // -MG takes missing headers for generated ones.
    if (known == std::end(known_headers) || preprocessor.GetSuppressIncludeNotFoundError())
      return false;
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "<%0>: %1"))
        << name << known->reason;
    return false;
  }

private:
  Preprocessor &preprocessor;
};

} // namespace

void explain_missing_headers(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<watcher>(preprocessor));
}

} // namespace sheaf::frontend
