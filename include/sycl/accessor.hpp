// Accessors to buffers from command groups, and SYCL 1.2.1's spellings of the other two kinds.
#pragma once

#include <sycl/ext/oneapi/accessor_property_list.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor : public detail::command_accessor_base<DataT, Dimensions, AccessMode> {
  using base = detail::command_accessor_base<DataT, Dimensions, AccessMode>;
  using element = detail::accessed_value<DataT, AccessMode>;
  static constexpr int rank = detail::at_least_1d(Dimensions);
  using view = detail::buffer_view<rank>;
  using source = detail::accessible_buffer<element, rank>;
  using tag = detail::tag_of_mode<AccessMode>;
  static constexpr unsigned promises = detail::promises_in(IsPlaceholder);
  using list = std::conditional_t<promises == 0, property_list, detail::promising_list<promises>>;
  static_assert(AccessMode == access_mode::read || !std::is_const_v<DataT>,
                "an accessor to const elements must have access_mode::read");
  static_assert(AccessTarget < target::image,
                "target::image_array is not supported, and the other images need sycl/sycl.hpp");

public:
  template <access::decorated Form>
  using accessor_ptr = multi_ptr<element, detail::space_of(AccessTarget), Form>;

  accessor() = default;

  // Placeholders.
  template <class T, class AllocatorT, detail::if_accessible<T, element> = 0>
  accessor(buffer<T, rank, AllocatorT> &data, const list &properties = {}) {
    this->open(form, data, nullptr, properties);
  }
  accessor(source data, range<rank> window, const list &properties = {}) {
    this->open(form, data.handle, nullptr, properties, &window);
  }
  accessor(source data, range<rank> window, id<rank> offset, const list &properties = {}) {
    this->open(form, data.handle, nullptr, properties, &window, &offset);
  }
  accessor(source data, tag, const list &properties = {}) {
    this->open(form, data.handle, nullptr, properties);
  }
  accessor(source data, range<rank> window, tag, const list &properties = {}) {
    this->open(form, data.handle, nullptr, properties, &window);
  }
  accessor(source data, range<rank> window, id<rank> offset, tag, const list &properties = {}) {
    this->open(form, data.handle, nullptr, properties, &window, &offset);
  }

  // Part of a command group.
  accessor(source data, handler &group, const list &properties = {}) {
    this->open(form, data.handle, &group, properties);
  }
  accessor(source data, handler &group, range<rank> window, const list &properties = {}) {
    this->open(form, data.handle, &group, properties, &window);
  }
  accessor(source data, handler &group, range<rank> window, id<rank> offset,
           const list &properties = {}) {
    this->open(form, data.handle, &group, properties, &window, &offset);
  }
  accessor(source data, handler &group, tag, const list &properties = {}) {
    this->open(form, data.handle, &group, properties);
  }
  accessor(source data, handler &group, range<rank> window, tag, const list &properties = {}) {
    this->open(form, data.handle, &group, properties, &window);
  }
  accessor(source data, handler &group, range<rank> window, id<rank> offset, tag,
           const list &properties = {}) {
    this->open(form, data.handle, &group, properties, &window, &offset);
  }

  accessor(const accessor &other) noexcept : base(other) { this->bind_copy(sizeof(DataT)); }
  accessor &operator=(const accessor &) = default;

  template <class T, access_mode Mode, access::placeholder Placeholder,
            std::enable_if_t<detail::promises_in(Placeholder) == promises &&
                                 ((std::is_same_v<T, DataT> && Mode == AccessMode) ||
                                  detail::access_converts<T, Mode, DataT, AccessMode>),
                             int> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder> &other) noexcept {
    static_cast<view &>(*this) = other;
  }

  SHEAF_SCALAR_ASSIGNMENTS(accessor)

  void swap(accessor &other) noexcept {
    std::swap(static_cast<view &>(*this), static_cast<view &>(other));
  }

  bool is_placeholder() const { return this->was_made_as_placeholder(); }

  template <class Property, detail::if_compile_time<Property> = 0>
  static constexpr bool has_property() {
    return (promises & Property::sheaf_promise) != 0;
  }
  template <class Property, detail::if_compile_time<Property> = 0>
  static constexpr auto get_property() {
    static_assert(has_property<Property>(), "the accessor was not made with this property");
    return typename Property::template instance<>();
  }
  template <class Property, detail::if_run_time<Property> = 0> bool has_property() const noexcept {
    return view::template has_property<Property>();
  }
  template <class Property, detail::if_run_time<Property> = 0> Property get_property() const {
    return view::template get_property<Property>();
  }

  /// The buffer's first element, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    DataT *const start = static_cast<DataT *>(this->first()) - this->elements_before();
    if constexpr (AccessTarget == target::host_task)
      return static_cast<element *>(start);
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(start);
    else
      return global_ptr<element>(start);
  }
  template <access::decorated Form> accessor_ptr<Form> get_multi_ptr() const noexcept {
    return accessor_ptr<Form>(static_cast<element *>(this->first()) - this->elements_before());
  }

private:
  static constexpr detail::accessor_form form{sizeof(DataT), AccessMode, Dimensions == 0,
                                              AccessTarget == target::host_task};
};

template <class T, int D, class A, class P = detail::braced, class Q = detail::braced,
          class R = detail::braced, class S = detail::braced, class U = detail::braced>
accessor(buffer<T, D, A>, const P & = {}, const Q & = {}, const R & = {}, const S & = {},
         const U & = {}) -> accessor<T, D, detail::deduced_access<T, P, Q, R, S, U>::mode,
                                     detail::deduced_access<T, P, Q, R, S, U>::where,
                                     detail::placeholder_for<P, Q, R, S, U>>;
// DPC++'s `host_accessor` is an `accessor`, and programs declare it as one.
template <class T, int D, access_mode Mode>
accessor(host_accessor<T, D, Mode>) -> accessor<T, D, Mode, target::host_buffer>;

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::host_buffer, IsPlaceholder>
    : public host_accessor<DataT, Dimensions, AccessMode> {
  using base = host_accessor<DataT, Dimensions, AccessMode>;

public:
  using base::base;
  accessor() = default;
  accessor(const base &same) : base(same) {}

  SHEAF_SCALAR_ASSIGNMENTS(accessor)

  bool is_placeholder() const { return false; }
};

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_accessor_base<DataT, Dimensions, AccessMode> {
  using base = typename accessor::local_accessor_base;

public:
  using base::base;

  SHEAF_SCALAR_ASSIGNMENTS(accessor)
};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, Placeholder>>
    : std::true_type {};
template <unsigned Promise, class T, int Dimensions, access_mode Mode, target Target,
          access::placeholder Placeholder>
struct is_property_of<detail::promise_property<Promise>,
                      accessor<T, Dimensions, Mode, Target, Placeholder>>
    : std::bool_constant<(Target < target::local)> {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder Placeholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>>
    : sycl::detail::accessor_hash {};
