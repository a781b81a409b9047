// Times a routine of Sheaf's against the library behind it, which is opened here and called
// directly.
#pragma once

#include <sycl/ext/oneapi/backend/cuda.hpp>
#include <sycl/sycl.hpp>

#include <dlfcn.h>

namespace bench {

using step = std::function<void()>;

[[noreturn]] inline void fail(const std::string &cause) {
  std::fprintf(stderr, "%s\n", cause.c_str());
  std::exit(1);
}

class library {
public:
  library(std::initializer_list<const char *> files) {
    for (const char *const file : files)
      if (!m_handle) m_handle = dlopen(file, RTLD_LAZY);
    if (!m_handle) fail(dlerror());
  }

  /// The arguments have exactly the parameters' types.
  template <class Result, class... Arguments>
  Result call(const char *name, Arguments... arguments) const {
    void *const function = dlsym(m_handle, name);
    if (!function) fail(dlerror());
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  /// For a function that returns a status.
  template <class... Arguments> void run(const char *name, Arguments... arguments) const {
    if (call<int>(name, arguments...) != 0) fail(name + std::string(" failed"));
  }

private:
  void *m_handle = nullptr;
};

/// A stream of the benchmark's own, in the queue's context.
struct cuda_stream {
  explicit cuda_stream(const sycl::queue &queue) {
    driver.run("cuCtxSetCurrent",
               sycl::get_native<sycl::backend::ext_oneapi_cuda>(queue.get_context()));
    driver.run("cuStreamCreate", &handle, 1U);
  }
  void wait() const { driver.run("cuStreamSynchronize", handle); }

  library driver{"libcuda.so.1"};
  void *handle = nullptr;
};

/// Alternates, so that both meet the same noise, and compares the medians. `prepare` is not timed.
inline void compare(const std::string &name, const step &prepare, const step &ours,
                    const step &direct) {
  constexpr int rounds = 41;
  std::vector<double> times[2];
  for (int round = -2; round < rounds; ++round)
    for (const int which : {round & 1, ~round & 1}) {
      prepare();
      const auto start = std::chrono::steady_clock::now();
      (which == 0 ? ours : direct)();
      const std::chrono::duration<double, std::milli> taken =
          std::chrono::steady_clock::now() - start;
      if (round >= 0) times[which].push_back(taken.count());
    }
  for (std::vector<double> &each : times) std::sort(each.begin(), each.end());
  const double own = times[0][rounds / 2], other = times[1][rounds / 2];
  std::printf("%-44s %9.3f ms, directly %9.3f ms: %.3f of its speed\n", name.c_str(), own, other,
              other / own);
}

} // namespace bench
