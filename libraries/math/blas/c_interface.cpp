// The library's side of mkl.h.
#include "libraries/math/blas/host_library.hpp"

#include <mkl_service.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace {

using sheaf::math::host_blas;
using sheaf::math::vendor_library;

/// C cannot catch an exception, and the functions have no result for errors.
[[noreturn]] void fail(const std::string &cause) {
  std::fprintf(stderr, "sheaf: error: %s\n", cause.c_str());
  std::abort();
}

const vendor_library &blas() try { return host_blas(); } catch (const std::exception &failure) {
  fail(failure.what());
}

/// Lies just before each block of mkl_malloc's.
struct block_header {
  std::size_t bytes, alignment;
};
constexpr std::size_t least_alignment = 64;

block_header &header_of(void *block) { return static_cast<block_header *>(block)[-1]; }

} // namespace

void *sheaf_mkl_function(const char *name) try {
  const vendor_library &first = blas();
  if (std::string_view(name).starts_with("cblas_"))
    return reinterpret_cast<void *>(first.require<void()>(name));
  static const vendor_library lapacke("LAPACKE", {"liblapacke.so.3", "liblapacke.dll"},
                                      "install it, as from Debian's liblapacke");
  return reinterpret_cast<void *>(lapacke.require<void()>(name));
} catch (const std::exception &failure) {
  fail(failure.what());
}

int sheaf_mkl_narrow(long long value) {
  if (!std::in_range<int>(value))
    fail("a function of mkl.h was given " + std::to_string(value) +
         ", and the library behind it counts in 32 bits");
  return static_cast<int>(value);
}

void *sheaf_mkl_malloc(std::size_t size, int alignment) {
  const auto asked = static_cast<unsigned>(std::max(alignment, 0));
  const std::size_t step =
      std::max<std::size_t>(std::has_single_bit(asked) ? asked : 0, least_alignment);
  if (size > PTRDIFF_MAX - step) return nullptr;
  void *const first = operator new(step + size, std::align_val_t{step}, std::nothrow);
  if (!first) return nullptr;
  void *const block = static_cast<std::byte *>(first) + step;
  header_of(block) = {size, step};
  return block;
}

void *sheaf_mkl_calloc(std::size_t count, std::size_t size, int alignment) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  void *const block = sheaf_mkl_malloc(bytes, alignment);
  return block ? std::memset(block, 0, bytes) : nullptr;
}

void *sheaf_mkl_realloc(void *block, std::size_t size) {
  if (!block) return sheaf_mkl_malloc(size, 0);
  void *const moved = sheaf_mkl_malloc(size, static_cast<int>(header_of(block).alignment));
  if (!moved) return nullptr;
  std::memcpy(moved, block, std::min(size, header_of(block).bytes));
  sheaf_mkl_free(block);
  return moved;
}

void sheaf_mkl_free(void *block) {
  if (!block) return;
  const std::size_t step = header_of(block).alignment;
  operator delete(static_cast<std::byte *>(block) - step, std::align_val_t{step});
}

double sheaf_mkl_dsecnd() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int sheaf_mkl_get_max_threads() {
  const auto get = blas().find<int()>("openblas_get_num_threads");
  return get ? get() : 1;
}

void sheaf_mkl_set_num_threads(int threads) {
  const auto set = blas().find<void(int)>("openblas_set_num_threads");
  if (set && threads > 0) set(threads);
}

void sheaf_mkl_get_version(MKLVersion *version) {
  *version = {__INTEL_MKL__,
              __INTEL_MKL_MINOR__,
              __INTEL_MKL_UPDATE__,
              __INTEL_MKL_PATCH__,
              "Sheaf",
              "Sheaf",
              "Any",
              "Linux"};
}

void sheaf_mkl_get_version_string(char *text, int size) {
  std::snprintf(text, std::max(size, 0), "Sheaf's math library, with the interface of oneMKL %d.%d",
                __INTEL_MKL__, __INTEL_MKL_UPDATE__);
}
