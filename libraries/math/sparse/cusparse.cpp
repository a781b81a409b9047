#include "libraries/math/sparse/cusparse.hpp"

#include "libraries/math/common/vendor_library.hpp"
#include "support/process_wide.hpp"

namespace sheaf::math::sparse {
namespace {

using std::int64_t;

// From cusparse.h and library_types.h. Handles and descriptors are pointers, and enumerations ints.
constexpr int default_algorithm = 0, no_transpose = 0;
constexpr int fill_mode_attribute = 0, diagonal_attribute = 1;
constexpr int copy_values = 1, transposing_algorithm = 1;

int code_of(value_type type) { return std::array{0, 1, 4, 5}.at(static_cast<int>(type)); }
int code_of(transpose op, value_type type) {
  return op == transpose::nontrans ? 0 : conjugates(op, type) ? 2 : 1;
}
int index_code(const shape &size) { return size.has_wide_indices ? 3 : 2; }
int order_code(const grid &dense) { return dense.is_row_major ? 2 : 1; }

struct libraries : process_wide<libraries> {
  const vendor_library cusparse{
      "cuSPARSE",
      {"libcusparse.so.12", "libcusparse.so.11", "/usr/local/cuda/lib64/libcusparse.so.12",
       "/usr/local/cuda/lib64/libcusparse.so.11", "cusparse64_12.dll", "cusparse64_11.dll"},
      "install NVIDIA's libcusparse, from the CUDA toolkit"};
  const vendor_library &driver = cuda_driver();
};

[[noreturn]] void report(const char *symbol, int status) {
  const char *const text =
      libraries::get().cusparse.require<const char *(int)>("cusparseGetErrorString")(status);
  throw oneapi::mkl::computation_error("sparse", "", symbol + (" failed: " + std::string(text)));
}

/// Calls a function whose parameters have exactly the arguments' types. Each use looks it up once.
#define CUSPARSE(name, ...)                                                                        \
  [](auto... arguments) {                                                                          \
    static auto *const function =                                                                  \
        libraries::get().cusparse.require<int(decltype(arguments)...)>("cusparse" #name);          \
    if (const int status = function(arguments...)) report("cusparse" #name, status);               \
  }(__VA_ARGS__)

/// A stream's cuSPARSE handle.
class session {
public:
  explicit session(const cuda_stream &stream) {
    CUSPARSE(Create, &m_handle);
    CUSPARSE(SetStream, m_handle, stream.handle);
  }

  static void *of(cuda_stream &stream, bool has_factors_in_usm = false) {
    session &own = stream.own<session>();
    if (std::exchange(own.m_reads_usm, has_factors_in_usm) != has_factors_in_usm)
      CUSPARSE(SetPointerMode, own.m_handle, int{has_factors_in_usm});
    return own.m_handle;
  }

private:
  void *m_handle = nullptr;
  bool m_reads_usm = false;
};

/// A factor where cuSPARSE can read it.
class factor {
public:
  factor(const scalar &given, value_type type) : m_usm(given.usm) {
    with_type(type, [&]<class T>(T) { new (m_bytes) T(narrowed<T>(given.value)); });
  }
  const void *get() const { return m_usm ? m_usm : m_bytes; }

private:
  alignas(16) std::byte m_bytes[16];
  const void *m_usm;
};

/// What cuSPARSE keeps for one kind of call with one matrix, on one stream.
struct plan {
  /// Frees the memory in the order of `stream`.
  void clear(const cuda_stream &stream) {
    if (solver && has_vectors) CUSPARSE(SpSV_destroyDescr, solver);
    if (solver && !has_vectors) CUSPARSE(SpSM_destroyDescr, solver);
    for (void *const dense : {x, y}) {
      if (dense && has_vectors) CUSPARSE(DestroyDnVec, dense);
      if (dense && !has_vectors) CUSPARSE(DestroyDnMat, dense);
    }
    if (matrix) CUSPARSE(DestroySpMat, matrix);
    if (memory)
      libraries::get().driver.require<int(void *, void *)>("cuMemFreeAsync")(memory, stream.handle);
    *this = {};
  }

  void allocate(const cuda_stream &stream, std::size_t bytes) {
    auto *const take =
        libraries::get().driver.require<int(void **, std::size_t, void *)>("cuMemAllocAsync");
    if (take(&memory, std::max<std::size_t>(bytes, 1), stream.handle) != 0)
      throw oneapi::mkl::exception(
          "sparse", "", "the GPU has no room for cuSPARSE's " + std::to_string(bytes) + " bytes");
  }

  /// Everything that the descriptors were made from, apart from the dense operands' addresses.
  using origin = std::tuple<std::array<void *, 3>, int64_t, bool, int64_t, bool, int64_t>;
  /// Set once the plan is whole.
  std::optional<origin> made_from;
  bool has_vectors = false;
  void *matrix = nullptr, *x = nullptr, *y = nullptr, *solver = nullptr, *memory = nullptr;
};

} // namespace

/// A plan's memory is in use while its call runs, so streams do not share plans.
class cusparse_plans {
public:
  plan &at(const cuda_stream &stream, const view &seen, bool has_vectors) {
    const std::lock_guard lock(m_mutex);
    return m_plans[{&stream, seen.op, key_of(seen), has_vectors}];
  }

  void clear(const cuda_stream &stream) {
    for (auto &[key, each] : m_plans) each.clear(stream);
  }

private:
  std::mutex m_mutex;
  std::map<std::tuple<const cuda_stream *, transpose, view_key, bool>, plan> m_plans;
};

namespace {

/// A product or a solve, as its command holds it.
class planned_call {
public:
  planned_call(call &command, matrix_use &matrix, const dense_arguments &work)
      : m_count(prepare_cusparse(matrix)),
        m_stored(command, matrix.size(), matrix.handle.data, reads_all), m_work(work),
        m_type(code_of(matrix.size().type)), m_op(code_of(work.seen.op, matrix.size().type)),
        m_has_vectors(work.dense.y.columns == 1 && work.dense.x.row_stride() == 1 &&
                      work.dense.y.row_stride() == 1) {
    const std::lock_guard lock(matrix.handle.mutex);
    std::shared_ptr<cusparse_plans> &plans = matrix.cache().plans;
    if (!plans) plans = std::make_shared<cusparse_plans>();
    m_plans = plans;
    m_has_fixed_values = matrix.handle.has_fixed_values;
  }

  void multiply(const cuda_run &run) const;
  void solve(const cuda_run &run) const;

private:
  /// Gives a plan that describes this call's operands. `analyse` completes a new one.
  template <class Analyse>
  plan &plan_for(const cuda_run &run, bool may_reuse, const Analyse &analyse) const;
  void describe(plan &fresh, const std::array<void *, 3> &arrays, void *x, void *y) const;

  std::shared_ptr<const int64_t> m_count;
  std::shared_ptr<cusparse_plans> m_plans;
  matrix_arguments m_stored;
  dense_arguments m_work;
  int m_type, m_op;
  bool m_has_vectors, m_has_fixed_values;
};

int64_t counted(const matrix_arguments &stored, int64_t count) {
  stored.name.require(count >= 0, "row_ptr is not that of a matrix");
  stored.check_room(count);
  return count;
}

void planned_call::describe(plan &fresh, const std::array<void *, 3> &arrays, void *x,
                            void *y) const {
  const shape &size = m_stored.size;
  const int64_t count = counted(m_stored, *m_count);
  const int base = static_cast<int>(size.base);
  if (size.form == format::csr)
    CUSPARSE(CreateCsr, &fresh.matrix, size.rows, size.columns, count, arrays[0], arrays[1],
             arrays[2], index_code(size), index_code(size), base, m_type);
  else
    CUSPARSE(CreateCoo, &fresh.matrix, size.rows, size.columns, count, arrays[0], arrays[1],
             arrays[2], index_code(size), base, m_type);

  fresh.has_vectors = m_has_vectors;
  const auto create = [&](void **made, const grid &dense, void *first) {
    if (m_has_vectors)
      CUSPARSE(CreateDnVec, made, dense.rows, first, m_type);
    else
      CUSPARSE(CreateDnMat, made, dense.rows, dense.columns, dense.leading, first, m_type,
               order_code(dense));
  };
  create(&fresh.x, m_work.dense.x, x);
  create(&fresh.y, m_work.dense.y, y);
}

template <class Analyse>
plan &planned_call::plan_for(const cuda_run &run, bool may_reuse, const Analyse &analyse) const {
  const auto &[from, to] = m_work.dense;
  const std::array arrays = m_stored.on(run);
  const plan::origin wanted{arrays,       to.columns,      from.is_row_major,
                            from.leading, to.is_row_major, to.leading};
  void *const x = const_cast<std::byte *>(run[m_work.x]), *const y = run[m_work.y];
  plan &kept = m_plans->at(run.stream, m_work.seen, m_has_vectors);
  if (!may_reuse || kept.made_from != wanted) {
    kept.clear(run.stream);
    describe(kept, arrays, x, y);
    analyse(kept);
    kept.made_from = wanted;
  } else if (m_has_vectors) {
    CUSPARSE(DnVecSetValues, kept.x, x);
    CUSPARSE(DnVecSetValues, kept.y, y);
  } else {
    CUSPARSE(DnMatSetValues, kept.x, x);
    CUSPARSE(DnMatSetValues, kept.y, y);
  }
  return kept;
}

void planned_call::multiply(const cuda_run &run) const {
  void *const handle = session::of(run.stream, m_work.alpha.usm != nullptr);
  const factor alpha(m_work.alpha, m_stored.size.type), beta(m_work.beta, m_stored.size.type);
#define OPERANDS(plan)                                                                             \
  alpha.get(), plan.matrix, plan.x, beta.get(), plan.y, m_type, default_algorithm
  const plan &ready = plan_for(run, true, [&](plan &fresh) {
    std::size_t bytes = 0;
    if (m_has_vectors)
      CUSPARSE(SpMV_bufferSize, handle, m_op, OPERANDS(fresh), &bytes);
    else
      CUSPARSE(SpMM_bufferSize, handle, m_op, no_transpose, OPERANDS(fresh), &bytes);
    fresh.allocate(run.stream, bytes);
    // It came with CUDA 12.4, and looks only at the indices.
    if (m_has_vectors && libraries::get().cusparse.find<void()>("cusparseSpMV_preprocess"))
      CUSPARSE(SpMV_preprocess, handle, m_op, OPERANDS(fresh), fresh.memory);
  });
  if (m_has_vectors)
    CUSPARSE(SpMV, handle, m_op, OPERANDS(ready), ready.memory);
  else
    CUSPARSE(SpMM, handle, m_op, no_transpose, OPERANDS(ready), ready.memory);
#undef OPERANDS
}

void planned_call::solve(const cuda_run &run) const {
  void *const handle = session::of(run.stream, m_work.alpha.usm != nullptr);
  const factor alpha(m_work.alpha, m_stored.size.type);
#define OPERANDS(plan)                                                                             \
  alpha.get(), plan.matrix, plan.x, plan.y, m_type, default_algorithm, plan.solver
  // The analysis copies the values.
  const plan &ready = plan_for(run, m_has_fixed_values, [&](plan &fresh) {
    int is_upper = m_work.seen.triangle == uplo::upper,
        is_unit = m_work.seen.diagonal == diag::unit;
    CUSPARSE(SpMatSetAttribute, fresh.matrix, fill_mode_attribute, &is_upper, sizeof(int));
    CUSPARSE(SpMatSetAttribute, fresh.matrix, diagonal_attribute, &is_unit, sizeof(int));
    std::size_t bytes = 0;
    if (m_has_vectors) {
      CUSPARSE(SpSV_createDescr, &fresh.solver);
      CUSPARSE(SpSV_bufferSize, handle, m_op, OPERANDS(fresh), &bytes);
      fresh.allocate(run.stream, bytes);
      CUSPARSE(SpSV_analysis, handle, m_op, OPERANDS(fresh), fresh.memory);
    } else {
      CUSPARSE(SpSM_createDescr, &fresh.solver);
      CUSPARSE(SpSM_bufferSize, handle, m_op, no_transpose, OPERANDS(fresh), &bytes);
      fresh.allocate(run.stream, bytes);
      CUSPARSE(SpSM_analysis, handle, m_op, no_transpose, OPERANDS(fresh), fresh.memory);
    }
  });
  if (m_has_vectors)
    CUSPARSE(SpSV_solve, handle, m_op, OPERANDS(ready));
  else
    CUSPARSE(SpSM_solve, handle, m_op, no_transpose, OPERANDS(ready));
#undef OPERANDS
}

/// The result's rows are sorted. `size` gives the base and the type.
void transpose_arrays(cuda_stream &stream, const shape &size, int rows, int columns, int count,
                      const std::array<void *, 3> &from, const std::array<void *, 3> &to) {
  void *const handle = session::of(stream);
#define OPERANDS                                                                                   \
  handle, rows, columns, count, from[2], from[0], from[1], to[2], to[0], to[1],                    \
      code_of(size.type), copy_values, static_cast<int>(size.base), transposing_algorithm
  std::size_t bytes = 0;
  CUSPARSE(Csr2cscEx2_bufferSize, OPERANDS, &bytes);
  CUSPARSE(Csr2cscEx2, OPERANDS, stream.workspace(bytes));
#undef OPERANDS
}

#undef CUSPARSE

} // namespace

bool suits_cusparse(const matrix_use &matrix) {
  if (matrix.queue.get_backend() != sycl::backend::ext_oneapi_cuda) return false;
  const shape &size = matrix.size();
  const std::lock_guard lock(matrix.handle.mutex);
  return size.rows != 0 && size.columns != 0 && size.count != 0 &&
         (size.form == format::csr || matrix.handle.has_sorted_rows);
}

std::shared_ptr<const int64_t> prepare_cusparse(matrix_use &matrix) {
  libraries::get();
  api::matrix_handle &handle = matrix.handle;
  const std::lock_guard lock(handle.mutex);
  if (!handle.count) {
    const auto count = std::make_shared<int64_t>(matrix.size().count.value_or(-1));
    if (*count < 0) {
      call command(matrix.queue, matrix.name, matrix.dependencies);
      const matrix_arguments stored(command, matrix.size(), handle.data, {use::read, {}, {}});
      handle.pending.push_back(
          command.on_host([stored, count](const host_run &run) { *count = stored.count(run); }));
    }
    handle.count = count;
  }
  // Another thread may have started the count since this routine began.
  matrix.dependencies.insert(matrix.dependencies.end(), handle.pending.begin(),
                             handle.pending.end());
  return handle.count;
}

sycl::event multiply_by_cusparse(call &command, matrix_use &matrix, const dense_arguments &work) {
  return command.on_cuda([planned = planned_call(command, matrix, work)](const cuda_run &run) {
    planned.multiply(run);
  });
}

sycl::event solve_by_cusparse(call &command, matrix_use &matrix, const dense_arguments &work) {
  return command.on_cuda(
      [planned = planned_call(command, matrix, work)](const cuda_run &run) { planned.solve(run); });
}

sycl::event sort_by_cusparse(call &command, matrix_use &matrix, const matrix_arguments &stored) {
  return command.on_cuda([stored, entries = prepare_cusparse(matrix)](const cuda_run &run) {
    const shape &size = stored.size;
    const int64_t count = counted(stored, *entries);
    if (count == 0) return;
    const std::array turned{run.stream.workspace((size.columns + 1) * sizeof(int)),
                            run.stream.workspace(count * sizeof(int)),
                            run.stream.workspace(count * bytes_of(size.type))};
    transpose_arrays(run.stream, size, size.rows, size.columns, count, stored.on(run), turned);
    transpose_arrays(run.stream, size, size.columns, size.rows, count, turned, stored.on(run));
  });
}

sycl::event transpose_by_cusparse(call &command, matrix_use &matrix, const matrix_arguments &input,
                                  const matrix_arguments &output) {
  return command.on_cuda([input, output, entries = prepare_cusparse(matrix)](const cuda_run &run) {
    const shape &size = input.size;
    const int64_t count = counted(input, *entries);
    output.check_room(count);
    if (count != 0)
      return transpose_arrays(run.stream, size, size.rows, size.columns, count, input.on(run),
                              output.on(run));
    const std::vector<int> starts(size.columns + 1, static_cast<int>(size.base));
    run.stream.copy(output.on(run)[0], starts.data(), starts.size() * sizeof(int));
  });
}

sycl::event release_plans(sycl::queue &queue, std::shared_ptr<cusparse_plans> plans,
                          const events &users) {
  return call(queue, {"sparse", "release_matrix_handle"}, users)
      .on_cuda([plans = std::move(plans)](const cuda_run &run) { plans->clear(run.stream); });
}

} // namespace sheaf::math::sparse
