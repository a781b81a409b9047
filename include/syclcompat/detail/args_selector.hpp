#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace syclcompat {

/// Reads a kernel's arguments in either form that cuLaunchKernel takes. They belong to the first
/// `Leading` and the last `Defaulted` parameters of `Function`; those between were added later.
template <int Leading, int Defaulted, class Function> class args_selector;

template <int Leading, int Defaulted, class Result, class... Parameters>
class args_selector<Leading, Defaulted, Result(Parameters...)> {
  static constexpr int added = static_cast<int>(sizeof...(Parameters)) - Leading - Defaulted;

public:
  template <int I>
  using arg_type = std::tuple_element_t<(I < Leading ? I : I + added), std::tuple<Parameters...>>;

  /// `pointers` has one for each argument. If it is null, `extra` names a buffer that holds them.
  args_selector(void **pointers, void **extra) : m_pointers(pointers) {
    constexpr std::uintptr_t buffer_key = 1; // CU_LAUNCH_PARAM_BUFFER_POINTER
    for (; extra && *extra; extra += 2)
      if (reinterpret_cast<std::uintptr_t>(*extra) == buffer_key)
        m_buffer = static_cast<char *>(extra[1]);
  }

  template <int I> arg_type<I> &get() {
    if (!m_pointers && !m_buffer)
      throw std::invalid_argument("syclcompat: the launch has neither arguments nor a buffer");
    void *const argument = m_pointers ? m_pointers[I] : m_buffer + offset<I>();
    return *static_cast<arg_type<I> *>(argument);
  }

private:
  /// The buffer is laid out like a struct.
  template <int I> static constexpr std::size_t offset() {
    if constexpr (I == 0) {
      return 0;
    } else {
      constexpr std::size_t alignment = alignof(arg_type<I>);
      return (offset<I - 1>() + sizeof(arg_type<I - 1>) + alignment - 1) / alignment * alignment;
    }
  }

  void **m_pointers;
  char *m_buffer = nullptr;
};

} // namespace syclcompat
