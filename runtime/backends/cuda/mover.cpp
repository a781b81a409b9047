#include "runtime/backends/cuda/mover.hpp"

#include "runtime/jit/background.hpp"
#include "support/assert.hpp"

#include <bit>

namespace sheaf::cuda {
namespace {

static_assert(sizeof(abi::ptx_launch) == 104 && sizeof(movement) == 64);

// The first parameter is there so that a chain can launch this kernel like any other.
constexpr char mover_ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry sheaf_kernel_move(
  .param .align 8 .b8 sheaf_kernel_move_param_0[104],
  .param .align 8 .b8 sheaf_kernel_move_param_1[64])
{
  .reg .pred %by16, %by8, %by4, %by2, %by1, %fills, %stop;
  .reg .u32 %lanes, %block, %blocks, %thread;
  .reg .u64 %to, %from, %bytes, %unit, %signal, %ticket, %low, %high, %at, %step, %address;
  ld.param.u64 %to, [sheaf_kernel_move_param_1];
  ld.param.u64 %from, [sheaf_kernel_move_param_1+8];
  ld.param.u64 %bytes, [sheaf_kernel_move_param_1+16];
  ld.param.u64 %unit, [sheaf_kernel_move_param_1+24];
  ld.param.u64 %signal, [sheaf_kernel_move_param_1+32];
  ld.param.u64 %ticket, [sheaf_kernel_move_param_1+40];
  ld.param.u64 %low, [sheaf_kernel_move_param_1+48];
  ld.param.u64 %high, [sheaf_kernel_move_param_1+56];
  setp.eq.u64 %by16, %unit, 16;
  setp.eq.u64 %by8, %unit, 8;
  setp.eq.u64 %by4, %unit, 4;
  setp.eq.u64 %by2, %unit, 2;
  setp.eq.u64 %by1, %unit, 1;
  setp.eq.u64 %fills, %from, 0;
  mov.u32 %lanes, %ntid.x;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %thread, %block, %lanes, %thread;
  cvt.u64.u32 %at, %thread;
  mul.lo.u64 %at, %at, %unit;
  mul.wide.u32 %step, %blocks, %lanes;
  mul.lo.u64 %step, %step, %unit;
next_unit:
  setp.ge.u64 %stop, %at, %bytes;
  @%stop bra moved;
  @%fills bra store;
  add.u64 %address, %from, %at;
  @%by16 ld.global.v2.u64 {%low, %high}, [%address];
  @%by8 ld.global.u64 %low, [%address];
  @%by4 ld.global.u32 %low, [%address];
  @%by2 ld.global.u16 %low, [%address];
  @%by1 ld.global.u8 %low, [%address];
store:
  add.u64 %address, %to, %at;
  @%by16 st.global.v2.u64 [%address], {%low, %high};
  @%by8 st.global.u64 [%address], %low;
  @%by4 st.global.u32 [%address], %low;
  @%by2 st.global.u16 [%address], %low;
  @%by1 st.global.u8 [%address], %low;
  add.u64 %at, %at, %step;
  bra next_unit;
moved:
  setp.eq.u64 %stop, %signal, 0;
  @%stop ret;
  barrier.sync 0;
  setp.ne.u32 %stop, %thread, 0;
  @%stop ret;
  st.release.sys.global.u64 [%signal], %ticket;
  ret;
}
)";

constexpr std::uint64_t usual_threads = 256;
/// Beyond these, the few microseconds that the kernel saves no longer count.
constexpr std::uint64_t most_units = 1 << 20, most_units_in_one_block = 4096;
/// Compiling takes a core for about as long as this many movements save.
constexpr unsigned requests_worth_compiling = 256;

ptx_image mover_image(unsigned capability) {
  const std::string_view text = mover_ptx;
  return {abi::ptx_header + std::to_string(abi::ptx_format_version) + " 0 " +
              std::to_string(abi::ptx_may_start_early) + ' ' + std::to_string(text.size()) + '\n' +
              mover_ptx,
          sizeof(movement), capability};
}

} // namespace

std::optional<movement> movement::of_copy(std::byte *to, const std::byte *from, std::size_t bytes) {
  const std::uint64_t all = std::bit_cast<std::uintptr_t>(to) |
                            std::bit_cast<std::uintptr_t>(from) | bytes | sizeof pattern;
  const movement work{to, from, bytes, std::uint64_t{1} << std::countr_zero(all)};
  return bytes / work.unit <= most_units ? std::optional(work) : std::nullopt;
}

std::optional<movement> movement::of_fill(std::byte *to, std::size_t bytes,
                                          std::span<const std::byte> pattern) {
  std::optional<movement> work = of_copy(to, nullptr, bytes);
  if (!work || work->unit % pattern.size() != 0) return std::nullopt;
  for (std::size_t at = 0; at < work->pattern.size(); ++at)
    work->pattern[at] = pattern[at % pattern.size()];
  return work;
}

bool movement::suits_one_block() const { return bytes / unit <= most_units_in_one_block; }

mover::mover(context &gpu, const kernel_limits &limits)
    : m_program(std::make_shared<program>(gpu, limits, mover_image(limits.capability))) {}

void mover::compile_ahead() {
  m_is_wanted.store(true);
  m_program->compile_ahead();
}

void mover::try_to_load() {
  if (!m_code.load() && m_is_wanted.load() && m_program->try_to_load())
    m_code.store(&m_program->function_for(false, 1));
}

const function *mover::code() {
  if (!m_is_wanted.load() && ++m_requests == requests_worth_compiling) try {
      m_is_wanted.store(true);
      jit::run_in_background(
          [wanted = m_program] { jit::unless_exiting([&] { wanted->compile_ahead(); }); });
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): only speed is lost
    }
  return m_code.load();
}

void mover::describe(const function &code, const movement &work, launch_call &call) {
  SHEAF_ASSERT(!work.signal || work.suits_one_block());
  const std::uint64_t units = work.bytes / work.unit;
  const std::uint64_t threads =
      std::min<std::uint64_t>(units, work.signal ? code.max_threads : usual_threads);
  call.function = code.handle;
  call.starts_early = code.starts_early;
  call.grid = {work.signal ? 1 : static_cast<unsigned>(divide_rounding_up(units, threads)), 1, 1};
  call.block = {static_cast<unsigned>(threads), 1, 1};
  call.shared_bytes = 0;
  call.parameters = {};
  const auto bytes = std::as_bytes(std::span(&work, 1));
  call.closure.assign(bytes.begin(), bytes.end());
}

} // namespace sheaf::cuda
