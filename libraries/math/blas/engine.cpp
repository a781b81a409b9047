#include "libraries/math/blas/engine.hpp"

#include <mutex>

namespace sheaf::math::blas {

void *engine::upload(const void *bytes, std::size_t count) {
  void *const copy = stream().workspace(count);
  stream().copy(copy, bytes, count);
  return copy;
}

void *engine::follow(const slot &array) {
  void *const *const list = static_cast<void **>(operand(array.declared));
  if (m_is_on_cpu) return list[m_entry];
  if (std::ssize(m_followed) <= array.declared) m_followed.resize(array.declared + 1);
  std::vector<void *> &known = m_followed[array.declared];
  if (known.empty()) {
    known.resize(entries);
    if (is_cuda()) {
      stream().copy(static_cast<void *>(known.data()), static_cast<const void *>(list),
                    entries * sizeof(void *));
      stream().wait();
    }
  }
  // Reaching it again would undo what the routine has written to the host's copy.
  if (m_host && !known[m_entry])
    known[m_entry] = m_host->reach(list[m_entry], array.touched(), array.how);
  return known[m_entry];
}

void *engine::pointers(const slot &array) {
  const std::size_t bytes = entries * sizeof(void *);
  if (array.holds_pointers)
    return array.is_pageable ? upload(operand(array.declared), bytes) : operand(array.declared);
  std::vector<void *> all(entries);
  for (index entry = 0; entry < entries; ++entry)
    all[entry] = advance(array.type, first_of(array), entry * array.stride);
  return upload(static_cast<void *>(all.data()), bytes);
}

number engine::value(const coefficient &factor) {
  if (!is_cuda() || !factor.pointer) return load(factor.type, address_of(factor));
  number room;
  stream().copy(&room, address_of(factor), bytes_of(factor.type));
  stream().wait();
  return load(factor.type, &room);
}

coefficient engine::converted(const coefficient &factor, element type) {
  return factor.type == type ? factor : coefficient(type, value(factor));
}

void *engine::scratch(element type, index count) {
  if (m_scratch_used == m_scratch.size()) {
    const std::size_t bytes = count * bytes_of(type);
    m_scratch.push_back(
        is_cuda()
            ? stream().workspace(bytes)
            : m_host_blocks.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get());
  }
  return m_scratch[m_scratch_used++];
}

void engine::run_entries(index first, index end, const std::function<void(engine &)> &body) {
  for (m_entry = first; m_entry < end; ++m_entry) {
    m_scratch_used = 0;
    body(*this);
  }
}

void engine::for_each_entry(bool are_small, const std::function<void(engine &)> &body) {
  if (!m_is_on_cpu || !are_small || entries == 1) return run_entries(0, entries, body);
  std::exception_ptr failure;
  std::once_flag first_failure;
  share_among_workers(entries, [&](index first, index end) {
    try {
      engine(*m_host, entries, true).run_entries(first, end, body);
    } catch (...) {
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void share_columns(index rows, index columns, const std::function<void(index, index)> &body) {
  constexpr index least_shared_elements = 1 << 16;
  if (rows * columns < least_shared_elements) return body(0, columns);
  share_among_workers(columns, body);
}

} // namespace sheaf::math::blas
