// The routines that move or replace a matrix's entries.
#include "libraries/math/sparse/cusparse.hpp"

namespace sheaf::math::sparse {
namespace {

/// cuSPARSE transposes only CSR matrices with 32-bit indices.
bool can_transpose_by_cusparse(const matrix_use &matrix) {
  return matrix.size().form == format::csr && !matrix.size().has_wide_indices &&
         suits_cusparse(matrix);
}

} // namespace

sycl::event sort(sycl::queue &queue, matrix_handle_t a, const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", "sort_matrix"}, queue, a, all);
  call command(queue, matrix.name, all);
  const matrix_arguments stored(command, matrix.size(), matrix.handle.data, updates_all);
  matrix.become_writer();
  set_property(a, api::matrix_property::sorted);
  if (can_transpose_by_cusparse(matrix))
    return matrix.finish(sort_by_cusparse(command, matrix, stored));
  return matrix.finish(command.on_host([stored](const host_run &run) {
    owned_matrix entries = stored.load(run, transpose::nontrans);
    sort_rows(entries);
    stored.store(run, entries);
  }));
}

sycl::event copy(const char *text, sycl::queue &queue, transpose op, matrix_handle_t from,
                 matrix_handle_t to, const events &dependencies) {
  const routine name{"sparse", text};
  events all = dependencies;
  matrix_use source(name, queue, from, all), target(name, queue, to, all);
  const shape &given = source.size(), &wanted = target.size();
  check(name, op);
  name.require(from != to, "the input and the output are the same handle");
  name.require(size_after(op, given) == std::pair(wanted.rows, wanted.columns),
               "the output's size differs from that of the input, after its operation");
  name.require(given.type == wanted.type, "the output's type differs from the input's");
  name.require(!given.count || !wanted.count || given.count == wanted.count,
               "the output's nnz differs from the input's");
  call command(queue, name, all);
  const matrix_arguments input(command, given, source.handle.data, reads_all);
  const matrix_arguments output(command, wanted, target.handle.data, writes_all);
  target.become_writer();
  set_property(to, api::matrix_property::sorted_by_rows);

  const bool is_plain_transpose = op != transpose::nontrans && !conjugates(op, given.type) &&
                                  wanted.form == format::csr && !wanted.has_wide_indices &&
                                  given.base == wanted.base;
  return source.finish(
      target.finish(is_plain_transpose && can_transpose_by_cusparse(source)
                        ? transpose_by_cusparse(command, source, input, output)
                        : command.on_host([input, output, op](const host_run &run) {
                            output.store(run, input.load(run, op));
                          })));
}

sycl::event set_diagonal(sycl::queue &queue, matrix_handle_t a, value_type type,
                         std::int64_t length, const operand &values, const events &dependencies) {
  events all = dependencies;
  matrix_use matrix({"sparse", "update_diagonal_values"}, queue, a, all);
  const shape &size = matrix.size();
  const std::int64_t needed = std::min(size.rows, size.columns);
  matrix.name.require(type == size.type, "the new values' type differs from the matrix's");
  matrix.name.require(length >= needed, "there are fewer new values than the diagonal has");
  call command(queue, matrix.name, all);
  const std::size_t bytes = bytes_of(type);
  const auto fresh =
      command.reads<std::byte>("new_diag_values", values, footprint(bytes).repeated(needed, 1));
  const matrix_arguments stored(command, size, matrix.handle.data,
                                {use::read, use::read, use::update});
  matrix.become_writer();
  return matrix.finish(command.on_host([stored, fresh, needed, bytes](const host_run &run) {
    const pattern diagonal = stored.index(run, {transpose::nontrans, matrix_descr::diagonal});
    for (std::int64_t row = 0; row < needed; ++row)
      if (diagonal.starts[row + 1] != row + 1)
        stored.name.refuse("row " + std::to_string(row + static_cast<int>(stored.size.base)) +
                           " does not have exactly one diagonal entry");
    auto *const entries = static_cast<std::byte *>(stored.values(run, stored.count(run)));
    for (std::int64_t row = 0; row < needed; ++row)
      std::memcpy(entries + diagonal.places[row] * bytes, run[fresh] + row * bytes, bytes);
  }));
}

} // namespace sheaf::math::sparse
