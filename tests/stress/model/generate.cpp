// Chooses what a program does. `ordering` then decides what each step must wait for.
#include "tests/stress/model/ordering.hpp"
#include "tests/stress/model/sequential.hpp"

#include <algorithm>

namespace model {
namespace {

constexpr std::size_t most_stores = 7;
constexpr std::size_t most_queues = 4;
constexpr std::size_t sub_buffer_alignment = 128;

class generator {
public:
  explicit generator(const request &wanted)
      : m_dice(wanted.seed), m_program{wanted.seed,
                                       wanted.expects_faults ? 1 : m_dice.pick({1U, 1U, 2U, 3U}),
                                       wanted.expects_faults,
                                       {},
                                       {},
                                       {}},
        m_ordering(m_program, m_dice, wanted.omission), m_is_portable(wanted.is_portable) {
    // Each program leaves much out, so that what is left meets more often.
    m_devices = some_of(wanted.devices);
    m_kinds =
        some_of<memory>({memory::pageable, memory::host_usm, memory::shared_usm, memory::device_usm,
                         memory::image, memory::buffer, memory::buffer_on_host_data});
    if (!m_has_host_work && !m_is_portable) m_ordering.allow_early_release();
  }

  program run() && {
    create_queue();
    for (const std::size_t length = m_dice.between(20, 80); m_program.steps.size() < length;)
      take_turn();
    while (!m_stores.empty()) retire(m_stores.front());

    for (step &each : m_program.steps)
      each.keeps_event |= (m_program.expects_faults && m_drops_queues) || m_dice.one_in(8);
    if (!m_program.race) add_expectations(m_program);
    return std::move(m_program);
  }

private:
  template <class T> std::vector<T> some_of(const std::vector<T> &all) {
    std::vector<T> chosen{m_dice.pick(all)};
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](T) { return m_dice.one_in(2); });
    return chosen;
  }

  step start(action what, std::optional<std::size_t> queue = {}) {
    return {.what = what,
            .thread = m_thread,
            .queue = queue,
            .salt = static_cast<std::uint8_t>(m_dice.next())};
  }

  void take_turn() {
    if (m_dice.one_in(3)) m_thread = m_dice.below(m_program.threads);
    if (m_stores.size() < 3 || (m_stores.size() < most_stores && m_dice.one_in(12)))
      return initialise(create_store(m_dice.pick(m_kinds)));
    if (m_queues.size() < most_queues && m_dice.one_in(3 * m_queues.size())) create_queue();
    if (m_drops_queues && m_dice.one_in(8)) return replace_queue();
    if (m_dice.one_in(20)) return retire(m_dice.pick(m_stores));
    if (m_dice.one_in(7)) return use_on_host(m_dice.pick(m_stores));
    submit_any();
  }

  void create_queue(std::optional<unsigned> device = {}) {
    m_queues.push_back(m_program.queues.size());
    m_program.queues.push_back(
        {device.value_or(m_dice.pick(m_devices)), m_dice.one_in(2), m_dice.one_in(5)});
    m_ordering.append(start(action::create_queue, m_queues.back()));
  }

  void replace_queue() {
    const std::size_t dropped = m_dice.pick(m_queues);
    std::erase(m_queues, dropped);
    m_ordering.append(start(action::drop_queue, dropped));
    if (m_queues.empty()) create_queue();
  }

  std::size_t queue_on(unsigned device) {
    for (const std::size_t queue : m_queues)
      if (m_program.queues[queue].device == device && !m_dice.one_in(4)) return queue;
    create_queue(device);
    return m_queues.back();
  }

  window whole(std::size_t number) const {
    const store &all = m_program.stores[number];
    return {number, 0, all.row_bytes, all.row_bytes, all.rows, 0, all.rows};
  }

