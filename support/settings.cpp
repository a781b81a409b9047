#include "support/settings.hpp"

#include "support/system/environment.hpp"
#include "support/text.hpp"

#include <charconv>
#include <list>
#include <stdexcept>
#include <string_view>

namespace sheaf {
namespace {

constexpr unsigned most_threads = 4096;
constexpr unsigned most_patience_ms = 3'600'000;
constexpr const char *selector_name = "ONEAPI_DEVICE_SELECTOR";

/// Files of variables, as Docker and systemd read them, pass on the quotes and line ends that a
/// shell would have removed.
std::string_view unwrapped(std::string_view text) {
  text = trimmed(text);
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? trimmed(text.substr(1, text.size() - 2)) : text;
}

struct variable {
  const char *name;
  std::string_view value;
  /// HOME, if it is absolute.
  std::string_view home;

  explicit operator bool() const { return !value.empty(); }

  [[noreturn]] void reject(const std::string &allowed) const {
    throw std::invalid_argument(std::string(name) + " is '" + std::string(value) +
                                "', but must be " + allowed);
  }

  bool is(std::string_view word) const { return lower_case(value) == word; }

  bool is_on(const char *allowed = "0 or 1") const {
    if (is("1") || is("on") || is("true") || is("yes")) return true;
    if (is("0") || is("off") || is("false") || is("no")) return false;
    reject(allowed);
  }

  unsigned number(unsigned least, unsigned most) const {
    const auto result = whole_number<unsigned>(value);
    if (!result || *result < least || *result > most)
      reject("a number from " + std::to_string(least) + " to " + std::to_string(most));
    return *result;
  }

  std::uint64_t bytes() const {
    constexpr std::string_view units = "kmgt";
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), count);
    std::string unit = lower_case(trimmed({end, value.end()}));
    if (unit.size() == 3 && unit.ends_with("ib"))
      unit.resize(1);
    else if (unit.ends_with('b'))
      unit.pop_back();
    // An unknown unit is at npos, which gives no shift.
    const std::size_t shift = unit.size() == 1 ? 10 * (units.find(unit) + 1) : 0;
    if (error != std::errc() || (!unit.empty() && shift == 0) || count > UINT64_MAX >> shift)
      reject("a number of bytes, which may end in K, M, G or T");
    return count << shift;
  }

  /// A shell leaves a quoted `~`, `~user` or `$HOME` as it is. Nothing if the value starts with an
  /// unknown user or another variable.
  std::optional<std::string> try_expand() const {
    if (!value.starts_with('~') && !value.starts_with('$')) return std::string(value);
    const std::string_view first = value.substr(0, find_separator(value));
    std::string folder;
    if (first == "~" || first == "$HOME" || first == "${HOME}")
      folder = home.empty() ? home_folder_of({}) : home;
    else if (first.starts_with('~'))
      folder = home_folder_of(std::string(first.substr(1)));
    if (folder.empty()) return std::nullopt;
    return folder.append(value.substr(first.size()));
  }

  std::string expanded() const {
    if (auto text = try_expand()) return *text;
    reject("a path with its start written out: that is no home folder that Sheaf can find");
  }

  /// Stays right if the program changes its directory.
  std::string path() const {
    std::string text = expanded();
    if (text.empty() || is_absolute_path(text)) return text;
    text = absolute_path(text);
    if (text.empty()) reject("an absolute path, since the working directory is gone");
    return text;
  }
};

settings::schedule_choice parse_schedule(const variable &order, const variable &patience) {
  constexpr std::string_view prefix = "random:";
  settings::schedule_choice chosen{{}, patience ? patience.number(1, most_patience_ms) : 1000};
  if (const std::string text = lower_case(order.value); text.starts_with(prefix))
    chosen.seed =
        whole_number<std::uint64_t>(trimmed(std::string_view(text).substr(prefix.size())));
  if (!chosen.seed && !order.is("lazy"))
    order.reject("normal, lazy, or random:SEED with a seed from 0 to 2^64 - 1");
  return chosen;
}

} // namespace

