#include "driver/options.hpp"

#include "driver/error.hpp"
#include "support/text.hpp"

#include <llvm/Support/FileSystem.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

namespace sheaf::driver {
namespace {

using std::string_view;

// DPC++'s flags that choose between things which Sheaf does not distinguish.
constexpr string_view ignored_switches[] = {"sycl-unnamed-lambda",
                                            "sycl-id-queries-fit-in-int",
                                            "sycl-dead-args-optimization",
                                            "sycl-early-optimizations",
                                            "sycl-instrument-device-code",
                                            "sycl-device-code-split-esimd",
                                            "sycl-rdc",
                                            "sycl-libspirv",
                                            "sycl-use-footer",
                                            "sycl-force-inline-kernel-lambda",
                                            "sycl-remove-unused-external-funcs",
                                            "sycl-fp32-prec-sqrt",
                                            "sycl-link-huge-device-code",
                                            "link-huge-device-code",
                                            "offload-fp32-prec-div",
                                            "offload-fp32-prec-sqrt",
                                            "preview-breaking-changes",
                                            "sycl-allow-device-image-dependencies",
                                            "sycl-optimize-non-user-code",
                                            "sycl-use-bitcode",
                                            "sycl-decompose-functor",
                                            "sycl-embed-ir",
                                            "sycl-disable-range-rounding",
                                            "sycl-exp-range-rounding",
                                            "target-compile-fast",
                                            "target-export-symbols"};
constexpr string_view ignored_words[] = {"--gcc-toolchain=",
                                         "--offload-compress",
                                         "-static-intel",
                                         "-shared-intel",
                                         "-ipo",
                                         "-no-ipo",
                                         "-Rno-debug-disables-optimization",
                                         "-Wno-sycl-strict",
                                         "-Wno-recommended-option"};
constexpr string_view ignored_prefixes[] = {"-fsycl-max-parallel-link-jobs=",
                                            "-fsycl-device-lib=",
                                            "-fno-sycl-device-lib=",
                                            "-fsycl-libspirv-path=",
                                            "-ftarget-register-alloc-mode=",
                                            "-fsycl-range-rounding=",
                                            "-diag-disable=",
                                            "-fimf-precision=",
                                            "-fp-speculation=",
                                            "-qopt-report-",
                                            "-qopt-zmm-usage=",
                                            "--offload-compression-level="};

constexpr std::pair<string_view, string_view> synonyms[] = {{"-qopenmp", "-fopenmp"},
                                                            {"-fiopenmp", "-fopenmp"},
                                                            {"-qno-openmp", "-fno-openmp"},
                                                            {"-no-fma", "-ffp-contract=off"},
                                                            {"-qopenmp-simd", "-fopenmp-simd"},
                                                            {"-xHost", "-march=native"},
                                                            {"-xhost", "-march=native"},
                                                            {"-xSSE4.2", "-march=x86-64-v2"},
                                                            {"-xAVX", "-march=sandybridge"},
                                                            {"-xCORE-AVX2", "-march=x86-64-v3"},
                                                            {"-xCORE-AVX512", "-march=x86-64-v4"}};

// DPC++'s flags that hand the next argument to a tool which Sheaf does not run.
constexpr string_view ignored_tools[] = {"-Xsycl-target-linker", "-Xspirv-translator",
                                         "-Xcuda-ptxas"};

// Clang's flags whose value is the next argument, which must not be read as a flag or an input.
constexpr string_view takes_next[] = {"-o",
                                      "-I",
                                      "-D",
                                      "-U",
                                      "-L",
                                      "-T",
                                      "-u",
                                      "-z",
                                      "-e",
                                      "-MF",
                                      "-MT",
                                      "-MQ",
                                      "-MJ",
                                      "-include",
                                      "-imacros",
                                      "-include-pch",
                                      "-isystem",
                                      "-iquote",
                                      "-idirafter",
                                      "-iprefix",
                                      "-iwithprefix",
                                      "-isysroot",
                                      "--sysroot",
                                      "-Xclang",
                                      "-mllvm",
                                      "-Xlinker",
                                      "-Xassembler",
                                      "-Xpreprocessor",
                                      "-Xanalyzer",
                                      "-Xarch_host",
                                      "-Xarch_device",
                                      "--param",
                                      "-rpath",
                                      "--output",
                                      "--config",
                                      "--serialize-diagnostics"};

constexpr string_view stops_early[] = {
    "-c", "-S", "-E", "-M", "-MM", "--compile", "--precompile", "--analyze", "-fsyntax-only"};

constexpr string_view header_endings[] = {".h", ".H", ".hh", ".hpp", ".hxx"};

// These sanitizers replace `free`, as the checker does.
constexpr string_view sanitizers_with_shadow[] = {"address", "hwaddress", "leak", "memory",
                                                  "thread"};

// The checker does the work of each of DPC++'s sanitizers for kernels.
constexpr string_view device_sanitizers[] = {"address", "memory", "thread", "sycl"};

constexpr string_view old_standards[] = {"98", "03", "0x", "11", "1y", "14"};

std::string in_quotes(string_view text) { return "'" + std::string(text) + "'"; }

/// A shell does not expand a `~` that follows the `=` of a flag.
std::string with_home_expanded(string_view path) {
  llvm::SmallString<128> expanded;
  llvm::sys::fs::expand_tilde(path, expanded);
  return std::string(expanded);
}

class parser {
public:
  explicit parser(const arguments &given) : given(given) {}