  std::size_t create_store(memory kind, std::optional<store> shape = {}) {
    // Large copies take other ways: on a thread of their own, or shared among the CPU's workers.
    store made = shape.value_or(
        m_has_large_stores ? store{kind, 0, 136, 2048}
                           : store{kind, 0, m_dice.between(4, 12), m_dice.pick({24U, 64U, 128U})});
    made.kind = kind;
    made.device = m_dice.pick(m_devices);
    m_stores.push_back(m_program.stores.size());
    m_program.stores.push_back(made);

    step create = start(action::create_store);
    create.to = whole(m_stores.back());
    create.overwrites = true;
    m_ordering.append(std::move(create));
    return m_stores.back();
  }

  /// The host gives its first contents only to memory that it can reach.
  void initialise(std::size_t number) {
    const store made = m_program.stores[number];
    if (made.kind < memory::device_usm || made.kind == memory::buffer_on_host_data) return;
    const bool can_fill = made.kind != memory::image && m_dice.one_in(2);
    step first = start(can_fill ? action::fill : action::kernel, queue_on(made.device));
    first.to = whole(number);
    first.overwrites = true;
    m_ordering.append(std::move(first));
  }

  /// Every byte is compared: as the store goes, or in a copy that outlives it.
  void retire(std::size_t number) {
    const store old = m_program.stores[number];
    const bool is_read_by_host = old.kind == memory::pageable ||
                                 old.kind == memory::buffer_on_host_data ||
                                 (old.kind < memory::device_usm && m_dice.one_in(2));
    if (!is_read_by_host) {
      step copy = start(action::copy, queue_on(old.device));
      copy.from = whole(number);
      copy.to = whole(create_store(m_dice.pick({memory::pageable, memory::host_usm}), old));
      copy.overwrites = true;
      m_ordering.append(std::move(copy));
    }
    step release = start(action::release_store);
    release.to = whole(number);
    release.overwrites = !is_read_by_host;
    m_ordering.append(std::move(release));
    std::erase(m_stores, number);
  }

  /// `is_dense` asks pointers for rows without gaps.
  std::optional<window> place(std::size_t number, std::size_t width, std::size_t height,
                              bool is_dense) {
    const store &all = m_program.stores[number];
    if (all.is_pointer()) {
      const std::size_t pitch =
          is_dense ? width : std::max(width, m_dice.pick({width, width + 3, all.row_bytes}));
      const std::size_t span = (height - 1) * pitch + width;
      if (span > all.size()) return {};
      return window{number, m_dice.below(all.size() - span + 1), pitch, width, height};
    }

    if (width > all.row_bytes || height > all.rows) return {};
    const std::size_t row = m_dice.below(all.rows - height + 1);
    const std::size_t column = m_dice.below(all.row_bytes - width + 1);
    window part{number, row * all.row_bytes + column, all.row_bytes, width, height, 0, all.rows};
    if (all.is_buffer() && m_uses_sub_buffers && !m_dice.one_in(4)) {
      const bool is_tight = m_dice.one_in(2);
      part.first_row = is_tight ? row : m_dice.between(0, row);
      while (part.first_row * all.row_bytes % sub_buffer_alignment != 0) --part.first_row;
      part.rows =
          (is_tight ? row + height : m_dice.between(row + height, all.rows)) - part.first_row;
    }
    return part;
  }

  window any_window(std::size_t number, bool is_dense = false) {
    const store &all = m_program.stores[number];
    if (m_dice.one_in(5)) return whole(number);
    for (;;) {
      const std::size_t width = m_dice.one_in(3) ? all.row_bytes : m_dice.between(1, all.row_bytes);
      const std::size_t height = m_dice.one_in(4) ? 1 : m_dice.between(1, all.rows);
      if (const auto part = place(number, width, height, is_dense)) return *part;
    }
  }

