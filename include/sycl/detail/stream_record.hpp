// What kernels write for a sycl::stream. They only note values, and the library formats them.
#pragma once

#include <cstdint>

namespace sycl::detail {

enum class stream_value : std::uint32_t {
  text, ///< up to 8 characters, the first in the lowest byte
  signed_integer,
  unsigned_integer,
  float32,
  float64,
  address
};
enum class stream_base : std::uint32_t { decimal, hexadecimal, octal };
enum class stream_notation : std::uint32_t { general, fixed, scientific, hexadecimal };

/// All zero is the default.
struct stream_format {
  static constexpr int most_digits = 2046;

  stream_value kind : 3;
  stream_base base : 2;
  stream_notation notation : 2;
  std::uint32_t shows_base : 1;
  std::uint32_t shows_plus : 1;
  std::uint32_t follows_flush : 1;
  std::uint32_t width : 11;
  std::uint32_t precision_plus_one : 11;
};

struct stream_record {
  /// The low bits of its linear id.
  std::uint32_t work_item;
  stream_format format;
  std::uint64_t bits;
};

/// Records follow it.
struct alignas(stream_record) stream_log {
  /// Above the capacity if some were dropped.
  std::uint32_t count;
};

} // namespace sycl::detail
