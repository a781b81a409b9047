// What a native command does on every back end. The back ends' own tests put real work in it.
#include "gate.hpp"

#include <sheaf/library_command.hpp>

#include <atomic>

namespace {

void is_called_once_and_kept_until_complete(sycl::queue queue) {
  std::atomic<int> calls = 0;
  const auto captured = std::make_shared<int>();
  test::gate gate(queue);
  sycl::event done = queue.submit([&](sycl::handler &group) {
    group.depends_on(gate.event);
    group.ext_codeplay_enqueue_native_command(
        [&calls, captured, expected = queue.get_backend()](const sycl::interop_handle &native) {
          CHECK(native.get_backend() == expected);
          ++calls;
        });
  });
  CHECK_EQ(calls.load(), 0);
  CHECK(captured.use_count() > 1);
  gate.open();
  done.wait();
  CHECK_EQ(calls.load(), 1);
  CHECK_EQ(captured.use_count(), 1);
}

void an_exception_is_asynchronous(bool is_from_library) {
  int errors = 0;
  sycl::queue queue([&](const sycl::exception_list &list) {
    CHECK_THROWS(sycl::errc::invalid, "planted", std::rethrow_exception(*list.begin()));
    errors += static_cast<int>(list.size());
  });
  queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [](auto) { throw sycl::exception(sycl::errc::invalid, "planted"); });
    if (is_from_library)
      sheaf::describe_command(group, {"thrower", std::vector<sheaf::memory_use>()});
  });
  queue.wait_and_throw();
  CHECK_EQ(errors, 1);
}

void only_callables_can_be_described() {
  CHECK_THROWS(sycl::errc::invalid, "describe_command", sycl::queue().submit([](auto &group) {
    group.single_task([] {});
    sheaf::describe_command(group, {"kernel"});
  }));
}

} // namespace

int main() {
  is_called_once_and_kept_until_complete(sycl::queue());
  is_called_once_and_kept_until_complete(sycl::queue(sycl::property::queue::in_order()));
  an_exception_is_asynchronous(false);
  an_exception_is_asynchronous(true);
  only_callables_can_be_described();
}
