// sycl_ext_oneapi_annotated_ptr: a pointer whose type carries properties.
#pragma once

#include <sycl/detail/annotations.hpp>

#define SYCL_EXT_ONEAPI_ANNOTATED_PTR 1

namespace sycl::ext::oneapi::experimental {

/// No access needs its annotations, so a plain reference will do.
template <class T, class = empty_properties_t> using annotated_ref = std::add_lvalue_reference_t<T>;

template <class T, class Properties = empty_properties_t>
class annotated_ptr : public sycl::detail::annotations<Properties> {
public:
  using reference = annotated_ref<T, Properties>;
  using difference_type = std::ptrdiff_t;

  annotated_ptr() noexcept = default;
  template <class... Given>
  explicit annotated_ptr(T *address, const Given &...) noexcept : m_address(address) {
    annotated_ptr::template check_given<Given...>();
  }
  template <class U, class Others, class... Given>
  explicit annotated_ptr(const annotated_ptr<U, Others> &other, const Given &...) noexcept
      : m_address(other.get()) {
    annotated_ptr::template check_given<Others, Given...>();
  }

  T *get() const noexcept { return m_address; }
  explicit operator bool() const noexcept { return m_address != nullptr; }
  reference operator*() const noexcept { return *m_address; }
  reference operator[](difference_type index) const noexcept { return m_address[index]; }

  annotated_ptr operator+(std::size_t offset) const noexcept {
    return annotated_ptr(m_address + static_cast<difference_type>(offset));
  }
  difference_type operator-(annotated_ptr other) const noexcept {
    return m_address - other.m_address;
  }
  annotated_ptr &operator++() noexcept { return *this = annotated_ptr(m_address + 1); }
  annotated_ptr &operator--() noexcept { return *this = annotated_ptr(m_address - 1); }
  annotated_ptr operator++(int) noexcept { return annotated_ptr(m_address++); }
  annotated_ptr operator--(int) noexcept { return annotated_ptr(m_address--); }

private:
  T *m_address = nullptr;
};

template <class T, class... Given>
annotated_ptr(T *, Given...) -> annotated_ptr<T, sycl::detail::merged<Given...>>;
template <class T, class Old, class... Given>
annotated_ptr(annotated_ptr<T, Old>, Given...)
    -> annotated_ptr<T, sycl::detail::merged<Old, Given...>>;

} // namespace sycl::ext::oneapi::experimental
