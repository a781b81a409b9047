#include "runtime/jit/program.hpp"

#include "runtime/backends/interface/error.hpp"

namespace sheaf::jit {
namespace {

[[noreturn]] void refuse() {
  throw backend::error(backend::failure::kernel_not_supported,
                       "there is no lowering program on Windows");
}

} // namespace

const cache::digest &program_identity() { refuse(); }

abi::lowering::fields ask_program(const abi::lowering::fields &, bool) { refuse(); }

} // namespace sheaf::jit
