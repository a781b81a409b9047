// What a program has set on a descriptor, and the transforms that follow from it.
#pragma once

#include "libraries/math/dft/layout.hpp"

#include <oneapi/mkl/dft.hpp>

namespace sheaf::math::dft {

/// One direction of a descriptor. Of the dimensions of length 1, only the last is kept.
struct problem {
  direction way;
  bool is_double, is_real, is_split, is_in_place, may_destroy_input;
  double scale;
  layout input, output;

  std::size_t real_bytes() const noexcept { return is_double ? sizeof(double) : sizeof(float); }
  bool is_forward() const noexcept { return way == direction::forward; }
  /// Its counts are the transform's lengths.
  const layout &forward_domain() const noexcept { return is_forward() ? input : output; }
  const layout &backward_domain() const noexcept { return is_forward() ? output : input; }
  /// Whether a library that is given the input itself would spoil it, or overwrite it too soon.
  bool must_pack_input(bool packs_output) const;
};

/// The setters and getters throw what the specification asks of `set_value` and `get_value`.
class configuration {
public:
  configuration(bool is_double, bool is_real, std::vector<std::int64_t> lengths);
  bool operator==(const configuration &) const = default;

  void set_choice(config_param which, int value);
  void set_integer(config_param which, std::int64_t value);
  void set_scale(config_param which, double value);
  void set_strides(config_param which, const std::vector<std::int64_t> &value);
  int choice(config_param which) const;
  std::vector<std::int64_t> integers(config_param which) const;
  double scale(config_param which) const;

  std::size_t rank() const noexcept { return m_lengths.size(); }
  /// Zero for no limit.
  std::int64_t thread_limit() const noexcept { return m_thread_limit; }
  bool has_external_workspace() const noexcept { return m_has_external_workspace; }
  problem problem_for(direction way) const;

private:
  enum class side { forward_domain, backward_domain };

  std::vector<std::int64_t> default_strides(side domain) const;
  layout layout_of(side domain, config_param by_role) const;
  std::vector<std::int64_t> counts_in(side domain) const;

  bool m_is_double, m_is_real;
  std::vector<std::int64_t> m_lengths;
  std::int64_t m_batch = 1, m_thread_limit = 0;
  std::int64_t m_forward_distance = 0, m_backward_distance = 0;
  double m_forward_scale = 1, m_backward_scale = 1;
  bool m_has_external_workspace = false;
  /// Only those that the program has set.
  std::map<config_param, int> m_choices;
  /// Either FWD_ and BWD_STRIDES, or INPUT_ and OUTPUT_STRIDES.
  std::map<config_param, std::vector<std::int64_t>> m_strides;
  /// Strides of one kind have replaced those of the other, so defaults would be a guess.
  bool m_has_dropped_strides = false;
};

} // namespace sheaf::math::dft
