#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const triad problem(session.size());
  const int n = problem.n;
  const double scalar = problem.scalar;
  const double *b = session.upload(problem.b), *c = session.upload(problem.c);
  double *a = session.output<double>(n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(sycl::range<1>(n),
                               [=](sycl::id<1> i) { a[i] = b[i] + scalar * c[i]; });
  });
  problem.check(session.download(a, n));
}
