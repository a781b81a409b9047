// The Dfti functions, against the definition of the transform.
// BUILD: -O0 -qmkl
// BACKENDS: native_cpu
// NOT ON x86_64-w64-mingw32: Debian has no FFTW for Windows
#include "check.hpp"

#include <mkl_dfti.h>

#include <complex>

namespace {

using pair = std::complex<double>;

template <class Value> pair term(Value at, long count, long frequency) {
  pair sum;
  for (long index = 0; index < count; ++index)
    sum += at(index) * std::polar(1.0, -2 * M_PI * double(index * frequency) / double(count));
  return sum;
}

void complex_columns_in_place() {
  constexpr long rows = 7, columns = 3;
  std::vector<pair> data(1 + rows * columns);
  for (std::size_t at = 0; at < data.size(); ++at)
    data[at] = {double(at * at % 11), double(at % 4)};
  const std::vector<pair> original = data;
  const MKL_LONG strides[] = {1, columns};
  DFTI_DESCRIPTOR_HANDLE plan = nullptr;
  CHECK_EQ(DftiCreateDescriptor(&plan, DFTI_DOUBLE, DFTI_COMPLEX, 1, rows), 0);
  CHECK_EQ(DftiSetValue(plan, DFTI_NUMBER_OF_TRANSFORMS, columns), 0);
  CHECK_EQ(DftiCommitDescriptor(plan), DFTI_INCONSISTENT_CONFIGURATION);
  CHECK_EQ(DftiComputeForward(plan, data.data()), DFTI_BAD_DESCRIPTOR);
  for (const auto name : {DFTI_INPUT_DISTANCE, DFTI_OUTPUT_DISTANCE})
    CHECK_EQ(DftiSetValue(plan, name, 1L), 0);
  for (const auto name : {DFTI_INPUT_STRIDES, DFTI_OUTPUT_STRIDES})
    CHECK_EQ(DftiSetValue(plan, name, strides), 0);
  CHECK_EQ(DftiSetValue(plan, DFTI_BACKWARD_SCALE, 1.0 / rows), 0);
  CHECK_EQ(DftiCommitDescriptor(plan), 0);

  CHECK_EQ(DftiComputeForward(plan, data.data()), 0);
  for (long at = 0; at < rows * columns; ++at) {
    const auto input = [&](long row) { return original[1 + row * columns + at % columns]; };
    CHECK(std::abs(data[1 + at] - term(input, rows, at / columns)) < 1e-12);
  }
  CHECK_EQ(DftiComputeBackward(plan, data.data()), 0);
  for (std::size_t at = 0; at < data.size(); ++at) CHECK(std::abs(data[at] - original[at]) < 1e-12);

  MKL_LONG batch = 0;
  CHECK_EQ(DftiGetValue(plan, DFTI_NUMBER_OF_TRANSFORMS, &batch), 0);
  CHECK_EQ(batch, columns);
  CHECK_EQ(DftiFreeDescriptor(&plan), 0);
  CHECK(plan == nullptr);
}

/// With DFTI_COMPLEX_REAL, the distance between spectra counts reals.
void real_rows(DFTI_CONFIG_VALUE storage) {
  constexpr long length = 9, terms = length / 2 + 1, rows = 4;
  const long spectrum_distance = storage == DFTI_COMPLEX_REAL ? 2 * terms : terms;
  const auto commit = [&](long input_distance, long output_distance) {
    DFTI_DESCRIPTOR_HANDLE plan = nullptr;
    CHECK_EQ(DftiCreateDescriptor(&plan, DFTI_SINGLE, DFTI_REAL, 1, length), 0);
    CHECK_EQ(DftiSetValue(plan, DFTI_PLACEMENT, DFTI_NOT_INPLACE) ||
                 DftiSetValue(plan, DFTI_CONJUGATE_EVEN_STORAGE, storage) ||
                 DftiSetValue(plan, DFTI_NUMBER_OF_TRANSFORMS, rows) ||
                 DftiSetValue(plan, DFTI_INPUT_DISTANCE, input_distance) ||
                 DftiSetValue(plan, DFTI_OUTPUT_DISTANCE, output_distance) ||
                 DftiCommitDescriptor(plan),
             false);
    return plan;
  };
  std::vector<float> signal(rows * length), again(signal.size());
  for (std::size_t at = 0; at < signal.size(); ++at) signal[at] = float(at * at % 13);
  std::vector<std::complex<float>> spectra(rows * terms);

  DFTI_DESCRIPTOR_HANDLE forward = commit(length, spectrum_distance);
  CHECK_EQ(DftiComputeForward(forward, signal.data(), spectra.data()), 0);
  for (long at = 0; at < rows * terms; ++at) {
    const auto input = [&](long index) { return double(signal[at / terms * length + index]); };
    CHECK(std::abs(pair(spectra[at]) - term(input, length, at % terms)) < 1e-4);
  }

  const std::vector kept = spectra;
  DFTI_DESCRIPTOR_HANDLE backward = commit(spectrum_distance, length);
  CHECK_EQ(DftiComputeBackward(backward, spectra.data(), again.data()), 0);
  CHECK(spectra == kept);
  for (std::size_t at = 0; at < signal.size(); ++at)
    CHECK(std::abs(again[at] - length * signal[at]) < 1e-4);

  CHECK_EQ(DftiSetValue(forward, DFTI_PACKED_FORMAT, DFTI_PERM_FORMAT), DFTI_UNIMPLEMENTED);
  CHECK_EQ(DftiFreeDescriptor(&forward) || DftiFreeDescriptor(&backward), false);
}

} // namespace

int main() {
  complex_columns_in_place();
  real_rows(DFTI_COMPLEX_COMPLEX);
  real_rows(DFTI_COMPLEX_REAL);
  DFTI_DESCRIPTOR_HANDLE plan = nullptr;
  CHECK_EQ(DftiCreateDescriptor(&plan, DFTI_SINGLE, DFTI_REAL, 1, 0L), DFTI_INVALID_CONFIGURATION);
}
