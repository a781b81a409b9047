// BUILD: -O1 -qmkl
// Fourier transforms, against their definition.
// NOT ON x86_64-w64-mingw32: Debian has no FFTW for Windows
#include "check.hpp"

#include <oneapi/mkl/dfti.hpp>

#include <future>
#include <random>

namespace {

namespace dft = oneapi::mkl::dft;
using param = dft::config_param;
using value = dft::config_value;
using numbers = std::vector<std::int64_t>;
using sequence = std::vector<std::complex<double>>;

int g_failures = 0;

template <class... Parts> void expect(bool holds, const Parts &...why) {
  if (holds) return;
  std::cerr << test::text_of(why...) << '\n';
  ++g_failures;
}

template <class Error, class Action> void expect_error(const char *cause, Action action) {
  try {
    action();
    expect(false, "nothing was thrown for: ", cause);
  } catch (const Error &error) {
    expect(std::strstr(error.what(), cause), "wrong message: ", error.what());
  }
}

/// The forward transform of each row-major sequence in `data`, one dimension at a time.
sequence reference(sequence data, const numbers &lengths) {
  std::int64_t step = 1;
  for (auto length = lengths.rbegin(); length != lengths.rend(); step *= *length++) {
    sequence roots, next(data.size());
    for (int k = 0; k < *length; ++k) roots.push_back(std::polar(1.0, -2 * M_PI * k / *length));
    for (std::size_t at = 0; at < data.size(); ++at)
      for (std::int64_t j = 0, k = at / step % *length; j < *length; ++j)
        next[at] += data[at + (j - k) * step] * roots[j * k % *length];
    data = next;
  }
  return data;
}

enum option : unsigned { in_place = 1, split = 2, scaled = 4, external = 8, destroys = 16 };

struct trial {
  const char *name;
  numbers lengths, forward_strides, backward_strides;
  unsigned options = 0;
  std::int64_t batch = 1, forward_distance = 0, backward_distance = 0;
};

/// One domain of a trial, in an array of reals. Split parts lie `half` apart.
struct side {
  const trial &of;
  bool is_forward, is_real;
  std::size_t half;

  int width() const { return (is_real && is_forward) || of.options & split ? 1 : 2; }

