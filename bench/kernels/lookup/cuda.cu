#include "support/cuda_session.cuh"

#include "problem.hpp"

__global__ void look_up(const grid_point *__restrict__ table, const double *__restrict__ energies,
                        double *__restrict__ found, int points, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) found[i] = lookup::interpolate(table, points, energies[i]);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const lookup problem(session.size());
  const int n = problem.n, block = lookup::group_size;
  const grid_point *table = session.upload(problem.table);
  const double *energies = session.upload(problem.energies);
  auto *found = session.output<double>(n);

  session.measure(problem.work(), [&] {
    look_up<<<bench::groups_for(n, block), block, 0, session.stream>>>(table, energies, found,
                                                                       problem.points, n);
  });
  problem.check(session.download(found, n));
}
