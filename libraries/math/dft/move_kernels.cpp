#include "libraries/math/dft/move.hpp"

#include <algorithm>

namespace sheaf::math::dft {
namespace {

/// An axis of both arrays, in reals.
struct step {
  std::int64_t count, from, to;
};

/// The innermost first. Axes that continue one another become one, so dense data is a single row.
std::vector<step> steps_of(const layout &from, const layout &to, int width) {
  std::vector<step> all{{width, 1, 1}}, merged;
  for (std::size_t index = 0; index < from.axes.size(); ++index)
    all.push_back({from.axes[index].count, from.axes[index].stride * from.width,
                   to.axes[index].stride * to.width});
  std::erase_if(all, [](const step &each) { return each.count == 1; });
  std::ranges::sort(all, {}, [](const step &each) { return std::abs(each.to); });
  for (const step &next : all) {
    step *const last = merged.empty() ? nullptr : &merged.back();
    if (last && next.from == last->from * last->count && next.to == last->to * last->count)
      last->count *= next.count;
    else
      merged.push_back(next);
  }
  if (merged.empty()) merged.push_back({1, 1, 1});
  return merged;
}

template <class Real>
void enqueue(sycl::handler &group, const placed &from, const placed &to, int width, Real scale) {
  const kernel_array<const Real> source(group, from.memory);
  const kernel_array<Real> target(group, to.memory);
  const std::int64_t source_start = from.shift + from.where.offset * from.where.width,
                     target_start = to.shift + to.where.offset * to.where.width;
  std::vector<step> steps = steps_of(from.where, to.where, width);
  if (steps.size() == 1 && steps[0].from == 1 && steps[0].to == 1)
    return group.parallel_for(sycl::range<1>(steps[0].count), [=](sycl::id<1> index) {
      (target.get() + target_start)[index] = scale * (source.get() + source_start)[index];
    });

  // The parts of a complex number, three dimensions and the batch.
  std::array<step, 5> axes{};
  const std::size_t rank = std::max<std::size_t>(steps.size(), 3);
  steps.resize(axes.size(), {1, 0, 0});
  std::ranges::copy(steps, axes.begin());
  const sycl::range<3> all(axes[2].count * axes[3].count * axes[4].count, axes[1].count,
                           axes[0].count);
  group.parallel_for(all, [=](sycl::id<3> index) {
    std::int64_t at[5] = {std::int64_t(index[2]), std::int64_t(index[1]), std::int64_t(index[0])};
    if (rank > 3) {
      const std::int64_t rest = at[2] / axes[2].count;
      at[2] %= axes[2].count, at[3] = rest % axes[3].count, at[4] = rest / axes[3].count;
    }
    std::int64_t read = source_start, written = target_start;
#pragma unroll
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      read += at[axis] * axes[axis].from, written += at[axis] * axes[axis].to;
    target.get()[written] = scale * source.get()[read];
  });
}

} // namespace

sycl::event move(sycl::queue &queue, bool is_double, const placed &from, const placed &to,
                 int width, double scale, const events &dependencies) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(dependencies);
    if (is_double)
      enqueue(group, from, to, width, scale);
    else
      enqueue(group, from, to, width, static_cast<float>(scale));
  });
}

} // namespace sheaf::math::dft