settings settings::parse(const std::function<const char *(const char *)> &lookup) {
  settings result;
  if (const char *home = lookup("HOME"); home && is_absolute_path(home)) result.home = home;
  const auto read_foreign = [&](const char *name) {
    const char *value = lookup(name);
    return variable{name, value ? value : "", result.home};
  };
  const auto read = [&](const char *name) {
    variable found = read_foreign(name);
    if (found.value.size() > longest_setting)
      throw std::invalid_argument(too_long(name, found.value.size(), longest_setting));
    found.value = unwrapped(found.value);
    return found;
  };
  // Other programs' variables are not ours to refuse.
  const auto read_foreign_folder = [&](const char *name) {
    variable found = read_foreign(name);
    found.value = unwrapped(found.value);
    return found.try_expand().value_or("");
  };

  if (const auto selector = read(selector_name)) result.device_selector = selector.value;
  if (const auto pose = read("SHEAF_CPU_AS_GPU"))
    result.cpu_as_gpu = pose.is("only")              ? posing::only
                        : pose.is_on("0, 1 or only") ? posing::also
                                                     : posing::off;
  if (const auto single = read("SHEAF_CPU_ONE_SUB_GROUP_SIZE"))
    result.cpu_lists_one_sub_group_size = single.is_on();
  if (const auto level = read("SHEAF_CPU_LEVEL")) result.cpu_level = level.number(1, 4);
  if (const auto threads = read("SHEAF_CPU_THREADS"))
    result.cpu_threads = threads.number(1, most_threads);
  if (const auto shared = read("SHEAF_CUDA_SHARED")) {
    if (!shared.is("pinned") && !shared.is("managed")) shared.reject("pinned or managed");
    result.cuda_shared_is_pinned = shared.is("pinned");
  }
  if (const auto batches = read("SHEAF_CUDA_BATCH")) result.cuda_batches = batches.is_on();
  if (const auto prepares = read("SHEAF_CUDA_PREPARE")) result.cuda_prepares = prepares.is_on();
  if (const auto driver = read("SHEAF_CUDA_DRIVER")) result.cuda_driver = driver.expanded();
  if (const auto memory = read("SHEAF_OPENCL_MEMORY")) {
    if (!memory.is("usm") && !memory.is("svm")) memory.reject("usm or svm");
    result.opencl_uses_svm = memory.is("svm");
  }
  if (const auto loader = read("SHEAF_OPENCL_LOADER")) result.opencl_loader = loader.expanded();
  if (const auto loader = read("SHEAF_LEVEL_ZERO_LOADER"))
    result.level_zero_loader = loader.expanded();

  if (const auto directory = read("SHEAF_CACHE_DIR"))
    result.cache_directory = directory.path();
  else if (const std::string caches = read_foreign_folder("XDG_CACHE_HOME");
           is_absolute_path(caches))
    result.cache_directory = caches + "/sheaf";
  if (const auto size = read("SHEAF_CACHE_SIZE")) result.cache_bytes = size.bytes();
  result.lowering_program = read("SHEAF_LOWERING_PROGRAM").path();
  result.lowering_log = read("SHEAF_LOWERING_LOG").path();
  for (const char *name : {"LD_LIBRARY_PATH", "PATH"})
    if (const auto passed = read_foreign(name))
      result.lowering_environment.push_back(name + ('=' + std::string(passed.value)));
  for (const char *name : {"CUDA_PATH", "CUDA_HOME"})
    if (const std::string toolkit = read_foreign_folder(name); !toolkit.empty())
      result.lowering_environment.push_back(name + ('=' + toolkit));

  if (const auto mode = read("SHEAF_SPECIALIZE"); mode && !mode.is("on")) {
    if (!mode.is("off") && !mode.is("eager")) mode.reject("on, off or eager");
    result.specialise = mode.is("off") ? specialising::off : specialising::eager;
  }

  if (const auto order = read("SHEAF_SCHEDULE"); order && !order.is("normal"))
    result.schedule = parse_schedule(order, read("SHEAF_SCHEDULE_PATIENCE"));
  result.scheduler_log = read("SHEAF_SCHEDULER_LOG").path();
  result.trace = read("SHEAF_TRACE").expanded();
  if (const auto nvtx = read("SHEAF_NVTX"); !nvtx || nvtx.is_on())
    result.nvtx_tool = read_foreign("NVTX_INJECTION64_PATH").value;
  result.is_under_perf = bool(read_foreign("PERF_BUILDID_DIR"));
  if (const auto verify = read("SHEAF_VERIFY")) result.verify = verify.is_on();
  if (const auto halt = read("SHEAF_CHECK_HALT")) result.check_halts = halt.is_on();
  result.check_suppressions = read("SHEAF_CHECK_SUPPRESSIONS").path();
  result.check_sarif = read("SHEAF_CHECK_SARIF").path();
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"})
    if (!result.mpi_rank) result.mpi_rank = whole_number<unsigned>(read_foreign(name).value);
  return result;
}

const settings &settings::current() {
  static const auto *const instance = [] {
    std::list<std::string> values;
    return new settings(parse([&](const char *name) -> const char * {
      if (is_privileged() && std::string_view(name) != selector_name) return nullptr;
      const std::optional<std::string> value = environment_variable(name);
      return value ? values.emplace_back(*value).c_str() : nullptr;
    }));
  }();
  return *instance;
}

} // namespace sheaf
