// Every environment variable that the runtime reads. docs/settings.md describes them.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace sheaf {

struct settings {
  /// ONEAPI_DEVICE_SELECTOR, unparsed.
  std::optional<std::string> device_selector;
  /// SHEAF_CPU_LEVEL: the highest x86-64 level whose kernel images may run.
  unsigned cpu_level = 4;
  /// SHEAF_CPU_THREADS; zero means as many as affinity and cgroup limits allow.
  unsigned cpu_threads = 0;
  /// SHEAF_CUDA_SHARED=pinned.
  bool cuda_shared_is_pinned = false;
  /// SHEAF_CUDA_DRIVER: the library to open.
  std::string cuda_driver = "libcuda.so.1";
  /// SHEAF_TRACE: the file to write, or empty.
  std::string trace;
  /// SHEAF_VERIFY=1.
  bool verify = false;

  /// Throws std::invalid_argument, naming the variable and the values it may have.
  static settings parse(const std::function<const char *(const char *name)> &lookup);

  /// This process's settings, read on first use. They outlive all static objects.
  static const settings &current();
};

} // namespace sheaf