  options run() && {
    while (next < given.size()) {
      flag = given[next++];
      if (!take_mode() && !take_sanitizers() && !take_device_sanitizers() && !take_target() &&
          !take_tuning() && !take_math() && !take_synonym() && !take_ignored())
        forward();
    }
    if (result.sycl && !old_standard.empty())
      throw error("SYCL 2020 needs C++17 or later, not " + in_quotes(old_standard));
    if (result.checks && !rival_sanitizers.empty())
      throw error(in_quotes(checks_flag) +
                  " cannot be combined with '-fsanitize=" + rival_sanitizers.back() + "'");
    if (result.host.is_other()) embed_for_any_device();
    arguments notes;
    std::ranges::move(result.devices.ocloc_settings(notes), std::back_inserter(result.lowering));
    if (!silent) std::ranges::move(notes, std::back_inserter(result.notes));
    return std::move(result);
  }

private:
  /// Another platform's package has no lowering program to make what the program lacks.
  void embed_for_any_device() {
    arguments &words = result.lowering;
    words.emplace_back("lowering-program=absent");
    if (std::ranges::none_of(words,
                             [](string_view word) { return word.starts_with("cpu-level"); })) {
      if (result.host.is_arm()) words.emplace_back("cpu-level=2");
      words.insert(words.end(), {"cpu-level=3", "cpu-level=4"});
    }
    if (result.devices.names_any()) return;
    result.devices.add_target("nvptx64");
    result.devices.add_target("spir64");
    result.embeds_cubins = false;
    words.emplace_back("gpu-images=optional");
  }

  string_view next_argument() {
    if (next == given.size()) throw error("the argument to " + in_quotes(flag) + " is missing");
    return given[next++];
  }

  std::optional<string_view> after(string_view prefix) const {
    return flag.starts_with(prefix) ? std::optional(flag.substr(prefix.size())) : std::nullopt;
  }

  /// The value of `name=value` or of `name value`.
  std::optional<string_view> value_of(string_view name) {
    return flag == name ? next_argument() : after(std::string(name) + '=');
  }

  /// The value of `-Xvalue` or of `-X value`.
  std::optional<string_view> joined_value_of(string_view name) {
    return flag == name ? next_argument() : after(name);
  }

