#include "runtime/jit/specialiser.hpp"

#include "runtime/jit/background.hpp"
#include "runtime/jit/facts.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace sheaf::jit {
namespace {

/// Of each kind. Each costs a compilation, so values that keep changing must not add more.
constexpr unsigned most_variants = 4;
constexpr unsigned launches_watched = 3;
/// However long they take, fewer launches do not show that there will be more.
constexpr unsigned least_hot_launches = 3;

void keep_common(std::optional<facts> &common, const facts &more) {
  if (common)
    common->keep_common(more);
  else
    common = more;
}

} // namespace

struct specialiser::variant_list {
  struct variant {
    facts assumed;
    std::shared_ptr<void> code;
  };

  /// The first of `count` variants that is right for the launch, counted from 1, or else 0.
  unsigned first_fit(unsigned count, const facts &launch) const noexcept {
    for (unsigned index = 0; index < count; ++index)
      if (all[index].assumed.hold_for(launch)) return index + 1;
    return 0;
  }

  /// Returns the code of that variant, and logs the choice if it differs from the last.
  void *use(unsigned number, const abi::kernel_descriptor &kernel,
            const image_request &general) noexcept {
    if (has_log && logged.exchange(number) != number) try {
        log(kernel, general,
            number == 0 ? "no " + noun + " fits" : noun + ' ' + std::to_string(number) + " runs");
      } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): only the line is lost
      }
    return number == 0 ? nullptr : all[number - 1].code.get();
  }

  const std::string noun;
  variant all[most_variants] = {};
  /// The number that the log last named.
  std::atomic<unsigned> logged = 0;
  const bool has_log = !settings::current().lowering_log.empty();
};

struct specialiser::hot_kernel {
  explicit hot_kernel(const abi::kernel_descriptor &original)
      : neutral(original, *find_image(original, abi::image_format::neutral)) {}

  kernel_copy neutral;
  const abi::kernel_descriptor &kernel = neutral.descriptor;

  std::vector<abi::kernel_input> inputs;
  /// The facts common to the launches watched in this round, and in all rounds.
  std::optional<facts> recent, ever;
  unsigned watched = 0;
  variant_list variants{"variant"};
};

specialiser::specialiser(const abi::kernel_descriptor &kernel, image_request general, loader load,
                         std::vector<abi::kernel_input> quick_inputs, quick_maker make_quick)
    : m_kernel(kernel), m_general(std::move(general)), m_load(std::move(load)),
      m_quick_inputs(std::move(quick_inputs)), m_make_quick(std::move(make_quick)),
      m_is_eager(settings::current().specialise == settings::specialising::eager),
      m_stage(m_is_eager ? stage::watching : stage::cold), m_is_urgent(m_is_eager) {
  const bool is_off = settings::current().specialise == settings::specialising::off;
  if (is_off || !find_image(kernel, abi::image_format::neutral)) m_stage = stage::closed;
  if (!is_off && !m_quick_inputs.empty()) m_quick = std::make_unique<variant_list>("quick variant");
}

specialiser::~specialiser() = default;

void *specialiser::choose_quick(const void *closure, const abi::launch_geometry &shape) {
  facts launch;
  if (!m_quick || !launch.observe(m_quick_inputs, closure, shape)) return nullptr;
  const std::lock_guard lock(m_mutex);
  unsigned number = m_quick->first_fit(m_quick_count, launch);
  if (number == 0 && m_quick_count < most_variants) {
    m_quick->all[m_quick_count] = {launch, m_make_quick(launch.values())};
    number = ++m_quick_count;
  }
  return m_quick->use(number, m_kernel, m_general);
}

void specialiser::warm(std::uint64_t ticks) noexcept {
  ticks = std::min(ticks, hot_ticks / least_hot_launches + 1);
  if (m_heat.fetch_add(ticks, std::memory_order_relaxed) + ticks >= hot_ticks) begin_round();
}

void *specialiser::hurry(const void *closure, const abi::launch_geometry &shape) noexcept {
  const stage now = m_stage.load();
  facts launch;
  if (now == stage::watching || m_count.load() != 0) {
    if (!launch.observe(m_hot->inputs, closure, shape)) return nullptr;
    if (void *code = find(launch)) return code;
  }
  m_is_urgent.store(true, std::memory_order_relaxed);
  if (now == stage::cold) begin_round();
  if (now == stage::watching) watch(launch, launches_watched);
  return nullptr;
}

void specialiser::begin_round() noexcept {
  if (stage was = stage::cold; !m_stage.compare_exchange_strong(was, stage::busy)) return;
  if (m_hot) return m_stage.store(stage::watching);
  hand_over(&specialiser::list_inputs);
}

