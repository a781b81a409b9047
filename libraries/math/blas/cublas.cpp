#include "libraries/math/blas/cublas.hpp"

#include <oneapi/mkl/exceptions.hpp>

namespace sheaf::math::blas::cublas {
namespace {

template <class... Arguments> void call(const char *symbol, Arguments... arguments) {
  check(library().require<int(Arguments...)>(symbol)(arguments...), symbol);
}

} // namespace

const vendor_library &library() {
  static const vendor_library opened(
      "cuBLAS",
      {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11",
       "/usr/local/cuda/lib64/libcublas.so.13", "/usr/local/cuda/lib64/libcublas.so.12",
       "/usr/local/cuda/lib64/libcublas.so.11", "/opt/cuda/lib64/libcublas.so", "libcublas.so",
       "cublas64_13.dll", "cublas64_12.dll", "cublas64_11.dll"},
      "install NVIDIA's libcublas, or add its folder to LD_LIBRARY_PATH");
  return opened;
}

bool counts_in_64_bits() {
  static const bool found = library().find<void()>("cublasSgemm_v2_64") != nullptr;
  return found;
}

void check(int status, const char *function) {
  if (status == 0) return;
  const auto name_of = library().find<const char *(int)>("cublasGetStatusName");
  std::string name = function;
  std::erase_if(name, [](char each) { return each == '%' || each == '#'; });
  throw oneapi::mkl::exception(
      "blas", name, "cuBLAS failed with " + (name_of ? name_of(status) : std::to_string(status)));
}

int data_type(element type) {
  // In the order of `element`.
  constexpr std::array codes{0, 1, 4, 5, 2, 14, 3, 8, 10, 24};
  return codes.at(static_cast<std::size_t>(type));
}

handle::handle(cuda_stream &stream) {
  call("cublasCreate_v2", &m_native);
  call("cublasSetStream_v2", m_native, stream.handle);
}

void handle::change(bool factors_are_on_device, bool allows_tf32) {
  static const auto set_pointer_mode =
      library().require<int(void *, int)>("cublasSetPointerMode_v2");
  constexpr int default_math = 0, tf32_math = 3;
  check(set_pointer_mode(m_native, factors_are_on_device ? 1 : 0), "cublasSetPointerMode");
  m_factors_are_on_device = factors_are_on_device;
  if (allows_tf32 != m_allows_tf32)
    call("cublasSetMathMode", m_native, allows_tf32 ? tf32_math : default_math);
  m_allows_tf32 = allows_tf32;
}

} // namespace sheaf::math::blas::cublas