  std::string choice(string_view value, std::initializer_list<string_view> allowed) const {
    if (is_one_of(value, allowed)) return std::string(value);
    std::string list;
    for (const string_view each : allowed) list += (list.empty() ? "" : ", ") + std::string(each);
    throw error("invalid value " + in_quotes(value) + " for " +
                in_quotes(flag.substr(0, flag.find('='))) + ": expected one of " + list);
  }

  bool take_mode() {
    if (flag == "--help" || flag == "-help")
      result.help = true;
    else if (flag == "--version")
      result.version = true;
    else if (flag == "-fsycl" || flag == "-fno-sycl")
      result.sycl = flag == "-fsycl";
    else if (flag == "-fsycl-link")
      result.device_link_only = true;
    else
      return false;
    return true;
  }

  /// Takes `sycl` out of a list of sanitizers, and leaves the others to clang.
  bool take_sanitizers() {
    if (flag == "-Xarch_host" && is_next_sanitizer()) flag = next_argument();
    const bool enables = flag.starts_with("-fsanitize=");
    const auto list = after(enables ? "-fsanitize=" : "-fno-sanitize=");
    if (!list) return false;
    std::string others;
    for (const string_view name : split(*list, ',')) {
      if (name == "sycl" || (name == "all" && !enables)) result.checks = enables;
      if (name != "sycl") (others += others.empty() ? "" : ",") += name;
      std::erase_if(rival_sanitizers, [&](const std::string &each) {
        return each == name || (name == "all" && !enables);
      });
      if (enables && is_one_of(name, sanitizers_with_shadow)) rival_sanitizers.emplace_back(name);
    }
    if (*list != "sycl")
      result.forwarded.push_back((enables ? "-fsanitize=" : "-fno-sanitize=") + others);
    return true;
  }

  bool is_next_sanitizer() const {
    return next < given.size() &&
           (given[next].starts_with("-fsanitize=") || given[next].starts_with("-fno-sanitize="));
  }

  bool take_device_sanitizers() {
    const string_view tool = flag.substr(0, flag.find('='));
    if (tool != "-Xsycl-target-frontend" && (flag != "-Xarch_device" || !is_next_sanitizer()))
      return false;
    for (const string_view word : split_words(next_argument())) {
      const bool enables = word.starts_with("-fsanitize=");
      if (!enables && !word.starts_with("-fno-sanitize=")) continue;
      for (const string_view name : split(word.substr(word.find('=') + 1), ','))
        if (is_one_of(name, device_sanitizers) || (name == "all" && !enables)) {
          result.checks = enables;
          checks_flag = std::string(flag) + ' ' + std::string(word);
        } else if (enables) {
          throw error("kernels have no " + in_quotes(name) +
                      " sanitizer; '-fsanitize=sycl' checks their races and memory accesses");
        }
    }
    return true;
  }

  /// Other options are for ocloc, and are dropped unless a target needs that.
  void take_backend_options(string_view text, string_view target = {}) {
    arguments others;
    for (const std::string &word : split_words(text))
      if (word.starts_with("--cuda-gpu-arch=") || word.starts_with("--offload-arch="))
        add_architectures(string_view(word).substr(word.find('=') + 1));
      else
        others.push_back(word);
    result.devices.add_ocloc_arguments(target, others);
  }

  void add_architectures(string_view list) {
    for (const string_view name : split(list, ',')) result.devices.add_architecture(name);
  }

  bool take_target() {
    if (const auto list = after("-fsycl-targets="))
      for (const string_view name : split(*list, ',')) result.devices.add_target(name);
    else if (flag == "-Xs" || flag == "-Xsycl-target-backend")
      take_backend_options(next_argument());
    else if (const auto target = after("-Xsycl-target-backend="))
      take_backend_options(next_argument(), *target);
    else if (after("--cuda-gpu-arch=") || after("--offload-arch="))
      take_backend_options(flag);
    else if (const auto path = value_of("--cuda-path"))
      result.lowering.push_back("cuda-path=" + with_home_expanded(*path));
    else if (flag == "-fsheaf-cubin" || flag == "-fno-sheaf-cubin")
      result.embeds_cubins = flag == "-fsheaf-cubin";
    else
      return false;
    return true;
  }

