// The library's side of mkl_dfti.h.
#include "libraries/math/common/call.hpp"
#include "libraries/math/dft/host_transform.hpp"

#include <cstdarg>

using namespace sheaf::math::dft;

struct DFTI_DESCRIPTOR {
  /// Strides and distances go by an array's role, so a descriptor may suit only one direction.
  problem problem_for(direction way) const {
    const bool is_forward = way == direction::forward;
    configuration both = settings;
    both.set_integer(config_param::FWD_DISTANCE, is_forward ? input_distance : output_distance);
    both.set_integer(config_param::BWD_DISTANCE, is_forward ? output_distance : input_distance);
    problem task = both.problem_for(way);
    if (task.is_split) refuse("split storage");
    if (task.is_real && counts_reals) count_pairs(is_forward ? task.output : task.input);
    return task;
  }

  configuration settings;
  std::int64_t input_distance = 0, output_distance = 0;
  /// DFTI_COMPLEX_REAL, whose CCS format in one dimension differs from the usual one only in that.
  bool counts_reals = false;
  std::array<std::optional<host_transform>, 2> committed{};

private:
  [[noreturn]] static void refuse(const char *what) {
    throw oneapi::mkl::unimplemented("dft", "commit", what);
  }

  void count_pairs(layout &data) const {
    std::int64_t &distance = data.axes.front().stride;
    if (settings.rank() != 1 || data.axes.back().stride != 1 || distance % 2 != 0 ||
        data.offset % 2 != 0)
      refuse("this use of the CCS format");
    distance /= 2;
    data.offset /= 2;
  }
};

