// Multiplies two matrices with cuBLAS, between two SYCL commands, on memory that SYCL allocated.
//
//   sheaf++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda cublas.cpp -o cublas
//           -isystem /usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas
#include <sycl/sycl.hpp>

#include <cublas_v2.h>

#include <iostream>
#include <stdexcept>
#include <vector>

namespace {

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
constexpr int rows = 300, columns = 200, depth = 100;

// Small whole numbers, so that the product is exact.
float a_at(int row, int k) { return static_cast<float>((row + 2 * k) % 7 - 3); }
float b_at(int k, int column) { return static_cast<float>((3 * k + column) % 5 - 2); }

void succeed(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
}

void rethrow(const sycl::exception_list &errors) {
  for (const std::exception_ptr &error : errors) std::rethrow_exception(error);
}

/// The matrices are stored column by column, as cuBLAS expects.
std::vector<float> multiply(sycl::queue &queue) {
  float *a = sycl::malloc_device<float>(rows * depth, queue);
  float *b = sycl::malloc_device<float>(depth * columns, queue);
  float *c = sycl::malloc_device<float>(rows * columns, queue);
  if (!a || !b || !c) throw std::runtime_error("the GPU is out of memory");

  const sycl::event made_a = queue.parallel_for(sycl::range<2>(depth, rows), [=](sycl::item<2> at) {
    a[at.get_linear_id()] = a_at(at[1], at[0]);
  });
  const sycl::event made_b =
      queue.parallel_for(sycl::range<2>(columns, depth),
                         [=](sycl::item<2> at) { b[at.get_linear_id()] = b_at(at[1], at[0]); });

  cublasHandle_t cublas = nullptr;
  const sycl::event multiplied = queue.submit([&](sycl::handler &handler) {
    handler.depends_on({made_a, made_b});
    // The GPU's context is current in the task, and its event waits for what it puts in the stream.
    handler.host_task([=, &cublas](const sycl::interop_handle &native) {
      const float one = 1, zero = 0;
      succeed(cublasCreate(&cublas));
      succeed(cublasSetStream(cublas, native.get_native_queue<cuda>()));
      succeed(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, rows, columns, depth, &one, a, rows, b,
                          depth, &zero, c, rows));
    });
  });

  std::vector<float> product(rows * columns);
  queue.copy(c, product.data(), product.size(), multiplied);
  queue.wait_and_throw();
  cublasDestroy(cublas);
  for (float *matrix : {a, b, c}) sycl::free(matrix, queue);
  return product;
}

} // namespace

int main() try {
  sycl::queue queue(
      [](const sycl::device &device) { return device.get_backend() == cuda ? 1 : -1; }, rethrow);
  const std::vector<float> product = multiply(queue);

  int wrong = 0;
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
      for (int k = 0; k < depth; ++k) sum += a_at(row, k) * b_at(k, column);
      wrong += product[column * rows + row] != sum;
    }
  }
  std::cout << "cuBLAS on " << queue.get_device().get_info<sycl::info::device::name>() << ": "
            << wrong << " of " << product.size() << " elements are wrong\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