  bool is_numbered_report() const {
    return whole_number<unsigned>(after("-qopt-report").value_or("")).has_value();
  }

  bool take_tuning() {
    if (const auto levels = after("-fsheaf-cpu-levels=")) {
      std::erase_if(result.lowering,
                    [](string_view word) { return word.starts_with("cpu-level"); });
      for (const string_view level : split(*levels, ','))
        result.lowering.push_back("cpu-level=" + choice(level, {"1", "2", "3", "4"}));
    } else if (const auto mode = after("-fsheaf-vectorize=")) {
      result.lowering.push_back("vectorize=" + choice(*mode, {"never", "cost", "always"}));
    } else if (const auto lanes = after("-fsheaf-lanes=")) {
      result.lowering.push_back("lanes=" + choice(*lanes, {"4", "8", "16", "32"}));
    } else if (const auto rows = after("-fsheaf-rows=")) {
      result.lowering.push_back("variant-rows=" + choice(*rows, {"1", "2", "4", "8"}));
    } else if (flag == "-qopt-report" || after("-qopt-report=") || is_numbered_report()) {
      result.reports_vectorising = !flag.ends_with('0');
    } else {
      return false;
    }
    return true;
  }

  bool take_math() {
    const string_view name = flag.substr(0, flag.find('='));
    if (name == "-qmkl" || name == "-mkl" || name == "-qmkl-ilp64") {
      const string_view threading = name == flag ? "parallel" : flag.substr(name.size() + 1);
      result.math.is_sequential =
          choice(threading, {"parallel", "sequential", "cluster"}) == "sequential";
      result.math.links_library = true;
      if (name == "-qmkl-ilp64") result.math.has_wide_integers = true;
    } else if (const auto domains = after("-qmkl-sycl-impl=")) {
      for (const string_view domain : split(*domains, ','))
        choice(domain, {"blas", "data_fitting", "dft", "lapack", "rng", "sparse", "stats", "vm"});
    } else if (const auto library = flag_for_missing_mkl_file(flag)) {
      result.math.may_need_stand_in = result.has_input_to_link = true;
      result.forwarded.push_back(*library);
    } else {
      return false;
    }
    return true;
  }

  std::string floating_point_model(string_view name) const {
    choice(name, {"precise", "source", "consistent", "strict", "fast", "fast=1", "fast=2"});
    if (name == "fast=2") return "aggressive";
    if (name == "strict") return "strict";
    return name.starts_with("fast") ? "fast" : "precise";
  }

  /// Intel's spellings of clang's flags.
  bool take_synonym() {
    arguments &out = result.forwarded;
    const auto *synonym = std::ranges::find(synonyms, flag, [](auto &each) { return each.first; });
    if (synonym != std::end(synonyms)) {
      flag = synonym->second;
      out.emplace_back(flag);
      observe();
    } else if (const auto model =
                   after("-ffp-model=fast=") ? after("-ffp-model=") : value_of("-fp-model")) {
      out.push_back("-ffp-model=" + floating_point_model(*model));
      if (model == "consistent") out.emplace_back("-ffp-contract=off");
    } else {
      return false;
    }
    return true;
  }

  bool take_ignored() {
    const string_view name = flag.substr(0, flag.find('='));
    if (is_one_of(name, ignored_tools))
      next_argument();
    else if (name == "-fsycl-device-code-split")
      choice(after("-fsycl-device-code-split=").value_or("auto"),
             {"auto", "off", "per_kernel", "per_source"});
    else if (const auto standard = after("-sycl-std="))
      choice(*standard, {"2020"});
    else
      return is_one_of(flag, ignored_words) || after("-Xs") ||
             is_one_of(after("-fno-").value_or(after("-f").value_or("")), ignored_switches) ||
             std::ranges::any_of(ignored_prefixes,
                                 [&](string_view each) { return flag.starts_with(each); });
    return true;
  }

