// sheaf++: clang with Sheaf's headers, plugins and library. It does not load LLVM's shared library,
// so it adds only a millisecond or two to a compilation.

#include "driver/cards.hpp"
#include "driver/clang_command.hpp"
#include "driver/precompiled.hpp"
#include "driver/process.hpp"
#include "driver/supervisor.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

constexpr const char *help = R"(Usage: sheaf++ -fsycl [options] file...

Compiles and links SYCL 2020 programs for CPUs, NVIDIA GPUs, OpenCL and Level Zero.
Every option of clang 22 works too: 'clang++-22 --help' lists those.

SYCL
  -fsycl                   Compile kernels. Implies -std=c++17, and -O2 unless -g is given
  -fsycl-targets=LIST      Compile ahead of time for spir64, spir64_gen, intel_gpu_NAME,
                           nvptx64-nvidia-cuda (sm_75 and later) or nvidia_gpu_sm_NN.
                           Code for the CPU is always there
  -Xs "-device LIST"       The Intel GPUs of spir64_gen, and other arguments for ocloc
  -Xsycl-target-backend --cuda-gpu-arch=sm_NN
                           The oldest NVIDIA architecture to run on
  --cuda-path=DIRECTORY    The CUDA toolkit to take libdevice and ptxas from, or none
  -fno-sheaf-cubin         Embed only PTX, and no machine code for the named architectures or
                           this machine's cards
  -ffp-model=MODEL         precise (the default), fast or strict. Also spelt -fp-model
  -fsanitize=sycl          Find races and other faults as the program runs, on the CPU
  -fsycl-link              Do only the device link, and write an object for another linker
  -qmkl[=parallel|sequential]
                           Link the math library, which has oneMKL's interface

CPU code
  -fsheaf-cpu-levels=LIST  Levels to add to level 1. On x86-64, 3 is AVX2 and 4 is AVX-512. On
                           AArch64, 2 is NEON, 3 is SVE, and 4 is SVE of 256 bits or more.
                           The default is this machine's
  -fsheaf-vectorize=WHEN   never, cost (the default) or always
  -fsheaf-lanes=N          Run 4, 8, 16 or 32 work-items at once
  -fsheaf-rows=N           Let a hot kernel run 1, 2, 4 or 8 rows at once
  -Rpass=sheaf-vectorize   Say how each kernel was vectorised
  -Rpass-missed=sheaf-vectorize
                           Say why a kernel stayed scalar

Other
  --target=PLATFORM        Build for aarch64-linux-gnu or x86_64-w64-mingw32, by default with
                           code for every CPU level and GPU
  @FILE                    Read more arguments from FILE
  -###                     Show the commands instead of running them
  --help, --version

DPC++'s options that have no meaning here, such as -fsycl-device-code-split=, are accepted and
ignored. docs/compiler.md lists them.
)";

void ask_for_machine_code(sheaf::driver::options &asked) {
  if (!asked.sycl || !asked.embeds_cubins || asked.syntax_only || asked.prints_text) return;
  for (const unsigned card : asked.devices.leaves_cards_open() ? sheaf::driver::installed_cards()
                                                               : asked.devices.named_cards())
    asked.lowering.push_back("cuda-card=" + std::to_string(card));
}

} // namespace

int main(int argc, char **argv) try {
  using namespace sheaf::driver;
  arguments given(argv + 1, argv + argc);
  if (std::filesystem::path(argv[0]).filename() == "icx")
    given.insert(given.begin(), "--driver-mode=gcc");
  options asked = parse_options(expand_response_files(given));
  if (asked.help) return std::fputs(help, stdout) < 0;
  if (asked.version) {
    std::puts("Sheaf " SHEAF_VERSION ", a SYCL 2020 compiler");
    std::fflush(stdout);
    become({find_clang(), "--version"});
  }
  for (const std::string &note : asked.notes)
    std::fprintf(stderr, "sheaf++: note: %s\n", note.c_str());
  const std::filesystem::path root = own_directory().parent_path();
  if (asked.sycl) asked.host.require(root);
  continue_under_supervision();
  add_precompiled_header(asked, root);
  ask_for_machine_code(asked);
  // A tenth of a short build would go to faults in heaps that grow page by page.
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.mmap_threshold=33554432:"
         "glibc.malloc.trim_threshold=67108864",
         /*overwrite=*/0);
  become(clang_command(asked, root));
} catch (const std::exception &failure) {
  std::fprintf(stderr, "sheaf++: error: %s\n", failure.what());
  return 1;
}
