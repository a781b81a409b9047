#include "support/cuda_session.cuh"

#include "problem.hpp"

__device__ float normal(float x) { return 0.5f + 0.5f * erff(x * black_scholes::inverse_root_two); }

__global__ void price(const float *__restrict__ spot, const float *__restrict__ strike,
                      const float *__restrict__ years, float *__restrict__ call,
                      float *__restrict__ put, float rate, float volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float s = spot[i], k = strike[i], t = years[i];
  const float spread = volatility * sqrtf(t);
  const float d = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  const float discounted = k * expf(-rate * t);
  const float first = normal(d), second = normal(d - spread);
  call[i] = s * first - discounted * second;
  put[i] = discounted * (1.0f - second) - s * (1.0f - first);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const black_scholes problem(session.size());
  const int n = problem.n, block = black_scholes::group_size;
  const float *spot = session.upload(problem.spot), *strike = session.upload(problem.strike);
  const float *years = session.upload(problem.years);
  float *call = session.output<float>(n), *put = session.output<float>(n);

  session.measure(problem.work(), [&] {
    price<<<bench::groups_for(n, block), block, 0, session.stream>>>(
        spot, strike, years, call, put, problem.rate, problem.volatility, n);
  });
  problem.check(session.download(call, n), session.download(put, n));
}
