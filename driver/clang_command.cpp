#include "driver/clang_command.hpp"

#include "driver/error.hpp"
#include "driver/linker.hpp"
#include "driver/openmp.hpp"

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

void append(arguments &command, const arguments &more) {
  command.insert(command.end(), more.begin(), more.end());
}

/// Searches as clang would have, had it not been given sheaf-ld.
std::string find_linker(const options &asked) {
  if (!asked.linker_path.empty()) return asked.linker_path;
  // The system's own linker knows only this machine's files.
  const bool needs_lld = asked.linker_flavour.empty() && asked.host.is_other();
  std::string flavour = needs_lld ? "lld" : asked.linker_flavour;
  if (flavour.starts_with('/')) return flavour;
  std::string name = flavour.empty() || flavour == "ld" ? "ld" : "ld." + flavour;
  arguments directories = asked.program_directories;
  directories.emplace_back(SHEAF_LLVM_BIN);
  std::error_code unreadable;
  for (const std::string &directory : directories)
    if (fs::exists(fs::path(directory) / name, unreadable)) return fs::path(directory) / name;
  return name;
}

arguments compile_flags(const options &asked, const fs::path &root) {
  const fs::path quiet = root / "include" / "sheaf" / "quiet_warnings.txt";
  arguments flags{"--warning-suppression-mappings=" + quiet.string()};
  // Naming a standard folder again would move it ahead of libstdc++'s, and break #include_next.
  if (root != "/usr" && root != "/usr/local") append(flags, {"-isystem", root / "include"});
  // Searched last, so that they never hide a oneMKL or oneMath of the user's.
  append(flags, {"-idirafter", root / "include" / "sheaf" / "math"});
  if (asked.math.has_wide_integers) flags.emplace_back("-DMKL_ILP64");
  if (const auto openmp = asked.openmp ? find_other_openmp() : std::nullopt)
    append(flags, {"-idirafter", root / "include" / "sheaf" / "openmp",
                   "-D__SHEAF_OMP_HEADER=\"" + openmp->header.string() + '"'});
  // MinGW's <intrin.h> defines a function of clang's again, and includes a header that clang warns
  // of.
  if (asked.host.is_windows())
    append(flags,
           {"-D__INTRINSIC_DEFINED___cpuidex=", "-D_CLANG_DISABLE_CRT_DEPRECATION_WARNINGS"});
  if (!asked.sycl && !asked.checks) return flags;

  const fs::path parts = root / "lib" / "sheaf";
  append(flags, {"-fplugin=" + (parts / "frontend.so").string(),
                 "-fpass-plugin=" + (parts / "passes.so").string()});
  // GlobalISel, which Arm uses at -O0, never finishes with some wide vectors.
  if (asked.host.is_arm()) append(flags, {"-mllvm", "-aarch64-enable-global-isel-at-O=-1"});
  if (asked.sycl) {
    append(flags, {"-DSYCL_LANGUAGE_VERSION=202012L", "-D__SYCL_SINGLE_SOURCE__=1", "-D__SHEAF__=1",
                   "-D__SYCL_UNNAMED_LAMBDA__=1"});
    // In strict C++, MinGW's headers lack M_PI and much else that Linux's have.
    if (!asked.chooses_standard && !asked.is_c_driver)
      flags.emplace_back(asked.host.is_windows() ? "-std=gnu++17" : "-std=c++17");
    if (!asked.chooses_optimisation && !asked.debug_info) flags.emplace_back("-O2");
    if (asked.reports_vectorising)
      append(flags, {"-Rpass=sheaf-vectorize", "-Rpass-missed=sheaf-vectorize"});
  }

  // -Xpreprocessor reaches only the jobs that read the source.
  if (asked.sycl && (asked.prints_text || asked.lists_headers) && !asked.inspects_macros) {
    append(flags, {"-Xpreprocessor", "-plugin", "-Xpreprocessor", "sheafcpp"});
    if (asked.lists_headers) flags.emplace_back("-fplugin-arg-sheafcpp-dependencies");
  }

  arguments settings = asked.lowering;
  if (asked.syntax_only) settings.emplace_back("lower=no");
  if (asked.checks) {
    append(flags, {"-D__SHEAF_CHECK__=1", "-gline-tables-only"});
    settings.push_back("check=" + (root / "include" / "").string());
  }
  settings.push_back("devicelib=" +
                     (asked.host.home(root) / "lib" / "sheaf" / "devicelib.bc").string());
  for (const unsigned architecture : asked.devices.cuda_architectures())
    settings.push_back("cuda-arch=" + std::to_string(architecture));
  if (asked.devices.has_spirv()) settings.emplace_back("target=spirv");
  // A plain -mllvm would also reach the assembler and the linker, which do not load the plugin.
  for (const std::string &word : settings)
    append(flags, {"-Xclang", "-mllvm", "-Xclang", "-sheaf=" + word});
  return flags;
}

