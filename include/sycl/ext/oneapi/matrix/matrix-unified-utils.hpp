// The names in a joint_matrix's type.
#pragma once

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };

/// `ext_intel_packed` interleaves the rows that fill 32 bits: two of half, or four of bytes.
enum class layout { row_major, col_major, ext_intel_packed, dynamic };

namespace precision {
/// Held in a float, of which a product ignores the last 13 bits.
class tf32 {
public:
  tf32() = delete;
};
} // namespace precision

} // namespace sycl::ext::oneapi::experimental::matrix
