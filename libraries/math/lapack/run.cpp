// The exported functions: they check a call, declare its arrays, and choose where it runs.
#include "libraries/math/lapack/run.hpp"

#include <oneapi/mkl/exceptions.hpp>

#include <algorithm>

namespace sheaf::math::lapack {
namespace {

void declare(call &command, const request &wanted, const batch &all, role part,
             command_arrays &arrays) {
  const auto uses_it = [&](const problem &task) { return !task.arrays[part].is_empty(); };
  if (std::ranges::none_of(all.groups, uses_it)) return;
  const named &given = *array_in(wanted, part);
  const array_shape &shape = all.groups.front().arrays[part];
  const bool is_grouped = all.shape == form::grouped;
  const footprint touched =
      is_grouped ? vector_of<void *>(all.count) : shape.touched().repeated(all.count, shape.stride);
  const std::size_t needed = touched.span_bytes();
  if (needed > PTRDIFF_MAX) refuse(wanted, given, "would be larger than any memory");
  if (!given.memory.buffer && !given.memory.first) refuse(wanted, given, "is null");
  if (given.memory.buffer && given.memory.buffer->size() < needed)
    refuse(wanted, given,
           "needs " + std::to_string(needed) + " bytes, and its buffer has " +
               std::to_string(given.memory.buffer->size()));

  if (is_grouped && sycl::get_pointer_type(given.memory.first, command.queue.get_context()) ==
                        sycl::usm::alloc::unknown) {
    auto *const pointers = static_cast<void **>(given.memory.first);
    arrays.copied[part].assign(pointers, pointers + all.count);
  } else if (shape.is_written && !is_grouped) {
    arrays.declared[part] = command.updates<std::byte>(given.name, given.memory, touched);
  } else {
    arrays.declared[part] = {command.reads<std::byte>(given.name, given.memory, touched).index};
  }
}

/// The call reads a group's sizes at once.
void require_sizes_on_host(const sycl::queue &queue, const request &wanted) {
  if (queue.get_backend() == sycl::backend::ext_oneapi_native_cpu) return;
  for (const named &each : wanted.arguments)
    if (each.value_bytes != 0 &&
        sycl::get_pointer_type(each.memory.first, queue.get_context()) == sycl::usm::alloc::device)
      refuse(wanted, each, "is in device memory, which the host cannot read");
}

} // namespace

// The routines take their workspace from Sheaf. One element keeps a program's allocation from
// looking like a failure.
std::int64_t scratchpad_size(const sycl::queue &queue, const request &wanted) {
  require_sizes_on_host(queue, wanted);
  check(wanted);
  return 1;
}

sycl::event run(sycl::queue &queue, const request &wanted, const events &dependencies) {
  require_sizes_on_host(queue, wanted);
  batch all = check(wanted);
  call command(queue, all.name, dependencies);
  if (all.groups.empty()) return command.nothing();
  command_arrays arrays;
  for (std::size_t part = 0; part < role_count; ++part)
    declare(command, wanted, all, role(part), arrays);
  if (all.shape == form::grouped) command.writes_through_pointers();

  const failures errors(all.groups.front().routine->failure && wanted.throws_failures);
  const bool is_native = command.is_on_cuda() && std::ranges::all_of(all.groups, cuda_has);
  sycl::event done =
      (is_native ? run_on_cuda : run_on_host)(command, std::move(all), std::move(arrays), errors);
  errors.throw_if_wanted(done);
  return done;
}

} // namespace sheaf::math::lapack
