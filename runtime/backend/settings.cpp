#include "runtime/backend/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace sheaf {
namespace {

constexpr unsigned most_threads = 4096;

struct variable {
  const char *name;
  std::string_view value;

  explicit operator bool() const { return !value.empty(); }

  [[noreturn]] void reject(const std::string &allowed) const {
    throw std::invalid_argument(std::string(name) + " is '" + std::string(value) +
                                "', but must be " + allowed);
  }

  unsigned number(unsigned least, unsigned most) const {
    unsigned result = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), result);
    if (error != std::errc() || end != value.end() || result < least || result > most)
      reject("a number from " + std::to_string(least) + " to " + std::to_string(most));
    return result;
  }
};

} // namespace

settings settings::parse(const std::function<const char *(const char *)> &lookup) {
  const auto read = [&](const char *name) {
    const char *value = lookup(name);
    return variable{name, value ? value : ""};
  };

  settings result;
  if (const auto selector = read("ONEAPI_DEVICE_SELECTOR")) result.device_selector = selector.value;
  if (const auto level = read("SHEAF_CPU_LEVEL")) result.cpu_level = level.number(1, 4);
  if (const auto threads = read("SHEAF_CPU_THREADS"))
    result.cpu_threads = threads.number(1, most_threads);
  if (const auto shared = read("SHEAF_CUDA_SHARED")) {
    if (shared.value != "pinned" && shared.value != "managed") shared.reject("pinned or managed");
    result.cuda_shared_is_pinned = shared.value == "pinned";
  }
  if (const auto driver = read("SHEAF_CUDA_DRIVER")) result.cuda_driver = driver.value;
  result.trace = read("SHEAF_TRACE").value;
  if (const auto verify = read("SHEAF_VERIFY")) result.verify = verify.number(0, 1) == 1;
  return result;
}

const settings &settings::current() {
  static const auto *const instance =
      new settings(parse([](const char *name) { return std::getenv(name); }));
  return *instance;
}

} // namespace sheaf