namespace {

template <class Action> MKL_LONG status_of(const Action &action) noexcept try {
  action();
  return DFTI_NO_ERROR;
} catch (const oneapi::mkl::invalid_argument &) {
  return DFTI_INVALID_CONFIGURATION;
} catch (const oneapi::mkl::unimplemented &) {
  return DFTI_UNIMPLEMENTED;
} catch (const std::bad_alloc &) {
  return DFTI_MEMORY_ERROR;
} catch (const std::exception &failure) {
  // A status cannot name the package that is missing.
  std::fprintf(stderr, "sheaf: error: %s\n", failure.what());
  return DFTI_MKL_INTERNAL_ERROR;
}

constexpr sheaf::math::routine dfti{"dft", "Dfti"};

std::vector<std::int64_t> list_at(const MKL_LONG *first, std::size_t count) {
  dfti.require(first != nullptr, "a list is null");
  return {first, first + count};
}

void set(DFTI_DESCRIPTOR &subject, DFTI_CONFIG_PARAM name, std::va_list values) {
  const auto which = static_cast<config_param>(name);
  configuration &settings = subject.settings;
  switch (name) {
  case DFTI_FORWARD_SCALE:
  case DFTI_BACKWARD_SCALE: return settings.set_scale(which, va_arg(values, double));
  case DFTI_INPUT_STRIDES:
  case DFTI_OUTPUT_STRIDES:
    return settings.set_strides(which, list_at(va_arg(values, MKL_LONG *), settings.rank() + 1));
  case DFTI_INPUT_DISTANCE: subject.input_distance = va_arg(values, MKL_LONG); return;
  case DFTI_OUTPUT_DISTANCE: subject.output_distance = va_arg(values, MKL_LONG); return;
  case DFTI_NUMBER_OF_TRANSFORMS: return settings.set_integer(which, va_arg(values, MKL_LONG));
  case DFTI_THREAD_LIMIT: return settings.set_integer(which, va_arg(values, int));
  case DFTI_FWD_DISTANCE:
  case DFTI_BWD_DISTANCE: dfti.refuse("this parameter is for SYCL's descriptors");
  default:
    const int value = va_arg(values, int);
    if (name == DFTI_PACKED_FORMAT && value == DFTI_CCS_FORMAT) return;
    const bool counts_reals = name == DFTI_CONJUGATE_EVEN_STORAGE && value == DFTI_COMPLEX_REAL;
    if (!counts_reals) settings.set_choice(which, value);
    if (name == DFTI_CONJUGATE_EVEN_STORAGE) subject.counts_reals = counts_reals;
  }
}

void get(const DFTI_DESCRIPTOR &subject, DFTI_CONFIG_PARAM name, void *result) {
  dfti.require(result != nullptr, "the result's address is null");
  const auto which = static_cast<config_param>(name);
  const configuration &settings = subject.settings;
  const auto put = [&]<class Value>(Value value) { *static_cast<Value *>(result) = value; };
  switch (name) {
  case DFTI_FORWARD_SCALE:
  case DFTI_BACKWARD_SCALE:
    if (settings.choice(config_param::PRECISION) == DFTI_DOUBLE) return put(settings.scale(which));
    return put(static_cast<float>(settings.scale(which)));
  case DFTI_INPUT_DISTANCE: return put(subject.input_distance);
  case DFTI_OUTPUT_DISTANCE: return put(subject.output_distance);
  case DFTI_DIMENSION:
  case DFTI_LENGTHS:
  case DFTI_NUMBER_OF_TRANSFORMS:
  case DFTI_THREAD_LIMIT:
  case DFTI_INPUT_STRIDES:
  case DFTI_OUTPUT_STRIDES:
    std::ranges::copy(settings.integers(which), static_cast<MKL_LONG *>(result));
    return;
  case DFTI_COMMIT_STATUS:
    return put(subject.committed[0] || subject.committed[1] ? DFTI_COMMITTED : DFTI_UNCOMMITTED);
  case DFTI_CONJUGATE_EVEN_STORAGE:
    return put(subject.counts_reals ? DFTI_COMPLEX_REAL : DFTI_COMPLEX_COMPLEX);
  case DFTI_PACKED_FORMAT: return put(subject.counts_reals ? DFTI_CCS_FORMAT : DFTI_CCE_FORMAT);
  default: return put(settings.choice(which));
  }
}

MKL_LONG compute(const DFTI_DESCRIPTOR *subject, direction way, void *input, std::va_list rest) {
  if (!subject || (!subject->committed[0] && !subject->committed[1])) return DFTI_BAD_DESCRIPTOR;
  const auto &transform = subject->committed.at(static_cast<std::size_t>(way));
  if (!transform) return DFTI_INCONSISTENT_CONFIGURATION;
  const bool is_in_place = subject->settings.choice(config_param::PLACEMENT) == DFTI_INPLACE;
  void *const output = is_in_place ? input : va_arg(rest, void *);
  if (!input || !output) return DFTI_INVALID_CONFIGURATION;
  if (!is_in_place && input == output) return DFTI_INCONSISTENT_CONFIGURATION;
  return status_of([&] { transform->run(input, output); });
}

/// The arguments after `last`, until the scope ends.
#define SHEAF_REST_AFTER(last)                                                                     \
  std::va_list rest;                                                                               \
  va_start(rest, last);                                                                            \
  const std::unique_ptr<std::va_list, void (*)(std::va_list *)> end(                               \
      &rest, [](std::va_list *list) { va_end(*list); })

} // namespace

// NOLINTBEGIN(cert-dcl50-cpp,modernize-avoid-variadic-functions): the interface is C's
#pragma clang diagnostic ignored "-Wvarargs" // Its enumerations are as wide as an int.

