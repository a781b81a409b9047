// The scheduler's commands, queues and timelines, on the CPU's streams.
#include "runtime/core/scheduler.hpp"
#include "runtime/core/outstanding.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/core/reclaimer.hpp"
#include "support/only_owner.hpp"
#include "tests/memory_order/scenarios/cpu_work.hpp"
#include "tests/memory_order/scenarios/scenario.hpp"

namespace {

using namespace sheaf;
using namespace sheaf::model;
using core::command_ref;
using place = core::operation::place;

/// Made while the subject loads, because that reads the system's files.
core::memory_pool &host_memory = core::memory_pool::host();
const backend::platform family;

class cpu_device final : public backend::device {
public:
  const backend::device_properties &properties() const override { return m_properties; }
  void *allocate(backend::memory_kind, std::size_t, std::size_t) override { return nullptr; }
  void deallocate(backend::memory_kind, void *, std::size_t) noexcept override {}
  std::unique_ptr<backend::image_maker> make_images() override { return nullptr; }

  std::unique_ptr<backend::kernel> load(const abi::kernel_descriptor &) override {
    return std::make_unique<backend::kernel>();
  }
  std::unique_ptr<backend::stream> make_stream() override {
    return std::make_unique<backend::cpu::cpu_stream>(m_threads, 0);
  }

private:
  backend::device_properties m_properties;
  backend::cpu::pool m_threads{2};
};

core::device &make_device() { return *new core::device(*new cpu_device, family); }

std::shared_ptr<core::queue> make_queue(core::device &where, bool in_order) {
  core::queue::options chosen;
  chosen.in_order = in_order;
  return std::make_shared<core::queue>(where, chosen);
}

struct call final : core::operation {
  std::string describe() const override { return "a call"; }
  void enqueue(backend::stream &line) override { add_work(line, body); }
  void run(core::queue &) override { body(); }

  std::function<void()> body;
  std::shared_ptr<void> user_object;
};

command_ref submit(core::queue &queue, place runs_on, std::function<void()> body,
                   const core::dependency_list &after = {},
                   std::shared_ptr<void> user_object = nullptr) {
  auto work = std::make_unique<call>();
  work->runs_on = runs_on;
  work->body = std::move(body);
  work->has_user_objects = user_object != nullptr;
  work->user_object = std::move(user_object);
  return queue.submit(std::move(work), after);
}

/// A command's memory is kept for the thread's next command, so only that one would overwrite it.
void drop_and_reuse(command_ref &dropped) {
  dropped = {};
  dropped = core::command::make(nullptr, nullptr);
}

std::shared_ptr<void> on_release(std::function<void()> action) {
  return {new char, [action = std::move(action)](char *) { action(); }};
}

} // namespace

SCENARIO(command_references) {
  const auto use = [](command_ref own) {
    return [own = std::move(own)]() mutable {
      EXPECT(own->stamp.number == 0);
      drop_and_reuse(own);
    };
  };
  command_ref made = core::command::make(nullptr, nullptr);
  std::thread first(use(made)), second(use(made));
  use(std::move(made))();
  first.join();
  second.join();
}

// Each waiter either finds the command settled, or is handed to the thread that settles it.
SCENARIO(command_waiters) {
  const command_ref awaited = core::command::make(nullptr, nullptr);
  int result = 0;
  std::vector<command_ref> taken;
  std::array<bool, 2> was_added{};
  const auto wait_as = [&](int number) {
    return [&, number] {
      const command_ref waiter = core::command::make(nullptr, nullptr);
      waiter->pending = std::make_unique<core::backlog>();
      was_added[number] = awaited->add_waiter(waiter);
      if (was_added[number]) awaited->wait_while_held();
      EXPECT(awaited->is_known_complete() && result == 1);
    };
  };
  together(
      [&] {
        result = 1;
        awaited->add_state(core::command::done);
        awaited->take_waiters(taken);
      },
      wait_as(0), wait_as(1));
  EXPECT(std::ssize(taken) == std::ranges::count(was_added, true));
}

// One thread asks about an event and drops it, while another's submission gives it a marker.
SCENARIO(lazy_markers) {
  const auto queue = make_queue(make_device(), true);
  int first = 0, second = 0;
  command_ref event = submit(*queue, place::stream, [&] { first = 1; });
  const unsigned interest = choose(3);
  together(
      [&] {
        submit(*queue, place::stream, [&] { second = first; });
        queue->wait();
        EXPECT(second == 1);
      },
      [&] {
        if (interest == 1) core::wait_for(*event);
        if (interest == 2) spin_until([&] { return event->answer_query(); });
        if (interest != 0) EXPECT(first == 1);
        drop_and_reuse(event);
      });
}

