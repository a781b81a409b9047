#include "libraries/math/sparse/handle.hpp"

#include "libraries/math/sparse/cusparse.hpp"
#include "libraries/math/sparse/row_index.hpp"

namespace sheaf::math::sparse {
namespace {

void drop_complete(events &all) {
  std::erase_if(all, [](const sycl::event &each) {
    return each.get_info<sycl::info::event::command_execution_status>() ==
           sycl::info::event_command_status::complete;
  });
}

void append(events &to, const events &more) { to.insert(to.end(), more.begin(), more.end()); }

/// Frees what was derived, once its users are done. `pending` then follows all of that.
void retire(api::matrix_handle &handle) {
  append(handle.pending, handle.users.take());
  const events used = handle.pending;
  for (device_cache &cache : std::exchange(handle.caches, {})) {
    if (cache.plans) handle.pending.push_back(release_plans(cache.queue, cache.plans, used));
    if (!cache.indices.empty())
      handle.pending.push_back(cache.queue.submit([&](sycl::handler &group) {
        group.depends_on(used);
        group.host_task([indices = std::move(cache.indices)] {
          for (const auto &[key, index] : indices) index->free_memory();
        });
      }));
  }
  handle.triangles.clear();
  handle.count.reset();
}

api::matrix_handle &existing(const char *name, matrix_handle_t handle) {
  if (!handle) refuse_null(name);
  return *handle;
}

} // namespace

void user_list::add(const sycl::queue &queue, const sycl::event &command) {
  if (queue.is_in_order()) {
    if (std::ranges::find(m_ordered, queue) == m_ordered.end()) m_ordered.push_back(queue);
    return;
  }
  if (m_others.size() >= m_next_pruning) {
    constexpr std::size_t slack = 16;
    drop_complete(m_others);
    m_next_pruning = 2 * m_others.size() + slack;
  }
  m_others.push_back(command);
}

events user_list::take() {
  events all = std::exchange(m_others, {});
  for (sycl::queue &queue : std::exchange(m_ordered, {}))
    all.push_back(queue.ext_oneapi_submit_barrier());
  return all;
}

matrix_use::matrix_use(routine name, sycl::queue &queue, matrix_handle_t given,
                       events &dependencies)
    : name(name), queue(queue), handle(existing(name.name, given)), dependencies(dependencies) {
  // The handle keeps each call's event for the next, and a recorded event would never do for that.
  if (queue.ext_oneapi_get_state() == sycl::ext::oneapi::experimental::queue_state::recording)
    throw oneapi::mkl::unimplemented(name.domain, name.name, "it cannot be recorded into a graph");
  const std::lock_guard lock(handle.mutex);
  if (!handle.size)
    throw oneapi::mkl::uninitialized(name.domain, name.name, "the handle has been given no data");
  drop_complete(handle.pending);
  append(dependencies, handle.pending);
}

device_cache &matrix_use::cache() {
  for (device_cache &each : handle.caches)
    if (each.queue == queue || (each.queue.get_device() == queue.get_device() &&
                                each.queue.get_context() == queue.get_context()))
      return each;
  return handle.caches.emplace_back(queue);
}

void matrix_use::become_writer() {
  const std::lock_guard lock(handle.mutex);
  retire(handle);
  append(dependencies, handle.pending);
  m_writes = true;
}

sycl::event matrix_use::finish(sycl::event command) {
  const std::lock_guard lock(handle.mutex);
  if (m_writes)
    handle.pending = {command};
  else
    handle.users.add(queue, command);
  return command;
}

void create(matrix_handle_t *handle) {
  if (!handle) refuse_null("init_matrix_handle");
  *handle = new api::matrix_handle;
}

void set_data(const char *text, matrix_handle_t given, const shape &size, const arrays &data) {
  const routine name{"sparse", text};
  api::matrix_handle &handle = existing(text, given);
  name.require(size.rows >= 0 && size.columns >= 0 && size.count.value_or(0) >= 0,
               "nrows, ncols and nnz must not be negative");
  name.require(size.base == index_base::zero || size.base == index_base::one,
               "the index base is neither zero nor one");
  const std::int64_t most = size.has_wide_indices ? PTRDIFF_MAX / 16 : INT32_MAX;
  name.require(std::max({size.rows, size.columns, size.count.value_or(0)}) <= most,
               "nrows, ncols or nnz is too large for the indices' type");
  const auto check_length = [&](const char *what, const operand &array, std::int64_t length,
                                std::size_t element_bytes) {
    if (array.buffer && std::cmp_less(array.buffer->size() / element_bytes, length))
      name.refuse(what + (" needs " + std::to_string(length)) + " elements, and its buffer has " +
                  std::to_string(array.buffer->size() / element_bytes));
    if (!array.buffer && !array.first && length != 0) name.refuse(what + std::string(" is null"));
  };
  const std::int64_t count = size.count.value_or(0);
  if (size.form == format::csr)
    check_length("row_ptr", data.rows, size.rows + 1, index_bytes(size));
  else
    check_length("row_ind", data.rows, count, index_bytes(size));
  check_length("col_ind", data.columns, count, index_bytes(size));
  check_length("values", data.values, count, bytes_of(size.type));

  const std::lock_guard lock(handle.mutex);
  retire(handle);
  drop_complete(handle.pending);
  handle.size = size;
  handle.data = data;
  handle.has_sorted_rows = handle.has_fixed_values = false;
}

sycl::event follow(sycl::queue &queue, matrix_handle_t handle, const events &dependencies) {
  const std::lock_guard lock(handle->mutex);
  append(handle->pending, dependencies);
  return after(queue, handle->pending);
}

void set_property(matrix_handle_t given, api::matrix_property property) {
  api::matrix_handle &handle = existing("set_matrix_property", given);
  const std::lock_guard lock(handle.mutex);
  if (property != api::matrix_property::symmetric) handle.has_sorted_rows = true;
}

sycl::event release(sycl::queue *queue, matrix_handle_t *given, const events &dependencies) {
  if (!given) refuse_null("release_matrix_handle");
  events all = dependencies;
  // The program's buffers are let go here, so that their destructors can write back.
  if (const std::unique_ptr<api::matrix_handle> handle{std::exchange(*given, nullptr)}) {
    retire(*handle);
    append(all, handle->pending);
  }
  if (queue) return after(*queue, all);
  sycl::event::wait(all);
  return {};
}

} // namespace sheaf::math::sparse
