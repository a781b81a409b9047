#include "libraries/math/blas/batch_kernels.hpp"

#include "libraries/math/blas/elements.hpp"

#include <cstring>

namespace sheaf::math::blas {
namespace {

/// `T` is const for a term that is only read.
template <class T> class kernel_term {
public:
  kernel_term(sycl::handler &group, const batch_term &term)
      : exists(term.given != nullptr), m_holds_pointers(exists && term.given->holds_pointers),
        m_conjugates(term.conjugates), m_data(group, exists ? term.given->data : operand()),
        m_stride(exists ? term.given->stride : 0), m_start(term.start), m_down(term.down),
        m_across(term.across) {}

  T &at(index entry, index i, index j) const {
    T *const first = m_holds_pointers ? reinterpret_cast<T *const *>(m_data.get())[entry]
                                      : m_data.get() + entry * m_stride;
    return first[m_start + i * m_down + j * m_across];
  }
  std::remove_const_t<T> value(index entry, index i, index j) const {
    const T found = at(entry, i, j);
    if constexpr (std::is_class_v<T>)
      if (m_conjugates) return {found.real(), -found.imag()};
    return found;
  }

  bool exists;

private:
  bool m_holds_pointers, m_conjugates;
  kernel_array<T> m_data;
  index m_stride, m_start, m_down, m_across;
};

template <class T> class kernel_factor {
public:
  explicit kernel_factor(const scalar *given) {
    if (!given) return;
    std::memcpy(static_cast<void *>(&m_value), given->value, sizeof(T));
    m_pointer = static_cast<const T *>(given->pointer);
  }

  /// A factor of 0 hides a NaN, and one of 1 keeps an infinity.
  T scale(const kernel_term<const T> &term, index entry, index i, index j) const {
    const T factor = m_pointer ? *m_pointer : m_value;
    if (!term.exists || factor == T()) return T();
    const T value = term.value(entry, i, j);
    return factor == T(1) ? value : times(factor, value);
  }

private:
  T m_value{1};
  const T *m_pointer = nullptr;
};

template <class T> struct blas_batch {
  kernel_factor<T> alpha, beta;
  kernel_term<const T> a, b;
  kernel_term<T> c;
  bool multiplies;

  void operator()(sycl::id<3> at) const {
    const auto entry = static_cast<index>(at[0]), j = static_cast<index>(at[1]),
               i = static_cast<index>(at[2]);
    const T first = alpha.scale(a, entry, i, j), second = beta.scale(b, entry, i, j);
    c.at(entry, i, j) = multiplies ? times(first, second) : b.exists ? first + second : first;
  }
};

} // namespace

sycl::event submit_formula(const request &asked, const batch_formula &formula) {
  return asked.queue.submit([&](sycl::handler &group) {
    group.depends_on(asked.dependencies);
    with_standard_type(formula.c.given->type, [&]<class T>(T) {
      group.parallel_for(sycl::range<3>(asked.batch.value_or(1), formula.columns, formula.rows),
                         blas_batch<T>{kernel_factor<T>(formula.alpha),
                                       kernel_factor<T>(formula.beta),
                                       {group, formula.a},
                                       {group, formula.b},
                                       {group, formula.c},
                                       formula.multiplies});
    });
  });
}

} // namespace sheaf::math::blas
