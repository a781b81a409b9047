#include "libraries/math/dft/transform.hpp"

#include "libraries/math/dft/move.hpp"
#include "support/rounding.hpp"

namespace sheaf::math::dft {
namespace {

/// A stream keeps a workspace of this size from one command to the next.
constexpr std::size_t most_borrowed_bytes = std::size_t{128} << 20;

/// One side of the library's command.
class declared_side {
public:
  declared_side(call &command, const operand &given, const layout &where, std::size_t real_bytes,
                use how) {
    const auto element_bytes = static_cast<std::int64_t>(real_bytes * where.width);
    // A buffer is only ever required from its start.
    const std::int64_t start = given.buffer ? 0 : where.lowest() * element_bytes;
    const operand first = given.buffer ? given : static_cast<std::byte *>(given.first) + start;
    const footprint touched = given.buffer && where.lowest() != 0
                                  ? vector_of<std::byte>(where.end() * element_bytes)
                                  : where.touched(real_bytes);
    m_first.index = how == use::read    ? command.reads<std::byte>("in", first, touched).index
                    : how == use::write ? command.writes<std::byte>("out", first, touched).index
                                        : command.updates<std::byte>("in", first, touched).index;
    m_origin = where.offset * element_bytes - start;
  }

  void *origin(const addresses &run) const { return run[m_first] + m_origin; }

private:
  argument<std::byte> m_first{};
  std::int64_t m_origin;
};

} // namespace

transform::transform(const problem &task, const sycl::queue &queue, unsigned threads,
                     bool packs_all)
    : task(task), name{"dft", task.is_forward() ? "compute_forward" : "compute_backward"},
      m_is_on_cuda(queue.get_backend() == sycl::backend::ext_oneapi_cuda), m_inner(task) {
  const auto is_foreign = [&](const layout &data) {
    return packs_all || task.is_split || (m_is_on_cuda && !cufft_takes(data, task.is_real));
  };
  m_packs_output = is_foreign(task.output);
  m_packs_input = is_foreign(task.input) || task.must_pack_input(m_packs_output);
  m_inner.is_in_place = task.is_in_place && !m_packs_input && !m_packs_output;

  const auto pack = [&](layout &data) {
    data = data.dense(task.is_split ? 2 : data.width);
    const std::size_t element_bytes = task.real_bytes() * data.width;
    data.offset = static_cast<std::int64_t>(m_packed_bytes / element_bytes);
    m_packed_bytes += round_up(data.elements() * element_bytes, alignment);
  };
  if (m_packs_input) pack(m_inner.input);
  if (m_packs_output) pack(m_inner.output);
  m_plan = m_is_on_cuda ? make_cufft_plan(m_inner, queue.get_context())
                        : make_fftw_plan(m_inner, threads);
}

std::size_t transform::scratch_bytes() const noexcept {
  return m_packed_bytes + m_plan->work_bytes;
}

bool transform::needs_scratch() const noexcept {
  return m_packed_bytes != 0 || m_plan->work_bytes > most_borrowed_bytes;
}

bool transform::takes(arrays input, arrays output, bool are_same) const {
  if (are_same && !task.is_in_place && !m_packs_input && !m_packs_output) return false;
  // cuFFT needs even real data to be aligned as a pair of reals.
  const auto is_aligned = [&](const operand &given, const layout &where) {
    const auto first = reinterpret_cast<std::uintptr_t>(given.first);
    return (first + where.offset * where.width * task.real_bytes()) % (2 * task.real_bytes()) == 0;
  };
  return !m_is_on_cuda || ((m_packs_input || is_aligned(input[0], task.input)) &&
                           (m_packs_output || is_aligned(output[0], task.output)));
}

void transform::check(const char *what, arrays given, const layout &where) const {
  const std::size_t needed = where.end() * where.width * task.real_bytes();
  for (const operand &each : given) {
    if (!each.buffer && !each.first) name.refuse(what + std::string(" is null"));
    if (!each.buffer) continue;
    if (where.lowest() < 0) name.refuse(what + std::string(" would start before its buffer"));
    if (each.buffer->size() < needed)
      name.refuse(what + (" needs " + std::to_string(needed)) + " bytes, and its buffer has " +
                  std::to_string(each.buffer->size()));
  }
}

sycl::event transform::repack(sycl::queue &queue, arrays given, const operand &scratch,
                              bool is_input, double scale, const events &dependencies) const {
  const layout &outer = is_input ? task.input : task.output;
  sycl::event done;
  for (std::size_t part = 0; part < given.size(); ++part) {
    const placed theirs{given[part], outer},
        ours{scratch, is_input ? m_inner.input : m_inner.output, static_cast<std::int64_t>(part)};
    done = move(queue, task.is_double, is_input ? theirs : ours, is_input ? ours : theirs,
                outer.width, scale, part == 0 ? dependencies : events{done});
  }
  return done;
}

sycl::event transform::run_library(sycl::queue &queue, const operand &input, const operand &output,
                                   const operand &scratch, const events &dependencies) const {
  call command(queue, name, dependencies);
  const bool destroys_input = task.is_real && !task.is_forward();
  const declared_side from(command, input, m_inner.input, task.real_bytes(),
                           destroys_input ? use::update : use::read),
      to(command, output, m_inner.output, task.real_bytes(), use::write);
  if (!m_is_on_cuda)
    return command.on_host([from, to, made = m_plan](const host_run &run) {
      made->run(from.origin(run), to.origin(run), nullptr, nullptr);
    });

  std::optional<declared_side> work;
  if (m_plan->work_bytes != 0 && (scratch.first || scratch.buffer)) {
    const layout bytes{1,
                       static_cast<std::int64_t>(m_packed_bytes),
                       {{static_cast<std::int64_t>(m_plan->work_bytes), 1}}};
    work.emplace(command, scratch, bytes, 1, use::write);
  }
  return command.on_cuda([from, to, work, made = m_plan](const cuda_run &run) {
    made->run(from.origin(run), to.origin(run),
              work ? work->origin(run) : run.stream.workspace(made->work_bytes), run.stream.handle);
  });
}

sycl::event transform::run(sycl::queue &queue, arrays input, arrays output, const operand &scratch,
                           const events &dependencies) const {
  check("the input", input, task.input);
  check("the output", output, task.output);
  // The transform is linear, so any kernel that runs anyway can scale.
  events packed;
  if (m_packs_input)
    packed = {repack(queue, input, scratch, true, m_packs_output ? 1 : task.scale, dependencies)};
  sycl::event done =
      run_library(queue, m_packs_input ? scratch : input[0], m_packs_output ? scratch : output[0],
                  scratch, m_packs_input ? packed : dependencies);
  if (m_packs_output) return repack(queue, output, scratch, false, task.scale, {done});
  if (m_packs_input || task.scale == 1) return done;
  const placed result{output[0], task.output};
  return move(queue, task.is_double, result, result, task.output.width, task.scale, {done});
}

} // namespace sheaf::math::dft
