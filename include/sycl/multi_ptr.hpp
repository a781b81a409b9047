// multi_ptr and its aliases. Kernels use generic pointers and the compiler infers address spaces,
// so every form is a plain pointer, and one template serves them all.
#pragma once

#include <sheaf/abi/address_spaces.hpp>
#include <sheaf/abi/builtins.hpp>
#include <sycl/access.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

template <typename DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor;
template <typename DataT, int Dimensions> class local_accessor;
template <class ElementType, access::address_space Space,
          access::decorated Form = access::decorated::legacy>
class multi_ptr;

template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

constexpr access::address_space space_of(target where) {
  if (where == target::local) return access::address_space::local_space;
  if (where == target::constant_buffer) return access::address_space::constant_space;
  return access::address_space::global_space;
}

constexpr bool space_holds(access::address_space outer, access::address_space inner) {
  using space = access::address_space;
  if (outer == space::generic_space) return inner != space::constant_space;
  return outer == inner ||
         (outer == space::global_space && inner >= space::ext_intel_global_device_space);
}

/// Whether a pointer converts by gaining const, by becoming void, or not changing at all.
template <class From, class To>
inline constexpr bool pointee_converts =
    std::is_convertible_v<From *, To *> &&
    (std::is_void_v<To> || std::is_same_v<const From, const To>);

template <class Offset>
using if_offset = std::enable_if_t<std::is_convertible_v<Offset, std::ptrdiff_t>, int>;

/// Hidden friends that are declared once, and not again for each multi_ptr.
class multi_ptr_operators {
  template <class Offset, class T, access::address_space Space, access::decorated Form>
  friend constexpr std::enable_if_t<std::is_convertible_v<Offset, std::ptrdiff_t>,
                                    multi_ptr<T, Space, Form>>
  operator+(const Offset &by, multi_ptr<T, Space, Form> p) noexcept {
    return p += by;
  }

  // Built-in pointers cannot be ordered against nullptr, and SYCL's can.
#define SHEAF_ORDER_WITH_NULL(op)                                                                  \
  template <class T, access::address_space Space, access::decorated Form>                          \
  friend bool operator op(const multi_ptr<T, Space, Form> &p, std::nullptr_t) noexcept {           \
    return p.get() op static_cast<T *>(nullptr);                                                   \
  }                                                                                                \
  template <class T, access::address_space Space, access::decorated Form>                          \
  friend bool operator op(std::nullptr_t, const multi_ptr<T, Space, Form> &p) noexcept {           \
    return static_cast<T *>(nullptr) op p.get();                                                   \
  }
  SHEAF_ORDER_WITH_NULL(<)
  SHEAF_ORDER_WITH_NULL(>)
  SHEAF_ORDER_WITH_NULL(<=)
  SHEAF_ORDER_WITH_NULL(>=)
#undef SHEAF_ORDER_WITH_NULL
};

/// Host code has one address space, which counts as every one.
template <access::address_space Space> bool lies_in([[maybe_unused]] const volatile void *address) {
  using sheaf::abi::address_space;
  if constexpr (Space == access::address_space::generic_space)
    return true;
  else
    return !sheaf::on_device() ||
           __sheaf_lies_in(
               address, Space == access::address_space::local_space     ? address_space::local
                        : Space == access::address_space::private_space ? address_space::work_item
                                                                        : address_space::global);
}

} // namespace detail

template <class ElementType, access::address_space Space, access::decorated Form>
class multi_ptr : detail::multi_ptr_operators {
  static constexpr bool is_legacy = Form == access::decorated::legacy;

public:
  static constexpr bool is_decorated = Form == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType *;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  // The legacy form's names.
  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  constexpr multi_ptr() noexcept = default;
  constexpr multi_ptr(std::nullptr_t) noexcept {}
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  constexpr multi_ptr(pointer address) noexcept : m_address(address) {}
  template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, long> = 0>
  constexpr explicit multi_ptr(pointer address) noexcept : m_address(address) {}

