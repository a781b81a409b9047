// 3D Fourier transforms through Sheaf, against FFTW or cuFFT called directly in the same run.
//   sheaf++ -fsycl -qmkl fft.cpp
#include "direct.hpp"

#include <oneapi/mkl/dft.hpp>

namespace {

namespace dft = oneapi::mkl::dft;
using bench::step;

enum class kind { complex, real_forward, real_backward };

/// Dense, out of place, and in single precision. A timed step is `repeats` transforms and a wait.
struct trial {
  const char *name;
  kind type;
  int length, repeats;
  bool keeps_input = false, measures = false;
};

step with_fftw(const sycl::queue &queue, const trial &t, float *in, float *out) {
  static const bench::library fftw{"libfftw3f_threads.so.3"};
  const int threads = queue.get_device().get_info<sycl::info::device::max_compute_units>(),
            n = t.length;
  const unsigned flags = t.measures ? 0U : 1U << 6;
  fftw.call<int>("fftwf_init_threads");
  fftw.call<void>("fftwf_forget_wisdom");
  fftw.call<void>("fftwf_plan_with_nthreads", threads);
  void *const plan = t.type == kind::complex
                         ? fftw.call<void *>("fftwf_plan_dft_3d", n, n, n, in, out, -1, flags)
                         : fftw.call<void *>(t.type == kind::real_forward ? "fftwf_plan_dft_r2c_3d"
                                                                          : "fftwf_plan_dft_c2r_3d",
                                             n, n, n, in, out, flags);
  return [=] {
    for (int i = 0; i < t.repeats; ++i) fftw.call<void>("fftwf_execute", plan);
  };
}

step with_cufft(const sycl::queue &queue, const trial &t, float *in, float *out) {
  static const bench::library cufft{"libcufft.so.12", "libcufft.so.11", "libcufft.so.10"};
  static const bench::cuda_stream stream(queue);
  const int n = t.length;
  int plan = 0;
  cufft.run("cufftPlan3d", &plan, n, n, n,
            t.type == kind::complex        ? 0x29
            : t.type == kind::real_forward ? 0x2a
                                           : 0x2c);
  cufft.run("cufftSetStream", plan, stream.handle);
  return [=] {
    for (int i = 0; i < t.repeats; ++i)
      if (t.type == kind::complex)
        cufft.run("cufftExecC2C", plan, in, out, -1);
      else
        cufft.run(t.type == kind::real_forward ? "cufftExecR2C" : "cufftExecC2R", plan, in, out);
    stream.wait();
  };
}

template <dft::domain Domain> void measure(sycl::queue &queue, const trial &t) {
  const std::int64_t n = t.length, reals = 2 * n * n * n;
  float *const in = sycl::malloc_device<float>(2 * reals, queue), *const out = in + reals;
  dft::descriptor<dft::precision::SINGLE, Domain> descriptor({n, n, n});
  descriptor.set_value(dft::config_param::PLACEMENT, dft::config_value::NOT_INPLACE);
  descriptor.set_value(dft::config_param::FWD_STRIDES, {0, n * n, n, 1});
  if (!t.keeps_input)
    descriptor.set_value(dft::config_param::DESTROY_INPUT, dft::config_value::ALLOW);
  descriptor.commit(queue);
  const bool is_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  bench::compare(
      std::to_string(n) + "^3, " + t.name, [&] { queue.fill(in, 0.0F, reals).wait(); },
      [&] {
        for (int i = 0; i < t.repeats; ++i)
          t.type == kind::real_backward ? dft::compute_backward(descriptor, in, out)
                                        : dft::compute_forward(descriptor, in, out);
        queue.wait_and_throw();
      },
      (is_cuda ? with_cufft : with_fftw)(queue, t, in, out));
  sycl::free(in, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
  const bool is_cuda = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  const int repeats = is_cuda ? 10 : 2;
  for (const int length : is_cuda ? std::vector{96, 256, 512} : std::vector{96, 128}) {
    measure<dft::domain::COMPLEX>(queue, {"complex", kind::complex, length, repeats});
    measure<dft::domain::REAL>(queue, {"real forward", kind::real_forward, length, repeats});
    measure<dft::domain::REAL>(queue, {"real backward", kind::real_backward, length, repeats});
    measure<dft::domain::REAL>(
        queue, {"real backward, input kept", kind::real_backward, length, repeats, true});
    if (!is_cuda)
      measure<dft::domain::COMPLEX>(
          queue, {"complex, against FFTW_MEASURE", kind::complex, length, repeats, false, true});
  }
}
