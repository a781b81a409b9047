#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const dot_product problem(session.size());
  const double *a = session.upload(problem.a), *b = session.upload(problem.b);
  double *sum = session.output<double>(1);

  session.measure(problem.work(), [&] {
    session.queue.submit([&](sycl::handler &handler) {
      auto total = sycl::reduction(sum, sycl::plus<double>(),
                                   sycl::property::reduction::initialize_to_identity());
      handler.parallel_for(sycl::range<1>(problem.n), total,
                           [=](sycl::id<1> i, auto &partial) { partial += a[i] * b[i]; });
    });
  });
  problem.check(session.download(sum, 1));
}
