// Products of a sparse matrix and a dense operand: which way each goes.
#include "libraries/math/sparse/cusparse.hpp"
#include "libraries/math/sparse/kernels.hpp"
#include "libraries/math/sparse/row_index.hpp"

namespace sheaf::math::sparse {
namespace {

bool needs_index(const shape &size, const view &seen) {
  return size.form == format::coo || seen.op != transpose::nontrans ||
         seen.part != matrix_descr::general;
}

bool goes_to_cusparse(const matrix_use &matrix, const view &seen) {
  return seen.part == matrix_descr::general && suits_cusparse(matrix);
}

} // namespace

sycl::event prepare_product(const char *name, sycl::queue &queue, matrix_handle_t a,
                            const view &seen, const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", name}, queue, a, all);
  check(matrix.name, matrix.size(), seen);
  if (goes_to_cusparse(matrix, seen))
    prepare_cusparse(matrix);
  else if (needs_index(matrix.size(), seen))
    row_index::of(matrix, seen);
  return after(queue, all);
}

sycl::event multiply(sycl::queue &queue, const equation &work, const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", work.name}, queue, work.a, all);
  const shape &size = matrix.size();
  const grids dense = check(queue, size, work);
  call command(queue, matrix.name, all);
  const dense_arguments operands(command, work, dense, work.beta.usm || work.beta.value != 0.0);
  if (dense.y.rows == 0 || dense.y.columns == 0) return command.nothing();
  matrix.name.require(work.y.data.buffer || work.x.data.first != work.y.data.first,
                      "x and y are the same array");

  // cuSPARSE has one setting for where both factors are.
  if (goes_to_cusparse(matrix, work.seen) && !dense.x.is_conjugated &&
      !work.alpha.usm == !work.beta.usm)
    return matrix.finish(multiply_by_cusparse(command, matrix, operands));
  const index_header *const index =
      needs_index(size, work.seen) ? row_index::of(matrix, work.seen) : nullptr;
  return matrix.finish(launch_product(queue, size, matrix.handle.data, index, work, dense, all));
}

sycl::event multiply_and_dot(sycl::queue &queue, const equation &work, const operand &dot,
                             const events &dependencies) {
  events unused;
  const matrix_use matrix({"sparse", work.name}, queue, work.a, unused);
  const shape &size = matrix.size();
  matrix.name.require(size.rows == size.columns, "the matrix must be square");
  call(queue, matrix.name, unused).writes<std::byte>("d", dot, footprint(bytes_of(work.type)));
  return launch_dot(queue, work.type, size.rows, work.x.data, work.y.data, dot,
                    {multiply(queue, work, dependencies)});
}

} // namespace sheaf::math::sparse
