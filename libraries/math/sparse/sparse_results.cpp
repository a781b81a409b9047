// Sums and products of two sparse matrices, which a thread of the host makes row by row.
#include "libraries/math/sparse/equation.hpp"
#include "libraries/math/sparse/handle.hpp"

struct oneapi::mkl::sparse::matmat_descr {
  std::array<transpose, 2> operations{};
  /// Set by the command `computed`. It has no rows if that failed.
  std::shared_ptr<sheaf::math::sparse::owned_matrix> product;
  sycl::event computed;
  bool has_values = false;
};

namespace sheaf::math::sparse {
namespace {

using std::int64_t;
using number = std::complex<double>;

/// Builds a matrix from terms that come row by row, and adds up those at the same place.
class accumulator {
public:
  explicit accumulator(int64_t columns) : m_places(columns, -1), m_matrix{{0}, {}, {}} {}

  /// Adds `factor` times a row of `terms`.
  void add(number factor, const owned_matrix &terms, int64_t row) {
    for (int64_t next = terms.starts[row]; next < terms.starts[row + 1]; ++next) {
      int64_t &place = m_places[terms.columns[next]];
      if (place < m_matrix.starts.back()) {
        place = std::ssize(m_matrix.columns);
        m_matrix.columns.push_back(terms.columns[next]);
        m_matrix.values.emplace_back();
      }
      if (!terms.values.empty()) m_matrix.values[place] += factor * terms.values[next];
    }
  }
  void end_row() { m_matrix.starts.push_back(std::ssize(m_matrix.columns)); }
  owned_matrix take() {
    sort_rows(m_matrix);
    return std::move(m_matrix);
  }

private:
  /// Each column's latest place, which may be in an earlier row.
  std::vector<int64_t> m_places;
  owned_matrix m_matrix;
};

/// An input of a sum or a product, declared on its command.
struct input {
  input(call &command, const matrix_use &matrix, transpose op, const array_uses &uses)
      : stored(command, matrix.size(), matrix.handle.data, uses), op(op) {
    check(command.name, op);
    std::tie(rows, columns) = size_after(op, matrix.size());
  }
  owned_matrix load(const host_run &run) const { return stored.load(run, op); }

  matrix_arguments stored;
  transpose op;
  int64_t rows = 0, columns = 0;
};

void check_alike(routine name, const input &a, const input &b) {
  name.require(a.rows == b.rows && a.columns == b.columns, "the sizes of A and B differ");
}

void check_result(const input &a, const input &b, const matrix_use &c, bool is_an_input) {
  c.name.require(!is_an_input, "C is also an input");
  c.name.require(c.size().rows == a.rows && c.size().columns == b.columns,
                 "C's size differs from the result's");
  c.name.require(a.stored.size.type == c.size().type && b.stored.size.type == c.size().type,
                 "the types of A, B and C differ");
}

owned_matrix sum_of(const host_run &run, number alpha, const input &a, number beta,
                    const input &b) {
  const owned_matrix first = a.load(run), second = b.load(run);
  accumulator sum(a.columns);
  for (int64_t row = 0; row < a.rows; ++row) {
    sum.add(alpha, first, row);
    sum.add(beta, second, row);
    sum.end_row();
  }
  return sum.take();
}

owned_matrix product_of(const host_run &run, const input &a, const input &b) {
  const owned_matrix left = a.load(run), right = b.load(run);
  accumulator product(b.columns);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t next = left.starts[row]; next < left.starts[row + 1]; ++next)
      product.add(left.values.empty() ? 0 : left.values[next], right, left.columns[next]);
    product.end_row();
  }
  return product.take();
}

/// Runs `count` as the command, and waits for its result or its exception.
int64_t wait_for(call &command, const std::function<int64_t(const host_run &)> &count) {
  std::optional<int64_t> result;
  std::exception_ptr failure;
  command
      .on_host([&](const host_run &run) {
        try {
          result = count(run);
        } catch (...) {
          failure = std::current_exception();
        }
      })
      .wait();
  if (failure) std::rethrow_exception(failure);
  if (!result)
    throw oneapi::mkl::computation_error("sparse", command.name.name, "the matrix cannot be read");
  return *result;
}

sycl::event compute(call &command, matrix_use &a, matrix_use &b, matrix_use &c,
                    api::matmat_descr &state, bool with_values) {
  const array_uses &uses = with_values ? reads_all : reads_structure;
  const input left(command, a, state.operations[0], uses);
  const input right(command, b, state.operations[1], uses);
  c.name.require(left.columns == right.rows, "A's columns are not as many as B's rows");
  c.name.require(c.size().form == format::csr, "C must be a CSR matrix");
  check_result(left, right, c, &c.handle == &a.handle || &c.handle == &b.handle);
  const matrix_arguments starts(command, c.size(), c.handle.data, {use::write, {}, {}});
  c.become_writer();
  state.product = std::make_shared<owned_matrix>();
  state.has_values = with_values;
  state.computed =
      command.on_host([left, right, starts, kept = state.product](const host_run &run) {
        *kept = product_of(run, left, right);
        starts.store(run, *kept);
      });
  return a.finish(b.finish(c.finish(state.computed)));
}

} // namespace

