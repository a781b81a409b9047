#include "support/sycl_session.hpp"

#include "problem.hpp"

static float normal(float x) {
  return 0.5f + 0.5f * sycl::erf(x * black_scholes::inverse_root_two);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const black_scholes problem(session.size());
  const int n = problem.n;
  const float rate = problem.rate, volatility = problem.volatility;
  const float *spot = session.upload(problem.spot), *strike = session.upload(problem.strike);
  const float *years = session.upload(problem.years);
  float *call = session.output<float>(n), *put = session.output<float>(n);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(
        bench::covering(n, black_scholes::group_size), [=](sycl::nd_item<1> item) {
          const int i = item.get_global_id(0);
          if (i >= n) return;
          const float s = spot[i], k = strike[i], t = years[i];
          const float spread = volatility * sycl::sqrt(t);
          const float d = (sycl::log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
          const float discounted = k * sycl::exp(-rate * t);
          const float first = normal(d), second = normal(d - spread);
          call[i] = s * first - discounted * second;
          put[i] = discounted * (1.0f - second) - s * (1.0f - first);
        });
  });
  problem.check(session.download(call, n), session.download(put, n));
}