  /// Calls `visit(place, value)` for each real that stores a part of `data`.
  template <class Visit> void each(const sequence &data, Visit visit) const {
    const numbers &strides = is_forward ? of.forward_strides : of.backward_strides;
    for (std::size_t at = 0; at < data.size(); ++at) {
      std::int64_t index = strides[0], rest = at, last = of.lengths.back();
      if (is_real && !is_forward && rest % last > last / 2) continue;
      for (std::size_t axis = of.lengths.size(); axis-- > 0; rest /= of.lengths[axis])
        index += rest % of.lengths[axis] * strides[axis + 1];
      index += rest * (is_forward ? of.forward_distance : of.backward_distance);
      visit(index * width(), data[at].real());
      if (!is_real || !is_forward)
        visit(width() == 2 ? 2 * index + 1 : half + index, data[at].imag());
    }
  }
};

template <class Descriptor, class... Arguments>
auto compute(bool is_forward, Descriptor &descriptor, Arguments &&...arguments) {
  return is_forward ? dft::compute_forward(descriptor, arguments...)
                    : dft::compute_backward(descriptor, arguments...);
}

/// `Array` is a pointer or a buffer.
template <class Descriptor, class Array>
void compute_form(const trial &t, bool is_forward, Descriptor &descriptor, std::vector<Array> all) {
  if (t.options & split && t.options & in_place)
    compute(is_forward, descriptor, all[0], all[1]);
  else if (t.options & split)
    compute(is_forward, descriptor, all[0], all[1], all[2], all[3]);
  else if (t.options & in_place)
    compute(is_forward, descriptor, all[0]);
  else
    compute(is_forward, descriptor, all[0], all[2]);
}

/// `memory` has four arrays: the two parts of the input, and of the output.
template <class Real, class Descriptor>
void run_on_device(sycl::queue &queue, const trial &t, bool is_forward, bool uses_buffers,
                   Descriptor &descriptor, std::vector<Real> &memory) {
  const std::size_t half = memory.size() / 4;
  std::int64_t workspace_bytes = 0;
  descriptor.get_value(param::WORKSPACE_EXTERNAL_BYTES, &workspace_bytes);
  const std::size_t workspace_size = workspace_bytes / sizeof(Real);
  if (uses_buffers) {
    sycl::buffer<Real> workspace{sycl::range<1>(workspace_size)};
    if (t.options & external) descriptor.set_workspace(workspace);
    std::vector<sycl::buffer<Real>> all;
    all.reserve(4);
    for (int part = 0; part < 4; ++part) all.emplace_back(&memory[part * half], half);
    return compute_form(t, is_forward, descriptor, std::move(all));
  }
  Real *const first = sycl::malloc_device<Real>(memory.size() + 1 + workspace_size, queue);
  if (t.options & external) descriptor.set_workspace(first + memory.size() + 1);
  queue.copy(memory.data(), first, memory.size()).wait();
  compute_form<Descriptor, Real *>(t, is_forward, descriptor,
                                   {first, first + half, first + 2 * half, first + 3 * half});
  queue.wait_and_throw();
  queue.copy(first, memory.data(), memory.size()).wait();
  sycl::free(first, queue);
}

template <class Real, dft::domain Domain> void check(sycl::queue &queue, const trial &t) {
  constexpr bool is_real = Domain == dft::domain::REAL;
  dft::descriptor<sizeof(Real) == 8 ? dft::precision::DOUBLE : dft::precision::SINGLE, Domain>
      descriptor(t.lengths);
  const double forward_scale = t.options & scaled ? 0.5 : 1,
               backward_scale = t.options & scaled ? 3 : 1;
  descriptor.set_value(param::FWD_STRIDES, t.forward_strides);
  descriptor.set_value(param::BWD_STRIDES, t.backward_strides.data());
  descriptor.set_value(param::NUMBER_OF_TRANSFORMS, t.batch);
  descriptor.set_value(param::FWD_DISTANCE, t.forward_distance);
  descriptor.set_value(param::BWD_DISTANCE, t.backward_distance);
  descriptor.set_value(param::FORWARD_SCALE, forward_scale);
  descriptor.set_value(param::BACKWARD_SCALE, backward_scale);
  if (!(t.options & in_place)) descriptor.set_value(param::PLACEMENT, DFTI_NOT_INPLACE);
  if (t.options & split) descriptor.set_value(param::COMPLEX_STORAGE, value::REAL_REAL);
  if (t.options & destroys) descriptor.set_value(param::DESTROY_INPUT, value::ALLOW);
  if (t.options & external)
    descriptor.set_value(param::WORKSPACE_PLACEMENT, value::WORKSPACE_EXTERNAL);
  descriptor.commit(queue);

  std::int64_t size = 1;
  for (const std::int64_t length : t.lengths) size *= length;
  std::mt19937 engine(size);
  std::uniform_real_distribution<float> draw(-1, 1);
  sequence samples(size * t.batch);
  for (auto &each : samples) each = {draw(engine), is_real ? 0 : draw(engine)};
  const sequence spectrum = reference(samples, t.lengths);
  std::size_t half = 0;
  for (const bool is_forward : {true, false})
    side{t, is_forward, is_real, 0}.each(
        samples, [&](std::size_t place, double) { half = std::max(half, (place + 8) / 4 * 4); });

  for (const bool is_forward : {true, false})
    for (const bool uses_buffers : {false, true}) {
      const side from{t, is_forward, is_real, half}, to{t, !is_forward, is_real, half};
      const double factor = is_forward ? forward_scale : backward_scale * size;
      const double tolerance =
          40 * std::numeric_limits<Real>::epsilon() * factor * (is_forward ? std::sqrt(size) : 1);
      std::vector<Real> memory(4 * half, 77);
      std::vector<double> allowed(memory.size());
      from.each(is_forward ? samples : spectrum, [&](std::size_t place, double part) {
        memory[place] = part;
        if (t.options & (in_place | destroys)) allowed[place] = INFINITY;
      });
      std::vector<double> want(memory.begin(), memory.end());
      to.each(is_forward ? spectrum : samples, [&](std::size_t place, double part) {
        if (!(t.options & in_place)) place += 2 * half;
        want[place] = factor * part, allowed[place] = tolerance;
      });
      run_on_device(queue, t, is_forward, uses_buffers, descriptor, memory);
      std::size_t at = 0;
      while (at < want.size() && std::abs(memory[at] - want[at]) <= allowed[at]) ++at;
      if (at < want.size())
        expect(false, is_real ? "real " : "complex ", t.name,
               is_forward ? ", forward" : ", backward", uses_buffers ? ", buffers, " : ", USM, ",
               sizeof(Real), " bytes: array ", at / half, " has ", memory[at], " at ", at % half,
               ", want ", want[at]);
    }
}

template <class Real> void layouts(sycl::queue &queue) {
  for (const trial &each : std::initializer_list<trial>{
           {"one element", {1}, {0, 1}, {0, 1}, scaled},
           {"prime", {131}, {0, 1}, {0, 1}, in_place | external},
           {"batch", {12}, {0, 1}, {0, 1}, scaled, 5, 12, 15},
           {"interleaved batch", {7}, {1, 4}, {1, 4}, in_place | scaled, 3, 1, 1},
           {"reversed", {9}, {8, -1}, {40, -2}, external, 2, 9, -20},
           {"padded", {6, 10}, {3, 26, 2}, {0, 11, 1}, 0, 2, 170, 70},
           {"transposed", {6, 5}, {0, 5, 1}, {0, 1, 6}, scaled},
           {"transposed in place", {6, 5}, {0, 5, 1}, {0, 1, 6}, in_place},
           {"woven", {3, 2}, {0, 2, 3}, {0, 2, 1}},
           {"flat", {4, 1, 5}, {0, 5, 0, 1}, {0, 5, 9, 1}},
           {"cube", {8, 4, 16}, {0, 64, 16, 1}, {0, 64, 16, 1}, in_place},
           {"odd strides", {3, 4, 5}, {1, 53, 13, 2}, {2, 23, 5, 1}, scaled, 2, 163, 71},
           {"split", {10}, {1, 1}, {0, 2}, split | scaled | external, 3, 11, 21},
           {"split in place", {3, 4, 5}, {0, 20, 5, 1}, {0, 20, 5, 1}, split | in_place}})
    check<Real, dft::domain::COMPLEX>(queue, each);
  for (const trial &each : std::initializer_list<trial>{
           {"one element", {1}, {0, 1}, {0, 1}},
           {"one column", {6, 1}, {0, 1, 1}, {0, 1, 1}},
           {"even", {16}, {0, 1}, {0, 1}, in_place | scaled},
           {"odd batch", {15}, {0, 1}, {0, 1}, external, 4, 15, 8},
           {"batch in place", {15}, {0, 1}, {0, 1}, in_place, 4, 20, 10},
           {"odd offset", {18}, {1, 1}, {1, 1}, scaled | external},
           {"strided", {10}, {0, 3}, {14, -2}, destroys, 2, 1, 1},
           {"strided in place", {10}, {0, 2}, {0, 2}, in_place, 2, 24, 12},
           {"plane", {7, 9}, {0, 10, 1}, {0, 5, 1}, in_place | scaled, 2, 70, 35},
           {"unpadded in place", {4, 6}, {0, 6, 1}, {0, 4, 1}, in_place},
           {"dense", {5, 6, 7}, {0, 42, 7, 1}, {0, 24, 4, 1}, scaled},
           {"padded", {5, 6, 8}, {0, 77, 11, 1}, {0, 48, 6, 1}},
           {"padded, destroyed", {5, 6, 8}, {0, 70, 10, 1}, {0, 48, 6, 1}, destroys},
           {"padded in place", {5, 6, 8}, {0, 84, 12, 1}, {0, 42, 6, 1}, in_place},
           {"enough for threads", {48, 40, 36}, {0, 1440, 36, 1}, {0, 760, 19, 1}}})
    check<Real, dft::domain::REAL>(queue, each);
}

using real_descriptor = dft::descriptor<dft::precision::SINGLE, dft::domain::REAL>;
using complex_descriptor = dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX>;

/// Chains that share a descriptor, which is committed anew and then destroyed before any can start.
void chains(sycl::queue &queue) {
  constexpr int length = 30, room = 32, count = 4, rounds = 3;
  std::vector<float> data(2 * count * room);
  std::iota(data.begin(), data.end(), 0.0F);
  float *const first = sycl::malloc_device<float>(data.size(), queue);
  queue.copy(data.data(), first, data.size()).wait();
  std::promise<void> gate;
  std::vector<sycl::event> last(count, queue.submit([&](sycl::handler &group) {
    group.host_task([opened = gate.get_future().share()] { opened.wait(); });
  }));
  {
    real_descriptor descriptor(length);
    descriptor.set_value(param::PLACEMENT, value::NOT_INPLACE);
    for (int round = 1; round <= rounds; ++round) {
      descriptor.set_value(param::BACKWARD_SCALE, float(round) / length);
      descriptor.commit(queue);
      real_descriptor copy = descriptor;
      for (int chain = 0; chain < count; ++chain) {
        float *const samples = first + chain * room;
        // The first chain's output is its input, despite the placement.
        float *const spectrum = chain == 0 ? samples : samples + count * room;
        const sycl::event forward = dft::compute_forward<real_descriptor, float, float>(
            descriptor, samples, spectrum, {last[chain]});
        last[chain] = dft::compute_backward(copy, spectrum, samples, {forward});
      }
    }
  }
  gate.set_value();
  std::vector<float> got(data.size());
  queue.copy(first, got.data(), got.size(), last).wait_and_throw();
  for (int at = 0; at < count * room; ++at)
    expect(at % room >= length || std::abs(got[at] - 6 * data[at]) < 0.01, "chain: ", got[at],
           " at ", at);
  sycl::free(first, queue);
}

/// The older strides, which here make sense only forwards, over an input whose windows overlap.
void sliding_windows(sycl::queue &queue) {
  std::vector<float> samples{1, 2, 4, 8, 16, 32};
  std::vector<std::complex<float>> spectra(9);
  real_descriptor descriptor(4);
  const long long strides[] = {0, 1};
  descriptor.set_value(param::INPUT_STRIDES, strides);
  descriptor.set_value(param::OUTPUT_STRIDES, {0, 3});
  descriptor.set_value(param::NUMBER_OF_TRANSFORMS, 3);
  descriptor.set_value(param::FWD_DISTANCE, 1U);
  descriptor.set_value(param::BWD_DISTANCE, std::size_t{1});
  descriptor.set_value(param::PLACEMENT, DFTI_NOT_INPLACE);
  descriptor.set_value(param::CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
  descriptor.commit(queue);
  {
    sycl::buffer in(samples);
    sycl::buffer out(spectra);
    dft::compute_forward(descriptor, in, out);
  }
  const std::complex<float> window[] = {15, {-3, 6}, -5};
  for (int at = 0; at < 9; ++at)
    expect(std::abs(spectra[at] - window[at / 3] * samples[at % 3]) < 1e-4, "window at ", at);
}

void queries(sycl::queue &queue) {
  real_descriptor descriptor({4, 5, 6});
  numbers strides(4), lengths(3);
  descriptor.get_value(param::FWD_STRIDES, &strides);
  CHECK(strides == numbers{0, 40, 8, 1});
  descriptor.get_value(param::BWD_STRIDES, strides.data());
  CHECK(strides == numbers{0, 20, 4, 1});
  descriptor.get_value(param::LENGTHS, &lengths);
  CHECK(lengths == numbers{4, 5, 6});
  const auto get = [&](param which, auto result) {
    descriptor.get_value(which, &result);
    return result;
  };
  CHECK_EQ(get(param::DIMENSION, std::size_t{}), 3);
  CHECK(get(param::FORWARD_DOMAIN, dft::domain::COMPLEX) == dft::domain::REAL);
  CHECK(get(param::PRECISION, DFTI_NONE) == DFTI_SINGLE);
  CHECK(get(param::PLACEMENT, value::NONE) == value::INPLACE);
  CHECK(get(param::WORKSPACE_ESTIMATE_BYTES, 0L) > 0);
  descriptor.commit(queue);
  descriptor.set_value(param::FORWARD_SCALE, 1);
  CHECK(get(param::COMMIT_STATUS, value::NONE) == value::COMMITTED);
  descriptor.set_value(param::FORWARD_SCALE, 0.25);
  CHECK(get(param::COMMIT_STATUS, value::NONE) == value::UNCOMMITTED);
  CHECK_EQ(get(param::FORWARD_SCALE, 0.0F), 0.25);
}

void bad_arguments(sycl::queue &queue) {
  const auto refused = [](const char *cause, const std::function<void()> &action) {
    expect_error<oneapi::mkl::invalid_argument>(cause, action);
  };
  refused("not positive", [] { const complex_descriptor empty(0); });
  refused("larger than any memory",
          [] { const complex_descriptor huge({std::int64_t{1} << 40, std::int64_t{1} << 40}); });
  expect_error<oneapi::mkl::unimplemented>("3 dimensions",
                                           [] { const complex_descriptor four({2, 2, 2, 2}); });
  complex_descriptor descriptor({3, 4});
  sycl::buffer<std::complex<float>> fits{sycl::range<1>(12)}, small{sycl::range<1>(11)};
  refused("read-only", [&] { descriptor.set_value(param::DIMENSION, 2); });
  refused("this config_value", [&] { descriptor.set_value(param::PLACEMENT, value::REAL_REAL); });
  refused("each dimension", [&] { descriptor.set_value(param::FWD_STRIDES, {0, 1}); });
  refused("not committed", [&] { dft::compute_forward(descriptor, fits); });
  expect_error<oneapi::mkl::uninitialized>("commit", [&] { descriptor.set_workspace(nullptr); });
  descriptor.commit(queue);
  refused("its buffer has 88", [&] { dft::compute_forward(descriptor, small); });
  refused("is null", [&] { dft::compute_forward(descriptor, static_cast<float *>(nullptr), {}); });
  refused("INPLACE", [&] { dft::compute_forward(descriptor, fits, small); });
  refused("COMPLEX_STORAGE", [&] { dft::compute_forward(descriptor, fits, fits, fits, fits); });

  const auto refused_commit = [&](const char *cause, param which, const numbers &strides) {
    complex_descriptor copy = descriptor;
    copy.set_value(param::BWD_STRIDES, strides);
    copy.set_value(which, strides);
    refused(cause, [&] { copy.commit(queue); });
  };
  refused_commit("one address", param::FWD_STRIDES, {0, 3, 1});
  refused_commit("one address", param::FWD_STRIDES, {0, 6, 4});
  refused_commit("cannot be mixed", param::INPUT_STRIDES, {0, 4, 1});
  refused_commit("larger than any memory", param::FWD_STRIDES, {0, INT64_MIN, 1});

  descriptor.set_value(param::COMPLEX_STORAGE, value::REAL_REAL);
  descriptor.set_value(param::WORKSPACE, value::WORKSPACE_EXTERNAL);
  descriptor.commit(queue);
  refused("set_workspace", [&] { dft::compute_forward(descriptor, fits, small); });
  refused("smaller", [&] { descriptor.set_workspace(small); });
  refused("not USM", [&] { descriptor.set_workspace(nullptr); });
}

} // namespace

int main() {
  sycl::queue queue(
      [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  layouts<float>(queue);
  if (queue.get_device().has(sycl::aspect::fp64)) layouts<double>(queue);
  chains(queue);
  sliding_windows(queue);
  queries(queue);
  bad_arguments(queue);
  return g_failures != 0;
}
