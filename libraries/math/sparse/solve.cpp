// Triangular solves. Where cuSPARSE cannot do one, a thread of the host substitutes row by row.
#include "libraries/math/sparse/cusparse.hpp"

namespace sheaf::math::sparse {
namespace {

using std::int64_t;

bool goes_to_cusparse(const matrix_use &matrix) {
  return matrix.size().form == format::csr && suits_cusparse(matrix);
}

std::shared_ptr<shared_pattern> triangle_of(matrix_use &matrix, const view &seen) {
  const std::lock_guard lock(matrix.handle.mutex);
  std::shared_ptr<shared_pattern> &kept = matrix.handle.triangles[key_of(seen)];
  if (!kept) kept = std::make_shared<shared_pattern>();
  return kept;
}

const pattern &made(shared_pattern &triangle, const matrix_arguments &stored, const host_run &run,
                    const view &seen) {
  const std::lock_guard lock(triangle.mutex);
  if (triangle.made) return *triangle.made;
  pattern found = stored.index(run, seen);
  for (int64_t row = 0; seen.diagonal == diag::nonunit && row < stored.size.rows; ++row) {
    const auto end = found.columns.begin() + found.starts[row + 1];
    if (std::find(found.columns.begin() + found.starts[row], end, row) == end)
      stored.name.refuse("row " + std::to_string(row + static_cast<int>(stored.size.base)) +
                         " has no diagonal entry");
  }
  return triangle.made.emplace(std::move(found));
}

/// `x` and `y` may be the same array.
template <class T>
void substitute(const pattern &triangle, const T *values, const dense_arguments &work, T alpha,
                const T *x, T *y) {
  const auto &[from, to] = work.dense;
  const bool is_forward = (work.seen.triangle == uplo::lower) == (work.seen.op == transpose::N);
  const bool is_conjugated = work.seen.op == transpose::conjtrans;
  const int64_t stride = to.row_stride();
  for (int64_t side = 0; side < to.columns; ++side) {
    const T *const known = x + side * from.column_stride();
    T *const solved = y + side * to.column_stride();
    for (int64_t step = 0; step < to.rows; ++step) {
      const int64_t row = is_forward ? step : to.rows - 1 - step;
      T rest = times(alpha, conjugate_if(from.is_conjugated, known[row * from.row_stride()]));
      T diagonal{};
      for (int64_t next = triangle.starts[row]; next < triangle.starts[row + 1]; ++next) {
        const T value = conjugate_if(is_conjugated, values[triangle.places[next]]);
        if (const int64_t column = triangle.columns[next]; column == row)
          diagonal += value;
        else
          rest -= times(value, solved[column * stride]);
      }
      solved[row * stride] = work.seen.diagonal == diag::unit ? rest : rest / diagonal;
    }
  }
}

} // namespace

sycl::event prepare_solve(const char *name, sycl::queue &queue, matrix_handle_t a, const view &seen,
                          const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", name}, queue, a, all);
  check(matrix.name, matrix.size(), seen);
  {
    const std::lock_guard lock(matrix.handle.mutex);
    matrix.handle.has_fixed_values = true;
  }
  if (goes_to_cusparse(matrix)) {
    prepare_cusparse(matrix);
    return after(queue, all);
  }
  call command(queue, matrix.name, all);
  const matrix_arguments stored(command, matrix.size(), matrix.handle.data, reads_structure);
  return matrix.finish(
      command.on_host([stored, seen, triangle = triangle_of(matrix, seen)](const host_run &run) {
        made(*triangle, stored, run, seen);
      }));
}

sycl::event solve(sycl::queue &queue, const equation &work, const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", work.name}, queue, work.a, all);
  const grids dense = check(queue, matrix.size(), work);
  call command(queue, matrix.name, all);
  // A staged y is copied back even if the matrix is refused.
  const dense_arguments operands(command, work, dense, !command.is_on_cpu());
  if (dense.y.rows == 0 || dense.y.columns == 0) return command.nothing();
  if (goes_to_cusparse(matrix) && !dense.x.is_conjugated)
    return matrix.finish(solve_by_cusparse(command, matrix, operands));

  const matrix_arguments stored(command, matrix.size(), matrix.handle.data, reads_all);
  const footprint factor = footprint(bytes_of(work.type)).repeated(work.alpha.usm ? 1 : 0, 1);
  const auto alpha = command.reads<std::byte>("alpha", work.alpha.usm, factor);
  return matrix.finish(command.on_host(
      [stored, operands, alpha, triangle = triangle_of(matrix, work.seen)](const host_run &run) {
        const pattern &entries = made(*triangle, stored, run, operands.seen);
        const void *const values = stored.values(run, stored.count(run));
        with_type(stored.size.type, [&]<class T>(T) {
          substitute(entries, static_cast<const T *>(values), operands,
                     operands.alpha.usm ? *reinterpret_cast<const T *>(run[alpha])
                                        : narrowed<T>(operands.alpha.value),
                     reinterpret_cast<const T *>(run[operands.x]),
                     reinterpret_cast<T *>(run[operands.y]));
        });
      }));
}

} // namespace sheaf::math::sparse
