// sycl_ext_oneapi_matrix: small matrices that a sub-group holds and multiplies. Every shape works
// on every device. Intel's forms of `joint_matrix_store` and `joint_matrix_apply` are here too, so
// that a program which uses both namespaces finds one function.
#pragma once

#include <sycl/detail/matrix/product.hpp>
#include <sycl/detail/matrix/transfers.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/sub_group.hpp>

// <assert.h> declares this only without NDEBUG.
extern "C" void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((noreturn));

namespace sycl::detail::matrix {

using ext::oneapi::experimental::matrix::use;

template <class T> using storage_t = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

template <class T, use Use, std::size_t Rows, std::size_t Cols>
using fragment_for =
    fragment<storage_t<T>, Rows, Cols,
             Use == use::accumulator ? 2 : (3 + sizeof(storage_t<T>)) / sizeof(storage_t<T>),
             Use == use::b>;

template <class Pointer> inline constexpr bool is_local_v = false;
template <class T, access::decorated Form>
inline constexpr bool is_local_v<multi_ptr<T, access::address_space::local_space, Form>> = true;

/// Takes a multi_ptr, an annotated pointer or a plain one.
template <class T, class Pointer> auto in_memory(Pointer first, std::size_t stride, layout order) {
  if constexpr (std::is_pointer_v<Pointer>) {
    using pointee = std::remove_pointer_t<Pointer>;
    static_assert(std::is_same_v<std::remove_const_t<pointee>, storage_t<T>>,
                  "the pointer must be to the joint_matrix's element type, or to float for tf32");
    return stored<pointee>{first, stride, order};
  } else {
    return matrix::in_memory<T>(first.get(), stride, order);
  }
}

/// The missing work-items' elements would be lost without a word.
inline void require_whole_sub_group() {
  if (sheaf::on_device() &&
      sub_group(private_tag()).get_local_linear_range() != __sheaf_sub_group_max_size())
    __assert_fail("a joint_matrix needs a whole sub-group: make the work-group a multiple of it, "
                  "or ask for a smaller one with reqd_sub_group_size",
                  __FILE__, __LINE__, "joint_matrix");
}

} // namespace sycl::detail::matrix

namespace sycl::ext::oneapi::experimental::matrix {

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout = layout::dynamic>
struct joint_matrix {
  static_assert(std::is_same_v<std::remove_cv_t<Group>, sycl::sub_group>,
                "only a sub_group can hold a joint_matrix");
  static_assert(Rows > 0 && Cols > 0, "a joint_matrix cannot be empty");
  static_assert(Use != use::accumulator || Layout == layout::dynamic,
                "an accumulator's layout is given to each load and store, not in its type");

  joint_matrix() { sycl::detail::matrix::require_whole_sub_group(); }

