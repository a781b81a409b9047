#include "libraries/math/dft/host_transform.hpp"

#include <algorithm>

namespace sheaf::math::dft {
namespace {

/// Calls `visit` with each element, in row-major order.
template <class Real, class Visit>
void for_each_element(Real *first, std::span<const axis> axes, int width, const Visit &visit) {
  if (axes.empty()) return visit(std::span(first, width));
  for (std::int64_t index = 0; index < axes[0].count; ++index)
    for_each_element(first + index * axes[0].stride * width, axes.subspan(1), width, visit);
}

} // namespace

host_transform::host_transform(const problem &task)
    : m_task(task), m_inner(task), m_packs_input(task.must_pack_input(false)) {
  if (m_packs_input) {
    m_inner.input = task.input.dense(task.input.width);
    m_inner.is_in_place = false;
  }
  m_plan = make_fftw_plan(m_inner, 1);
}

template <class Real> void host_transform::run_as(Real *input, Real *output) const {
  const layout &from = m_task.input, &to = m_task.output;
  input += from.offset * from.width;
  output += to.offset * to.width;
  std::vector<Real> packed;
  if (m_packs_input) {
    packed.reserve(from.elements() * from.width);
    for_each_element(input, from.axes, from.width, [&](std::span<Real> element) {
      packed.insert(packed.end(), element.begin(), element.end());
    });
  }
  m_plan->run(m_packs_input ? packed.data() : input, output, nullptr, nullptr);
  if (m_task.scale == 1) return;
  for_each_element(output, to.axes, to.width, [&](std::span<Real> element) {
    for (Real &part : element) part *= static_cast<Real>(m_task.scale);
  });
}

void host_transform::run(void *input, void *output) const {
  if (m_task.is_double) return run_as(static_cast<double *>(input), static_cast<double *>(output));
  run_as(static_cast<float *>(input), static_cast<float *>(output));
}

} // namespace sheaf::math::dft
