#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const sepia problem(session.size());
  const rgb *image = session.upload(problem.image);
  auto *tinted = session.output<rgb>(problem.n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(sycl::range<1>(problem.n),
                               [=](sycl::id<1> i) { tinted[i] = sepia::tint(image[i]); });
  });
  problem.check(session.download(tinted, problem.n));
}