  void forward() {
    // Clang has SYCL flags of its own, which start a kind of compilation that Sheaf does not use.
    if (after("-fsycl") || after("-fno-sycl") || after("-fsheaf-"))
      throw error("unsupported option " + in_quotes(flag) + "; 'sheaf++ --help' lists the options");
    if (after("-fopenmp-targets="))
      throw error("OpenMP offloading is not supported (" + in_quotes(flag) +
                  "): OpenMP runs on the host only");

    const std::size_t first = next - 1;
    if (is_one_of(flag, takes_next)) {
      next_argument();
    } else if (const auto library = joined_value_of("-l")) {
      result.has_input_to_link = true;
      if (library == "sycl") return;
      result.math.observe_library(*library);
    } else if (const auto language = joined_value_of("-x")) {
      input_language = *language;
      // C has no use for the default standard, and clang would reject it.
      if (language == "c" || language == "c-header") result.chooses_standard = true;
    } else if (const auto directory = joined_value_of("-B")) {
      result.program_directories.emplace_back(*directory);
    } else if (const auto triple = flag == "-target" ? next_argument() : value_of("--target")) {
      result.host = platform(*triple);
    } else if (const auto path = after("--ld-path=")) {
      result.linker_path = *path;
      return;
    } else {
      observe();
    }
    for (std::size_t index = first; index < next; ++index) result.forwarded.push_back(given[index]);
  }

  bool is_header(string_view input) const {
    if (input_language != "none") return input_language.ends_with("-header");
    const std::size_t dot = input.rfind('.');
    return dot != string_view::npos && is_one_of(input.substr(dot), header_endings);
  }

  void observe() {
    if (flag == "-" || !flag.starts_with('-')) {
      result.has_input_to_link |= !is_header(flag);
    } else if (is_one_of(flag, stops_early)) {
      result.stops_before_link = true;
    } else if (after("-O")) {
      result.chooses_optimisation = true;
    } else if (flag == "-g" || flag == "-g0" || flag == "-g1" || flag == "-g2" || flag == "-g3" ||
               after("-ggdb") || after("-gdwarf")) {
      result.debug_info = !flag.ends_with('0');
    } else if (after("-std=") || after("--std")) {
      result.chooses_standard = true;
      const bool is_old = flag.find("++") != string_view::npos &&
                          is_one_of(flag.substr(flag.size() - 2), old_standards);
      old_standard = is_old ? flag : "";
    } else if (flag == "-fopenmp" || after("-fopenmp=") || flag == "-fno-openmp") {
      result.openmp = flag == "-fopenmp" || flag == "-fopenmp=libomp";
    } else if (const auto mode = after("--driver-mode=")) {
      result.is_c_driver = mode == "gcc";
    } else if (const auto flavour = after("-fuse-ld=")) {
      result.linker_flavour = *flavour;
    }
    result.syntax_only |= flag == "-fsyntax-only";
    result.prints_text |= flag == "-E" || flag == "-no-integrated-cpp" || after("-save-temps") ||
                          after("--save-temps");
    result.lists_headers |= flag == "-M" || flag == "-MM";
    result.inspects_macros |= flag == "-dM" || flag == "-frewrite-includes";
    result.partial_link |= flag == "-r";
    result.static_link |= flag == "-static" || flag == "-static-pie";
    silent |= flag == "-w";
  }

  const arguments &given;
  std::size_t next = 0;
  string_view flag;
  string_view old_standard;
  std::vector<std::string> rival_sanitizers;
  std::string checks_flag = "-fsanitize=sycl";
  string_view input_language = "none";
  bool silent = false;
  options result;
};

} // namespace

options parse_options(const arguments &given) { return parser(given).run(); }

} // namespace sheaf::driver
