#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const jacobi problem(session.size());
  const sycl::range<2> shape(problem.n, problem.n), interior(problem.n - 2, problem.n - 2);
  std::vector<float> potential(problem.cells), spare(problem.cells);
  {
    sycl::buffer<float, 2> charge_buffer(problem.charge.data(), shape);
    sycl::buffer<float, 2> grids[] = {{potential.data(), shape}, {spare.data(), shape}};

    session.measure(problem.work(), [&] {
      session.queue.submit([&](sycl::handler &handler) {
        handler.fill(sycl::accessor(grids[0], handler, sycl::write_only, sycl::no_init), 0.0f);
      });
      for (int sweep = 0; sweep < jacobi::sweeps; ++sweep) {
        session.queue.submit([&](sycl::handler &handler) {
          sycl::accessor charge(charge_buffer, handler, sycl::read_only);
          sycl::accessor now(grids[sweep % 2], handler, sycl::read_only);
          sycl::accessor next(grids[1 - sweep % 2], handler, sycl::write_only);
          handler.parallel_for(interior, [=](sycl::id<2> cell) {
            const std::size_t y = cell[0] + 1, x = cell[1] + 1;
            next[y][x] = 0.25f * (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1] +
                                  charge[y][x]);
          });
        });
      }
    });
  }
  problem.check(potential);
}
