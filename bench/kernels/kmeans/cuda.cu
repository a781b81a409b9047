#include "support/cuda_session.cuh"

#include "problem.hpp"

#include <cfloat>

__global__ void assign(const float *__restrict__ points, const float *__restrict__ centres,
                       int *__restrict__ nearest, int n, int features, int clusters) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float least = FLT_MAX;
  int best = 0;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    float distance = 0;
    for (int f = 0; f < features; ++f) {
      const float apart = points[f * n + i] - centres[cluster * features + f];
      distance += apart * apart;
    }
    if (distance < least) {
      least = distance;
      best = cluster;
    }
  }
  nearest[i] = best;
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const kmeans problem(session.size());
  const int n = problem.n, block = kmeans::group_size;
  const float *points = session.upload(problem.points), *centres = session.upload(problem.centres);
  int *nearest = session.output<int>(n);

  session.measure(problem.work(), [&] {
    assign<<<bench::groups_for(n, block), block, 0, session.stream>>>(
        points, centres, nearest, n, problem.features, problem.clusters);
  });
  problem.check(session.download(nearest, n));
}
