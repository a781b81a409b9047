#include "tests/stress/model/commands.hpp"

#include <atomic>
#include <cstring>
#include <thread>

namespace model {
namespace {

/// The CPU comes last. A platform's only device stands for both that are under test.
std::vector<sycl::device> choose_devices() {
  std::vector<sycl::device> tested, cpu;
  for (const sycl::platform &each : sycl::platform::get_platforms())
    if (each.get_backend() == sycl::backend::ext_oneapi_native_cpu)
      cpu = each.get_devices();
    else if (tested.empty())
      tested = each.get_devices();
  if (cpu.empty()) fail("the test needs native_cpu");
  if (tested.empty()) return cpu;
  return {tested.front(), tested.back(), cpu.front()};
}

const sycl::device &device_at(unsigned number) {
  static const std::vector<sycl::device> all = choose_devices();
  if (all.size() + number <= cpu_device) fail("the test needs a back end besides native_cpu");
  return all[all.size() + number - cpu_device - 1];
}

/// An injected failure may come after its queue was dropped.
void hear_late_errors(const sycl::exception_list &errors) {
  for (const std::exception_ptr &each : errors) try {
      std::rethrow_exception(each);
    } catch (const sycl::exception &error) {
      if (!std::strstr(error.what(), "Hostile device")) fail(error.what());
    }
}

sycl::context context_of(unsigned device) {
  static std::mutex mutex;
  static std::unordered_map<sycl::platform, sycl::context> contexts;
  const sycl::platform owner = device_at(device).get_platform();
  const std::lock_guard lock(mutex);
  return contexts.try_emplace(owner, owner.get_devices(), hear_late_errors).first->second;
}

/// The watchdog ends a poll that never succeeds.
template <class Condition> void poll_until(const Condition &holds) {
  constexpr int eager_polls = 64;
  for (int polls = 0; !holds(); ++polls)
    if (polls > eager_polls) std::this_thread::sleep_for(std::chrono::microseconds(10));
}

bool is_complete(const sycl::event &subject) {
  return subject.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

class execution {
public:
  execution(const program &subject, token kept)
      : m_program(subject), m_kept(std::move(kept)), m_stores(subject.stores.size()),
        m_queues(subject.queues.size()), m_events(subject.steps.size()),
        m_has_returned(subject.steps.size()) {}

  std::vector<error_report> run() && {
    {
      std::vector<std::jthread> others;
      for (unsigned thread = 1; thread < m_program.threads; ++thread)
        others.emplace_back([this, thread] { run_thread(thread); });
      run_thread(0);
    }
    finish();
    return std::move(m_errors);
  }

private:
  /// The work that is left to do as a host accessor closes. It holds the accessor.
  using open_accessor = std::function<void()>;

  void run_thread(unsigned thread) {
    open_accessor held;
    for (std::size_t number = 0; number < m_program.steps.size() && m_errors.empty(); ++number) {
      const step &next = m_program.steps[number];
      if (next.thread != thread) continue;
      const std::size_t in_graph = graph_length(m_program, number);
      const std::size_t last = number + std::max<std::size_t>(in_graph, 1) - 1;
      for (std::size_t each = number; each <= last; ++each)
        for (const std::size_t turn : m_program.steps[each].turns) m_has_returned[turn].wait(false);
      try {
        const step_context context{m_program, number, m_stores};
        in_graph != 0 ? submit_together(context, in_graph) : run_step(context, held);
      } catch (const sycl::exception &error) {
        note({error.what(), error.code() == sycl::errc::memory_allocation});
      }
      for (std::size_t each = number; each <= last; ++each) {
        m_has_returned[each].store(true);
        m_has_returned[each].notify_all();
      }
      number = last;
    }
    if (held) held();
  }

  void note(error_report error) {
    if (!m_program.expects_faults) fail("an error without a fault: " + error.message);
    m_errors.push_back(std::move(error));
  }

  void run_step(const step_context &context, open_accessor &held) {
    const step &next = context.get();
    switch (next.what) {
    case action::create_store: return create_store(context, next.to.value());
    case action::release_store: return release_store(context, next.to.value());
    case action::create_queue: return create_queue(next.queue.value());
    case action::drop_queue: return m_queues[next.queue.value()].reset();
    case action::wait_for_event:
    case action::poll_event: return wait_for_event(context);
    case action::wait_for_queue:
    case action::poll_queue: return wait_for_queue(next);
    case action::touch:
      return context.work_on_host(next.to ? context.address_of(*next.to) : nullptr,
                                  next.from ? context.address_of(*next.from) : nullptr);
    case action::open_accessor: held = open(context); return;
    case action::close_accessor: return std::exchange(held, nullptr)();
    default: return submit(context);
    }
  }

  void create_queue(std::size_t number) {
    namespace property = sycl::property::queue;
    const auto [device, is_in_order, has_profiling] = m_program.queues[number];
    const sycl::property_list choices[2][2] = {
        {{}, {property::enable_profiling()}},
        {{property::in_order()}, {property::in_order(), property::enable_profiling()}}};
    const auto on_error = [this, number, kept = m_kept](const sycl::exception_list &errors) {
      ++m_deliveries;
      for (const std::exception_ptr &each : errors) try {
          std::rethrow_exception(each);
        } catch (const sycl::exception &error) {
          note({error.what(), error.code() == sycl::errc::memory_allocation, number, m_deliveries});
        }
    };
    m_queues[number].emplace(context_of(device), device_at(device), on_error,
                             choices[is_in_order][has_profiling]);
  }

  void create_store(const step_context &context, const window &all) {
    const store &plan = context.store_of(all);
    live_store &made = m_stores[all.store];
    const sycl::range<2> shape(plan.rows, plan.row_bytes);
    if (plan.kind == memory::buffer) {
      made.buffer.emplace(shape);
      return;
    }
    if (plan.kind == memory::image) {
      const sycl::device &owner = device_at(plan.device);
      const bindless::image_descriptor layout = image_of_bytes(plan.row_bytes, plan.rows);
      made.handle =
          bindless::create_image(made.image.emplace(layout, owner, context_of(plan.device)), layout,
                                 owner, context_of(plan.device));
      return;
    }

    if (plan.kind == memory::pageable || plan.is_buffer()) {
      made.own = std::make_unique<std::uint8_t[]>(plan.size());
      made.first = made.own.get();
    } else {
      const auto kind = plan.kind == memory::host_usm     ? sycl::usm::alloc::host
                        : plan.kind == memory::shared_usm ? sycl::usm::alloc::shared
                                                          : sycl::usm::alloc::device;
      made.first = sycl::malloc<std::uint8_t>(plan.size(), device_at(plan.device),
                                              context_of(plan.device), kind);
      if (!made.first) return note({"there is no room for USM", true});
    }
    if (plan.kind == memory::device_usm) return;
    for (std::size_t at = 0; at < plan.size(); ++at)
      made.first[at] = first_value(context.get().salt, at);
    if (plan.is_buffer()) made.buffer.emplace(made.first, shape);
  }

  void release_store(const step_context &context, const window &all) {
    live_store &old = m_stores[all.store];
    const bool is_written_back = old.buffer && old.own;
    old.buffer.reset();
    if (is_written_back && m_program.expects_faults) deliver_errors();
    if (m_errors.empty()) context.check(all, old.first, context.get().expected_to);
    if (m_errors.empty()) free_memory(all.store);
  }

  void free_memory(std::size_t number) {
    live_store &old = m_stores[number];
    const store &plan = m_program.stores[number];
    if (old.own)
      std::memset(old.first, 0xdd, plan.size());
    else if (old.first)
      sycl::free(old.first, context_of(plan.device));
    else
      bindless::destroy_image_handle(old.handle, device_at(plan.device), context_of(plan.device));
    old = {};
  }

  void submit(const step_context &context) {
    const step &next = context.get();
    std::vector<sycl::event> after;
    after.reserve(next.events.size());
    for (const std::size_t earlier : next.events) after.push_back(m_events[earlier].value());

    sycl::event done = m_queues[next.queue.value()].value().submit([&](sycl::handler &group) {
      if (next.what == action::barrier)
        return after.empty() ? group.ext_oneapi_barrier() : group.ext_oneapi_barrier(after);
      group.depends_on(after);
      describe_command(group, context, m_kept);
    });
    if (next.keeps_event) m_events[context.number] = std::move(done);
  }

  void submit_together(const step_context &context, std::size_t length) {
    const std::span members = std::span(m_program.steps).subspan(context.number, length);
    std::vector<sycl::event> after;
    for (const step &each : members)
      for (const std::size_t earlier : each.events)
        if (earlier < context.number) after.push_back(m_events[earlier].value());
    const sycl::event done =
        submit_graph(m_queues[context.get().queue.value()].value(), after, context, length, m_kept);
    for (std::size_t index = 0; index < length; ++index)
      if (members[index].keeps_event) m_events[context.number + index] = done;
  }

  void wait_for_event(const step_context &context) {
    const step &next = context.get();
    sycl::event &awaited = m_events[next.events[0]].value();
    if (next.what == action::poll_event)
      poll_until([&] { return is_complete(awaited); });
    else
      awaited.wait();
    if (m_program.expects_faults) awaited.wait_and_throw();

    for (const std::size_t earlier : next.implied)
      if (const auto &implied = m_events[earlier]; implied && !is_complete(*implied))
        fail("step " + std::to_string(earlier) + " is not complete after " +
             describe(m_program, context.number));
  }

  void wait_for_queue(const step &next) {
    sycl::queue &awaited = m_queues[next.queue.value()].value();
    if (next.what == action::poll_queue)
      poll_until([&] { return awaited.ext_oneapi_empty(); });
    else
      awaited.wait();
    awaited.throw_asynchronous();
  }

  /// Checks at once, and writes as late as it can.
  static open_accessor open(const step_context &context) {
    const step &next = context.get();
    if (next.to) {
      const auto to =
          context.access<sycl::host_accessor<std::uint8_t, 2>>(*next.to, next.overwrites);
      context.check(*next.to, &to[sycl::id<2>()], next.expected_to);
      return [=] { context.work_on_host(&to[sycl::id<2>()], nullptr); };
    }
    using reader = sycl::host_accessor<std::uint8_t, 2, sycl::access_mode::read>;
    const open_accessor read = [=, from = context.access<reader>(next.from.value(), false)] {
      context.work_on_host(nullptr, &from[sycl::id<2>()]);
    };
    read();
    return read;
  }

  /// A dropped queue's errors come through its events.
  void deliver_errors() {
    for (std::optional<sycl::queue> &queue : m_queues)
      if (queue) queue->throw_asynchronous();
    for (std::size_t number = 0; number < m_events.size(); ++number)
      if (auto &event = m_events[number]; event && !m_queues[m_program.steps[number].queue.value()])
        event->wait_and_throw();
  }

  /// Stores are left only if the program stopped at an error.
  void finish() {
    for (live_store &each : m_stores) each.buffer.reset();
    for (std::optional<sycl::queue> &queue : m_queues)
      if (queue) queue->wait();
    for (std::optional<sycl::event> &event : m_events)
      if (event) event->wait();
    deliver_errors();
    for (std::size_t number = 0; number < m_stores.size(); ++number) free_memory(number);
    m_queues.clear();
  }

  const program &m_program;
  const token m_kept;
  std::vector<live_store> m_stores;
  std::vector<std::optional<sycl::queue>> m_queues;
  std::vector<std::optional<sycl::event>> m_events;
  std::vector<std::atomic<bool>> m_has_returned;
  // Written only by a program that has one thread.
  std::vector<error_report> m_errors;
  std::size_t m_deliveries = 0;
};

/// The runtime's threads may let go a moment after a wait returns, and a later wait releases
/// memory.
void wait_until_nothing_is_left(const token &kept) {
  static const sycl::queue janitor(device_at(cpu_device));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  poll_until([&] {
    janitor.wait();
    const std::string left = leftovers_on_devices();
    const std::size_t closures = kept ? kept.use_count() - 1 : 0;
    if (left.empty() && closures == 0) return true;
    if (std::chrono::steady_clock::now() < deadline) return false;
    fail("a leak: " + left + std::to_string(closures) + " closures or handlers are left");
  });
}

} // namespace

std::vector<error_report> execute(const program &subject) {
  // Its count is an atomic that acquires and releases, and could order the steps that should race.
  const token kept = subject.race ? nullptr : std::make_shared<int>();
  std::vector<error_report> errors = execution(subject, kept).run();
  wait_until_nothing_is_left(kept);
  return errors;
}

} // namespace model
