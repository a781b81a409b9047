// A CUDA device on the test driver, and descriptions of work for it.
#pragma once

#include "runtime/backends/cuda/discover.hpp"
#include "tests/unit/cuda/test_driver.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace sheaf::test {

using backend::failure;
using backend::memory_kind;
using cuda::status;
using test_driver::control;
using test_driver::count_calls;

template <class Action>
testing::AssertionResult fails(failure kind, const std::string &cause, Action action) {
  try {
    action();
  } catch (const backend::error &error) {
    if (error.kind() == kind && std::string(error.what()).find(cause) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "failure " << static_cast<int>(error.kind()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

inline constexpr char ptx_preamble[] = ".version 7.0\n";

inline std::string entry_with(const std::string &name, const std::string &closure = "[8]",
                              std::size_t launch_bytes = sizeof(abi::ptx_launch)) {
  return ".entry " + name + "(" + name + "_param_0[" + std::to_string(launch_bytes) + "], " + name +
         "_param_1" + closure + ")\n";
}

/// `start` opens the narrow module, and `strides` are the header's last numbers.
inline std::string ptx_with(const std::string &closure, std::size_t reserved_bytes = 0,
                            unsigned flags = 0, const std::string &start = "",
                            const std::string &strides = "") {
  const std::size_t launch_bytes =
      (flags & abi::ptx_prints) != 0 ? sizeof(abi::ptx_printing_launch) : sizeof(abi::ptx_launch);
  const std::string narrow =
      start + ptx_preamble + entry_with(abi::ptx_narrow_entry, closure, launch_bytes);
  return "// sheaf-ptx 2 " + std::to_string(reserved_bytes) + ' ' + std::to_string(flags) + ' ' +
         std::to_string(narrow.size()) + strides + '\n' + narrow + ptx_preamble +
         entry_with(abi::ptx_wide_entry, closure, launch_bytes);
}

/// A kernel as the compiler would describe it.
struct described_kernel {
  explicit described_kernel(const char *name, abi::kernel_kind kind = abi::kernel_kind::range,
                            std::string text = ptx_with("[8]"))
      : ptx(std::move(text)) {
    images.push_back({abi::image_format::ptx,
                      75,
                      ptx.c_str(),
                      ptx.size() + 1,
                      {std::hash<std::string>()(ptx), 0}});
    descriptor.kind = kind;
    descriptor.closure_size = descriptor.closure_alignment = 8;
    descriptor.image_count = 1;
    descriptor.images = images.data();
    descriptor.name = name;
  }
  described_kernel(const described_kernel &) = delete;

  std::string ptx;
  std::vector<abi::kernel_image> images;
  abi::kernel_descriptor descriptor{};
};

using size3 = std::array<std::uint64_t, 3>;

class cuda_test : public testing::Test {
protected:
  cuda_test() {
    test_driver::reset();
    control().abort_on_violation = false;
    chosen.cuda_driver = TEST_DRIVER_PATH;
  }
  ~cuda_test() override {
    for (auto &line : streams)
      if (expect_idle) line->synchronize();
    streams.clear();
    platform = {};
    EXPECT_EQ(control().violations, std::vector<std::string>());
  }

  backend::device &gpu(std::size_t index = 0) {
    if (platform.devices.empty()) platform = cuda::discover(chosen);
    return *platform.devices.at(index);
  }

  backend::stream &stream(std::size_t index = 0) {
    while (streams.size() <= index) streams.push_back(gpu().make_stream());
    return *streams[index];
  }

  backend::strided_memory allocate(memory_kind kind, std::size_t bytes) {
    if (kind == memory_kind::pageable) return {pageable.emplace_back(bytes).data()};
    return {static_cast<std::byte *>(gpu().allocate(kind, bytes, 1)), 0, 0, kind, &gpu()};
  }

  backend::kernel_launch launch_of(const backend::kernel &code, size3 global,
                                   size3 local = {1, 1, 1}) const {
    backend::kernel_launch launch{&code, &closure};
    std::copy(global.begin(), global.end(), launch.geometry.global_size);
    std::copy(local.begin(), local.end(), launch.geometry.local_size);
    return launch;
  }

  settings chosen;
  bool expect_idle = true;
  std::uint64_t closure = 0x1122334455667788;
  backend::platform platform;
  std::vector<std::unique_ptr<backend::stream>> streams;
  std::deque<std::vector<std::byte>> pageable;
};

} // namespace sheaf::test