  template <
      class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder,
      std::enable_if_t<detail::space_holds(Space, detail::space_of(Target)) &&
                           detail::pointee_converts<T, ElementType> &&
                           (is_legacy || Mode != access_mode::read || std::is_const_v<ElementType>),
                       int> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &source)
      : m_address(const_cast<T *>(static_cast<const T *>(source.get_pointer()))) {}
  template <class T, int Dimensions,
            std::enable_if_t<detail::space_holds(Space, access::address_space::local_space) &&
                                 detail::pointee_converts<T, ElementType>,
                             int> = 0>
  multi_ptr(const local_accessor<T, Dimensions> &source) : m_address(source.get_pointer()) {}

  /// Gains const, becomes void, changes decoration, or widens to the generic space.
  template <class T, access::address_space OtherSpace, access::decorated OtherForm,
            std::enable_if_t<detail::space_holds(Space, OtherSpace) &&
                                 detail::pointee_converts<T, ElementType>,
                             int> = 0>
  constexpr multi_ptr(const multi_ptr<T, OtherSpace, OtherForm> &other) noexcept
      : m_address(other.get()) {}
  /// Narrows from the generic space, or from void.
  template <
      class T, access::address_space OtherSpace, access::decorated OtherForm,
      std::enable_if_t<
          OtherSpace == Space
              ? !std::is_void_v<ElementType> && std::is_void_v<T> &&
                    std::is_convertible_v<
                        T *, std::conditional_t<std::is_const_v<ElementType>, const void, void> *>
              : detail::space_holds(OtherSpace, Space) && detail::pointee_converts<T, ElementType>,
          long> = 0>
  constexpr explicit multi_ptr(const multi_ptr<T, OtherSpace, OtherForm> &other) noexcept
      : m_address(static_cast<pointer>(other.get())) {}

  constexpr pointer get() const noexcept { return m_address; }
  constexpr pointer get_raw() const noexcept { return m_address; }
  constexpr pointer get_decorated() const noexcept { return m_address; }
  constexpr operator pointer() const noexcept { return m_address; }

  constexpr pointer operator->() const noexcept { return m_address; }
  constexpr reference operator*() const noexcept { return *m_address; }
  /// A hint that no target needs.
  void prefetch(std::size_t) const noexcept {}

  // Comparison and the distance between two pointers use the conversion to `pointer`. The offsets
  // below are templates so that they beat the built-in operators, which that conversion offers too.
  template <class Offset, detail::if_offset<Offset> = 0>
  constexpr reference operator[](const Offset &index) const noexcept {
    return m_address[static_cast<difference_type>(index)];
  }
  template <class Offset, detail::if_offset<Offset> = 0>
  constexpr multi_ptr operator+(const Offset &by) const noexcept {
    return multi_ptr(m_address + static_cast<difference_type>(by));
  }
  template <class Offset, detail::if_offset<Offset> = 0>
  constexpr multi_ptr operator-(const Offset &by) const noexcept {
    return multi_ptr(m_address - static_cast<difference_type>(by));
  }
  constexpr multi_ptr &operator+=(difference_type by) noexcept {
    m_address += by;
    return *this;
  }
  constexpr multi_ptr &operator-=(difference_type by) noexcept { return *this += -by; }
  constexpr multi_ptr &operator++() noexcept { return *this += 1; }
  constexpr multi_ptr &operator--() noexcept { return *this += -1; }
  constexpr multi_ptr operator++(int) noexcept { return multi_ptr(m_address++); }
  constexpr multi_ptr operator--(int) noexcept { return multi_ptr(m_address--); }

private:
  pointer m_address = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 detail::space_of(Target), access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

#define SHEAF_POINTER_ALIASES(space)                                                               \
  template <class T, access::decorated Form = access::decorated::legacy>                           \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Form>;                    \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;              \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SHEAF_POINTER_ALIASES(global)
SHEAF_POINTER_ALIASES(local)
SHEAF_POINTER_ALIASES(private)
SHEAF_POINTER_ALIASES(generic)
#undef SHEAF_POINTER_ALIASES
template <class T> using constant_ptr = multi_ptr<T, access::address_space::constant_space>;

/// Null if `address` lies in another space.
template <access::address_space Space, access::decorated Form, class T>
multi_ptr<T, Space, Form> address_space_cast(T *address) noexcept {
  return multi_ptr<T, Space, Form>(detail::lies_in<Space>(address) ? address : nullptr);
}

template <class T, access::address_space Space, access::decorated Form = access::decorated::legacy>
multi_ptr<T, Space, Form> make_ptr(T *address) noexcept {
  return address_space_cast<Space, Form>(address);
}

} // namespace sycl
