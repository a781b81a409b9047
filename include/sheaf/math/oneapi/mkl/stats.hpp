// oneMKL's summary statistics: the sums, moments and extremes of each dimension of a data set.
#pragma once

#include <oneapi/mkl/detail/operand.hpp>
#include <oneapi/mkl/exceptions.hpp>

namespace oneapi::mkl::stats {

/// In `row_major`, each dimension's observations are next to one another.
enum class layout { row_major, col_major };
enum class method { fast, one_pass };

namespace detail {

using sheaf::math::events;
using sheaf::math::kernel_array;
using sheaf::math::operand;

template <class Array> struct array_traits;
template <class T> struct array_traits<T *> {
  using element = std::remove_const_t<T>;
  using indices = std::int64_t *;
  static T *none() { return nullptr; }
};
template <class T> struct array_traits<sycl::buffer<T>> {
  using element = T;
  using indices = sycl::buffer<std::int64_t>;
  static sycl::buffer<T> none() { return sycl::range<1>(0); }
};

template <class Array> using indices_for = typename array_traits<Array>::indices;
/// Keeps a parameter out of deduction.
template <class T> using same = typename std::enable_if<true, T>::type;
template <class Array> Array none() { return array_traits<Array>::none(); }

} // namespace detail

template <layout Layout, class Array> struct dataset {
  explicit dataset(std::int64_t n_dims, std::int64_t n_observations, Array observations,
                   Array weights = detail::none<Array>(),
                   detail::indices_for<Array> indices = detail::none<detail::indices_for<Array>>())
      : n_dims(n_dims), n_observations(n_observations), observations(observations),
        weights(weights), indices(indices) {}

  std::int64_t n_dims, n_observations;
  Array observations, weights;
  /// A dimension whose element is 0 is left out.
  detail::indices_for<Array> indices;
};

template <layout Layout = layout::row_major, class Array>
dataset<Layout, Array>
make_dataset(std::int64_t n_dims, std::int64_t n_observations, Array observations,
             detail::same<Array> weights = detail::none<Array>(),
             detail::indices_for<Array> indices = detail::none<detail::indices_for<Array>>()) {
  return dataset<Layout, Array>(n_dims, n_observations, observations, weights, indices);
}

namespace detail {

enum class centre { zero, given, mean };
enum class summary { sums, moments, extremes };

/// A work-group takes a dimension. Result k is for the power k + 1, or they are the two extremes.
template <class T> struct summary_kernel {
  kernel_array<const T> observations, weights, means;
  kernel_array<const std::int64_t> indices;
  std::array<kernel_array<T>, 4> results;
  std::size_t count, dimension_stride, observation_stride;
  centre about;
  summary wanted;

  void operator()(sycl::nd_item<1> item) const {
    const std::size_t dimension = item.get_group(0);
    if (indices.get() && indices.get()[dimension] == 0) return;
    const T *const values = observations.get() + dimension * dimension_stride;
    const auto total = [&](T initial, auto combine, auto term) {
      for (std::size_t i = item.get_local_id(0); i < count; i += item.get_local_range(0))
        initial = combine(initial, term(values[i * observation_stride], i));
      return sycl::reduce_over_group(item.get_group(), initial, combine);
    };
    const auto sum = [&](T middle, int power) {
      return total(0, sycl::plus<T>(), [&](T value, std::size_t i) {
        T term = weights.get() ? weights.get()[i] : 1;
        for (int k = 0; k < power; ++k) term *= value - middle;
        return term;
      });
    };
    const auto store = [&](int which, T value) {
      if (results[which].get() && item.get_local_id(0) == 0)
        results[which].get()[dimension] = value;
    };

    if (wanted == summary::extremes) {
      const auto itself = [](T value, std::size_t) { return value; };
      store(0, total(values[0], sycl::minimum<T>(), itself));
      store(1, total(values[0], sycl::maximum<T>(), itself));
      return;
    }
    const T weight = weights.get() ? sum(0, 0) : T(count);
    T middle = about == centre::given ? means.get()[dimension] : 0;
    if (about == centre::mean) middle = sum(0, 1) / weight;
    for (int power = 1; power <= 4; ++power)
      if (results[power - 1].get())
        store(power - 1, sum(middle, power) / (wanted == summary::moments ? weight : 1));
  }
};

template <layout Layout, class Array>
sycl::event summarise(const char *name, sycl::queue &queue, const dataset<Layout, Array> &data,
                      summary wanted, centre about, const operand &means,
                      const std::array<operand, 4> &results, const events &dependencies) {
  using T = typename array_traits<Array>::element;
  static_assert(std::is_floating_point_v<T>, "statistics are for float and double");
  const auto require = [&](bool holds, const std::string &cause) {
    if (!holds) throw invalid_argument("stats", name, cause);
  };
  // Tells whether the array is given.
  const auto check = [&](const char *what, const operand &array, std::size_t length,
                         std::size_t element_bytes = sizeof(T)) {
    if (!array.buffer || array.buffer->size() == 0) return array.first != nullptr;
    require(array.buffer->size() / element_bytes >= length, what + std::string(" is too short"));
    return true;
  };
  require(data.n_dims > 0 && data.n_observations > 0 &&
              data.n_dims <= PTRDIFF_MAX / data.n_observations,
          "n_dims and n_observations must be greater than 0, and their product must fit");
  const std::size_t dimensions = data.n_dims, count = data.n_observations;
  require(check("observations", data.observations, dimensions * count),
          "there are no observations");
  check("weights", data.weights, count);
  check("indices", data.indices, dimensions, sizeof(std::int64_t));
  require(check("mean", means, dimensions) || about != centre::given, "mean is not given");
  bool has_result = false;
  for (const operand &each : results) has_result |= check("a result", each, dimensions);
  require(has_result, "no array is given for a result");

  const std::size_t width = std::min<std::size_t>(
      256, queue.get_device().get_info<sycl::info::device::max_work_group_size>());
  constexpr bool by_rows = Layout == layout::row_major;
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(dependencies);
    group.parallel_for(
        sycl::nd_range<1>(dimensions * width, width),
        summary_kernel<T>{
            {group, data.observations},
            {group, data.weights},
            {group, means},
            {group, data.indices},
            {{{group, results[0]}, {group, results[1]}, {group, results[2]}, {group, results[3]}}},
            count,
            by_rows ? count : 1,
            by_rows ? 1 : dimensions,
            about,
            wanted});
  });
}

} // namespace detail