arguments link_flags(const options &asked, const fs::path &root) {
  if (asked.sycl && asked.static_link)
    throw error(
        "a SYCL program cannot be linked with -static: Sheaf's runtime is a shared library");

  if (asked.host.is_windows() && asked.checks)
    throw error("the checker does not run on Windows: check the program's build for Linux");
  if (asked.host.is_windows() && asked.device_link_only)
    throw error("'-fsycl-link' is not supported for Windows: link the program with sheaf++");

  const fs::path libraries = asked.host.home(root) / "lib";
  arguments flags{"--ld-path=" + (root / "lib" / "sheaf" / "sheaf-ld").string()};
  arguments for_linker{std::string(real_linker_flag) + find_linker(asked)};
  if (asked.host.is_other()) for_linker.push_back(std::string(libraries_flag) + libraries.string());
  if (asked.device_link_only) {
    flags.emplace_back("-r");
    for_linker.emplace_back(device_only_flag);
  } else if (asked.host.is_windows()) {
    flags.push_back("--config=" + (libraries / "link.cfg").string());
    for_linker.push_back(libraries / "libsheaf-c.a");
    if (asked.math.links_library) for_linker.push_back(libraries / "libsheaf-math.dll.a");
  } else if (!asked.partial_link && !asked.static_link) {
    if (asked.checks) for_linker.emplace_back(checks_flag);
    append(for_linker, asked.math.linker_arguments(libraries));
    // libsheaf is linked even without -fsycl, which build systems often leave out of the link step.
    append(for_linker, {"--push-state", "--as-needed", libraries / "libsheaf.so", "--pop-state"});
    if (root != "/usr") append(for_linker, {"-rpath", libraries});
    if (asked.host.is_other()) append(for_linker, {"-rpath", "$ORIGIN"});
    if (asked.sycl && asked.is_c_driver) append(flags, {"-lstdc++", "-lm"});
  }
  // Given this way, the folder comes after all of clang's.
  if (const auto openmp = asked.openmp ? find_other_openmp() : std::nullopt)
    for_linker.push_back("-L" + openmp->folder.string());
  // -Wl would split a path at its commas.
  for (const std::string &word : for_linker) append(flags, {"-Xlinker", word});
  return flags;
}

} // namespace

std::string find_clang() {
  constexpr const char *built_with = SHEAF_LLVM_BIN "/clang++";
  return fs::exists(built_with) ? built_with : "clang++-22";
}

arguments clang_command(const options &asked, const fs::path &root) {
  // Defaults come first, so that the user's flags override them. No job needs all the defaults.
  arguments command{find_clang(), "--start-no-unused-arguments"};
  append(command, compile_flags(asked, root));
  command.emplace_back("--end-no-unused-arguments");
  append(command, asked.forwarded);
  if (asked.has_input_to_link && !asked.stops_before_link) append(command, link_flags(asked, root));
  return command;
}

} // namespace sheaf::driver
