#include "libraries/math/sparse/kernels.hpp"

namespace sheaf::math::sparse {
namespace {

using std::int64_t;

template <class T> struct factors {
  explicit factors(const equation &work)
      : alpha(narrowed<T>(work.alpha.value)), beta(narrowed<T>(work.beta.value)),
        alpha_in_usm(static_cast<const T *>(work.alpha.usm)),
        beta_in_usm(static_cast<const T *>(work.beta.usm)) {}

  /// With a beta of 0, `result` may hold anything.
  void store(T sum, T &result) const {
    const T scaled = times(alpha_in_usm ? *alpha_in_usm : alpha, sum);
    const T kept = beta_in_usm ? *beta_in_usm : beta;
    if (kept == T())
      result = scaled;
    else
      result = scaled + times(kept, result);
  }

  T alpha, beta;
  const T *alpha_in_usm, *beta_in_usm;
};

/// The commonest product has a kernel with no strides and no choices.
template <class T, class Index> struct csr_times_vector {
  kernel_array<const Index> starts, columns;
  kernel_array<const T> values, x;
  kernel_array<T> y;
  factors<T> scale;
  Index base;

  void operator()(sycl::id<1> row) const {
    const Index *const column = columns.get();
    const T *const value = values.get(), *const source = x.get();
    const int64_t end = starts.get()[row + 1] - base, offset = base;
    T sum{};
    for (int64_t place = starts.get()[row] - base; place < end; ++place)
      sum += times(value[place], source[column[place] - offset]);
    scale.store(sum, y.get()[row]);
  }
};

/// Each work-item makes one element of the result.
template <class T> struct view_times_matrix {
  kernel_array<const std::byte> starts, columns;
  kernel_array<const T> values, x;
  kernel_array<T> y;
  const index_header *index;
  factors<T> scale;
  grids dense;
  int64_t base;
  bool is_wide, is_conjugated, has_unit_diagonal;

  void operator()(sycl::id<2> item) const {
    const int64_t row = dense.y.is_row_major ? item[0] : item[1];
    const int64_t side = dense.y.is_row_major ? item[1] : item[0];
    const T *const value = values.get(), *const source = x.get() + side * dense.x.column_stride();
    const auto x_at = [&](int64_t column) {
      return conjugate_if(dense.x.is_conjugated, source[column * dense.x.row_stride()]);
    };

    T sum = has_unit_diagonal ? x_at(row) : T();
    if (index) {
      const index_header entries = *index;
      if (!entries.starts) return;
      for (int64_t next = entries.starts[row], end = entries.starts[row + 1]; next < end; ++next) {
        const int64_t place = entries.places[next];
        const T entry = conjugate_if(is_conjugated != (place < 0), value[std::max(place, ~place)]);
        sum += times(entry, x_at(entries.columns[next]));
      }
    } else {
      const void *const start = starts.get(), *const column = columns.get();
      const int64_t end = index_at(start, is_wide, row + 1) - base;
      for (int64_t place = index_at(start, is_wide, row) - base; place < end; ++place)
        sum += times(value[place], x_at(index_at(column, is_wide, place) - base));
    }
    scale.store(sum, y.get()[row * dense.y.row_stride() + side * dense.y.column_stride()]);
  }
};

/// Work-item i sums every `items`th term, from term i.
template <class T> struct partial_sums {
  kernel_array<const T> x, y;
  kernel_array<T> sums;
  int64_t length, items;
  bool has_x;

  void operator()(sycl::id<1> item) const {
    T sum{};
    for (int64_t i = item[0]; i < length; i += items)
      sum += has_x ? times(conjugate_if(true, x.get()[i]), y.get()[i]) : y.get()[i];
    sums.get()[item] = sum;
  }
};

} // namespace

sycl::event launch_product(sycl::queue &queue, const shape &size, const arrays &data,
                           const index_header *index, const equation &work, const grids &dense,
                           const events &dependencies) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(dependencies);
    with_type(size.type, [&]<class T>(T) {
      const kernel_array<const T> values(group, data.values), x(group, work.x.data);
      const kernel_array<T> y(group, work.y.data);
      const auto launch_plain = [&]<class Index>(Index base) {
        group.parallel_for(
            sycl::range<1>(dense.y.rows),
            csr_times_vector<T, Index>{
                {group, data.rows}, {group, data.columns}, values, x, y, factors<T>(work), base});
      };
      if (!index && work.columns == 1 && dense.x.row_stride() == 1 && dense.y.row_stride() == 1 &&
          !dense.x.is_conjugated)
        return size.has_wide_indices ? launch_plain(static_cast<int64_t>(size.base))
                                     : launch_plain(static_cast<std::int32_t>(size.base));

      const std::size_t rows = dense.y.rows, columns = dense.y.columns;
      group.parallel_for(dense.y.is_row_major ? sycl::range(rows, columns)
                                              : sycl::range(columns, rows),
                         view_times_matrix<T>{{group, index ? operand() : data.rows},
                                              {group, index ? operand() : data.columns},
                                              values,
                                              x,
                                              y,
                                              index,
                                              factors<T>(work),
                                              dense,
                                              static_cast<int64_t>(size.base),
                                              size.has_wide_indices,
                                              conjugates(work.seen.op, size.type),
                                              work.seen.diagonal == diag::unit});
    });
  });
}

sycl::event launch_dot(sycl::queue &queue, value_type type, int64_t length, const operand &x,
                       const operand &y, const operand &result, const events &dependencies) {
  constexpr int64_t terms_per_item = 64;
  const auto release = [&](void *memory) { sycl::free(memory, queue); };
  // Freed memory outlives the commands that use it.
  std::unique_ptr<void, decltype(release)> earlier(nullptr, release);
  events last = dependencies;
  for (bool is_first = true;; is_first = false) {
    const int64_t items = std::max<int64_t>((length + terms_per_item - 1) / terms_per_item, 1);
    decltype(earlier) sums(
        items == 1 ? nullptr : sycl::malloc_device(items * bytes_of(type), queue), release);
    if (items != 1 && !sums)
      throw oneapi::mkl::device_bad_alloc("sparse", "gemvdot", queue.get_device());
    last = {queue.submit([&](sycl::handler &group) {
      group.depends_on(last);
      with_type(type, [&]<class T>(T) {
        group.parallel_for(sycl::range<1>(items),
                           partial_sums<T>{{group, is_first ? x : operand()},
                                           {group, is_first ? y : operand(earlier.get())},
                                           {group, items == 1 ? result : operand(sums.get())},
                                           length,
                                           items,
                                           is_first});
      });
    })};
    if (items == 1) return last[0];
    earlier.reset(sums.release());
    length = items;
  }
}

} // namespace sheaf::math::sparse
