// Every environment variable that the runtime reads. docs/settings.md describes them.
#pragma once

#include "support/system/libraries.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sheaf {

struct settings {
  /// ONEAPI_DEVICE_SELECTOR, unparsed.
  std::optional<std::string> device_selector;
  /// SHEAF_CPU_AS_GPU: 0, 1 or `only`.
  enum class posing { off, also, only } cpu_as_gpu = posing::off;
  /// SHEAF_CPU_ONE_SUB_GROUP_SIZE=1.
  bool cpu_lists_one_sub_group_size = false;
  /// SHEAF_CPU_LEVEL: the highest level whose kernel images may run.
  unsigned cpu_level = 4;
  /// SHEAF_CPU_THREADS; zero means as many as affinity and cgroup limits allow.
  unsigned cpu_threads = 0;
  /// SHEAF_CUDA_SHARED. If it is not set, each card decides.
  std::optional<bool> cuda_shared_is_pinned;
  /// SHEAF_CUDA_BATCH. If it is not set, the back end decides.
  std::optional<bool> cuda_batches;
  /// SHEAF_CUDA_PREPARE.
  bool cuda_prepares = true;
  /// SHEAF_CUDA_DRIVER: the library to open.
  std::string cuda_driver = library_for_this_system("libcuda.so.1", "nvcuda.dll");
  /// SHEAF_OPENCL_MEMORY=svm.
  bool opencl_uses_svm = false;
  /// SHEAF_OPENCL_LOADER and SHEAF_LEVEL_ZERO_LOADER: the libraries to open.
  std::string opencl_loader = library_for_this_system("libOpenCL.so.1", "OpenCL.dll");
  std::string level_zero_loader = library_for_this_system("libze_loader.so.1", "ze_loader.dll");
  /// SHEAF_CACHE_DIR, or else Sheaf's folder in XDG_CACHE_HOME. Absolute, or empty.
  std::string cache_directory;
  /// HOME, if it is absolute.
  std::string home;
  /// SHEAF_CACHE_SIZE. Zero switches the cache off.
  std::uint64_t cache_bytes = std::uint64_t{1} << 30;
  /// SHEAF_LOWERING_PROGRAM and SHEAF_LOWERING_LOG. Absolute, or empty.
  std::string lowering_program;
  std::string lowering_log;
  /// `NAME=value` for each variable by which the lowering program finds LLVM and libdevice.
  std::vector<std::string> lowering_environment;
  /// SHEAF_SPECIALIZE.
  enum class specialising { off, on, eager } specialise = specialising::on;
  /// SHEAF_SCHEDULE, unless it is `normal`.
  struct schedule_choice {
    /// Empty for `lazy`.
    std::optional<std::uint64_t> seed;
    /// SHEAF_SCHEDULE_PATIENCE.
    unsigned patience_ms;
  };
  std::optional<schedule_choice> schedule;
  /// SHEAF_TRACE: the file to write, or empty.
  std::string trace;
  /// NVTX_INJECTION64_PATH, which Nsight sets, unless SHEAF_NVTX=0.
  std::string nvtx_tool;
  /// `perf record` has started the program, and so set PERF_BUILDID_DIR.
  bool is_under_perf = false;
  /// SHEAF_SCHEDULER_LOG. Absolute, or empty.
  std::string scheduler_log;
  /// SHEAF_VERIFY=1.
  bool verify = false;
  /// SHEAF_CHECK_HALT=1.
  bool check_halts = false;
  /// SHEAF_CHECK_SUPPRESSIONS and SHEAF_CHECK_SARIF. Absolute, or empty.
  std::string check_suppressions;
  std::string check_sarif;
  /// The rank that an MPI launcher has given this process.
  std::optional<unsigned> mpi_rank;

  /// Throws std::invalid_argument, naming the variable and the values it may have.
  static settings parse(const std::function<const char *(const char *name)> &lookup);

  /// This process's settings, read on first use. They outlive all static objects.
  /// A set-user-ID program reads only the device selector: the rest name code to run.
  static const settings &current();
};

} // namespace sheaf
