// sycl::reduction, and the launch of a parallel_for that takes reductions.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/reduction_kernel.hpp>
#include <sycl/handler.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>

#include <algorithm>
#include <tuple>

namespace sycl {

namespace property::reduction {
struct initialize_to_identity : detail::property_tag<detail::property_id::initialize_to_identity> {
};
} // namespace property::reduction

namespace detail {

/// Keeps a parameter out of deduction, so that `0` can be the identity of a sum of doubles.
template <class T> using given = std::common_type_t<T>;

/// Tells `(variable, identity, combiner)` from `(variable, combiner, property)`.
template <class Op>
using if_combiner =
    std::enable_if_t<!std::is_convertible_v<Op, property_list> && !is_property_list_v<Op>, int>;

template <int Dimensions, std::size_t Count, class Target, class T, class Op, bool HasIdentity>
auto make_reduction(Target target, const monoid<T, Op, HasIdentity> &operation,
                    const property_list &properties) {
  static_assert(Count != dynamic_extent, "a reduction needs a span whose extent is in its type");
  const bool initialize = properties.has_property<property::reduction::initialize_to_identity>();
  if (initialize && !HasIdentity)
    throw_error(errc::invalid, "reduction: initialize_to_identity needs an identity, and none is "
                               "known for this operation; pass one before the combiner");
  return reduction_variable<T, Op, Dimensions, Count, HasIdentity, Target>{target, operation,
                                                                           initialize};
}

template <class Buffer> auto access_variable(Buffer &variable, handler &group) {
  if (variable.size() != 1)
    throw_error(errc::invalid, "reduction: the buffer must have exactly one element; use a span "
                               "to reduce into an array");
  return variable.template get_access<access_mode::read_write>(group);
}

} // namespace detail

template <class T, class Op>
auto reduction(T *variable, Op combiner, const property_list &properties = {}) {
  return detail::make_reduction<0, 1>(variable, detail::make_monoid<T>(combiner), properties);
}

template <class T, class Op, detail::if_combiner<Op> = 0>
auto reduction(T *variable, const detail::given<T> &identity, Op combiner,
               const property_list &properties = {}) {
  return detail::make_reduction<0, 1>(variable, detail::monoid<T, Op, true>{combiner, identity},
                                      properties);
}

template <class T, std::size_t Extent, class Op>
auto reduction(span<T, Extent> variables, Op combiner, const property_list &properties = {}) {
  return detail::make_reduction<1, Extent>(variables.data(), detail::make_monoid<T>(combiner),
                                           properties);
}

template <class T, std::size_t Extent, class Op, detail::if_combiner<Op> = 0>
auto reduction(span<T, Extent> variables, const detail::given<T> &identity, Op combiner,
               const property_list &properties = {}) {
  return detail::make_reduction<1, Extent>(
      variables.data(), detail::monoid<T, Op, true>{combiner, identity}, properties);
}

template <class T, int Dimensions, class Allocator, class Op>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &group, Op combiner,
               const property_list &properties = {}) {
  return detail::make_reduction<0, 1>(detail::access_variable(variable, group),
                                      detail::make_monoid<T>(combiner), properties);
}

template <class T, int Dimensions, class Allocator, class Op, detail::if_combiner<Op> = 0>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &group,
               const detail::given<T> &identity, Op combiner,
               const property_list &properties = {}) {
  return detail::make_reduction<0, 1>(detail::access_variable(variable, group),
                                      detail::monoid<T, Op, true>{combiner, identity}, properties);
}

