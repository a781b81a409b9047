// Says why a header that comes with DPC++ is not there, where clang would only say that it is not.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace sheaf::frontend {

void explain_missing_headers(clang::Preprocessor &preprocessor);

} // namespace sheaf::frontend