void *specialiser::guard(const void *closure, const abi::launch_geometry &shape) noexcept {
  if (m_is_eager && m_count.load(std::memory_order_acquire) == 0)
    return make_at_once(closure, shape);
  facts launch;
  if (!launch.observe(m_hot->inputs, closure, shape)) return nullptr;
  if (void *code = find(launch)) return code;
  if (m_stage.load(std::memory_order_relaxed) != stage::watching) return nullptr;
  if (m_is_eager) return make_at_once(closure, shape);
  watch(launch, 1);
  return nullptr;
}

void specialiser::watch(const facts &launch, unsigned weight) noexcept {
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock || m_stage.load() != stage::watching) return;
  keep_common(m_hot->recent, launch);
  m_hot->watched += weight;
  if (m_hot->watched >= launches_watched) hand_over(&specialiser::make_variant);
}

void *specialiser::find(const facts &launch) noexcept {
  variant_list &variants = m_hot->variants;
  const unsigned number = variants.first_fit(m_count.load(std::memory_order_acquire), launch);
  // A quick variant that takes over again is logged again.
  if (m_quick && variants.has_log && variants.logged != number) m_quick->logged = 0;
  return variants.use(number, m_hot->kernel, m_general);
}

void *specialiser::make_at_once(const void *closure, const abi::launch_geometry &shape) noexcept {
  const std::lock_guard lock(m_mutex);
  if (m_stage.load() == stage::watching && !m_hot) take(&specialiser::list_inputs);
  facts launch;
  if (!m_hot || !launch.observe(m_hot->inputs, closure, shape)) return nullptr;
  if (void *code = find(launch); code || m_stage.load() != stage::watching) return code;
  m_hot->recent = launch;
  take(&specialiser::make_variant);
  return find(launch);
}

void specialiser::hand_over(stage (specialiser::*step)()) noexcept try {
  m_stage.store(stage::busy);
  if (!m_hot) m_hot = std::make_unique<hot_kernel>(m_kernel);
  run_in_background([this, step] { take(step); });
} catch (const std::exception &) {
  m_stage.store(stage::closed);
}

void specialiser::take(stage (specialiser::*step)()) noexcept try {
  if (!m_hot) m_hot = std::make_unique<hot_kernel>(m_kernel);
  m_stage.store((this->*step)());
} catch (const std::exception &) {
  m_stage.store(stage::closed); // The log has the reason.
}

specialiser::stage specialiser::list_inputs() {
  image_request wanted = m_general;
  wanted.options.emplace_back(abi::list_inputs);
  wanted.can_wait = !m_is_urgent.load(std::memory_order_relaxed);
  const std::string list = lower(m_hot->kernel, wanted).bytes;
  const std::size_t count = list.size() / sizeof(abi::kernel_input);
  if (count == 0 || count > abi::most_inputs) {
    log(m_hot->kernel, m_general, "gets no variants");
    return stage::closed;
  }
  m_hot->inputs.resize(count);
  std::memcpy(m_hot->inputs.data(), list.data(), count * sizeof(abi::kernel_input));
  return stage::watching;
}

specialiser::stage specialiser::make_variant() {
  const unsigned index = m_count.load();
  const bool is_last = index + 1 == most_variants;
  keep_common(m_hot->ever, m_hot->recent.value());
  // The last variant has to serve the rest of the run, so it assumes only what has never changed.
  variant_list::variant &made = m_hot->variants.all[index];
  made.assumed = (is_last ? m_hot->ever : m_hot->recent).value();
  if (is_last) made.assumed.keep_steady();
  m_hot->recent.reset();
  m_hot->watched = 0;

  image_request wanted = m_general;
  const std::vector<std::string> words = made.assumed.options();
  if (words.empty()) return stage::closed;
  wanted.options.insert(wanted.options.end(), words.begin(), words.end());
  wanted.can_wait = !m_is_urgent.load(std::memory_order_relaxed);
  const image code = lower(m_hot->kernel, wanted);
  try {
    unless_exiting([&] { made.code = m_load(code, wanted); });
  } catch (const std::exception &problem) {
    log(m_hot->kernel, wanted, problem.what());
  }
  if (!made.code) return stage::closed;
  m_count.store(index + 1, std::memory_order_release);
  m_heat.store(0, std::memory_order_relaxed);
  m_is_urgent.store(m_is_eager, std::memory_order_relaxed);
  return is_last ? stage::closed : m_is_eager ? stage::watching : stage::cold;
}

} // namespace sheaf::jit
