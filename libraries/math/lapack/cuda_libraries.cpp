#include "libraries/math/lapack/cuda_libraries.hpp"

#include "libraries/math/blas/cublas.hpp"
#include "support/assert.hpp"

#include <oneapi/mkl/exceptions.hpp>

namespace sheaf::math::lapack {
namespace {

struct solver_state {
  explicit solver_state(cuda_stream &stream) {
    call_checked(cusolver(), "cusolverDnCreate", &handle);
    call_checked(cusolver(), "cusolverDnSetStream", handle, stream.handle);
    call_checked(cusolver(), "cusolverDnCreateParams", &options);
  }

  void *handle = nullptr, *options = nullptr;
  /// By rising size. Work that is under way may use any of them.
  std::vector<std::vector<std::byte>> host_blocks;
};

} // namespace

const vendor_library &cusolver() {
  static const auto *const opened = new vendor_library(
      "cuSOLVER",
      {"libcusolver.so.12", "libcusolver.so.11", "/usr/local/cuda/lib64/libcusolver.so.12",
       "/usr/local/cuda/lib64/libcusolver.so.11", "/opt/cuda/lib64/libcusolver.so",
       "cusolver64_12.dll", "cusolver64_11.dll"},
      "install NVIDIA's libcusolver, or add its folder to LD_LIBRARY_PATH");
  return *opened;
}

const vendor_library &cublas() { return blas::cublas::library(); }

void check_status(int status, const std::string &function) {
  if (status != 0)
    throw oneapi::mkl::exception("lapack", "",
                                 function + " failed with status " + std::to_string(status));
}

band triangle(char uplo, char diag) {
  const int gap = diag == 'U';
  return uplo == 'L' ? band{.least = gap} : band{.most = -gap};
}

void *cuda_work::solver_handle() { return stream.own<solver_state>().handle; }
void *cuda_work::solver_options() { return stream.own<solver_state>().options; }
void *cuda_work::blas_handle() { return stream.own<blas::cublas::handle>().prepare(false, false); }

int cuda_work::data_type() const noexcept {
  return (task.is_complex() ? 4 : 0) + (task.real_bytes() == sizeof(double));
}

const void *cuda_work::one() const noexcept {
  alignas(16) static constexpr float narrow[] = {1, 0};
  alignas(16) static constexpr double wide[] = {1, 0};
  return task.real_bytes() == sizeof(float) ? static_cast<const void *>(narrow) : wide;
}

void *cuda_work::memory(std::size_t bytes) {
  if (m_next == m_blocks.size()) m_blocks.emplace_back(stream.workspace(bytes), bytes);
  SHEAF_ASSERT(m_blocks[m_next].second >= bytes);
  return m_blocks[m_next++].first;
}

void *cuda_work::host_memory(std::size_t bytes) {
  auto &blocks = stream.own<solver_state>().host_blocks;
  if (blocks.empty() || blocks.back().size() < bytes) blocks.emplace_back(std::bit_ceil(bytes));
  return blocks.back().data();
}

place cuda_work::dense(const extent &size) {
  const auto step = static_cast<std::int64_t>(size.element_bytes);
  const std::int64_t pitch = step * size.rows, stride = pitch * size.columns;
  return {nullptr, std::bit_cast<std::intptr_t>(memory(stride * size.count)), step, pitch, stride};
}

void cuda_work::check_diagonal(const place &matrices, std::int64_t count, int *infos) {
  if (task.diag == 'U') return;
  find_zeros(stream, {task.element_bytes(), std::min(task.m, task.n), 1, count}, task.real_bytes(),
             matrices.diagonal(), infos);
}

} // namespace sheaf::math::lapack
