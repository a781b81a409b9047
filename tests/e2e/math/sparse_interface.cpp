// Sparse buffers, ordering and lifetime, the specification's interface, and bad arguments.
// BUILD: -O0 -qmkl
#include "gate.hpp"
#include "sparse_model.hpp"

#define CHECK_RAISES(type, cause, ...)                                                             \
  try {                                                                                            \
    __VA_ARGS__;                                                                                   \
    FAIL("nothing was thrown");                                                                    \
  } catch (const mkl::type &error) {                                                               \
    if (!std::strstr(error.what(), cause)) FAIL("wrong message: ", error.what());                  \
  }

namespace {

using namespace test;
using kind = sparse::matrix_descr;
using complex = std::complex<float>;
constexpr transpose N = transpose::N, T = transpose::T;
constexpr index_base zero = index_base::zero;

std::vector<float> reals(const numbers &all) {
  std::vector<float> result;
  for (const number each : all) result.push_back(as<float>(each));
  return result;
}

/// No events are passed, and the handles are released with their work under way.
void buffers() {
  sycl::queue &queue = unordered();
  constexpr int size = 19;
  dense model = random_sparse<float>(size, size, true);
  for (int i = 0; i < size; ++i) model(i, i) = 1;
  const dense x = random_dense<float>(size, 1);
  entries host(model, form::csr, zero);
  std::vector values = reals(host.values), given = reals(x.all);
  std::vector<float> chain(size), solved(size), turned(size), dot(1), ones(size, 1);
  {
    sycl::buffer rows(host.rows), columns(host.columns);
    sycl::buffer stored(values), in(given), out(chain), back(solved), other(turned), sum(dot);
    sycl::buffer diagonal(ones);
    sycl::buffer<int> new_rows(size + 1), new_columns(values.size());
    sycl::buffer<float> new_values(values.size()), middle(size);
    sparse::matrix_handle_t a = nullptr, b = nullptr;
    sparse::init_matrix_handle(&a);
    sparse::init_matrix_handle(&b);
    sparse::set_csr_data(queue, a, size, size, zero, rows, columns, stored);
    sparse::set_csr_data(b, size, size, zero, new_rows, new_columns, new_values);
    sparse::gemv(queue, N, 1, a, in, 0, middle);
    sparse::sort_matrix(queue, a);
    sparse::update_diagonal_values(queue, a, diagonal);
    sparse::gemm(queue, T, 1, a, middle, 1, 1, 0, out, 1);
    sparse::trmv(queue, uplo::L, N, diag::N, 1, a, in, 0, middle);
    sparse::trsv(queue, uplo::L, N, diag::N, a, middle, back);
    sparse::omatcopy(queue, T, a, b);
    sparse::gemvdot(queue, N, 1, b, in, 0, other, sum);
    sycl::buffer<float> small(size - 1);
    CHECK_RAISES(invalid_argument, "y needs 76 bytes", sparse::gemv(queue, N, 1, a, in, 0, small))
    CHECK_RAISES(invalid_argument, "row_ptr needs 21 elements",
                 sparse::set_csr_data(queue, a, size + 1, size, zero, rows, columns, stored))
    sparse::release_matrix_handle(queue, &a);
    sparse::release_matrix_handle(&b);
    CHECK(!a && !b);
  }
  compare("a chain in buffers", chain, (model.after(T) * (model * x)).all);
  compare("trsv in buffers", solved, x.all);
  compare("omatcopy in buffers", turned, (model.after(T) * x).all);
  compare("gemvdot in buffers", dot, (x.after(T) * (model * x)).all);
  CHECK(std::is_sorted(&host.columns[0], &host.columns[host.rows[1]]));
}

/// The arrays are filled, and all the work is done, after the handle has been released.
void held_back(sycl::queue queue) {
  constexpr int size = 31;
  const dense model = random_sparse<float>(size, size), x = random_dense<float>(size, 1);
  const matrix<float, int> source(model, form::csr, zero);
  const array<int> rows(std::vector(size + 1, -1));
  const array<float> in(x.all), middle(x.all), out(x.all);

  gate closed(queue);
  sparse::matrix_handle_t a = nullptr;
  sparse::init_matrix_handle(&a);
  sparse::set_csr_data(queue, a, size, size, zero, rows.get(), source.columns.get(),
                       source.values.get(),
                       {queue.copy(source.rows.get(), rows.get(), size + 1, closed.event)});
  sycl::event last = sparse::gemv(queue, T, 1, a, in.get(), 0, middle.get());
  last = sparse::symv(queue, uplo::U, 1, a, middle.get(), 0, in.get(), {last});
  last = sparse::trmv(queue, uplo::L, N, diag::U, 1, a, in.get(), 0, middle.get(), {last});
  sparse::trsv(queue, uplo::L, N, diag::U, 1, a, middle.get(), out.get(), {last});
  const sycl::event released = sparse::release_matrix_handle(queue, &a);
  CHECK(!is_complete(last) && !is_complete(released));
  closed.open();
  compare("a held chain", out.read(released),
          (model.seen_as(kind::symmetric, uplo::U) * (model.after(T) * x)).all);
}

/// The dot product takes three rounds.
void long_diagonal() {
  constexpr int size = 5003;
  entries host(dense(0, 0), form::coo, zero);
  for (int i = 0; i < size; ++i) {
    // Entries at the same place are added.
    host.rows.insert(host.rows.end(), {i, size - 1 - i});
    host.values.insert(host.values.end(), {1, 2});
  }
  host.columns = host.rows;
  const matrix<float, int> a(size, size, form::coo, zero, host);
  const array<float> x(numbers(size, 2)), y(numbers(size, 0)), dot(numbers(1));
  compare("a long gemvdot",
          dot.read(sparse::gemvdot(unordered(), N, 1, a.handle, x.get(), 0, y.get(), dot.get())),
          {12.0 * size});
}

void specified_interface() {
  sycl::queue &queue = unordered();
  constexpr int size = 23, sides = 3;
  const dense model = random_sparse<complex>(size, size, true);
  const dense x = random_dense<complex>(size, 1), many = random_dense<complex>(size, sides);
  const matrix<complex, int> arrays(model, form::csr, zero);
  const array<complex> in(x.all), out(x.all), factors(numbers{{1, 2}, 0});
  const complex alpha(1, 2), beta(0);
  sparse::matrix_handle_t a = nullptr;
  sparse::dense_vector_handle_t from = nullptr, to = nullptr;
  sparse::init_csr_matrix(queue, &a, size, size, arrays.values.read().size(), zero,
                          arrays.rows.get(), arrays.columns.get(), arrays.values.get());
  sparse::init_dense_vector(queue, &from, size, in.get());
  sparse::init_dense_vector(queue, &to, size, out.get());
  std::size_t bytes = 0;

  for (const kind part : {kind::general, kind::hermitian, kind::diagonal})
    for (const transpose op : {N, transpose::C})
      for (const auto [first, second] : {std::array<const void *, 2>{&alpha, &beta},
                                         {factors.get(), factors.get() + 1},
                                         {factors.get(), &beta}}) {
        const auto plain = sparse::spmv_alg::default_alg;
        sparse::spmv_descr_t steps = nullptr;
        sparse::init_spmv_descr(queue, &steps);
        sparse::spmv_buffer_size(queue, op, first, part, a, from, second, to, plain, steps, bytes);
        CHECK_RAISES(uninitialized, "optimize first",
                     sparse::spmv(queue, op, first, part, a, from, second, to, plain, steps))
        const array<char> work{std::vector<char>(bytes)};
        sycl::event last = sparse::spmv_optimize(queue, op, first, part, a, from, second, to, plain,
                                                 steps, work.get());
        last = sparse::spmv(queue, op, first, part, a, from, second, to, plain, steps, {last});
        compare("spmv", out.read(sparse::release_spmv_descr(queue, steps, {last})),
                combined(alpha, model.seen_as(part, uplo::L).after(op) * x, 0, x).all);
      }

  sparse::matrix_view lower(kind::triangular);
  lower.diag_view = diag::unit;
  const array<complex> sums((model.seen_as(kind::triangular, uplo::L, diag::U) * x).all);
  sparse::set_dense_vector_data(queue, from, size, sums.get());
  const auto direct = sparse::spsv_alg::default_alg;
  sparse::spsv_descr_t solver = nullptr;
  sparse::init_spsv_descr(queue, &solver);
  CHECK_RAISES(invalid_argument, "must be triangular",
               sparse::spsv_buffer_size(queue, N, &alpha, {}, a, from, to, direct, solver, bytes))
  sparse::spsv_buffer_size(queue, N, factors.get(), lower, a, from, to, direct, solver, bytes);
  const array<char> work{std::vector<char>(bytes)};
  sparse::spsv_optimize(queue, N, factors.get(), lower, a, from, to, direct, solver, work.get());
  compare("spsv",
          out.read(sparse::spsv(queue, N, factors.get(), lower, a, from, to, direct, solver)),
          combined(alpha, x, 0, x).all);
  sparse::release_spsv_descr(queue, solver);

  // The two dense matrices have different layouts.
  const array<complex> left(laid_out(many, layout::R, 4)), right(laid_out(many, layout::C, 25));
  sparse::dense_matrix_handle_t b = nullptr, c = nullptr;
  sparse::init_dense_matrix(queue, &b, size - 1, sides, 4, layout::R, left.get());
  sparse::init_dense_matrix(queue, &c, size, sides, 25, layout::C, right.get());
  const auto plain = sparse::spmm_alg::default_alg;
  sparse::spmm_descr_t steps = nullptr;
  sparse::init_spmm_descr(queue, &steps);
  CHECK_RAISES(
      invalid_argument, "too small",
      sparse::spmm_buffer_size(queue, N, N, &alpha, {}, a, b, &beta, c, plain, steps, bytes))
  sparse::set_dense_matrix_data(queue, b, size, sides, 4, layout::R, left.get());
  sparse::spmm_buffer_size(queue, N, N, &alpha, {}, a, b, &beta, c, plain, steps, bytes);
  sparse::spmm_optimize(queue, N, N, &alpha, {}, a, b, &beta, c, plain, steps, work.get());
  sparse::spmm(queue, N, N, &alpha, {}, a, b, &beta, c, plain, steps);
  sparse::release_spmm_descr(queue, steps);
  for (auto *const each : {b, c}) sparse::release_dense_matrix(queue, each);
  for (auto *const each : {from, to}) sparse::release_dense_vector(queue, each);
  compare("spmm", right.read(sparse::release_sparse_matrix(queue, a)),
          laid_out(combined(alpha, model * many, 0, many), layout::C, 25));
}

void bad_arguments() {
  sycl::queue &queue = unordered();
  const matrix<float, int> wide(random_sparse<float>(4, 9), form::csr, zero);
  const array<float> in(numbers(30, 1)), out(numbers(30, 5));
  float *const x = in.get(), *const y = out.get(), *const none = nullptr;
  sparse::matrix_handle_t a = wide.handle, bare = nullptr;
  CHECK_RAISES(uninitialized, "is null", sparse::gemv(queue, N, 1, bare, x, 0, y))
  sparse::init_matrix_handle(&bare);
  CHECK_RAISES(uninitialized, "no data", sparse::gemv(queue, N, 1, bare, x, 0, y))
  int *const indices = wide.rows.get();
  CHECK_RAISES(invalid_argument, "negative",
               sparse::set_csr_data(queue, bare, -1, 2, zero, indices, indices, x))
  CHECK_RAISES(invalid_argument, "too large",
               sparse::set_csr_data(queue, bare, 1, 1LL << 31, zero, indices, indices, x))
  CHECK_RAISES(invalid_argument, "values is null",
               sparse::set_coo_data(queue, bare, 2, 2, 1, zero, indices, indices, none))
  sparse::release_matrix_handle(queue, &bare);
  CHECK_RAISES(invalid_argument, "x is null", sparse::gemv(queue, N, 1, a, none, 0, y))
  CHECK_RAISES(invalid_argument, "same array", sparse::gemv(queue, N, 1, a, y, 0, y))
  CHECK_RAISES(invalid_argument, "not nontrans", sparse::gemv(queue, transpose(9), 1, a, x, 0, y))
  CHECK_RAISES(invalid_argument, "type differs",
               sparse::gemv(queue, N, 1, a, nullptr, 0, reinterpret_cast<complex *>(y)))
  CHECK_RAISES(invalid_argument, "square", sparse::trsv(queue, uplo::L, N, diag::N, 1, a, x, y))
  CHECK_RAISES(invalid_argument, "of x is 8, but must be at least 9",
               sparse::gemm(queue, layout::C, N, N, 1, a, x, 2, 8, 0, y, 4))
  CHECK_RAISES(invalid_argument, "same handle", sparse::omatcopy(queue, N, a, a))

  // These faults are in the arrays, so they are asynchronous errors.
  const auto check_error = [&](const char *cause) {
    queue.wait_and_throw();
    const std::string error = std::exchange(latest_error, {});
    if (error.find(cause) == std::string::npos) FAIL("wanted ", cause, ", got: ", error);
  };
  entries host(dense(0, 0), form::coo, zero);
  host.rows = {0, 1}, host.columns = {0, 2}, host.values = {1, 1};
  const matrix<float, int> outside(2, 2, form::coo, zero, host);
  sparse::gemv(queue, N, 1, outside.handle, x, 0, y);
  check_error("entry 1 is outside the matrix");
  CHECK_RAISES(invalid_argument, "outside", sparse::gemv(queue, N, 1, outside.handle, x, 0, y))
  const matrix<float, int> singular(3, 3, form::coo, zero, host);
  sparse::trsv(queue, uplo::U, N, diag::N, 1, singular.handle, x, y);
  check_error("row 1 has no diagonal entry");
  sparse::update_diagonal_values(queue, singular.handle, 3, y);
  check_error("row 1 does not have exactly one");
  compare("after refusals", out.read(), numbers(30, 5));
  compare("after refusals", singular.values.read(), {1, 1});
}

} // namespace

int main() {
  buffers();
  held_back(unordered());
  held_back(sycl::queue(unordered().get_context(), unordered().get_device(),
                        sycl::property::queue::in_order()));
  long_diagonal();
  specified_interface();
  bad_arguments();
  return failures != 0;
}
