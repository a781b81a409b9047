// The one kernel behind every function of vector math, and the checks of its arguments.
#pragma once

#include <oneapi/mkl/vm/special.hpp>
#include <oneapi/mkl/vm/status.hpp>

namespace oneapi::mkl {

/// `size` elements, from element `start`.
struct slice {
  constexpr slice() = default;
  constexpr slice(std::size_t start, std::size_t size, std::int64_t stride)
      : start(start), size(size), stride(stride) {}

  std::size_t start = 0, size = 0;
  std::int64_t stride = 0;
};

namespace vm::detail {

using sheaf::math::events;
using sheaf::math::kernel_array;
using sheaf::math::operand;

/// Keeps a parameter out of deduction.
template <class T> using same = typename std::enable_if<true, T>::type;
/// The type that a function is computed in.
template <class T> using wide = std::conditional_t<std::is_same_v<T, sycl::half>, float, T>;

template <class T> auto real_part(T value) {
  if constexpr (is_complex<T>)
    return value.real();
  else
    return value;
}

template <class T, class Test> bool in_any_part(T value, Test test) {
  if constexpr (is_complex<T>)
    return test(value.real()) || test(value.imag());
  else
    return test(wide<T>(value));
}
template <class T> bool has_nan(T value) {
  return in_any_part(value, [](auto part) { return sycl::isnan(part); });
}
template <class T> bool has_infinity(T value) {
  return in_any_part(value, [](auto part) { return sycl::isinf(part); });
}

/// What a function's unusual results mean. A function derives from one of these, or hides a member.
struct overflows {
  static constexpr bool reports_underflow = false;
  /// Otherwise `half` is computed in `float`.
  static constexpr bool keeps_half = false;
  static constexpr status for_nan = status::errdom;
  template <class T> static status for_infinity(T, T) { return status::overflow; }
};
struct underflows : overflows {
  static constexpr bool reports_underflow = true;
};

template <class Function, class T, class Result> status classify(T a, T b, Result y) {
  if (has_nan(a) || has_nan(b)) return status::success;
  const bool were_finite = !has_infinity(a) && !has_infinity(b);
  if (has_infinity(y))
    return were_finite ? Function::for_infinity(wide<T>(a), wide<T>(b)) : status::success;
  if (has_nan(y)) return Function::for_nan;
  if constexpr (Function::reports_underflow && !is_complex<Result>)
    if (were_finite && sycl::fabs(y) < std::numeric_limits<Result>::min()) return status::underflow;
  return status::success;
}

template <class Result> struct watch {
  kernel_array<std::uint32_t> own, of_queue;
  bool is_on, has_own_for_each;
  status to_fix;
  Result fixup;
  bool copies_sign;

  template <class T> void handle(status found, std::size_t index, T a, Result &y) const {
    const auto merge = [&](std::uint32_t *shared) {
      if (shared)
        sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(
            *shared)
            .fetch_or(std::uint32_t(found));
    };
    merge(of_queue.get());
    if (has_own_for_each)
      own.get()[index] = std::uint32_t(found);
    else
      merge(own.get());
    if (has_none(found, to_fix)) return;
    y = fixup;
    if (!copies_sign) return;
    if constexpr (!is_complex<Result>)
      y = sycl::copysign(fixup, Result(real_part(a)));
    else if constexpr (is_complex<T>)
      y = {sycl::copysign(fixup.real(), a.real()), sycl::copysign(fixup.imag(), a.imag())};
  }
};

template <class Result, class Value> inline constexpr bool gives = std::is_same_v<Value, Result>;
template <class Result> inline constexpr bool gives<Result, std::pair<Result, Result>> = true;

/// The arrays are a, b, y and z. A function that is not binary gets `a` twice, and one that returns
/// a pair fills z too.
template <class Function, bool IsBinary, bool IsSliced, class T, class Result> struct kernel {
  template <class U> using working = std::conditional_t<Function::keeps_half, U, wide<U>>;
  using value = decltype(std::declval<Function>()(working<T>(), working<T>()));
  static_assert(gives<working<Result>, value>, "the result's array has the wrong type");
  static constexpr bool has_two_results = !std::is_same_v<value, working<Result>>;

  Function function;
  kernel_array<const T> a, b;
  kernel_array<Result> y, z;
  std::array<slice, IsSliced ? 4 : 0> slices;
  watch<Result> errors;

  void operator()(sycl::id<1> item) const {
    const std::size_t index = item[0];
    const auto place = [&]([[maybe_unused]] int which) {
      if constexpr (IsSliced) {
        const slice &part = slices[which];
        return part.start + (index < part.size ? index : index % part.size) * part.stride;
      } else {
        return index;
      }
    };
    const T first = a.get()[place(0)], second = IsBinary ? b.get()[place(1)] : first;
    const value computed = function(working<T>(first), working<T>(second));
    Result result;
    if constexpr (has_two_results)
      result = Result(computed.first);
    else
      result = Result(computed);
    if (errors.is_on)
      if (const status found = classify<Function>(first, second, result); found != status::success)
        errors.handle(found, index, first, result);
    y.get()[place(2)] = result;
    if constexpr (has_two_results) z.get()[place(3)] = Result(computed.second);
  }
};

struct array {
  operand data;
  slice part;
};

/// Empty if the array is fit for its slice.
inline std::string fault_in(const array &given, std::size_t element_bytes) {
  const auto &[start, size, stride] = given.part;
  std::int64_t last = 0;
  if (std::int64_t(start | size) < 0 ||
      __builtin_mul_overflow(std::int64_t(size) - 1, stride, &last) ||
      __builtin_add_overflow(last, start, &last) || last < 0)
    return "has a slice that leaves the array";
  if (!given.data.buffer) return given.data.first ? "" : "is null";
  const std::size_t needed = std::max<std::size_t>(start, last) + 1;
  const std::size_t held = given.data.buffer->size() / element_bytes;
  if (needed <= held) return "";
  return "needs " + std::to_string(needed) + " elements, and its buffer has " +
         std::to_string(held);
}

/// Gives the number of elements to compute. An array whose elements have no size is not used.
inline std::size_t checked_count(const char *name, const std::array<array, 4> &arrays,
                                 std::array<std::size_t, 4> element_bytes, mode chosen) {
  const auto refuse = [&](const std::string &cause) { throw invalid_argument("vm", name, cause); };
  if (std::int64_t(arrays[2].part.size) < 0) refuse("n must not be negative");
  std::size_t count = arrays[2].part.size;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::size_t size = arrays[i].part.size;
    if (element_bytes[i] == 0 || size == arrays[2].part.size) continue;
    if (has_any(chosen, mode::slice_minimum))
      count = std::min(count, size);
    else if (has_none(chosen, mode::slice_cyclic) || i > 2 || size == 0)
      refuse("the slices' sizes differ");
  }
  for (std::size_t i = 0; i < arrays.size() && count != 0; ++i) {
    if (element_bytes[i] == 0) continue;
    std::string fault = fault_in(arrays[i], element_bytes[i]);
    if (i >= 2 && count > 1 && arrays[i].part.stride == 0) fault = "has a stride of 0";
    if (!fault.empty()) refuse(std::string{"abyz"[i], ' '} + fault);
  }
  return count;
}

template <bool IsBinary, bool IsSliced, class T, class Result, class Function>
sycl::event launch(const char *name, Function function, sycl::queue &queue,
                   const std::array<array, 4> &arrays, const events &dependencies, mode wanted,
                   const error_handler<Result> &handler) {
  static_assert(!std::is_integral_v<T>, "vector math is for floating-point types");
  using kernel_type = kernel<Function, IsBinary, IsSliced, T, Result>;
  const mode chosen = completed(wanted, get_mode(queue));
  std::size_t count = 0;
  try {
    const std::size_t wanted_count =
        checked_count(name, arrays,
                      {sizeof(T), IsBinary ? sizeof(T) : 0, sizeof(Result),
                       kernel_type::has_two_results ? sizeof(Result) : 0},
                      chosen);
    const auto &statuses = handler.statuses.buffer;
    if (handler.length < 0 || (handler.length > 1 && std::size_t(handler.length) < wanted_count) ||
        (statuses && statuses->size() / sizeof(status) < std::size_t(handler.length)))
      throw invalid_argument("vm", name, "the error handler's array is too short");
    count = wanted_count;
  } catch (const invalid_argument &) {
    if (has_none(chosen, mode::badarg_quiet)) throw;
  }

  const bool reports = has_any(chosen, mode::global_status_report);
  const operand of_queue = reports ? operand(registry::get().status_of(queue)) : operand();
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(dependencies);
    if (count == 0) return;
    kernel_type work{function,
                     {group, arrays[0].data},
                     {group, arrays[1].data},
                     {group, arrays[2].data},
                     {group, arrays[3].data},
                     {},
                     {{group, handler.length == 0 ? operand() : handler.statuses},
                      {group, of_queue},
                      reports || handler.length != 0 || handler.to_fix != status::not_defined,
                      handler.length > 1,
                      handler.to_fix,
                      handler.fixup,
                      handler.copies_sign}};
    for (std::size_t i = 0; i < work.slices.size(); ++i) work.slices[i] = arrays[i].part;
    group.parallel_for(sycl::range<1>(count), work);
  });
}

} // namespace vm::detail
} // namespace oneapi::mkl
