#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const nbody problem(session.size());
  const int n = problem.n;
  const body *bodies = session.upload(problem.bodies);
  auto *result = session.output<acceleration>(n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(bench::covering(n, nbody::group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0);
      if (i >= n) return;
      const body self = bodies[i];
      acceleration sum = {0, 0, 0};
      for (int j = 0; j < n; ++j) {
        const body other = bodies[j];
        const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + nbody::softening);
        const float pull = other.mass * inverse * inverse * inverse;
        sum.x += dx * pull;
        sum.y += dy * pull;
        sum.z += dz * pull;
      }
      result[i] = sum;
    });
  });
  problem.check(session.download(result, n));
}
