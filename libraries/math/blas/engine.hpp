// Runs a routine's steps with CBLAS or with cuBLAS. The two take the same arguments in the same
// order, so a routine is written once, for column-major matrices, and the engine spells its calls.
#pragma once

#include "libraries/math/blas/cublas.hpp"
#include "libraries/math/blas/elements.hpp"
#include "libraries/math/blas/function.hpp"
#include "libraries/math/common/call.hpp"

namespace sheaf::math::blas {

/// Stands for an array until the command runs. A vector is one row, and `step` its increment.
struct slot {
  element type;
  use how;
  bool holds_pointers;
  /// Whether a GPU cannot reach it. Only known for a `job::result` and a list of pointers.
  bool is_pageable;
  /// The operand's number in the call. Negative if it is empty, or if `first` is its address.
  int declared;
  index rows, columns, step, spacing, stride;
  void *first = nullptr;

  /// Of one entry of a batch.
  footprint touched() const {
    return footprint(bytes_of(type)).repeated(rows, spacing).repeated(columns, step);
  }
};

/// A factor. It is an operand if it is in USM.
struct coefficient : scalar {
  coefficient(const scalar &given, int declared) : scalar(given), declared(declared) {}
  coefficient(element of, number fixed) : scalar{of, {}, nullptr} { store(of, value, fixed); }

  /// Known to be +0 when the routine is called.
  bool is_zero() const {
    return !pointer && std::bit_cast<std::array<index, 2>>(value) == std::array<index, 2>{};
  }

  int declared = -1;
};

/// Marks a factor that is real although the routine's type may not be.
struct real {
  const coefficient &factor;
};
/// Marks a small result or input that cuBLAS must not take for the host's memory.
struct on_device {
  void *first;
};
/// Marks a batch's stride, which has 64 bits in every cuBLAS.
struct batch_stride {
  index elements;
};

class engine {
public:
  engine(const host_run &run, index entries, bool is_on_cpu)
      : entries(entries), m_operands(run), m_host(&run), m_is_on_cpu(is_on_cpu) {}
  engine(const cuda_run &run, index entries, bool allows_tf32)
      : entries(entries), allows_tf32(allows_tf32), m_operands(run), m_stream(&run.stream) {}

  bool is_cuda() const noexcept { return m_stream != nullptr; }
  cuda_stream &stream() const noexcept { return *m_stream; }

  /// The current entry's lowest address. On CUDA, a list of pointers makes this wait for the GPU.
  void *operator[](const slot &array) {
    return array.holds_pointers ? follow(array)
                                : advance(array.type, first_of(array), m_entry * array.stride);
  }
  /// For cuBLAS's batched functions: every entry's address, in the GPU's memory.
  void *pointers(const slot &array);
  /// On CUDA this waits for the GPU, if the factor is in USM.
  number value(const coefficient &factor);
  /// The factor as one of `type`.
  coefficient converted(const coefficient &factor, element type);
  /// Lasts until the current entry is done. Each entry must ask for the same sizes.
  void *scratch(element type, index count);

  /// On the CPU the workers share entries that `are_small`, for which the BLAS uses one thread.
  void for_each_entry(bool are_small, const std::function<void(engine &)> &body);

  /// Calls a function of level 1.
  template <class... Arguments>
  void call_on_vectors(const function &wanted, element type, const Arguments &...arguments) {
    if (is_cuda()) return call_cublas(wanted, type, arguments...);
    with_standard_type(type, [&]<class T>(T) { call_cblas<void, T>(wanted, type, arguments...); });
  }
  /// Calls a function of level 2 or 3.
  template <class... Arguments>
  void call(const function &wanted, element type, const Arguments &...arguments) {
    constexpr int column_major = 102;
    if (is_cuda()) return call_cublas(wanted, type, arguments...);
    with_standard_type(
        type, [&]<class T>(T) { call_cblas<void, T>(wanted, type, column_major, arguments...); });
  }

  template <class Result, class T, class... Arguments>
  Result call_cblas(const function &wanted, element type, const Arguments &...arguments) {
    return invoke<Result>(wanted.in_cblas(type), for_cblas<T>(arguments)...);
  }

