// Every sparse routine in USM, for each type, form of matrix and operation.
// BUILD: -O0 -qmkl
#include "sparse_model.hpp"

namespace {

using namespace test;
using kind = sparse::matrix_descr;

constexpr std::array operations{transpose::N, transpose::T, transpose::C};
constexpr std::array triangles{uplo::L, uplo::U};
constexpr std::array diagonals{diag::N, diag::U};
constexpr std::array layouts{layout::R, layout::C};

template <class T, class Index> struct suite {
  using stored = matrix<T, Index>;

  sycl::queue &queue = unordered();
  form shape;
  index_base base;
  const T alpha = as<T>({2, -1}), beta = as<T>({-3, 2});

  suite(form shape, index_base base) : shape(shape), base(base) {}

  int leading(const dense &values, layout order) const {
    return (order == layout::R ? values.columns : values.rows) + 3;
  }

  /// `run(x, y)` must give alpha * seen * x + beta * y.
  template <class Run> void check_product(const char *what, const dense &seen, Run run) {
    const dense x = random_dense<T>(seen.columns, 1), y = random_dense<T>(seen.rows, 1);
    const array<T> in(x.all), out(y.all);
    compare(what, out.read(run(in.get(), out.get())), combined(alpha, seen * x, beta, y).all);
  }

  void general(const dense &model) {
    const stored a(model, shape, base);
    for (const transpose op : operations) {
      const dense seen = model.after(op);
      if (op == transpose::T) sparse::optimize_gemv(queue, op, a.handle);
      check_product("gemv", seen, [&](const T *x, T *y) {
        return sparse::gemv(queue, op, alpha, a.handle, x, beta, y);
      });
      const dense x = random_dense<T>(seen.columns, 1);
      const array<T> in(x.all), out(numbers(seen.rows, NAN));
      compare("gemv over NaNs",
              out.read(sparse::gemv(queue, op, 1.0, a.handle, in.get(), 0, out.get(), {})),
              (seen * x).all);
      for (const layout order : layouts)
        for (const transpose op_x : operations) gemm(a, seen, op, op_x, order, dice() % 4);
    }
  }

  void gemm(const stored &a, const dense &seen, transpose op, transpose op_x, layout order,
            int columns) {
    const dense x = random_dense<T>(seen.columns, columns), y = random_dense<T>(seen.rows, columns);
    const dense given = x.after(op_x);
    const int ldx = leading(given, order), ldy = leading(y, order);
    const array<T> in(laid_out(given, order, ldx)), out(laid_out(y, order, ldy));
    compare("gemm",
            out.read(sparse::gemm(queue, order, op, op_x, alpha, a.handle, in.get(), columns, ldx,
                                  beta, out.get(), ldy)),
            laid_out(combined(alpha, seen * x, beta, y), order, ldy));
  }

  void square(int size) {
    const dense model = random_sparse<T>(size, size);
    const stored a(model, shape, base);
    for (const uplo triangle : triangles) {
      check_product("symv", model.seen_as(kind::symmetric, triangle), [&](const T *x, T *y) {
        return sparse::symv(queue, triangle, alpha, a.handle, x, beta, y);
      });
      for (const transpose op : operations)
        for (const diag diagonal : diagonals)
          check_product("trmv", model.seen_as(kind::triangular, triangle, diagonal).after(op),
                        [&](const T *x, T *y) {
                          return sparse::trmv(queue, triangle, op, diagonal, alpha, a.handle, x,
                                              beta, y);
                        });
    }
    const dense x = random_dense<T>(size, 1);
    const array<T> in(x.all), out(x.all), dot(numbers(1, NAN));
    compare("gemvdot",
            dot.read(sparse::gemvdot(queue, transpose::N, alpha, a.handle, in.get(), beta,
                                     out.get(), dot.get())),
            (x.after(transpose::C) * combined(alpha, model * x, beta, x)).all);
  }

  /// The right-hand side is made from the solution.
  void solves(int size) {
    const dense model = random_sparse<T>(size, size, true);
    const stored a(model, shape, base);
    constexpr double slack = std::numeric_limits<decltype(std::abs(T()))>::epsilon() * 64;
    for (const uplo triangle : triangles)
      for (const transpose op : operations)
        for (const diag diagonal : diagonals) {
          const dense seen = model.seen_as(kind::triangular, triangle, diagonal).after(op);
          if (triangle == uplo::U) sparse::optimize_trsv(queue, triangle, op, diagonal, a.handle);
          for (int round = 0; round < 2; ++round) {
            const dense y = random_dense<T>(size, 1);
            const array<T> in((seen * y).all), out(numbers(size, NAN));
            const array<T> &result = round == 0 ? out : in;
            compare("trsv",
                    result.read(sparse::trsv(queue, triangle, op, diagonal, alpha, a.handle,
                                             in.get(), result.get())),
                    combined(alpha, y, 0, y).all, slack);
          }
          const layout order = layouts[dice() % 2];
          const transpose op_x = operations[dice() % 3];
          const dense y = random_dense<T>(size, 3), given = (seen * y).after(op_x);
          const int ldx = leading(given, order), ldy = leading(y, order);
          const array<T> in(laid_out(given, order, ldx)), out(laid_out(y, order, ldy));
          compare("trsm",
                  out.read(sparse::trsm(queue, order, op, op_x, triangle, diagonal, alpha, a.handle,
                                        in.get(), 3, ldx, out.get(), ldy)),
                  laid_out(combined(alpha, y, 0, y), order, ldy), slack);
        }
  }

  /// What was derived from the arrays must not outlive a change to them.
  void changes(int size) {
    dense model = random_sparse<T>(size, size, true);
    const stored a(model, shape, base);
    const auto check_both_ways = [&](const char *what) {
      for (const transpose op : {transpose::N, transpose::T})
        check_product(what, model.after(op), [&](const T *x, T *y) {
          return sparse::gemv(queue, op, alpha, a.handle, x, beta, y);
        });
    };
    check_both_ways("before sort_matrix");
    compare("sort_matrix", a.read(sparse::sort_matrix(queue, a.handle), true).all, model.all);
    check_both_ways("after sort_matrix");

    const numbers fresh = random_numbers<T>(size);
    const array<T> diagonal(fresh);
    for (int i = 0; i < size; ++i) model(i, i) = fresh[i];
    sparse::update_diagonal_values(queue, a.handle, size, diagonal.get());
    check_both_ways("after update_diagonal_values");

    std::vector<T> doubled = a.values.read();
    for (T &each : doubled) each += each;
    queue.copy(doubled.data(), a.values.get(), doubled.size()).wait();
    model = combined(2, model, 0, model);
    check_both_ways("after the program changed the values");
  }

  void copies(const dense &model) {
    const stored a(model, shape, base);
    const std::size_t count = a.values.read().size();
    for (const transpose op : operations) {
      const dense want = model.after(op);
      const stored b(want.rows, want.columns, shape == form::sorted_coo ? form::coo : shape,
                     op == transpose::T ? base : index_base::one, count);
      compare("omatcopy", b.read(sparse::omatcopy(queue, op, a.handle, b.handle), false).all,
              want.all);
    }

    const stored b(model.rows, model.columns, shape < form::coo ? form::coo : form::csr, base,
                   count);
    const auto plain = sparse::omatconvert_alg::default_alg;
    sparse::omatconvert_descr_t steps = nullptr;
    std::int64_t bytes = 0, nnz = -1;
    sparse::init_omatconvert_descr(queue, &steps);
    sparse::omatconvert_buffer_size(queue, a.handle, b.handle, plain, steps, bytes);
    const array<char> work{std::vector<char>(bytes)};
    sparse::omatconvert_analyze(queue, a.handle, b.handle, plain, steps, work.get());
    sparse::omatconvert_get_nnz(queue, a.handle, b.handle, plain, steps, nnz);
    CHECK_EQ(nnz, count);
    const sycl::event done = sparse::omatconvert(queue, a.handle, b.handle, plain, steps);
    compare("omatconvert",
            b.read(sparse::release_omatconvert_descr(queue, steps, {done}), false).all, model.all);
  }

  void give_room(stored &c, std::int64_t count) {
    c.columns = array<Index>(std::vector(count, -7));
    c.values = array<T>(numbers(count, -7));
    c.attach(count);
  }

  void sum(transpose op) {
    const dense first = random_sparse<T>(13, 21), second = random_sparse<T>(13, 21);
    const stored a(first.after(op), shape, base), b(second, shape, index_base::zero);
    stored c(13, 21, form::csr, base, 0);
    const auto plain = sparse::omatadd_alg::default_alg;
    sparse::omatadd_descr_t steps = nullptr;
    std::int64_t bytes = 0, nnz = -1;
    sparse::init_omatadd_descr(queue, &steps);
    const auto stage = [&](auto function, auto &&last) {
      function(queue, op, transpose::N, a.handle, b.handle, c.handle, plain, steps, last);
    };
    stage(sparse::omatadd_buffer_size, bytes);
    const array<char> work{std::vector<char>(bytes)};
    stage([](auto &&...all) { sparse::omatadd_analyze(all...); }, work.get());
    stage([](auto &&...all) { sparse::omatadd_get_nnz(all...); }, nnz);
    give_room(c, nnz);
    const sycl::event done = sparse::omatadd(queue, op, transpose::N, alpha, a.handle, beta,
                                             b.handle, c.handle, plain, steps);
    compare("omatadd", c.read(sparse::release_omatadd_descr(queue, steps, {done}), true).all,
            combined(alpha, first, beta, second).all);
  }

  void product(transpose op_a, transpose op_b, bool starts_with_structure) {
    using request = sparse::matmat_request;
    const dense left = random_sparse<T>(13, 21), right = random_sparse<T>(21, 17);
    const stored a(left.after(op_a), shape, base), b(right.after(op_b), shape, index_base::one);
    stored c(13, 17, form::counted_csr, base, 0);
    sparse::matmat_descr_t steps = nullptr;
    sparse::init_matmat_descr(&steps);
    const auto whole = sparse::matrix_view_descr::general;
    sparse::set_matmat_data(steps, whole, op_a, whole, op_b, whole);
    std::int64_t size = 0;
    const auto ask = [&](request what) {
      sycl::event done =
          sparse::matmat(queue, a.handle, b.handle, c.handle, what, steps, &size, nullptr, {});
      done.wait();
      return done;
    };
    ask(request::get_work_estimation_buf_size);
    CHECK(size > 0);
    ask(request::work_estimation);
    ask(starts_with_structure ? request::compute_structure : request::compute);
    ask(request::get_nnz);
    CHECK_EQ(c.rows.read().back() - int(base), size);
    give_room(c, size);
    if (starts_with_structure) ask(request::finalize_structure), ask(request::compute);
    compare("matmat", c.read(ask(request::finalize), true).all, (left * right).all);
    sparse::release_matmat_descr(&steps);
  }

  void run() {
    situation = text_of(typeid(T).name(), " with ", sizeof(Index), "-byte indices, form ",
                        int(shape), ", base ", int(base));
    for (const dense &model : {random_sparse<T>(37, 53), dense(5, 3), dense(0, 4), dense(4, 0)}) {
      general(model);
      copies(model);
    }
    square(71);
    solves(29);
    changes(23);
    sum(operations[dice() % 3]);
    product(operations[dice() % 3], operations[dice() % 3], dice() % 2);
  }
};

template <class T, class Index> void run_all() {
  int base = sizeof(T) / 8;
  for (const form shape : {form::csr, form::counted_csr, form::coo, form::sorted_coo})
    suite<T, Index>(shape, index_base(++base % 2)).run();
}

} // namespace

int main() {
  run_all<float, std::int32_t>();
  run_all<float, std::int64_t>();
  run_all<std::complex<float>, std::int32_t>();
  if (unordered().get_device().has(sycl::aspect::fp64)) {
    run_all<double, std::int32_t>();
    run_all<std::complex<double>, long long>();
  }
  return failures != 0;
}
