#include "libraries/math/common/call.hpp"

#include "libraries/math/common/staging.hpp"

#include <oneapi/mkl/exceptions.hpp>
#include <sheaf/library_command.hpp>
#include <sycl/ext/oneapi/backend/cuda.hpp>

#include <utility>
#include <variant>

namespace sheaf::math {
namespace {

template <sycl::access_mode Mode> using bytes_accessor = sycl::accessor<std::byte, 1, Mode>;
using reader = bytes_accessor<sycl::access_mode::read>;
using writer = bytes_accessor<sycl::access_mode::read_write>;

/// An operand as a command holds it.
using bound = std::variant<void *, reader, writer>;

/// No routine has more operands.
constexpr std::size_t most_operands = 12;

/// `of_buffer` gives an accessor's address.
template <class Locate>
std::array<void *, most_operands> locate(const std::vector<bound> &all, const Locate &of_buffer) {
  std::array<void *, most_operands> found{};
  for (std::size_t index = 0; index < all.size(); ++index)
    found.at(index) = std::visit(
        [&]<class Held>(const Held &held) -> void * {
          if constexpr (std::is_pointer_v<Held>)
            return held;
          else
            return of_buffer(held);
        },
        all[index]);
  return found;
}

constexpr auto own_address = [](const auto &held) { return const_cast<std::byte *>(&held[0]); };

void run_on(cuda_stream &stream, std::span<void *const> operands,
            const std::function<void(const cuda_run &)> &work) {
  const auto end = [](cuda_stream *used) { used->end_command(); };
  const std::unique_ptr<cuda_stream, decltype(end)> in_use(&stream);
  work(cuda_run(operands, stream));
}

} // namespace

void routine::refuse(const std::string &problem) const {
  throw oneapi::mkl::invalid_argument(domain, name, problem);
}

int routine::narrow(std::int64_t value, const char *argument) const {
  if (!std::in_range<int>(value))
    throw oneapi::mkl::unimplemented(domain, name,
                                     argument + (" is " + std::to_string(value)) +
                                         ", and the library behind this routine counts in 32 bits");
  return static_cast<int>(value);
}

void *host_run::reach_bytes(const void *usm, const footprint &touched, use how) const {
  return m_copies ? m_copies->fetch(usm, touched, how) : const_cast<void *>(usm);
}

call::call(sycl::queue &queue, routine name, const events &dependencies)
    : queue(queue), name(name), dependencies(dependencies), m_backend(queue.get_backend()) {}

std::size_t call::declare(const char *what, const operand &given, const footprint &touched,
                          use how) {
  const std::size_t needed = touched.span_bytes();
  if (needed > PTRDIFF_MAX) name.refuse(what + std::string(" would be larger than any memory"));
  if (given.buffer && given.buffer->size() < needed)
    name.refuse(what + (" needs " + std::to_string(needed)) + " bytes, and its buffer has " +
                std::to_string(given.buffer->size()));
  if (!given.buffer && !given.first && needed != 0) name.refuse(what + std::string(" is null"));
  constexpr std::size_t usual_operands = 4;
  m_operands.reserve(usual_operands);
  m_operands.push_back({needed == 0 ? operand(given.first) : given, touched, how});
  return m_operands.size() - 1;
}

template <class Enqueue> sycl::event call::submit(const Enqueue &enqueue) {
  return queue.submit([&](sycl::handler &group) {
    if (!dependencies.empty()) group.depends_on(dependencies);
    std::vector<bound> all;
    all.reserve(m_operands.size());
    for (auto &[given, touched, how] : m_operands)
      all.push_back(!given.buffer      ? bound(given.first)
                    : how == use::read ? bound(reader(*given.buffer, group))
                                       : bound(writer(*given.buffer, group)));
    library_command facts{name.name, {}, m_keeps_work};
    if (commands_are_observed() && !m_writes_undeclared)
      facts.uses = uses_of(locate(all, own_address));
    enqueue(group, std::move(all));
    describe_command(group, std::move(facts));
  });
}

sycl::event call::on_host(std::function<void(const host_run &)> work) {
  if (is_on_cpu())
    return submit([&](sycl::handler &group, std::vector<bound> all) {
      group.ext_codeplay_enqueue_native_command(
          [all = std::move(all), work = std::move(work)](const sycl::interop_handle &) {
            work(host_run(locate(all, own_address), nullptr));
          });
    });

  // The checker sees these copies as it does any others.
  return submit([&](sycl::handler &group, std::vector<bound> all) {
    std::vector<declared> in_usm = m_operands;
    for (declared &each : in_usm) each.given.buffer.reset();
    group.host_task([all = std::move(all), in_usm = std::move(in_usm), work = std::move(work),
                     context = queue.get_context(), device = queue.get_device()] {
      staging copies(context, device);
      std::array found = locate(all, own_address);
      for (const auto &[given, touched, how] : in_usm) copies.expect(given.first, touched);
      for (std::size_t index = 0; index < in_usm.size(); ++index)
        if (const auto &[given, touched, how] = in_usm[index]; given.first)
          found[index] = copies.fetch(given.first, touched, how);
      try {
        work(host_run(found, &copies));
      } catch (const oneapi::mkl::exception &) {
        copies.store(); // A factorisation that fails still has results.
        throw;
      }
      copies.store();
    });
  });
}

std::optional<sycl::event>
call::try_on_cuda_now(const std::function<void(const cuda_run &)> &work) {
  if (!dependencies.empty() || m_keeps_work) return std::nullopt;
  std::array<void *, most_operands> found{};
  for (std::size_t index = 0; index < m_operands.size(); ++index) {
    if (m_operands[index].given.buffer) return std::nullopt;
    found.at(index) = m_operands[index].given.first;
  }
  return try_call_at_once(queue, name.name, [&](std::uintptr_t context, std::uintptr_t stream) {
    run_on(
        cuda_stream::of(std::bit_cast<CUctx_st *>(context), std::bit_cast<CUstream_st *>(stream)),
        found, work);
  });
}

sycl::event call::on_cuda_in_turn(std::function<void(const cuda_run &)> work) {
  constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
  return submit([&](sycl::handler &group, std::vector<bound> all) {
    group.ext_codeplay_enqueue_native_command([all = std::move(all), work = std::move(work)](
                                                  const sycl::interop_handle &native) {
      const auto device_address = [&](const auto &held) {
        return std::bit_cast<void *>(native.get_native_mem<cuda>(held));
      };
      run_on(cuda_stream::of(native.get_native_context<cuda>(), native.get_native_queue<cuda>()),
             locate(all, device_address), work);
    });
  });
}

std::vector<memory_use> call::uses_of(std::span<void *const> found) const {
  std::vector<memory_use> uses;
  for (std::size_t index = 0; index < m_operands.size(); ++index)
    m_operands[index].touched.for_each_box([&](const byte_box &box) {
      uses.push_back({static_cast<std::byte *>(found[index]) + box.offset, box.row_bytes, box.rows,
                      box.pitch_bytes, m_operands[index].how != use::read});
    });
  return uses;
}

sycl::event call::nothing() {
  return queue.submit([&](sycl::handler &group) { group.depends_on(dependencies); });
}

} // namespace sheaf::math
