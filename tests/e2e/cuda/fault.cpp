// A faulting kernel reaches the asynchronous handler by name, and no wait hangs afterwards.
// BUILD: -O2
// BUILD: -O2 -DBY_ASSERTION
#include "require_cuda.hpp"

class goes_wrong;

int main() {
  std::vector<std::string> errors;
  sycl::queue queue(test::cuda_device(), [&](const sycl::exception_list &list) {
    for (const std::exception_ptr &error : list) try {
        std::rethrow_exception(error);
      } catch (const sycl::exception &caught) {
        errors.emplace_back(caught.what());
      }
  });
  int *cell = sycl::malloc_device<int>(1, queue);
  int *nowhere = nullptr;
  const sycl::event fault = queue.single_task<goes_wrong>([=] {
#ifdef BY_ASSERTION
    assert(nowhere != nullptr);
#else
    *nowhere = 1;
#endif
  });
  int copy = 0;
  queue.copy(cell, &copy, 1, fault).wait();
  queue.wait_and_throw();
  CHECK(!errors.empty());
  CHECK(errors[0].find("goes_wrong") != std::string::npos);
  CHECK(errors[0].find("is lost") != std::string::npos);

  errors.clear();
  try {
    queue.memset(cell, 0, sizeof *cell).wait_and_throw();
  } catch (const sycl::exception &caught) {
    errors.emplace_back(caught.what());
  }
  CHECK_EQ(errors.size(), 1);
  CHECK(errors[0].find("is lost") != std::string::npos);
  sycl::free(cell, queue);
}
