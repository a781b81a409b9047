#include "libraries/math/sparse/row_index.hpp"

namespace sheaf::math::sparse {

row_index::row_index(const sycl::queue &queue)
    : m_context(queue.get_context()), m_device(queue.get_device()),
      m_header(sycl::malloc_device<index_header>(1, queue)) {
  if (!m_header) throw oneapi::mkl::device_bad_alloc("sparse", "", m_device);
}

const index_header *row_index::of(matrix_use &matrix, const view &seen) {
  const std::lock_guard lock(matrix.handle.mutex);
  auto &indices = matrix.cache().indices;
  if (const auto found = indices.find(key_of(seen)); found != indices.end()) {
    const row_index &index = *found->second;
    if (index.m_is_settled && index.m_failure) std::rethrow_exception(index.m_failure);
    matrix.dependencies.push_back(index.m_made);
    return index.m_header;
  }

  call command(matrix.queue, matrix.name, matrix.dependencies);
  const matrix_arguments stored(command, matrix.size(), matrix.handle.data, reads_structure);
  const auto index = std::make_shared<row_index>(matrix.queue);
  const sycl::event read = command.on_host([index, stored, seen](const host_run &run) {
    try {
      index->m_pattern = stored.index(run, seen);
    } catch (...) {
      index->m_failure = std::current_exception();
    }
  });
  // An event refers to its command, so the task must not keep the index that keeps the event.
  index->m_made = matrix.queue.submit([&](sycl::handler &group) {
    group.depends_on(read);
    group.host_task([kept = index.get()] { kept->upload(); });
  });
  indices[key_of(seen)] = index;
  matrix.handle.users.add(matrix.queue, index->m_made);
  matrix.dependencies.push_back(index->m_made);
  return index->m_header;
}

void row_index::upload() {
  const pattern made = std::exchange(m_pattern, {});
  sycl::queue copies(
      m_context, m_device,
      [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); },
      sycl::property::queue::in_order());
  if (!m_failure) {
    m_arrays =
        sycl::malloc_device<std::int64_t>(made.starts.size() + 2 * made.columns.size(), copies);
    if (!m_arrays)
      m_failure = std::make_exception_ptr(oneapi::mkl::device_bad_alloc("sparse", "", m_device));
  }
  index_header header{};
  if (m_arrays) {
    std::int64_t *next = m_arrays;
    const auto place = [&](const std::vector<std::int64_t> &array) {
      if (!array.empty()) copies.copy(array.data(), next, array.size());
      return std::exchange(next, next + array.size());
    };
    header = {place(made.starts), place(made.columns), place(made.places)};
  }
  copies.copy(&header, m_header, 1);
  copies.wait_and_throw();
  m_is_settled = true;
  if (m_failure) std::rethrow_exception(m_failure);
}

void row_index::free_memory() {
  sycl::free(std::exchange(m_arrays, nullptr), m_context);
  sycl::free(std::exchange(m_header, nullptr), m_context);
}

} // namespace sheaf::math::sparse