#define SHEAF_STATS_LIST(...) __VA_ARGS__
#define SHEAF_STATS_ARRAY detail::same<Array>
#define SHEAF_STATS_OPTIONAL(name) SHEAF_STATS_ARRAY name = detail::none<Array>()
// `before` and `after` are the parameters on either side of the data set.
#define SHEAF_STATS_ROUTINE(name, before, after, wanted, about, means, ...)                        \
  template <method = method::fast, layout Layout, class Array>                                     \
  sycl::event name(sycl::queue &queue, SHEAF_STATS_LIST before const dataset<Layout, Array> &data, \
                   SHEAF_STATS_LIST after, const detail::events &dependencies = {}) {              \
    return detail::summarise(#name, queue, data, detail::summary::wanted, detail::centre::about,   \
                             means, {{__VA_ARGS__}}, dependencies);                                \
  }
#define SHEAF_STATS_POWERS(kind)                                                                   \
  SHEAF_STATS_ROUTINE(raw_##kind, (),                                                              \
                      (SHEAF_STATS_ARRAY first, SHEAF_STATS_OPTIONAL(second),                      \
                       SHEAF_STATS_OPTIONAL(third), SHEAF_STATS_OPTIONAL(fourth)),                 \
                      kind##s, zero, {}, first, second, third, fourth)                             \
  SHEAF_STATS_CENTRAL(kind, (), mean, {})                                                          \
  SHEAF_STATS_CENTRAL(kind, (SHEAF_STATS_ARRAY means, ), given, means)
#define SHEAF_STATS_CENTRAL(kind, before, about, means)                                            \
  SHEAF_STATS_ROUTINE(                                                                             \
      central_##kind, before,                                                                      \
      (SHEAF_STATS_ARRAY second, SHEAF_STATS_OPTIONAL(third), SHEAF_STATS_OPTIONAL(fourth)),       \
      kind##s, about, means, {}, second, third, fourth)

SHEAF_STATS_POWERS(sum)
SHEAF_STATS_POWERS(moment)
SHEAF_STATS_ROUTINE(mean, (), (SHEAF_STATS_ARRAY means), moments, zero, {}, means)
SHEAF_STATS_ROUTINE(min, (), (SHEAF_STATS_ARRAY least), extremes, zero, {}, least)
SHEAF_STATS_ROUTINE(max, (), (SHEAF_STATS_ARRAY most), extremes, zero, {}, {}, most)
SHEAF_STATS_ROUTINE(min_max, (), (SHEAF_STATS_ARRAY least, SHEAF_STATS_ARRAY most), extremes, zero,
                    {}, least, most)

#undef SHEAF_STATS_CENTRAL
#undef SHEAF_STATS_POWERS
#undef SHEAF_STATS_ROUTINE
#undef SHEAF_STATS_OPTIONAL
#undef SHEAF_STATS_ARRAY
#undef SHEAF_STATS_LIST

} // namespace oneapi::mkl::stats