MKL_LONG DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE *made, DFTI_CONFIG_VALUE precision,
                              DFTI_CONFIG_VALUE domain, MKL_LONG rank, ...) {
  SHEAF_REST_AFTER(rank);
  return status_of([&] {
    dfti.require(made != nullptr, "the handle's address is null");
    *made = nullptr;
    constexpr MKL_LONG most_dimensions = 7;
    dfti.require((precision == DFTI_SINGLE || precision == DFTI_DOUBLE) &&
                     (domain == DFTI_REAL || domain == DFTI_COMPLEX) && rank > 0 &&
                     rank <= most_dimensions,
                 "the precision, domain or rank is invalid");
    const std::vector lengths = rank == 1 ? std::vector<std::int64_t>{va_arg(rest, MKL_LONG)}
                                          : list_at(va_arg(rest, MKL_LONG *), rank);
    configuration settings(precision == DFTI_DOUBLE, domain == DFTI_REAL, lengths);
    // Unlike SYCL's defaults, these pad nothing.
    std::vector<std::int64_t> strides(rank + 1, 1);
    for (MKL_LONG index = rank - 1; index > 0; --index)
      strides[index] = strides[index + 1] * lengths[index];
    strides[0] = 0;
    settings.set_strides(config_param::INPUT_STRIDES, strides);
    settings.set_strides(config_param::OUTPUT_STRIDES, strides);
    *made = new DFTI_DESCRIPTOR{std::move(settings)};
  });
}

MKL_LONG DftiSetValue(DFTI_DESCRIPTOR_HANDLE subject, DFTI_CONFIG_PARAM name, ...) {
  if (!subject) return DFTI_BAD_DESCRIPTOR;
  SHEAF_REST_AFTER(name);
  return status_of([&] {
    set(*subject, name, rest);
    subject->committed = {};
  });
}

MKL_LONG DftiGetValue(DFTI_DESCRIPTOR_HANDLE subject, DFTI_CONFIG_PARAM name, ...) {
  if (!subject) return DFTI_BAD_DESCRIPTOR;
  SHEAF_REST_AFTER(name);
  return status_of([&] { get(*subject, name, va_arg(rest, void *)); });
}

MKL_LONG DftiComputeForward(DFTI_DESCRIPTOR_HANDLE subject, void *input, ...) {
  SHEAF_REST_AFTER(input);
  return compute(subject, direction::forward, input, rest);
}

MKL_LONG DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE subject, void *input, ...) {
  SHEAF_REST_AFTER(input);
  return compute(subject, direction::backward, input, rest);
}
// NOLINTEND(cert-dcl50-cpp,modernize-avoid-variadic-functions)

MKL_LONG DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE subject) {
  if (!subject) return DFTI_BAD_DESCRIPTOR;
  subject->committed = {};
  MKL_LONG problem_met = DFTI_INCONSISTENT_CONFIGURATION;
  for (const direction way : {direction::forward, direction::backward}) {
    const MKL_LONG status = status_of([&] {
      if (const problem task = subject->problem_for(way); !task.output.has_overlaps())
        subject->committed.at(static_cast<std::size_t>(way)).emplace(task);
    });
    if (status == DFTI_MKL_INTERNAL_ERROR) return status;
    if (status != DFTI_NO_ERROR) problem_met = status;
  }
  return subject->committed[0] || subject->committed[1] ? DFTI_NO_ERROR : problem_met;
}

MKL_LONG DftiCopyDescriptor(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE *copy) {
  if (!original || !copy) return DFTI_BAD_DESCRIPTOR;
  return status_of([&] { *copy = new DFTI_DESCRIPTOR(*original); });
}

MKL_LONG DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE *subject) {
  if (!subject || !*subject) return DFTI_BAD_DESCRIPTOR;
  delete std::exchange(*subject, nullptr);
  return DFTI_NO_ERROR;
}

MKL_LONG DftiErrorClass(MKL_LONG status, MKL_LONG wanted) { return status == wanted; }

char *DftiErrorMessage(MKL_LONG status) {
  const auto text = [&] {
    switch (status) {
    case DFTI_NO_ERROR: return "";
    case DFTI_MEMORY_ERROR: return "DFTI: out of memory";
    case DFTI_INVALID_CONFIGURATION: return "DFTI: a parameter or its value is invalid";
    case DFTI_INCONSISTENT_CONFIGURATION: return "DFTI: the settings do not fit together";
    case DFTI_BAD_DESCRIPTOR: return "DFTI: the descriptor is null, or not committed";
    case DFTI_UNIMPLEMENTED: return "DFTI: Sheaf lacks this layout or format";
    default: return "DFTI: FFTW could not be used";
    }
  };
  return const_cast<char *>(text());
}
