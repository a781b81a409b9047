// Turns one call of a routine into one command. The routine checks its arguments, declares what it
// touches, and then says what to run.
#pragma once

#include "libraries/math/common/cuda_stream.hpp"
#include "libraries/math/common/footprint.hpp"

#include <oneapi/mkl/detail/operand.hpp>
#include <sheaf/library_command.hpp>

#include <span>

namespace sheaf::math {

/// For messages and traces. The strings are never destroyed.
struct routine {
  const char *domain;
  const char *name;

  /// Throws `oneapi::mkl::invalid_argument` with `problem`, unless `holds`.
  void require(bool holds, const char *problem) const {
    if (!holds) refuse(problem);
  }
  [[noreturn]] void refuse(const std::string &problem) const;
  /// For a library with 32-bit sizes. Throws `oneapi::mkl::unimplemented` if `value` does not fit.
  int narrow(std::int64_t value, const char *argument) const;
};

/// `write` promises to store every element of the footprint, and to read none.
enum class use { read, write, update };

/// Stands for a declared operand until the command runs.
template <class T> struct argument {
  std::size_t index;
};

/// The addresses of a command's operands, where it runs. An empty operand's may be null.
class addresses {
public:
  explicit addresses(std::span<void *const> all) noexcept : m_all(all) {}
  template <class T> T *operator[](argument<T> wanted) const noexcept {
    return static_cast<T *>(m_all[wanted.index]);
  }

private:
  std::span<void *const> m_all;
};

class staging;

/// The command's dependencies are complete, and the addresses are the host's.
class host_run : public addresses {
public:
  host_run(std::span<void *const> all, staging *copies) : addresses(all), m_copies(copies) {}

  /// Gives the host USM that could not be declared, as behind a batch's array of pointers.
  template <class T> T *reach(T *usm, const footprint &touched, use how) const {
    return static_cast<T *>(reach_bytes(usm, touched, how));
  }

private:
  void *reach_bytes(const void *usm, const footprint &touched, use how) const;

  staging *m_copies;
};

/// The GPU's context is current. Work that is put on `stream` comes after the dependencies.
class cuda_run : public addresses {
public:
  cuda_run(std::span<void *const> all, cuda_stream &stream) : addresses(all), stream(stream) {}

  cuda_stream &stream;
};

class call {
public:
  /// `queue` and `dependencies` outlive the call.
  call(sycl::queue &queue, routine name, const events &dependencies);

  bool is_on_cuda() const noexcept { return m_backend == sycl::backend::ext_oneapi_cuda; }
  bool is_on_cpu() const noexcept { return m_backend == sycl::backend::ext_oneapi_native_cpu; }

  // These throw `invalid_argument` if a needed pointer is null, or a buffer is too short. `what` is
  // the argument's name in the specification.
  template <class T>
  argument<const T> reads(const char *what, const operand &given, const footprint &touched) {
    return {declare(what, given, touched, use::read)};
  }
  template <class T>
  argument<T> writes(const char *what, const operand &given, const footprint &touched) {
    return {declare(what, given, touched, use::write)};
  }
  template <class T>
  argument<T> updates(const char *what, const operand &given, const footprint &touched) {
    return {declare(what, given, touched, use::update)};
  }
  /// Tells the checker that the command also writes memory that it has not declared.
  void writes_through_pointers() noexcept { m_writes_undeclared = true; }
  /// Keeps what `work` has captured until the command is complete, which costs a driver's event.
  /// Otherwise it may be destroyed once `work` has returned, on any thread, and its destructor may
  /// call no SYCL function.
  void keep_captures() noexcept { m_keeps_work = true; }

  // Call one of these, once. None waits. What `work` throws is an asynchronous error.
  /// On any device. Unless that is the CPU, the operands are copied to the host and back.
  sycl::event on_host(std::function<void(const host_run &)> work);
  /// `work` only enqueues. It calls no SYCL function, since the queue is busy with it.
  template <class Work> sycl::event on_cuda(Work work) {
    if (std::optional<sycl::event> done = try_on_cuda_now(std::cref(work))) return std::move(*done);
    return on_cuda_in_turn(std::move(work));
  }
  /// A command that only follows the dependencies, for a call with nothing to compute.
  sycl::event nothing();

  sycl::queue &queue;
  const routine name;
  const events &dependencies;

private:
  struct declared {
    operand given;
    footprint touched;
    use how;
  };

  std::size_t declare(const char *what, const operand &given, const footprint &touched, use how);
  template <class Enqueue> sycl::event submit(const Enqueue &enqueue);
  std::optional<sycl::event> try_on_cuda_now(const std::function<void(const cuda_run &)> &work);
  sycl::event on_cuda_in_turn(std::function<void(const cuda_run &)> work);
  std::vector<memory_use> uses_of(std::span<void *const> found) const;

  const sycl::backend m_backend;
  std::vector<declared> m_operands;
  bool m_writes_undeclared = false;
  bool m_keeps_work = false;
};

} // namespace sheaf::math
