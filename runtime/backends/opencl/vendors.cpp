// The drivers that are registered with the ICD loader.
#include "runtime/backends/interface/device.hpp"
#include "runtime/backends/opencl/loader.hpp"
#include "support/system/environment.hpp"
#include "support/system/libraries.hpp"

#include <filesystem>
#include <fstream>
#include <set>

namespace sheaf::opencl {
namespace {

namespace fs = std::filesystem;

/// Reads the loader's variables, which are not Sheaf's settings.
std::set<fs::path> registrations() {
  constexpr const char *usual_place = "/etc/OpenCL/vendors";
  // Windows keeps them in its registry, which is not read.
  if (!is_absolute_path(usual_place)) return {};
  fs::path place = usual_place;
  for (const char *const name : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"})
    if (const auto value = environment_variable(name); value && !value->empty() && !is_privileged())
      place = *value;
  if (place.extension() == ".icd") return {place};

  std::set<fs::path> files;
  std::error_code problem;
  for (fs::directory_iterator next(place, problem), end; next != end; next.increment(problem))
    if (next->path().extension() == ".icd") files.insert(next->path());
  return files;
}

/// Empty if the driver has a platform.
std::string fault_of(const std::string &library) {
  void *const handle = open_library(library);
  if (!handle) {
    std::string reason = last_library_error();
    if (reason.find("libstdc++.so.6: version") != std::string::npos)
      reason += ". A process has one C++ library: put the driver's in LD_LIBRARY_PATH";
    return reason;
  }
  const auto find = reinterpret_cast<void *(*)(const char *)>(
      find_symbol(handle, "clGetExtensionFunctionAddress"));
  const auto list =
      find ? reinterpret_cast<decltype(::clGetPlatformIDs) *>(find("clIcdGetPlatformIDsKHR"))
           : nullptr;
  if (!list) return library + " is no OpenCL driver";
  cl_uint count = 0;
  const cl_int result = list(0, nullptr, &count);
  return count != 0 ? "" : library + " has no platform: " + describe(result, "clGetPlatformIDs");
}

} // namespace
} // namespace sheaf::opencl

std::vector<std::string> sheaf::backend::explain_silent_opencl_drivers() {
  using namespace opencl;
  std::vector<std::string> lines;
  if (!api.clGetPlatformIDs.function) return lines;
  for (const fs::path &file : registrations()) {
    std::string library;
    std::getline(std::ifstream(file), library);
    const std::string fault = library.empty() ? "it names no library" : fault_of(library);
    if (!fault.empty())
      lines.push_back("the driver in " + file.string() + " did not start: " + fault);
  }
  return lines;
}
