// A stand-in for libcuda.so.1, to test the CUDA back end without a GPU.
//
// It checks each call against the driver's rules, and fails any call on request. Work runs as late
// as those rules allow, so that a missing wait shows as wrong data. It cannot run PTX: a launch is
// recorded, and handed to `run_kernel`.
//
// Like the real driver, it refuses to work in a process that was forked after cuInit.
//
// Programs that do not link it can set TEST_CUDA_VERSION, TEST_CUDA_CARDS (such as "90,61") and
// TEST_CUDA_FAIL (such as "cuInit=100"). TEST_CUDA_SHOW_GRIDS prints each launch's width.
#pragma once

#include "runtime/backends/cuda/driver_api.hpp"

#include <sheaf/abi/ptx.hpp>

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace test_driver {

using sheaf::cuda::status;

inline constexpr std::size_t memory_bytes = 64 << 20;
inline constexpr std::size_t shared_bytes_per_block = 227 * 1024;
inline constexpr unsigned multiprocessors = 132;
/// Every limit on images.
inline constexpr std::size_t max_image_side = 8192;

struct texture {
  sheaf::cuda::resource memory;
  sheaf::cuda::texture_description how;
};

struct launch {
  int card;
  sheaf::cuda::stream_handle stream;
  std::string entry;
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  sheaf::abi::ptx_launch parameters;
  /// The second parameter.
  std::vector<std::byte> closure;
  /// An index into `controls::modules`.
  std::size_t module = 0;
  bool starts_early = false;
};

/// Set and read these only while no other thread is in the driver.
struct controls {
  int version = 13000;
  /// Compute capabilities.
  std::vector<int> cards{90};
  /// What a kernel takes when it is given no limit.
  unsigned registers = 32;
  unsigned static_shared_bytes = 0;
  /// The next call of each of these symbols fails.
  std::map<std::string, status> failures;
  /// Runs in stream order. A failure is a fault, which spoils the context.
  std::function<status(const launch &)> run_kernel;

  std::vector<std::string> calls;
  /// Rules that were broken. With `abort_on_violation`, the first ends the program.
  std::vector<std::string> violations;
  bool abort_on_violation = true;
  /// The launches of the back end's mover are kept apart.
  std::vector<launch> launches, movements;
  std::vector<std::string> modules;
  /// The live ones, by handle.
  std::map<std::uint64_t, texture> textures;
  std::map<std::uint64_t, sheaf::cuda::resource> surfaces;
  /// Of the streams that were given one, from 0 down to -5.
  std::vector<int> priorities;
  /// Which card has been let into which other's memory.
  std::set<std::pair<int, int>> peers;
  /// Copies that made their caller wait for a stream.
  unsigned blocking_copies = 0;
  /// Frees that were called while a stream had work, for which the real driver would have waited.
  unsigned blocking_frees = 0;
  /// The same for code that was loaded into a context.
  unsigned blocking_loads = 0;
  bool has_concurrent_managed_access = true;
  /// Of the last kernel that was launched with one.
  sheaf::abi::print_channel channel;
};

controls &control();
/// Returns to the state before cuInit.
void reset();

std::size_t count_calls(const std::string &symbol);
std::size_t live_allocations();
std::size_t live_arrays();
std::size_t live_streams();

} // namespace test_driver
