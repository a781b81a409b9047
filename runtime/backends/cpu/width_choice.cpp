#include "runtime/backends/cpu/width_choice.hpp"

#include "runtime/backends/cpu/lowered_image.hpp"
#include "runtime/jit/background.hpp"
#include "runtime/jit/specialiser.hpp"

namespace sheaf::backend::cpu {
namespace {

constexpr std::uint64_t never = UINT64_MAX;
constexpr unsigned most_rows_gained = 4;
constexpr unsigned heat_factor_between_rounds = 4;
/// One stretch of a match, and what a rival wastes, are each at most this share of the run time.
constexpr unsigned heat_per_risked_tick = 64;

} // namespace

width_choice::width_choice(const abi::cpu_image &general, jit::image_request request)
    : width_choice(general, general, std::move(request)) {
  m_entrants[0].image = nullptr;
}

width_choice::width_choice(const abi::cpu_image &general, const abi::cpu_image &variant,
                           jit::image_request request)
    : m_general(general), m_first(variant), m_request(std::move(request)),
      m_due(jit::specialiser::hot_ticks) {
  m_entrants[0].image = &m_general;
  for (entrant &each : std::span(m_entrants).subspan(1)) {
    const auto [lanes, rows] = each.wanted;
    if (each.wanted.is_that_of(variant)) each.image = &m_first;
    const bool is_allowed = rows > 1 ? general.flags & abi::cpu_may_stack : gives_same_bits(lanes);
    each.is_lowered = each.image || !is_allowed;
  }
}

bool width_choice::gives_same_bits(unsigned lanes) const {
  return m_general.flags & abi::cpu_width_flag(lanes);
}

bool width_choice::can_spare(std::uint64_t ticks) const noexcept {
  return ticks <= m_heat.load(std::memory_order_relaxed) / heat_per_risked_tick;
}

void width_choice::warm(const abi::kernel_descriptor &kernel, std::uint64_t ticks) noexcept try {
  if (m_heat.fetch_add(ticks, std::memory_order_relaxed) + ticks < m_due.load()) return;
  const std::lock_guard lock(m_mutex);
  if (m_heat.load() >= m_due.load()) call_next(kernel);
} catch (const std::exception &) {
  m_due.store(never);
}

void width_choice::call_next(const abi::kernel_descriptor &kernel) {
  m_due.store(never);
  if (!m_neutral) {
    const abi::kernel_image *const neutral = jit::find_image(kernel, abi::image_format::neutral);
    if (!neutral) return;
    m_neutral.emplace(kernel, *neutral);
  }
  while (m_next < std::size(m_entrants)) {
    entrant &next = m_entrants[m_next++];
    if (next.image && next.image != &best()) return begin_match(next);
    // A taller stack is worth its lowering only once a lower one has won.
    if (next.is_lowered || next.wanted.rows > most_rows_gained * abi::cpu_stacked_rows(best()))
      continue;
    return jit::run_in_background([this, &next] {
      const std::optional<abi::cpu_image> made = lower(next.wanted);
      const std::lock_guard lock(m_mutex);
      next.is_lowered = true;
      if (!made) return m_due.store(0);
      next.own = *made;
      next.image = &next.own;
      begin_match(next);
    });
  }
  m_next = 0;
  m_due.store(m_heat.load() * heat_factor_between_rounds);
}

std::optional<abi::cpu_image> width_choice::lower(form wanted) const noexcept try {
  jit::image_request request = m_request;
  request.can_wait = true;
  request.options.emplace_back(wanted.lanes == 1 ? "vectorize=never" : "vectorize=always");
  if (wanted.lanes > 1) request.options.push_back("lanes=" + std::to_string(wanted.lanes));
  if (wanted.rows > 1) request.options.push_back(stack_option(wanted.rows));
  const abi::kernel_descriptor &kernel = m_neutral.value().descriptor;
  const jit::image code = jit::lower(kernel, request);
  abi::cpu_image made{};
  jit::unless_exiting([&] { made = load_image(code.bytes, kernel.name); });
  if (!wanted.is_that_of(made) || !gives_same_bits(made.lanes)) return std::nullopt;
  return made;
} catch (const std::exception &) {
  return std::nullopt; // The log has the reason.
}

std::string width_choice::name_of(const abi::cpu_image &image) const {
  if (&image == &m_general) return "the general code";
  const unsigned rows = abi::cpu_stacked_rows(image);
  return "width " + std::to_string(image.lanes) + (rows > 1 ? " x " + std::to_string(rows) : "");
}

void width_choice::begin_match(const entrant &next) noexcept {
  m_match = match(m_heat.load() / heat_per_risked_tick);
  m_rival.store(next.image);
}

void width_choice::report(const abi::cpu_image &holder, std::uint64_t holder_ticks,
                          const abi::cpu_image &rival, std::uint64_t rival_ticks) noexcept try {
  const std::lock_guard lock(m_mutex);
  if (!is_between(holder, rival)) return;
  const match::verdict outcome = m_match.add(holder_ticks, rival_ticks);
  if (outcome == match::verdict::open) return;
  const bool has_won = outcome == match::verdict::rival_wins;
  if (has_won) m_best.store(&rival);
  m_rival.store(nullptr);
  m_due.store(0);
  jit::log(m_neutral.value().descriptor, m_request,
           name_of(rival) + (has_won ? " beats " : " does not beat ") + name_of(holder));
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): only the log's line is lost
}

} // namespace sheaf::backend::cpu