namespace detail {

/// Sets a work-group size that divides the range, and suits the group's device.
SHEAF_EXPORT void choose_group_size(handler &group, sheaf::abi::launch_geometry &shape);

/// The launch that runs `items` work-items of a range reduction. `group_bytes` is the size of one
/// group's totals.
inline nd_range<1> shape_of_reduction(handler &group, sheaf::abi::kernel_descriptor *kernel,
                                      std::size_t items, std::size_t group_bytes) {
  const device where = handler_access::get_device(group);
  const std::size_t units = where.get_info<info::device::max_compute_units>();
  // A CPU gets one batch of lanes per group, and enough groups to balance uneven work. A GPU gets
  // as many work-items as it can hold at once.
  const bool is_cpu = where.is_cpu();
  const std::size_t local =
      is_cpu ? handler_access::preferred_group_multiple(group, kernel)
             : std::min<std::size_t>(256, handler_access::max_group_size(group, kernel));
  std::size_t groups =
      units *
      (is_cpu ? 16
              : std::max<std::size_t>(handler_access::resident_items(group, kernel) / local, 1));

  // One group combines all the totals, so large variables get fewer groups.
  constexpr std::size_t totals_budget = 256 * 1024;
  groups = std::min(groups, std::max(units, totals_budget / std::max<std::size_t>(group_bytes, 1)));
  groups = std::min(groups, items == 0 ? 1 : (items - 1) / local + 1);
  return {groups * local, local};
}

template <class Work, class Arguments, std::size_t... Positions>
auto make_reduction_body(const Work &work, const Arguments &arguments,
                         std::index_sequence<Positions...> positions) {
  return reduction_body<Work, decltype(positions),
                        std::decay_t<std::tuple_element_t<Positions, Arguments>>...>{
      {std::get<Positions>(arguments)}..., work};
}

/// The last argument is the kernel. `Work` takes it and `how`.
template <template <int, class> class Work, int Dimensions, class How, class... Arguments>
auto make_reduction_body(const How &how, const Arguments &...arguments) {
  constexpr std::size_t variables = sizeof...(Arguments) - 1;
  const std::tuple<const Arguments &...> all(arguments...);
  using kernel = std::tuple_element_t<variables, std::tuple<Arguments...>>;
  return detail::make_reduction_body(Work<Dimensions, kernel>{std::get<variables>(all), how}, all,
                                     std::make_index_sequence<variables>());
}

template <class Name, int Dimensions, class... Arguments>
void launch_reduction(handler &group, range<Dimensions> extent, Arguments &&...arguments) {
  std::size_t items = 1;
  for (int d = 0; d < Dimensions; ++d)
    if (__builtin_mul_overflow(items, extent[d], &items))
      throw_error(errc::nd_range, "parallel_for: the range has more work-items than size_t holds");

  const auto body =
      detail::make_reduction_body<range_reduction_work, Dimensions>(extent, arguments...);
  using body_type = std::remove_const_t<decltype(body)>;
  const nd_range<1> shape =
      shape_of_reduction(group, describe_kernel<Name, kernel_kind::nd_range, 1, body_type>(), items,
                         body_type::group_bytes);
  handler_access::launch<Name>(group, shape, body,
                               body_type::scratch_bytes(shape.get_group_range().size()));
}

template <class Name, int Dimensions, class... Arguments>
void launch_reduction(handler &group, nd_range<Dimensions> extent, Arguments &&...arguments) {
  if (extent.get_local_range()[0] == automatic_group_size) {
    sheaf::abi::launch_geometry shape =
        geometry_of(extent.get_global_range(), extent.get_local_range(), extent.get_offset());
    choose_group_size(group, shape);
    range<Dimensions> chosen = extent.get_local_range();
    for (int d = 0; d < Dimensions; ++d) chosen[d] = shape.local_size[Dimensions - 1 - d];
    extent = {extent.get_global_range(), chosen, extent.get_offset()};
  }
  bool is_empty = false;
  range<Dimensions> one_group = extent.get_local_range();
  for (int d = 0; d < Dimensions; ++d) {
    is_empty |= extent.get_global_range()[d] == 0;
    one_group[d] = std::max<std::size_t>(one_group[d], 1);
  }
  if (is_empty) extent = {one_group, one_group};

  const std::size_t groups = extent.get_group_range().size();
  if (groups > std::numeric_limits<std::uint32_t>::max())
    throw_error(errc::nd_range, "parallel_for: a reduction takes fewer than 2^32 work-groups; use "
                                "larger groups, or a plain range");
  const auto body =
      detail::make_reduction_body<nd_range_reduction_work, Dimensions>(is_empty, arguments...);
  handler_access::launch<Name>(group, extent, body, body.scratch_bytes(groups));
}

} // namespace detail
} // namespace sycl