int64_t count_entries(sycl::queue &queue, matrix_handle_t a, const events &dependencies) {
  events all = dependencies;
  const matrix_use matrix({"sparse", "omatconvert_get_nnz"}, queue, a, all);
  call command(queue, matrix.name, all);
  const matrix_arguments stored(command, matrix.size(), matrix.handle.data, {use::read, {}, {}});
  return wait_for(command, [&](const host_run &run) { return stored.count(run); });
}

int64_t count_sum(sycl::queue &queue, term a, term b, const events &dependencies) {
  const routine name{"sparse", "omatadd_get_nnz"};
  events all = dependencies;
  call command(queue, name, all);
  const input first(command, {name, queue, a.matrix, all}, a.op, reads_structure);
  const input second(command, {name, queue, b.matrix, all}, b.op, reads_structure);
  check_alike(name, first, second);
  return wait_for(
      command, [&](const host_run &run) { return sum_of(run, 0, first, 0, second).starts.back(); });
}

sycl::event add(sycl::queue &queue, number alpha, term a, number beta, term b, matrix_handle_t c,
                const events &dependencies) {
  const routine name{"sparse", "omatadd"};
  events all = dependencies;
  matrix_use left(name, queue, a.matrix, all), right(name, queue, b.matrix, all);
  matrix_use result(name, queue, c, all);
  call command(queue, name, all);
  const input first(command, left, a.op, reads_all), second(command, right, b.op, reads_all);
  check_alike(name, first, second);
  check_result(first, second, result, c == a.matrix || c == b.matrix);
  const matrix_arguments output(command, result.size(), result.handle.data, writes_all);
  result.become_writer();
  set_property(c, api::matrix_property::sorted);
  return left.finish(right.finish(result.finish(command.on_host(
      [=](const host_run &run) { output.store(run, sum_of(run, alpha, first, beta, second)); }))));
}

void create(api::matmat_descr_t *descriptor) {
  if (!descriptor) refuse_null("init_matmat_descr");
  *descriptor = new api::matmat_descr;
}

void release(api::matmat_descr_t *descriptor) {
  if (!descriptor) refuse_null("release_matmat_descr");
  delete std::exchange(*descriptor, nullptr);
}

std::array<transpose, 2> &operations_of(api::matmat_descr_t descriptor) {
  if (!descriptor) refuse_null("matmat");
  return descriptor->operations;
}

sycl::event multiply_sparse(sycl::queue &queue, matrix_handle_t a, matrix_handle_t b,
                            matrix_handle_t c, api::matmat_request request,
                            api::matmat_descr_t descriptor, const operand &size,
                            const events &dependencies) {
  using enum api::matmat_request;
  const routine name{"sparse", "matmat"};
  if (!descriptor) refuse_null(name.name);
  events all = dependencies;
  matrix_use left(name, queue, a, all), right(name, queue, b, all), result(name, queue, c, all);
  call command(queue, name, all);
  const auto size_argument = [&] {
    return command.writes<int64_t>("sizeTempBuffer", size, vector_of<int64_t>(1));
  };

  switch (request) {
  case get_work_estimation_buf_size:
  case get_compute_structure_buf_size:
  case get_compute_buf_size:
    return command.on_host(
        [answer = size_argument()](const host_run &run) { *run[answer] = workspace_bytes; });
  case work_estimation: return command.nothing();
  case compute_structure:
  case compute:
    return sparse::compute(command, left, right, result, *descriptor, request == compute);
  case get_nnz:
  case finalize_structure:
  case finalize: break;
  default: name.refuse("the request is not one of matmat_request");
  }

  name.require(descriptor->product && (request != finalize || descriptor->has_values),
               "this request must come after the one that computes its result");
  all.push_back(descriptor->computed);
  if (request == get_nnz)
    return command.on_host(
        [answer = size_argument(), product = descriptor->product](const host_run &run) {
          *run[answer] = std::ssize(product->columns);
        });
  const matrix_arguments output(command, result.size(), result.handle.data,
                                request == finalize ? writes_all
                                                    : array_uses{use::write, use::write, {}});
  result.become_writer();
  return result.finish(
      command.on_host([output, product = descriptor->product](const host_run &run) {
        output.name.require(std::ssize(product->starts) == output.size.rows + 1,
                            "no product of C's size has been computed");
        output.store(run, *product);
      }));
}

} // namespace sheaf::math::sparse
