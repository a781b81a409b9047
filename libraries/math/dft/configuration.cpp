#include "libraries/math/dft/configuration.hpp"

#include "libraries/math/common/call.hpp"

#include <algorithm>

namespace sheaf::math::dft {
namespace {

using enum config_param;
using oneapi::mkl::dft::config_value;

constexpr routine constructing{"dft", "descriptor"}, setting{"dft", "set_value"},
    getting{"dft", "get_value"}, committing{"dft", "commit"};

constexpr std::size_t most_dimensions = 3;
constexpr int internal = static_cast<int>(config_value::WORKSPACE_INTERNAL),
              automatic = static_cast<int>(config_value::WORKSPACE_AUTOMATIC),
              external = static_cast<int>(config_value::WORKSPACE_EXTERNAL);

/// The first is the default. Empty unless `which` is a choice that can be set.
std::vector<int> choices_for(config_param which) {
  switch (which) {
  case COMPLEX_STORAGE: return {DFTI_COMPLEX_COMPLEX, DFTI_REAL_REAL};
  case REAL_STORAGE: return {DFTI_REAL_REAL};
  case CONJUGATE_EVEN_STORAGE: return {DFTI_COMPLEX_COMPLEX};
  case PACKED_FORMAT: return {DFTI_CCE_FORMAT};
  case PLACEMENT: return {DFTI_INPLACE, DFTI_NOT_INPLACE};
  case ORDERING: return {DFTI_ORDERED, DFTI_BACKWARD_SCRAMBLED};
  case TRANSPOSE: return {DFTI_NONE};
  case DESTROY_INPUT: return {DFTI_AVOID, DFTI_ALLOW};
  case WORKSPACE: return {DFTI_ALLOW, DFTI_AVOID, internal, automatic, external};
  case WORKSPACE_PLACEMENT: return {automatic, internal, external};
  default: return {};
  }
}

bool is_unimplemented(config_param which, int value) {
  return (which == CONJUGATE_EVEN_STORAGE && value == DFTI_COMPLEX_REAL) ||
         (which == PACKED_FORMAT && value >= DFTI_CCS_FORMAT && value <= DFTI_PERM_FORMAT) ||
         (which == TRANSPOSE && value == DFTI_ALLOW);
}

bool is_by_domain(config_param which) { return which == FWD_STRIDES || which == BWD_STRIDES; }
bool is_by_role(config_param which) { return which == INPUT_STRIDES || which == OUTPUT_STRIDES; }

/// Whether each row of the output lies over the same row of the input, as the libraries need.
bool rows_coincide(const problem &task) {
  if (!task.is_real) return task.input == task.output;
  const layout &reals = task.forward_domain(), &pairs = task.backward_domain();
  for (std::size_t index = 0; index + 1 < reals.axes.size(); ++index)
    if (reals.axes[index].stride != 2 * pairs.axes[index].stride) return false;
  return reals.offset == 2 * pairs.offset && reals.axes.back().stride == 1 &&
         pairs.axes.back().stride == 1 && !pairs.has_overlaps();
}

} // namespace

bool problem::must_pack_input(bool packs_output) const {
  const bool destroys_input = is_real && !is_forward();
  return (destroys_input && (!may_destroy_input || input.has_overlaps())) ||
         (is_in_place && !packs_output && !rows_coincide(*this));
}

configuration::configuration(bool is_double, bool is_real, std::vector<std::int64_t> lengths)
    : m_is_double(is_double), m_is_real(is_real), m_lengths(std::move(lengths)) {
  constructing.require(!m_lengths.empty(), "there are no lengths");
  if (rank() > most_dimensions)
    throw oneapi::mkl::unimplemented("dft", "descriptor", "a transform has at most 3 dimensions");
  layout all;
  for (const std::int64_t length : m_lengths) {
    constructing.require(length > 0, "a length is not positive");
    all.axes.push_back({length, 0});
  }
  constructing.require(all.is_addressable(), "the data would be larger than any memory");
}

void configuration::set_choice(config_param which, int value) {
  const std::vector<int> allowed = choices_for(which);
  setting.require(!allowed.empty(), "the parameter is read-only, or does not take a config_value");
  if (is_unimplemented(which, value))
    throw oneapi::mkl::unimplemented("dft", "set_value",
                                     "results can be neither packed nor transposed");
  setting.require(std::ranges::count(allowed, value) != 0,
                  "the parameter does not take this config_value");
  if (which == WORKSPACE || which == WORKSPACE_PLACEMENT)
    m_has_external_workspace = value == external;
  if (value == allowed.front())
    m_choices.erase(which);
  else
    m_choices[which] = value;
}

void configuration::set_integer(config_param which, std::int64_t value) {
  switch (which) {
  case NUMBER_OF_TRANSFORMS:
    setting.require(value > 0, "NUMBER_OF_TRANSFORMS is not positive");
    m_batch = value;
    return;
  case THREAD_LIMIT:
    setting.require(value >= 0, "THREAD_LIMIT is negative");
    m_thread_limit = value;
    return;
  case FWD_DISTANCE: m_forward_distance = value; return;
  case BWD_DISTANCE: m_backward_distance = value; return;
  case FORWARD_SCALE:
  case BACKWARD_SCALE: return set_scale(which, static_cast<double>(value));
  case TRANSPOSE:
    if (value == 0 || value == 1) value = value ? DFTI_ALLOW : DFTI_NONE;
    [[fallthrough]];
  default:
    setting.require(!choices_for(which).empty() && std::in_range<int>(value),
                    "the parameter is read-only, or does not take an integer");
    set_choice(which, static_cast<int>(value));
  }
}

void configuration::set_scale(config_param which, double value) {
  setting.require(which == FORWARD_SCALE || which == BACKWARD_SCALE,
                  "only a scale takes a floating-point value");
  (which == FORWARD_SCALE ? m_forward_scale : m_backward_scale) = value;
}

void configuration::set_strides(config_param which, const std::vector<std::int64_t> &value) {
  setting.require(is_by_domain(which) || is_by_role(which), "only strides take several values");
  setting.require(value.size() == rank() + 1,
                  "strides are an offset and one value for each dimension");
  if (!m_strides.empty() && is_by_role(m_strides.begin()->first) != is_by_role(which)) {
    m_strides.clear();
    m_has_dropped_strides = true;
  }
  m_strides[which] = value;
}

int configuration::choice(config_param which) const {
  if (which == FORWARD_DOMAIN) return m_is_real ? DFTI_REAL : DFTI_COMPLEX;
  if (which == PRECISION) return m_is_double ? DFTI_DOUBLE : DFTI_SINGLE;
  const std::vector<int> allowed = choices_for(which);
  getting.require(!allowed.empty(), "the parameter's value is of another type");
  const auto found = m_choices.find(which);
  const int value = found == m_choices.end() ? allowed.front() : found->second;
  // The two names of the workspace's place agree.
  if (which == WORKSPACE || which == WORKSPACE_PLACEMENT)
    return m_has_external_workspace ? external : value == external ? allowed.front() : value;
  return value;
}

std::vector<std::int64_t> configuration::integers(config_param which) const {
  if (is_by_domain(which) || is_by_role(which)) {
    if (const auto found = m_strides.find(which); found != m_strides.end()) return found->second;
    const bool has_default = is_by_domain(which) && !m_has_dropped_strides &&
                             (m_strides.empty() || is_by_domain(m_strides.begin()->first));
    if (!has_default) return std::vector<std::int64_t>(rank() + 1);
    return default_strides(which == FWD_STRIDES ? side::forward_domain : side::backward_domain);
  }
  switch (which) {
  case DIMENSION: return {std::ssize(m_lengths)};
  case LENGTHS: return m_lengths;
  case NUMBER_OF_TRANSFORMS: return {m_batch};
  case THREAD_LIMIT: return {m_thread_limit};
  case FWD_DISTANCE: return {m_forward_distance};
  case BWD_DISTANCE: return {m_backward_distance};
  default: return {choice(which)};
  }
}

double configuration::scale(config_param which) const {
  getting.require(which == FORWARD_SCALE || which == BACKWARD_SCALE,
                  "only a scale has a floating-point value");
  return which == FORWARD_SCALE ? m_forward_scale : m_backward_scale;
}

std::vector<std::int64_t> configuration::counts_in(side domain) const {
  std::vector<std::int64_t> counts = m_lengths;
  if (m_is_real && domain == side::backward_domain) counts.back() = counts.back() / 2 + 1;
  return counts;
}

// Real rows are padded as for an in-place transform, whatever the placement.
std::vector<std::int64_t> configuration::default_strides(side domain) const {
  std::vector<std::int64_t> room = counts_in(side::backward_domain), strides(rank() + 1, 1);
  if (m_is_real && domain == side::forward_domain) room.back() *= 2;
  for (std::size_t index = rank() - 1; index > 0; --index)
    strides[index] = strides[index + 1] * room[index];
  strides[0] = 0;
  return strides;
}

layout configuration::layout_of(side domain, config_param by_role) const {
  const bool is_forward = domain == side::forward_domain;
  auto found = m_strides.find(is_forward ? FWD_STRIDES : BWD_STRIDES);
  if (found == m_strides.end()) found = m_strides.find(by_role);
  committing.require(found != m_strides.end() || !m_has_dropped_strides,
                     "INPUT_ and OUTPUT_STRIDES cannot be mixed with FWD_ and BWD_STRIDES");
  const std::vector strides = found == m_strides.end() ? default_strides(domain) : found->second;
  const std::vector counts = counts_in(domain);

  const bool holds_reals = m_is_real ? is_forward : choice(COMPLEX_STORAGE) == DFTI_REAL_REAL;
  layout result{holds_reals ? 1 : 2, strides[0], {}};
  result.axes.push_back({m_batch, is_forward ? m_forward_distance : m_backward_distance});
  for (std::size_t index = 0; index < rank(); ++index)
    if (m_lengths[index] > 1 || index + 1 == rank())
      result.axes.push_back({counts[index], strides[index + 1]});
  // These strides mean nothing, and must not make a layout look unusual.
  if (m_batch == 1) result.axes.front().stride = 0;
  if (result.axes.back().count == 1) result.axes.back().stride = 1;
  committing.require(result.is_addressable(), "the data would be larger than any memory");
  return result;
}

problem configuration::problem_for(direction way) const {
  const bool is_forward = way == direction::forward;
  const side from = is_forward ? side::forward_domain : side::backward_domain,
             to = is_forward ? side::backward_domain : side::forward_domain;
  const bool is_in_place = choice(PLACEMENT) == DFTI_INPLACE;
  return {.way = way,
          .is_double = m_is_double,
          .is_real = m_is_real,
          .is_split = !m_is_real && choice(COMPLEX_STORAGE) == DFTI_REAL_REAL,
          .is_in_place = is_in_place,
          .may_destroy_input = is_in_place || choice(DESTROY_INPUT) == DFTI_ALLOW,
          .scale = is_forward ? m_forward_scale : m_backward_scale,
          .input = layout_of(from, INPUT_STRIDES),
          .output = layout_of(to, OUTPUT_STRIDES)};
}

} // namespace sheaf::math::dft