  sycl::detail::matrix::fragment_for<T, Use, Rows, Cols> sheaf_fragment;
};

/// Heads a function on one matrix, of type `SHEAF_MATRIX`.
#define SHEAF_MATRIX_TEMPLATE(...)                                                                 \
  template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,      \
            __VA_ARGS__>
#define SHEAF_MATRIX joint_matrix<Group, T, Use, Rows, Cols, Layout>
#define SHEAF_ACCUMULATOR_TEMPLATE                                                                 \
  template <class Group, class T, std::size_t Rows, std::size_t Cols, class Pointer>
#define SHEAF_ACCUMULATOR joint_matrix<Group, T, use::accumulator, Rows, Cols>
#define SHEAF_OPERAND_TEMPLATE                                                                     \
  SHEAF_MATRIX_TEMPLATE(class Pointer, std::enable_if_t<Layout != layout::dynamic, int> = 0)

SHEAF_MATRIX_TEMPLATE(class Value)
void joint_matrix_fill(Group, SHEAF_MATRIX &matrix, const Value &value) {
  matrix.sheaf_fragment.assign([&](auto, auto) { return value; });
}

SHEAF_ACCUMULATOR_TEMPLATE
void joint_matrix_load(Group, SHEAF_ACCUMULATOR &matrix, Pointer source, std::size_t stride,
                       layout order) {
  namespace impl = sycl::detail::matrix;
  impl::load<impl::is_local_v<Pointer>>(matrix.sheaf_fragment,
                                        impl::in_memory<T>(source, stride, order));
}

SHEAF_OPERAND_TEMPLATE
void joint_matrix_load(Group, SHEAF_MATRIX &matrix, Pointer source, std::size_t stride) {
  namespace impl = sycl::detail::matrix;
  impl::load<impl::is_local_v<Pointer>>(matrix.sheaf_fragment,
                                        impl::in_memory<T>(source, stride, Layout));
}

SHEAF_ACCUMULATOR_TEMPLATE
void joint_matrix_store(Group, const SHEAF_ACCUMULATOR &matrix, Pointer target, std::size_t stride,
                        layout order) {
  namespace impl = sycl::detail::matrix;
  impl::store(matrix.sheaf_fragment, impl::in_memory<T>(target, stride, order));
}

SHEAF_OPERAND_TEMPLATE
void joint_matrix_store(Group, const SHEAF_MATRIX &matrix, Pointer target, std::size_t stride) {
  namespace impl = sycl::detail::matrix;
  impl::store(matrix.sheaf_fragment, impl::in_memory<T>(target, stride, Layout));
}

template <class Group, class Ta, class Tb, class Tc, class Td, std::size_t M, std::size_t K,
          std::size_t N, layout LayoutA, layout LayoutB>
void joint_matrix_mad(Group, joint_matrix<Group, Td, use::accumulator, M, N> &d,
                      const joint_matrix<Group, Ta, use::a, M, K, LayoutA> &a,
                      const joint_matrix<Group, Tb, use::b, K, N, LayoutB> &b,
                      const joint_matrix<Group, Tc, use::accumulator, M, N> &c) {
  sycl::detail::matrix::multiply_add<Ta, Tb>(d.sheaf_fragment, a.sheaf_fragment, b.sheaf_fragment,
                                             c.sheaf_fragment);
}

SHEAF_MATRIX_TEMPLATE(class To, use ToUse, layout ToLayout)
void joint_matrix_copy(Group, const SHEAF_MATRIX &source,
                       joint_matrix<Group, To, ToUse, Rows, Cols, ToLayout> &target) {
  sycl::detail::matrix::redistribute(source.sheaf_fragment, target.sheaf_fragment);
}

/// Calls `action(element)`, or `action(element, row, column)`.
SHEAF_MATRIX_TEMPLATE(class Action)
void joint_matrix_apply(Group, SHEAF_MATRIX &matrix, Action &&action) {
  auto &own = matrix.sheaf_fragment;
  own.for_each([&]([[maybe_unused]] sycl::detail::matrix::position at, std::uint32_t slot) {
    if constexpr (std::is_invocable_v<Action &, sycl::detail::matrix::storage_t<T> &>)
      action(own.slots[slot]);
    else
      action(own.slots[slot], std::size_t{at.row}, std::size_t{at.column});
  });
}

/// Calls `action` with the two elements at each place.
SHEAF_MATRIX_TEMPLATE(class Other, class Action)
void joint_matrix_apply(Group, SHEAF_MATRIX &first,
                        joint_matrix<Group, Other, Use, Rows, Cols, Layout> &second,
                        Action &&action) {
  namespace impl = sycl::detail::matrix;
  const auto apply = [&](auto &beside) {
    beside.for_each([&](impl::position, std::uint32_t slot) {
      action(first.sheaf_fragment.slots[slot], beside.slots[slot]);
    });
  };
  using like_first = typename decltype(first.sheaf_fragment)::template with<impl::storage_t<Other>>;
  if constexpr (std::is_same_v<like_first, decltype(second.sheaf_fragment)>) {
    apply(second.sheaf_fragment);
  } else {
    like_first moved;
    impl::redistribute(second.sheaf_fragment, moved);
    apply(moved);
    impl::redistribute(moved, second.sheaf_fragment);
  }
}

/// A hint, which like `multi_ptr::prefetch` no device acts on.
template <std::size_t Rows, std::size_t Cols, class Group, class T,
          class Properties = empty_properties_t>
void joint_matrix_prefetch(Group, T *, std::size_t, layout, Properties = {}) {}

/// Rounds to nearest, with ties to even.
inline float round_to_tf32(float value) {
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  return sycl::bit_cast<float>((is_nan ? bits | 0x400000 : bits + 0xfff + (bits >> 13 & 1)) &
                               0xffffe000);
}

} // namespace sycl::ext::oneapi::experimental::matrix

// sycl_ext_intel_matrix. In the checked functions, the pointer is to a whole matrix of `height` x
// `width` as memory has it, and `row` and `column` are where the joint matrix starts in that.
// Elements outside it are read as zero, and are not written.
namespace sycl::ext::intel::experimental::matrix {

using namespace oneapi::experimental::matrix;

#define SHEAF_WINDOW std::size_t height, std::size_t width, std::size_t row, std::size_t column

SHEAF_MATRIX_TEMPLATE(class Value)
void joint_matrix_fill_checked(Group, SHEAF_MATRIX &matrix, const Value &value, SHEAF_WINDOW) {
  namespace impl = sycl::detail::matrix;
  using element = impl::storage_t<T>;
  const impl::window part{height, width, row, column};
  const impl::stored<element> whole{nullptr, 0, Layout};
  matrix.sheaf_fragment.assign([&](impl::position at, std::uint32_t) {
    return part.shows(whole.place_of(at)) ? static_cast<element>(value) : element(0);
  });
}

#define SHEAF_CHECKED(verb, qualifier)                                                             \
  SHEAF_ACCUMULATOR_TEMPLATE                                                                       \
  void joint_matrix_##verb##_checked(Group, SHEAF_ACCUMULATOR qualifier matrix, Pointer whole,     \
                                     std::size_t stride, layout order, SHEAF_WINDOW) {             \
    namespace impl = sycl::detail::matrix;                                                         \
    impl::verb(matrix.sheaf_fragment, impl::in_memory<T>(whole, stride, order),                    \
               {height, width, row, column});                                                      \
  }                                                                                                \
  SHEAF_OPERAND_TEMPLATE                                                                           \
  void joint_matrix_##verb##_checked(Group, SHEAF_MATRIX qualifier matrix, Pointer whole,          \
                                     std::size_t stride, SHEAF_WINDOW) {                           \
    namespace impl = sycl::detail::matrix;                                                         \
    impl::verb(matrix.sheaf_fragment, impl::in_memory<T>(whole, stride, Layout),                   \
               {height, width, row, column});                                                      \
  }
SHEAF_CHECKED(load, &)
SHEAF_CHECKED(store, const &)

} // namespace sycl::ext::intel::experimental::matrix

#undef SHEAF_CHECKED
#undef SHEAF_WINDOW
#undef SHEAF_OPERAND_TEMPLATE
#undef SHEAF_ACCUMULATOR
#undef SHEAF_ACCUMULATOR_TEMPLATE
#undef SHEAF_MATRIX
#undef SHEAF_MATRIX_TEMPLATE