  template <class... Arguments>
  void call_cublas(const function &wanted, element type, const Arguments &...arguments) {
    const bool is_wide = (needs_64_bits(arguments) || ...);
    void *const address = wanted.in_cublas(type, is_wide);
    // One mode holds for all of a call's factors and results.
    const bool are_on_device = (is_on_device(arguments) || ...);
    void *const handle = stream().own<cublas::handle>().prepare(are_on_device, allows_tf32);
    cublas::check(is_wide
                      ? invoke<int>(address, handle, for_cublas<index>(arguments, are_on_device)...)
                      : invoke<int>(address, handle, for_cublas<int>(arguments, are_on_device)...),
                  wanted.pattern);
  }

  const index entries;
  const bool allows_tf32 = false;

private:
  template <class Result, class... Arguments>
  static Result invoke(void *address, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }

  template <class Argument> static bool is_on_device(const Argument &argument) {
    if constexpr (std::is_same_v<Argument, coefficient>)
      return argument.pointer != nullptr;
    else if constexpr (std::is_same_v<Argument, real>)
      return argument.factor.pointer != nullptr;
    else
      return std::is_same_v<Argument, on_device>;
  }

  template <class Argument> static bool needs_64_bits(const Argument &argument) {
    if constexpr (std::is_same_v<Argument, index>) return !std::in_range<int>(argument);
    return false;
  }

  /// Counts from 0 in the order none, plain, conjugate.
  static int rank_of(transpose trans) { return std::min(static_cast<int>(trans), 2); }

  template <class T, class Argument> auto for_cblas(const Argument &argument) {
    if constexpr (std::is_same_v<Argument, index>)
      return static_cast<int>(argument);
    else if constexpr (std::is_same_v<Argument, transpose>)
      return 111 + rank_of(argument);
    else if constexpr (std::is_same_v<Argument, uplo>)
      return 121 + static_cast<int>(argument);
    else if constexpr (std::is_same_v<Argument, diag>)
      return 131 + static_cast<int>(argument);
    else if constexpr (std::is_same_v<Argument, side>)
      return 141 + static_cast<int>(argument);
    else if constexpr (std::is_same_v<Argument, on_device>)
      return argument.first;
    else if constexpr (std::is_same_v<Argument, real>)
      return for_cblas<decltype(std::real(T()))>(argument.factor);
    else if constexpr (!std::is_same_v<Argument, coefficient>)
      return argument;
    else if constexpr (std::is_class_v<T>)
      return address_of(argument);
    else
      return *static_cast<const T *>(address_of(argument));
  }

  template <class Size, class Argument> auto for_cublas(const Argument &argument, bool uploads) {
    if constexpr (std::is_same_v<Argument, index>)
      return static_cast<Size>(argument);
    else if constexpr (std::is_same_v<Argument, transpose>)
      return rank_of(argument);
    else if constexpr (std::is_same_v<Argument, uplo>)
      return argument == uplo::upper ? 1 : 0;
    else if constexpr (std::is_enum_v<Argument>)
      return static_cast<int>(argument);
    else if constexpr (std::is_same_v<Argument, on_device>)
      return argument.first;
    else if constexpr (std::is_same_v<Argument, batch_stride>)
      return argument.elements;
    else if constexpr (std::is_same_v<Argument, real>)
      return for_cublas<Size>(argument.factor, uploads);
    else if constexpr (std::is_same_v<Argument, coefficient>)
      return uploads && !argument.pointer ? upload(argument.value, sizeof argument.value)
                                          : address_of(argument);
    else
      return argument;
  }

  void *operand(int declared) const {
    return m_operands[argument<void>{static_cast<std::size_t>(declared)}];
  }
  void *first_of(const slot &array) const {
    return array.declared < 0 ? array.first : operand(array.declared);
  }
  const void *address_of(const coefficient &factor) const {
    return factor.pointer ? operand(factor.declared) : factor.value;
  }
  void *upload(const void *bytes, std::size_t count);
  void *follow(const slot &array);
  void run_entries(index first, index end, const std::function<void(engine &)> &body);

  const addresses &m_operands;
  const host_run *const m_host = nullptr;
  cuda_stream *const m_stream = nullptr;
  const bool m_is_on_cpu = false;

  index m_entry = 0;
  /// By operand: the entries' addresses, as far as they are known.
  std::vector<std::vector<void *>> m_followed;
  std::vector<void *> m_scratch;
  std::size_t m_scratch_used = 0;
  std::vector<std::unique_ptr<std::byte[]>> m_host_blocks;
};

/// Calls `body` for ranges of columns, on several of the CPU's workers if that is worth it.
void share_columns(index rows, index columns, const std::function<void(index, index)> &body);

} // namespace sheaf::math::blas
