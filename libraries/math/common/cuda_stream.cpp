#include "libraries/math/common/cuda_stream.hpp"

#include "libraries/math/common/vendor_library.hpp"
#include "support/process_wide.hpp"
#include "support/rounding.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <mutex>

namespace sheaf::math {
namespace {

constexpr std::size_t workspace_alignment = 256;
/// A larger workspace goes back after each command, since the program may need the memory.
constexpr std::size_t most_kept_bytes = std::size_t{256} << 20;

/// Throws if the function fails.
template <class... Arguments> void call_driver(const char *symbol, Arguments... arguments) {
  const int status = cuda_driver().require<int(Arguments...)>(symbol)(arguments...);
  if (status == 0) return;
  const char *text = "an unknown error";
  cuda_driver().require<int(int, const char **)>("cuGetErrorString")(status, &text);
  throw oneapi::mkl::exception("", "", symbol + (" failed: " + std::string(text)));
}

struct known_streams : process_wide<known_streams> {
  std::mutex mutex;
  std::map<std::pair<CUctx_st *, CUstream_st *>, cuda_stream> all;
};

} // namespace

const vendor_library &cuda_driver() {
  static const auto *const opened =
      new vendor_library("NVIDIA's driver", {"libcuda.so.1", "nvcuda.dll"}, "install it");
  return *opened;
}

cuda_stream &cuda_stream::of(CUctx_st *context, CUstream_st *handle) {
  static thread_local cuda_stream *t_last = nullptr;
  if (t_last && t_last->handle == handle && t_last->context == context) return *t_last;
  known_streams &known = known_streams::get();
  const std::lock_guard lock(known.mutex);
  return *(t_last = &known.all.try_emplace({context, handle}, context, handle).first->second);
}

void *cuda_stream::workspace(std::size_t bytes) {
  bytes = round_up(std::max<std::size_t>(bytes, 1), workspace_alignment);
  if (bytes <= m_block_bytes - m_used_bytes)
    return m_block + std::exchange(m_used_bytes, m_used_bytes + bytes);
  void *first = nullptr;
  call_driver("cuMemAllocAsync", &first, bytes, handle);
  m_overflow[first] = bytes;
  return first;
}

void cuda_stream::end_command() noexcept {
  std::size_t needed = std::exchange(m_used_bytes, 0);
  if (m_overflow.empty()) return;
  try {
    for (const auto &[first, bytes] : std::exchange(m_overflow, {})) {
      call_driver("cuMemFreeAsync", first, handle);
      needed += bytes;
    }
    if (needed > most_kept_bytes) return;
    m_block_bytes = 0;
    if (m_block) call_driver("cuMemFreeAsync", std::exchange(m_block, nullptr), handle);
    call_driver("cuMemAllocAsync", &m_block, needed, handle);
    m_block_bytes = needed;
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the block only saves time
  }
}

void cuda_stream::copy(void *to, const void *from, std::size_t bytes) {
  if (bytes != 0) call_driver("cuMemcpyAsync", to, from, bytes, handle);
}

void cuda_stream::clear(void *first, std::size_t bytes) {
  if (bytes != 0) call_driver("cuMemsetD8Async", first, std::uint8_t{0}, bytes, handle);
}

void cuda_stream::wait() { call_driver("cuStreamSynchronize", handle); }

} // namespace sheaf::math
