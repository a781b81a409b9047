// oneMKL's LAPACK. docs/math/lapack.md describes it, and lapack/detail/routines.def has the
// signatures, from which this file makes each routine's forms and its scratchpad query.
#pragma once

#include <oneapi/mkl/lapack/detail/library.hpp>
#include <oneapi/mkl/lapack/exceptions.hpp>
#include <oneapi/mkl/lapack/types.hpp>

namespace oneapi::mkl::lapack {

namespace detail = sheaf::math::lapack;

// What each part of a signature becomes, as a parameter...
#define SHEAF_OMIT(...)
#define SHEAF_SIZE(name) , std::int64_t name
#define SHEAF_VALUE(type, name) , type name
#define SHEAF_POINTER(type, name) , type *name
#define SHEAF_CONST_POINTER(type, name) , const type *name
#define SHEAF_BUFFER(type, name) , sycl::buffer<type> &name
#define SHEAF_STRIDE(name) , std::int64_t stride_##name
#define SHEAF_SIZES(name) , const std::int64_t *name
#define SHEAF_POINTERS(type, name) , type *const *name
#define SHEAF_CONST_POINTERS(type, name) , const type *const *name
// ...and as an argument for the library.
#define SHEAF_PASS_SIZE(name) detail::named::of_value(#name, name),
#define SHEAF_PASS_VALUE(type, name) SHEAF_PASS_SIZE(name)
#define SHEAF_PASS_ARRAY(type, name) detail::named::of_array<type>(#name, name),
#define SHEAF_PASS_CONST(type, name) SHEAF_PASS_ARRAY(const type, name)
#define SHEAF_PASS_STRIDE(name) SHEAF_PASS_SIZE(stride_##name)

// `COUNTS(ONE, EACH)` lists what tells the size of a batch.
#define SHEAF_BATCH_SIZE(ONE, EACH) ONE(batch_size)
#define SHEAF_GROUP_SIZES(ONE, EACH) ONE(group_count) EACH(group_sizes)

// clang-format off
#define SHEAF_TEMPLATE(types) \
  template <class T, std::enable_if_t<detail::scalar<T>::is_##types, int> = 0>
#define SHEAF_REQUEST(name, shape, COUNTS, A, C, S, ...) \
  {#name, detail::scalar<T>::letter, detail::form::shape, \
   {SHEAF_SIGNATURE(SHEAF_PASS_SIZE, SHEAF_PASS_VALUE, A, C, S) \
    COUNTS(SHEAF_PASS_SIZE, SHEAF_PASS_SIZE) __VA_ARGS__}, \
   detail::throws_failures}
#define SHEAF_RUN(name, shape, COUNTS, PASS_STRIDE, dependencies) \
  detail::run(queue, \
              SHEAF_REQUEST(name, shape, COUNTS, SHEAF_PASS_ARRAY, SHEAF_PASS_CONST, PASS_STRIDE, \
                            {"scratchpad"}, SHEAF_PASS_SIZE(scratchpad_size)), \
              dependencies)

#define SHEAF_USM_FORM(function, name, types, shape, COUNTS, N, V, A, C, S, PASS_STRIDE) \
  SHEAF_TEMPLATE(types) \
  sycl::event function(sycl::queue &queue SHEAF_SIGNATURE(N, V, A, C, S) \
                       COUNTS(SHEAF_SIZE, SHEAF_SIZES), detail::same<T> *, \
                       std::int64_t scratchpad_size, \
                       const std::vector<sycl::event> &dependencies = {}) { \
    return SHEAF_RUN(name, shape, COUNTS, PASS_STRIDE, dependencies); \
  } \
  SHEAF_TEMPLATE(types) \
  std::int64_t function##_scratchpad_size(const sycl::queue &queue \
                                          SHEAF_SIGNATURE(N, V, SHEAF_OMIT, SHEAF_OMIT, S) \
                                          COUNTS(SHEAF_SIZE, SHEAF_SIZES)) { \
    return detail::scratchpad_size(queue, \
        SHEAF_REQUEST(name, shape, COUNTS, SHEAF_OMIT, SHEAF_OMIT, PASS_STRIDE, )); \
  }
#define SHEAF_BOTH_FORMS(function, name, types, shape, COUNTS, S, PASS_STRIDE) \
  SHEAF_USM_FORM(function, name, types, shape, COUNTS, SHEAF_SIZE, SHEAF_VALUE, SHEAF_POINTER, \
                 SHEAF_CONST_POINTER, S, PASS_STRIDE) \
  SHEAF_TEMPLATE(types) \
  void function(sycl::queue &queue \
                SHEAF_SIGNATURE(SHEAF_SIZE, SHEAF_VALUE, SHEAF_BUFFER, SHEAF_BUFFER, S) \
                COUNTS(SHEAF_SIZE, SHEAF_SIZES), sycl::buffer<T> &, std::int64_t scratchpad_size) { \
    SHEAF_RUN(name, shape, COUNTS, PASS_STRIDE, {}); \
  }

#define SHEAF_SINGLE(name, types) \
  SHEAF_BOTH_FORMS(name, name, types, single, SHEAF_OMIT, SHEAF_OMIT, SHEAF_OMIT)
#define SHEAF_STRIDED(name, types) \
  SHEAF_BOTH_FORMS(name##_batch, name, types, strided, SHEAF_BATCH_SIZE, SHEAF_STRIDE, \
                   SHEAF_PASS_STRIDE)
#define SHEAF_BATCH(name, types) \
  SHEAF_STRIDED(name, types) \
  SHEAF_USM_FORM(name##_batch, name, types, grouped, SHEAF_GROUP_SIZES, SHEAF_SIZES, \
                 SHEAF_CONST_POINTER, SHEAF_POINTERS, SHEAF_CONST_POINTERS, SHEAF_OMIT, SHEAF_OMIT)
// clang-format on

#include <oneapi/mkl/lapack/detail/routines.def>

#undef SHEAF_OMIT
#undef SHEAF_SIZE
#undef SHEAF_VALUE
#undef SHEAF_POINTER
#undef SHEAF_CONST_POINTER
#undef SHEAF_BUFFER
#undef SHEAF_STRIDE
#undef SHEAF_SIZES
#undef SHEAF_POINTERS
#undef SHEAF_CONST_POINTERS
#undef SHEAF_PASS_SIZE
#undef SHEAF_PASS_VALUE
#undef SHEAF_PASS_ARRAY
#undef SHEAF_PASS_CONST
#undef SHEAF_PASS_STRIDE
#undef SHEAF_BATCH_SIZE
#undef SHEAF_GROUP_SIZES
#undef SHEAF_TEMPLATE
#undef SHEAF_REQUEST
#undef SHEAF_RUN
#undef SHEAF_USM_FORM
#undef SHEAF_BOTH_FORMS
#undef SHEAF_SINGLE
#undef SHEAF_STRIDED
#undef SHEAF_BATCH

} // namespace oneapi::mkl::lapack