// A thread learns that work is done from what another thread has seen.
SCENARIO(shared_progress) {
  const auto queue = make_queue(make_device(), false);
  int value = 0;
  std::array<int, 2> copies{};
  const command_ref written = submit(*queue, place::stream, [&] { value = 1; });
  const auto copy_to = [&](int &copy) {
    return [&] {
      submit(*queue, place::stream, [&] { copy = value; }, {{written}});
      queue->wait();
      EXPECT(copy == 1);
    };
  };
  together(copy_to(copies[0]), copy_to(copies[1]), [&] {
    if (queue->is_empty()) EXPECT(value == 1);
    spin_until([&] { return written->is_known_complete(); });
    EXPECT(value == 1);
  });
}

// Held commands move from thread to thread, while `wait` looks for them.
SCENARIO(host_task_between_kernels) {
  const auto queue = make_queue(make_device(), true);
  int value = 0;
  bool is_destroyed = false;
  submit(*queue, place::stream, [&] { EXPECT(++value == 1); });
  submit(
      *queue, place::host_thread, [&] { EXPECT(++value == 2); }, {},
      on_release([&] { is_destroyed = true; }));
  submit(*queue, place::stream, [&] { EXPECT(++value == 3); });
  if (choose(2) == 0) spin_until([&] { return queue->is_empty(); });
  queue->wait();
  EXPECT(value == 3 && is_destroyed);
}

// Whoever finds a failed command complete also finds its fault, and the next command never runs.
SCENARIO(failed_command) {
  core::queue::options chosen;
  chosen.in_order = true;
  chosen.errors =
      std::make_shared<core::mailbox>([](const auto &errors) { EXPECT(errors.size() == 1); });
  const auto queue = std::make_shared<core::queue>(make_device(), chosen);
  const command_ref failed = submit(*queue, place::host_thread,
                                    [] { throw backend::error(backend::failure::runtime, "no"); });
  together(
      [&] {
        const command_ref next = submit(*queue, place::stream, [] { fail("it ran"); });
        queue->wait();
        EXPECT(next->failure() == failed->failure());
      },
      [&] {
        spin_until([&] { return failed->poll(); });
        EXPECT(failed->failure() && chosen.errors->undelivered_fault());
      });
  chosen.errors->deliver();
}

// Memory outlives the commands that came after its allocation, whether they are held or issued.
SCENARIO(deferred_release) {
  const auto queue = make_queue(make_device(), true);
  submit(*queue, place::stream, [] {});
  if (choose(2) == 0) submit(*queue, place::host_thread, [] {});
  int *const memory = new int(0);
  const core::moment allocated = core::new_moment();
  submit(*queue, place::stream, [memory] { ++*memory; });
  bool is_released = false;
  const auto release = [&] {
    EXPECT(*memory == 1);
    delete memory;
    is_released = true;
  };
  together([&] { core::release_after_work({on_release(release), 4, host_memory}, {}, allocated); },
           [&] { queue->wait(); });
  core::reclaim_unused();
  queue->wait();
  core::work_in_flight(nullptr).wait_unless_up_to_user();
  core::reclaim_unused();
  EXPECT(is_released);
}

// Devices add to one list, which launches read without a lock.
SCENARIO(loaded_kernels) {
  abi::kernel_descriptor descriptor{};
  descriptor.name = "k";
  const auto load_on = [&](core::device &where) {
    return [&] {
      const auto accept = [](const abi::kernel_descriptor &, const core::device &) {};
      const backend::kernel &loaded = where.kernel(descriptor, accept);
      EXPECT(loaded.title.size() == 10 && &where.kernel(descriptor, accept) == &loaded);
    };
  };
  core::device &shared = make_device();
  together(load_on(shared), load_on(shared), load_on(make_device()));
}

// A pool of memory reuses a block once everything else has let go of it.
SCENARIO(only_owner) {
  const auto kept = std::make_shared<int>(0);
  together(
      [&] {
        if (is_only_owner(kept)) EXPECT(*kept == 1);
      },
      [lent = kept]() mutable { *std::exchange(lent, nullptr) = 1; });
}