  void use_on_host(std::size_t number) {
    const store &all = m_program.stores[number];
    const bool is_buffer = all.is_buffer();
    if (is_buffer ? !m_has_host_work : all.kind >= memory::device_usm) return;
    step use = start(is_buffer ? action::open_accessor : action::touch);
    (m_dice.one_in(2) ? use.to : use.from) = any_window(number);
    use.overwrites = use.to && m_dice.one_in(4);
    if (!is_buffer) return m_ordering.append(std::move(use));

    const std::size_t commands_meanwhile = m_dice.one_in(2) ? 0 : m_dice.between(1, 6);
    if (commands_meanwhile != 0) m_ordering.begin_hold(m_thread);
    m_ordering.append(use);
    for (std::size_t i = 0; i < commands_meanwhile; ++i) submit_any();
    use.what = action::close_accessor;
    m_ordering.append(std::move(use));
    m_ordering.end_hold();
  }

  bool can_reach(const step &command, const store &target) const {
    if (target.is_buffer()) return true;
    if (command.what == action::host_task) return target.kind < memory::device_usm;
    const unsigned device = m_program.queues[command.queue.value()].device;
    const bool is_own = device == target.device;
    const bool shares_context = is_own || (device != cpu_device && target.device != cpu_device);
    const bool can_use_any_address =
        command.what != action::kernel || (device == cpu_device && !m_is_portable);
    switch (target.kind) {
    case memory::pageable: return can_use_any_address;
    case memory::host_usm: return can_use_any_address || shares_context;
    case memory::shared_usm: return can_use_any_address || is_own;
    case memory::device_usm: return command.what == action::copy ? shares_context : is_own;
    default: return is_own && command.what != action::fill;
    }
  }

  /// False if the stores that it picked do not suit the command.
  bool choose_windows(step &command) {
    const std::size_t target = m_dice.pick(m_stores);
    const std::size_t source = m_dice.pick(m_stores);
    const store &to = m_program.stores[target];
    const store &from = m_program.stores[source];
    const bool is_copy = command.what == action::copy;
    const bool reads = is_copy || (command.what != action::fill && !m_dice.one_in(4));
    if (!can_reach(command, to) || (reads && (source == target || !can_reach(command, from))))
      return false;
    if (is_copy && !to.is_pointer() && !from.is_pointer() && to.is_buffer() != from.is_buffer())
      return false;

    const window &part = command.to.emplace(any_window(target, is_copy && from.is_buffer()));
    command.overwrites = is_copy || command.what == action::fill || m_dice.one_in(4);
    if (command.what == action::fill && to.is_pointer()) {
      const std::size_t unit = m_dice.pick({1U, 3U, 8U});
      if (part.width % unit == 0 && part.pitch % unit == 0) command.pattern_bytes = unit;
    }
    if (!reads) return true;

    // Between accessors of different shapes, a copy has several parts.
    const bool transposes = is_copy && to.is_buffer() && from.is_buffer() && m_dice.one_in(2);
    command.from = place(source, transposes ? part.height : part.width,
                         transposes ? part.width : part.height, is_copy && to.is_buffer());
    return command.from.has_value();
  }

  void submit_any() {
    for (int attempts = 8; attempts != 0; --attempts) {
      step command = start(m_dice.pick({action::copy, action::copy, action::fill, action::kernel,
                                        m_has_host_work ? action::host_task : action::kernel}),
                           m_dice.pick(m_queues));
      if (choose_windows(command)) return m_ordering.append(std::move(command));
    }
    m_ordering.append(start(action::barrier, m_dice.pick(m_queues)));
  }

  stress::random m_dice;
  program m_program;
  ordering m_ordering;

  const bool m_is_portable;
  const bool m_has_host_work = !m_dice.one_in(3);
  const bool m_drops_queues = m_dice.one_in(2);
  const bool m_uses_sub_buffers = !m_dice.one_in(3);
  const bool m_has_large_stores = m_dice.one_in(m_program.expects_faults ? 0 : 200);
  std::vector<unsigned> m_devices;
  std::vector<memory> m_kinds;

  // Those that exist now.
  std::vector<std::size_t> m_stores, m_queues;
  unsigned m_thread = 0;
};

} // namespace

program generate(const request &wanted) { return generator(wanted).run(); }

} // namespace model
