#include "libraries/math/blas/job.hpp"

#include "libraries/math/blas/host_library.hpp"

#include <oneapi/mkl/exceptions.hpp>

namespace sheaf::math::blas {
namespace {

std::string stated(const char *name, index value) {
  return name + (" is " + std::to_string(value));
}

routine routine_of(const request &asked) {
#define SHEAF_BATCH_NAME(name) #name "_batch",
  static constexpr const char *batch_names[] = {SHEAF_BLAS_ROUTINES(SHEAF_BATCH_NAME)};
#undef SHEAF_BATCH_NAME
  return {"blas", asked.batch ? batch_names[static_cast<std::size_t>(asked.routine)]
                              : name_of(asked.routine)};
}

} // namespace

job::job(const request &asked, bool host_only)
    : m_asked(asked), m_call(asked.queue, routine_of(asked), asked.dependencies),
      m_entries(asked.batch.value_or(1)), m_is_on_cuda(m_call.is_on_cuda() && !host_only),
      m_needs_footprints(!(m_is_on_cuda || m_call.is_on_cpu()) || commands_are_observed()),
      m_is_empty(m_entries == 0) {
  if (m_is_on_cuda)
    m_counts_in_64_bits = cublas::counts_in_64_bits();
  else
    host_blas();
  size("batch_size", m_entries);
}

void job::check_unusual_size(const char *name, index value) const {
  if (value < 0) m_call.name.refuse(stated(name, value) + ", but must not be negative");
  fit(name, value);
}

void job::refuse_choice(const char *name) const {
  m_call.name.refuse(name + std::string(" has no valid value"));
}

void job::check(const char *name, transpose &value, element type) const {
  if (value != transpose::conjtrans) return check(name, value);
  if (!is_complex(type)) value = transpose::trans;
}

void job::apply_mode(element type) {
  if (m_asked.mode == compute_mode::unset) return;
  const auto has = [&](compute_mode any) { return (m_asked.mode & any) != compute_mode::unset; };
  // TF32 is more exact than bfloat16, and so also serves where only that is allowed.
  m_allows_tf32 = m_is_on_cuda && real_type(type) == element::f32 &&
                  has(compute_mode::float_to_tf32 | compute_mode::float_to_bf16);
  if (has(compute_mode::force_alternate) && !m_allows_tf32)
    throw oneapi::mkl::unimplemented(
        "blas", m_call.name.name, "the device has none of the arithmetic that compute_mode forces");
}

bool job::prefers_kernel(const slot &result) const {
  // Beyond this a launch for each entry costs little, and cuBLAS transposes faster.
  constexpr double small_entry = 1 << 20;
  if (!m_asked.batch || m_is_empty || m_call.is_on_cpu() || m_has_pageable_list) return false;
  return !m_is_on_cuda || result.holds_pointers ||
         (m_entries > 1 && at_most(small_entry, result.rows, result.columns));
}

bool job::is_pageable(const operand &given) const {
  return !given.buffer && sycl::get_pointer_type(given.first, m_asked.queue.get_context()) ==
                              sycl::usm::alloc::unknown;
}

int job::declare(const char *name, const operand &given, const footprint &touched, use how) {
  if (m_is_empty || touched.span_bytes() == 0) return -1;
  return static_cast<int>(how == use::read    ? m_call.reads<void>(name, given, touched).index
                          : how == use::write ? m_call.writes<void>(name, given, touched).index
                                              : m_call.updates<void>(name, given, touched).index);
}

slot job::declare(const char *name, const array &given, slot shape) {
  if (given.holds_pointers) {
    if (shape.rows == 0 || shape.columns == 0) return shape;
    if (shape.how != use::read) m_call.writes_through_pointers();
    shape.holds_pointers = true;
    shape.is_pageable = !m_call.is_on_cpu() && is_pageable(given.data);
    m_has_pageable_list |= shape.is_pageable;
    shape.declared = declare(name, given.data, vector_of<void *>(m_entries), use::read);
    return shape;
  }
  if (m_entries > 1 && !m_is_empty && given.stride < (shape.how == use::read ? 0 : 1))
    m_call.name.refuse("the stride of " + stated(name, given.stride) + ", which is too small");
  if (m_is_empty || shape.rows == 0 || shape.columns == 0) return shape;
  shape.stride = given.stride;
  // The usual call is spared the footprint. With sizes this small, no address can overflow.
  constexpr index modest = 1 << 28;
  if (!m_needs_footprints && given.data.first &&
      (shape.rows | shape.columns | std::abs(shape.step) | shape.spacing | shape.stride |
       m_entries) < modest) {
    shape.first = given.data.first;
    return shape;
  }
  shape.declared =
      declare(name, given.data, shape.touched().repeated(m_entries, given.stride), shape.how);
  return shape;
}

coefficient job::factor(const char *name, const scalar &given) {
  if (!given.pointer) return {given, -1};
  // What is not in USM may be gone when the command runs.
  if (is_pageable(given.pointer)) return {given.type, load(given.type, given.pointer)};
  return {given, declare(name, given.pointer, footprint(bytes_of(given.type)), use::read)};
}

[[gnu::flatten]] slot job::vector(const char *name, const array &given, index n,
                                  const char *increment_name, index increment, use how) {
  if (increment == 0 && increment_name && n > 1)
    m_call.name.refuse(increment_name + std::string(" must not be 0"));
  if (n <= 1) increment = 1;
  // A library may compute where the last element is in its own integers.
  index reach = 0;
  if (__builtin_mul_overflow(std::max<index>(n - 1, 0), increment, &reach)) reach = INT64_MAX;
  fit("the length of a vector with its gaps", reach);
  return declare(name, given, {given.type, how, false, false, -1, 1, n, increment, 1, 0});
}

slot job::matrix(const char *name, const array &given, index rows, index columns,
                 const char *leading_name, index leading, use how, index spacing) {
  if (const index least = rows == 0 ? 0 : (rows - 1) * spacing + 1; leading < least)
    m_call.name.refuse(stated(leading_name, leading) + ", but must be at least " +
                       std::to_string(least));
  fit(leading_name, leading);
  return declare(
      name, given,
      {given.type, how, false, false, -1, rows, columns, std::max<index>(leading, 1), spacing, 0});
}

slot job::result(const char *name, const array &given, index count, use how) {
  return declare(
      name, given,
      {given.type, how, false, m_is_on_cuda && is_pageable(given.data), -1, 1, count, 1, 1, 0});
}

} // namespace sheaf::math::blas
