// Failures that need more coincidences than fault injection meets in a short run.
#include "tests/e2e/support/check.hpp"
#include "tests/stress/hostile/control.hpp"

#include <thread>

namespace {

using hostile::fault;

sycl::device hostile_device(unsigned number) { return sycl::device::get_devices()[number]; }

/// Collects the messages of asynchronous errors.
struct listener {
  sycl::queue queue_on(unsigned device, const sycl::property_list &properties = {}) {
    const auto collect = [this](const sycl::exception_list &errors) {
      for (const std::exception_ptr &each : errors) try {
          std::rethrow_exception(each);
        } catch (const sycl::exception &error) {
          heard += error.what();
        }
    };
    return sycl::queue(hostile_device(device), collect, properties);
  }
  bool has_heard(const char *words) const { return heard.find(words) != std::string::npos; }

  std::string heard;
};

sycl::event failed_copy(sycl::queue &queue, const char *source) {
  char lost = 0;
  hostile::inject(fault::out_of_memory, 0);
  sycl::event copy = queue.copy(source, &lost, 1);
  copy.wait();
  CHECK(hostile::end_injection().name == std::string("copy_now"));
  return copy;
}

void lose(unsigned device) {
  hostile::inject(fault::device_lost, 0);
  CHECK_THROWS(sycl::errc::runtime, "is lost",
               sycl::malloc_device(1, sycl::queue(hostile_device(device))));
  CHECK_EQ(hostile::end_injection().device, device);
}

/// The back end objects if the first part runs after its buffers have gone.
void a_copy_that_fails_half_way_leaves_nothing_running() {
  sycl::queue queue(hostile_device(0));
  {
    sycl::buffer<char, 2> from{{8, 8}}, to{{8, 8}};
    const auto copy = [&](sycl::handler &group) {
      group.copy(sycl::accessor(from, group, sycl::range(2, 4), sycl::read_only),
                 sycl::accessor(to, group, sycl::range(4, 2), sycl::write_only));
    };
    queue.submit(copy).wait();
    hostile::inject(fault::out_of_memory, 1);
    CHECK_THROWS(sycl::errc::memory_allocation, "a copy of 8 bytes", queue.submit(copy));
    CHECK(hostile::end_injection().name == std::string("copy"));
  }
  queue.wait();
}

void a_failed_command_keeps_its_place_in_order() {
  listener errors;
  sycl::queue other = errors.queue_on(1);
  sycl::queue queue = errors.queue_on(0, sycl::property::queue::in_order());
  char *const memory = sycl::malloc_host<char>(2, queue);
  const sycl::event failed = failed_copy(other, memory);
  queue.memset(memory, 1, 1);
  queue.memset(memory + 1, 1, 1, failed).wait_and_throw();
  CHECK(errors.has_heard("a fill of 1 bytes was not run"));
  CHECK(memory[0] == 1 && memory[1] != 1);
  sycl::free(memory, queue);
}

void a_barrier_fails_until_an_earlier_failure_is_delivered() {
  listener errors;
  sycl::queue queue = errors.queue_on(0);
  char *const memory = sycl::malloc_host<char>(1, queue);
  const auto runs_after_barrier = [&] {
    bool has_run = false;
    queue.ext_oneapi_submit_barrier();
    queue.submit([&](sycl::handler &group) { group.host_task([&] { has_run = true; }); });
    queue.wait_and_throw();
    return has_run;
  };
  failed_copy(queue, memory);
  CHECK(!runs_after_barrier());
  CHECK(runs_after_barrier());
  sycl::free(memory, queue);
}

/// Freed memory lingers until its work is done, and either thread may be the one to release it.
void threads_that_fit_in_memory_never_run_out() {
  constexpr std::size_t bytes = 64;
  hostile::limit_memory(2 * bytes);
  const auto churn = [] {
    sycl::queue queue(hostile_device(0));
    for (int round = 0; round < 2000; ++round) {
      void *const memory = sycl::malloc_device(bytes, queue);
      CHECK(memory != nullptr);
      queue.memset(memory, 0, bytes);
      sycl::free(memory, queue);
    }
    queue.wait();
  };
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    hostile::reseed(seed);
    const std::jthread other(churn);
    churn();
  }
  hostile::limit_memory(SIZE_MAX);
}

/// With many busy streams left over, new queues take them from the dropped ones.
sycl::event events_of_dropped_queues_tell_of_a_loss(char *memory, std::size_t count) {
  std::vector<listener> errors(count);
  std::vector<sycl::queue> queues;
  std::vector<sycl::event> fills;
  for (std::size_t round = 0; round < 2; ++round) {
    queues.clear();
    for (std::size_t i = 0; i < count / 2; ++i) {
      queues.push_back(errors[fills.size()].queue_on(0));
      fills.push_back(queues.back().memset(memory + fills.size(), 1, 1));
    }
  }
  const sycl::event unfinished = queues.back().ext_oneapi_submit_barrier();
  lose(0);
  for (std::size_t i = 0; i < count; ++i) {
    fills[i].wait_and_throw();
    CHECK(memory[i] == 1 || errors[i].has_heard("device 0 is lost"));
  }
  unfinished.wait_and_throw();
  return unfinished;
}

void one_loss_does_not_hide_another(const sycl::event &lost_elsewhere, char *memory) {
  listener errors;
  sycl::queue queue = errors.queue_on(1);
  queue.memset(memory, 2, 1, lost_elsewhere).wait_and_throw();
  CHECK(errors.has_heard("device 0 is lost"));
  queue.memset(memory, 2, 1);
  lose(1);
  queue.wait_and_throw();
  CHECK(errors.has_heard("device 1 is lost"));
}

} // namespace

int main() {
  unsetenv("ONEAPI_DEVICE_SELECTOR");
  threads_that_fit_in_memory_never_run_out();
  hostile::be_lazy();
  a_copy_that_fails_half_way_leaves_nothing_running();
  a_failed_command_keeps_its_place_in_order();
  a_barrier_fails_until_an_earlier_failure_is_delivered();

  constexpr std::size_t queues = 64;
  char *const memory = sycl::malloc_host<char>(queues, sycl::queue(hostile_device(0)));
  one_loss_does_not_hide_another(events_of_dropped_queues_tell_of_a_loss(memory, queues), memory);
}
