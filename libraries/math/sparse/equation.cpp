#include "libraries/math/sparse/equation.hpp"

namespace sheaf::math::sparse {
namespace {

grid grid_of(routine name, const char *what, const dense &given, value_type type, std::int64_t rows,
             std::int64_t columns) {
  if (!given.leading) return {rows, columns, false, std::max<std::int64_t>(rows, 1), false};
  check(name, given.op);
  name.require(given.order == layout::row_major || given.order == layout::col_major,
               "the layout is neither row_major nor col_major");
  const bool is_row_major = (given.order == layout::row_major) == (given.op == transpose::nontrans);
  const std::int64_t least = is_row_major ? columns : rows;
  if (*given.leading < least)
    name.refuse("the leading dimension of " + (what + (" is " + std::to_string(*given.leading))) +
                ", but must be at least " + std::to_string(least));
  return {rows, columns, is_row_major, std::max<std::int64_t>(*given.leading, 1),
          conjugates(given.op, type)};
}

} // namespace

dense_arguments::dense_arguments(call &command, const equation &work, const grids &dense,
                                 bool reads_y)
    : seen(work.seen), dense(dense), alpha(work.alpha), beta(work.beta),
      x(command.reads<std::byte>("x", work.x.data, dense.x.touched(work.type))),
      y(reads_y ? command.updates<std::byte>("y", work.y.data, dense.y.touched(work.type))
                : command.writes<std::byte>("y", work.y.data, dense.y.touched(work.type))) {}

std::pair<std::int64_t, std::int64_t> size_after(transpose op, const shape &size) {
  if (op == transpose::nontrans) return {size.rows, size.columns};
  return {size.columns, size.rows};
}

void check(routine name, transpose op) {
  name.require(op == transpose::N || op == transpose::T || op == transpose::C,
               "an operation is not nontrans, trans or conjtrans");
}

void check(routine name, const shape &size, const view &seen) {
  check(name, seen.op);
  name.require(seen.part >= matrix_descr::general && seen.part <= matrix_descr::diagonal,
               "the view's type is not one of matrix_descr");
  name.require(seen.triangle == uplo::lower || seen.triangle == uplo::upper,
               "uplo is neither lower nor upper");
  name.require(seen.diagonal == diag::unit || seen.diagonal == diag::nonunit,
               "diag is neither unit nor nonunit");
  name.require(seen.part == matrix_descr::general || size.rows == size.columns,
               "the matrix must be square");
  name.require(seen.diagonal == diag::nonunit || seen.part == matrix_descr::triangular ||
                   seen.part == matrix_descr::diagonal,
               "only a triangular or a diagonal view can have a unit diagonal");
}

grids check(const sycl::queue &queue, const shape &size, const equation &work) {
  const routine name{"sparse", work.name};
  check(name, size, work.seen);
  name.require(work.type == size.type, "the dense operands' type differs from the matrix's");
  name.require(work.columns >= 0, "the number of columns is negative");
  if ((size.type == value_type::real64 || size.type == value_type::complex64) &&
      !queue.get_device().has(sycl::aspect::fp64))
    throw oneapi::mkl::unsupported_device(name.domain, name.name, queue.get_device());
  const auto [rows, columns] = size_after(work.seen.op, size);
  return {grid_of(name, "x", work.x, size.type, columns, work.columns),
          grid_of(name, "y", work.y, size.type, rows, work.columns)};
}

} // namespace sheaf::math::sparse
