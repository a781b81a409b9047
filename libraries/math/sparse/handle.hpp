// A sparse matrix's handle: the program's arrays, what Sheaf has derived from them, and the
// commands that use either. Commands share the derived parts, and never refer to the handle.
#pragma once

#include "libraries/math/sparse/host_matrix.hpp"

#include <map>
#include <mutex>

namespace sheaf::math::sparse {

class cusparse_plans;
class row_index;

using view_key = std::tuple<bool, matrix_descr, uplo, diag>;

/// Views with the same key have the same pattern.
inline view_key key_of(const view &seen) {
  return {seen.op != transpose::nontrans, seen.part, seen.triangle, seen.diagonal};
}

/// What is derived for one device in one context.
struct device_cache {
  sycl::queue queue;
  std::map<view_key, std::shared_ptr<row_index>> indices{};
  std::shared_ptr<cusparse_plans> plans{};
};

/// A pattern that the first command to need it makes.
struct shared_pattern {
  std::mutex mutex;
  std::optional<pattern> made;
};

/// The commands that may still be using a matrix.
class user_list {
public:
  void add(const sycl::queue &queue, const sycl::event &command);
  /// Forgets them, and gives events that follow them all.
  events take();

private:
  /// No events are kept for these, since each would cost the driver one.
  std::vector<sycl::queue> m_ordered;
  events m_others;
  std::size_t m_next_pruning = 0;
};

} // namespace sheaf::math::sparse

struct oneapi::mkl::sparse::matrix_handle {
  std::mutex mutex;
  std::optional<sheaf::math::sparse::shape> size;
  sheaf::math::sparse::arrays data;
  bool has_sorted_rows = false;
  /// The program has promised, by optimising a solve, to leave the values alone.
  bool has_fixed_values = false;

  /// What every routine must follow, such as the latest command that wrote the arrays.
  sheaf::math::events pending;
  sheaf::math::sparse::user_list users;

  std::vector<sheaf::math::sparse::device_cache> caches;
  std::map<sheaf::math::sparse::view_key, std::shared_ptr<sheaf::math::sparse::shared_pattern>>
      triangles;
  /// If `size` has no count, this is set by a command in `pending`, once cuSPARSE needs it.
  std::shared_ptr<std::int64_t> count;
};

namespace sheaf::math::sparse {

/// One routine's access to a matrix.
class matrix_use {
public:
  /// Throws `uninitialized` unless the handle has data. Adds to `dependencies` what the routine's
  /// commands must follow.
  matrix_use(routine name, sycl::queue &queue, matrix_handle_t handle, events &dependencies);

  const shape &size() const { return handle.size.value(); }
  /// Only for use under the handle's mutex.
  device_cache &cache();
  /// For a routine that changes the arrays: it follows every user, and what was derived goes.
  void become_writer();
  /// Records the routine's last command, and returns it.
  sycl::event finish(sycl::event command);

  const routine name;
  sycl::queue &queue;
  api::matrix_handle &handle;
  events &dependencies;

private:
  bool m_writes = false;
};

} // namespace sheaf::math::sparse
