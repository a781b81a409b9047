// Accessors to buffers from command groups, and SYCL 1.2.1's spellings of the other two kinds.
#pragma once

#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor : public detail::accessor_interface<detail::buffer_view_of<DataT, Dimensions>,
                                                   detail::accessed_value<DataT, AccessMode>,
                                                   Dimensions, AccessMode> {
  using base = typename accessor::accessor_interface;
  using view = detail::buffer_view_of<DataT, Dimensions>;
  static constexpr int rank = detail::at_least_1d(Dimensions);
  using source = detail::accessible_buffer<DataT, rank, AccessMode>;
  template <class Tag> using if_tag = detail::if_tag_for<Tag, AccessMode>;

public:
  template <access::decorated Form>
  using accessor_ptr = multi_ptr<typename base::value_type, detail::space_of(AccessTarget), Form>;

  accessor() = default;

  // Placeholders.
  template <class T, class AllocatorT>
  accessor(buffer<T, rank, AllocatorT> &data, const property_list &properties = {})
      : accessor(nullptr, data, default_window(data), {}, properties) {}
  accessor(source data, range<rank> window, const property_list &properties = {})
      : accessor(nullptr, data, window, {}, properties) {}
  accessor(source data, range<rank> window, id<rank> offset, const property_list &properties = {})
      : accessor(nullptr, data, window, offset, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, Tag, const property_list &properties = {})
      : accessor(nullptr, data, default_window(data), {}, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, range<rank> window, Tag, const property_list &properties = {})
      : accessor(nullptr, data, window, {}, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, range<rank> window, id<rank> offset, Tag,
           const property_list &properties = {})
      : accessor(nullptr, data, window, offset, properties) {}

  // Part of a command group.
  accessor(source data, handler &group, const property_list &properties = {})
      : accessor(&group, data, default_window(data), {}, properties) {}
  accessor(source data, handler &group, range<rank> window, const property_list &properties = {})
      : accessor(&group, data, window, {}, properties) {}
  accessor(source data, handler &group, range<rank> window, id<rank> offset,
           const property_list &properties = {})
      : accessor(&group, data, window, offset, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, handler &group, Tag, const property_list &properties = {})
      : accessor(&group, data, default_window(data), {}, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, handler &group, range<rank> window, Tag,
           const property_list &properties = {})
      : accessor(&group, data, window, {}, properties) {}
  template <class Tag, if_tag<Tag> = 0>
  accessor(source data, handler &group, range<rank> window, id<rank> offset, Tag,
           const property_list &properties = {})
      : accessor(&group, data, window, offset, properties) {}

  accessor(const accessor &other) noexcept : base(other) {
    if (!sheaf::on_device()) this->point_at(detail::bind_copied_accessor(this->identity()));
  }
  accessor &operator=(const accessor &) = default;

  template <class T, access_mode Mode, access::placeholder Placeholder,
            std::enable_if_t<(std::is_same_v<T, DataT> && Mode == AccessMode) ||
                                 detail::access_converts<T, Mode, DataT, AccessMode>,
                             int> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder> &other) noexcept {
    static_cast<view &>(*this) = other;
  }

  const accessor &operator=(const typename base::assigned_value &value) const {
    *this->first() = value;
    return *this;
  }

  void swap(accessor &other) noexcept { std::swap(*this, other); }

  bool is_placeholder() const {
    return (this->access_request().flags & detail::access_is_placeholder) != 0;
  }

  /// The buffer's first element, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    typename base::value_type *const start = this->buffer_start();
    if constexpr (AccessTarget == target::host_task)
      return start;
    else
      return accessor_ptr<access::decorated::legacy>(start);
  }
  template <access::decorated Form> accessor_ptr<Form> get_multi_ptr() const noexcept {
    return accessor_ptr<Form>(this->buffer_start());
  }

private:
  static range<rank> default_window(source data) {
    return detail::default_window<Dimensions>(data.whole);
  }

  accessor(handler *group, source data, range<rank> window, id<rank> offset,
           const property_list &properties) {
    std::uint32_t flags = 0;
    if (AccessTarget == target::host_task) flags |= detail::access_from_host;
    if (!group) flags |= detail::access_is_placeholder;
    this->describe(data, window, offset, properties, flags);
    if (group) this->point_at(detail::require_access(*group, this->access_request()));
  }
};

// The guides that end in a property_list are for arguments in braces.
#define SHEAF_ACCESSOR_GUIDE(...)                                                                  \
  ->accessor<T, D, detail::deduced_access<T, __VA_ARGS__>::mode,                                   \
             detail::deduced_access<T, __VA_ARGS__>::where>
template <class T, int D, class A, class... Rest>
accessor(buffer<T, D, A>, Rest &&...) SHEAF_ACCESSOR_GUIDE(std::decay_t<Rest>...);
template <class T, int D, class A, class P>
accessor(buffer<T, D, A>, P &&, property_list &&) SHEAF_ACCESSOR_GUIDE(std::decay_t<P>);
template <class T, int D, class A, class P, class Q>
accessor(buffer<T, D, A>, P &&, Q &&, property_list &&) SHEAF_ACCESSOR_GUIDE(std::decay_t<Q>);
template <class T, int D, class A, class P, class Q, class R>
accessor(buffer<T, D, A>, P &&, Q &&, R &&, property_list &&) SHEAF_ACCESSOR_GUIDE(std::decay_t<R>);
template <class T, int D, class A, class P, class Q, class R, class S>
accessor(buffer<T, D, A>, P &&, Q &&, R &&, S &&, property_list &&)
    SHEAF_ACCESSOR_GUIDE(std::decay_t<S>);
#undef SHEAF_ACCESSOR_GUIDE

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::host_buffer, IsPlaceholder>
    : public host_accessor<DataT, Dimensions, AccessMode> {
  using base = host_accessor<DataT, Dimensions, AccessMode>;

public:
  using base::base;
  using base::operator=;

  bool is_placeholder() const { return false; }
};

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_accessor_base<DataT, Dimensions, AccessMode> {
  using base = typename accessor::local_accessor_base;

public:
  using base::base;

  const accessor &operator=(const typename base::assigned_value &value) const {
    *this->first() = value;
    return *this;
  }
};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, Placeholder>>
    : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder Placeholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>>
    : sycl::detail::accessor_hash {};
