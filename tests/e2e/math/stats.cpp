// Summary statistics against plain sums.
// BUILD: -O0
#include "check.hpp"
#include "shared_array.hpp"

#include <oneapi/mkl/stats.hpp>

namespace {

namespace stats = oneapi::mkl::stats;
using test::queue;

constexpr int dimensions = 3, count = 777;

float observed(int dimension, int index) { return float(index * index % (11 + dimension)) - 2; }
float weight_of(int index) { return float(index % 3); }

double sum_of(int dimension, double middle, int power, bool is_weighted) {
  double sum = 0;
  for (int i = 0; i < count; ++i)
    sum += (is_weighted ? weight_of(i) : 1) * std::pow(observed(dimension, i) - middle, power);
  return sum;
}

void check_near(double got, double want) {
  if (!(std::abs(got - want) < 1e-4 * (1 + std::abs(want)))) FAIL("got ", got, ", want ", want);
}

void weighted_columns_in_usm() {
  const auto values = test::shared_array<float>(dimensions * count);
  const auto weights = test::shared_array<float>(count), all = test::shared_array<float>(18);
  const auto indices = test::shared_array<std::int64_t>(dimensions);
  for (int i = 0; i < dimensions * count; ++i) values[i] = observed(i % dimensions, i / dimensions);
  for (int i = 0; i < count; ++i) weights[i] = weight_of(i);
  indices[0] = indices[2] = 1;
  const auto data = stats::make_dataset<stats::layout::col_major>(dimensions, count, values.get(),
                                                                  weights.get(), indices.get());
  float *const out = all.get();
  const sycl::event averaged = stats::mean(queue(), data, out);
  stats::central_moment(queue(), out, data, out + 3, nullptr, out + 6, {averaged});
  stats::raw_sum(queue(), data, nullptr, nullptr, out + 9);
  stats::min_max(queue(), data, out + 12, out + 15).wait();
  for (const int d : {0, 2}) {
    const double weight = sum_of(d, 0, 0, true), mean = sum_of(d, 0, 1, true) / weight;
    check_near(out[d], mean);
    check_near(out[3 + d], sum_of(d, mean, 2, true) / weight);
    check_near(out[6 + d], sum_of(d, mean, 4, true) / weight);
    check_near(out[9 + d], sum_of(d, 0, 3, true));
    CHECK(out[12 + d] == -2 && out[15 + d] == (d == 0 ? 7 : 10));
  }
  for (int i = 1; i < 18; i += 3) CHECK_EQ(out[i], 0);
}

void rows_in_buffers() {
  std::vector<float> values(dimensions * count);
  for (int i = 0; i < dimensions * count; ++i) values[i] = observed(i / count, i % count);
  sycl::buffer<float> in(values), squares(dimensions), moments(dimensions), small(2);
  const auto data = stats::make_dataset(dimensions, count, in);
  stats::central_sum(queue(), data, squares);
  stats::raw_moment(queue(), data, moments);
  for (int d = 0; d < dimensions; ++d) {
    const double mean = sum_of(d, 0, 1, false) / count;
    check_near(moments.get_host_access()[d], mean);
    check_near(squares.get_host_access()[d], sum_of(d, mean, 2, false));
  }
  try {
    stats::max(queue(), data, small);
    FAIL("nothing was thrown");
  } catch (const oneapi::mkl::invalid_argument &error) {
    CHECK(std::strstr(error.what(), "too short"));
  }
}

} // namespace

int main() {
  weighted_columns_in_usm();
  rows_in_buffers();
}
