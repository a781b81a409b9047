// A matrix's arrays as the operands of a command, and as the host reads and writes them.
#pragma once

#include "libraries/math/common/call.hpp"
#include "libraries/math/sparse/values.hpp"

namespace sheaf::math::sparse {

/// The entries of a view, row by row, counted from 0. Those of a row keep their stored order.
struct pattern {
  std::vector<std::int64_t> starts, columns;
  /// Where each entry's value is stored. `~place` stands for its conjugate.
  std::vector<std::int64_t> places;
};

/// A matrix in the host's own memory. The widest type holds a value of any other exactly.
struct owned_matrix {
  std::vector<std::int64_t> starts, columns;
  /// Empty if only the structure is wanted.
  std::vector<std::complex<double>> values;
};

/// What a command does with each of the three arrays. One that it leaves alone may be null.
struct array_uses {
  std::optional<use> rows, columns, values;
};
inline constexpr array_uses reads_structure{use::read, use::read, {}};
inline constexpr array_uses reads_all{use::read, use::read, use::read};
inline constexpr array_uses writes_all{use::write, use::write, use::write};
inline constexpr array_uses updates_all{use::update, use::update, use::update};

/// Holds no buffer, so a command can keep it without delaying a buffer's write-back.
class matrix_arguments {
public:
  matrix_arguments(call &command, const shape &size, const arrays &data, array_uses uses);

  /// The rows, the columns and the values.
  std::array<void *, 3> on(const cuda_run &run) const;

  // These throw `invalid_argument` if the arrays are not those of a matrix.
  void check_room(std::int64_t count) const;
  std::int64_t count(const host_run &run) const;
  pattern index(const host_run &run, const view &seen) const;
  owned_matrix load(const host_run &run, transpose op) const;
  /// Writes the arrays that were declared.
  void store(const host_run &run, const owned_matrix &matrix) const;
  void *values(const host_run &run, std::int64_t count) const { return reach(run, 2, count); }

  routine name;
  shape size;

private:
  struct array {
    const char *what;
    std::size_t element_bytes;
    std::optional<use> how;
    /// In elements. Unknown for USM with no count, which is not declared but reached.
    std::optional<std::int64_t> length{};
    void *usm = nullptr;
    argument<std::byte> declared{};
  };

  void *reach(const host_run &run, std::size_t which, std::int64_t length) const;

  std::array<array, 3> m_arrays;
};

/// Stable, so entries at the same place keep their order.
void sort_rows(owned_matrix &matrix);

} // namespace sheaf::math::sparse
