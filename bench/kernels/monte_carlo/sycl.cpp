#include "support/sycl_session.hpp"

#include "problem.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const monte_carlo problem(session.size());
  const int days = problem.days;
  float *payoffs = session.output<float>(problem.groups);
  const sycl::nd_range<1> grid = bench::covering(problem.paths, monte_carlo::group_size);

  session.measure(problem.work(), [&] {
    session.queue.parallel_for(grid, [=](sycl::nd_item<1> item) {
      std::uint64_t state = monte_carlo::seed(item.get_global_id(0));
      float price = 1, total = 0;
      for (int day = 0; day < days; ++day) {
        const float radius = sycl::sqrt(-2 * sycl::log(monte_carlo::uniform(state)));
        const float normal = radius * sycl::cos(monte_carlo::two_pi * monte_carlo::uniform(state));
        price *= sycl::exp(monte_carlo::drift + monte_carlo::volatility * normal);
        total += price;
      }
      const float payoff = sycl::fmax(total / static_cast<float>(days) - 1, 0.0f);
      const float sum = sycl::reduce_over_group(item.get_group(), payoff, sycl::plus<float>());
      if (item.get_local_id(0) == 0) payoffs[item.get_group(0)] = sum;
    });
  });
  problem.check(session.download(payoffs, problem.groups));
}
