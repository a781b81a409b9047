#pragma once

#include <sycl/detail/type_aliases.hpp>
#include <sycl/detail/vector_operators.hpp>

namespace sycl {

template <class DataT, std::size_t NumElements>
class marray : public detail::vector_operators::enabled<DataT> {
  static_assert(NumElements > 0, "an marray has at least one element");

public:
  using value_type = DataT;
  using reference = DataT &;
  using const_reference = const DataT &;
  using iterator = DataT *;
  using const_iterator = const DataT *;
  using sheaf_shape = detail::marray_shape<DataT, NumElements>;

  constexpr marray() = default;
  constexpr explicit marray(const DataT &value) { *this = value; }
  template <class... Scalars,
            std::enable_if_t<detail::are_elements_v<DataT, NumElements, Scalars...>, int> = 0>
  constexpr marray(const Scalars &...scalars) : m_elements{static_cast<DataT>(scalars)...} {}
  template <class... Parts,
            std::enable_if_t<detail::concatenate_to_v<DataT, NumElements, Parts...>, long> = 0>
  constexpr marray(const Parts &...parts) {
    DataT *next = m_elements;
    ((next = detail::append_elements(next, parts)), ...);
  }

  template <class T, std::enable_if_t<std::is_convertible_v<const T &, DataT>, int> = 0>
  constexpr marray &operator=(const T &value) {
    const auto element = static_cast<DataT>(value);
    detail::for_each_index<NumElements>([&](int i) { m_elements[i] = element; });
    return *this;
  }

  constexpr operator std::conditional_t<NumElements == 1, DataT, detail::not_a_scalar>() const {
    if constexpr (NumElements == 1)
      return m_elements[0];
    else
      return {};
  }

  static constexpr std::size_t size() noexcept { return NumElements; }
  constexpr reference operator[](std::size_t index) { return m_elements[index]; }
  constexpr const_reference operator[](std::size_t index) const { return m_elements[index]; }

  constexpr iterator begin() { return m_elements; }
  constexpr const_iterator begin() const { return m_elements; }
  constexpr iterator end() { return m_elements + NumElements; }
  constexpr const_iterator end() const { return m_elements + NumElements; }

private:
  DataT m_elements[NumElements] = {};
};

template <class T, class... Rest, std::enable_if_t<(std::is_same_v<T, Rest> && ...), int> = 0,
          std::enable_if_t<!detail::is_vector_v<T>, int> = 0>
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

} // namespace sycl
