// Static objects use the device while the program exits, and while its driver shuts down.
// BUILD: -O1
#include "check.hpp"

#include <optional>
#include <string_view>

namespace {

constexpr int count = 1 << 16;

void add_one(sycl::queue &queue, sycl::buffer<int> &values) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(values, group);
    group.parallel_for(values.get_range(), [=](sycl::id<1> i) { ++all[i]; });
  });
}

/// Its buffer has work in flight when `main` returns.
struct written_back {
  std::vector<int> data = std::vector<int>(count, 1);
  std::optional<sycl::buffer<int>> buffer{data};
  ~written_back() {
    buffer.reset();
    CHECK_EQ(std::count(data.begin(), data.end(), 2), count);
  }
};

written_back older_than_the_driver;
sycl::queue queue;

/// Older than all that the driver makes when it first compiles and runs a kernel.
struct last_user {
  int *const value = sycl::malloc_device<int>(count, queue);
  void step() const {
    queue.single_task([value = value] { ++*value; }).wait();
  }
  ~last_user() {
    int wanted = 42;
    queue.fill(value, wanted - 1, count).wait();
    step();
    try {
      queue.single_task([value = value] { *value *= 2; }).wait();
      wanted *= 2;
    } catch (const sycl::exception &refusal) {
      CHECK(refusal.code() == sycl::errc::build);
      CHECK(std::string_view(refusal.what()).find("is exiting") != std::string_view::npos);
    }
    constexpr int rows = 16;
    int found[rows] = {};
    queue.ext_oneapi_copy2d(value, count / rows, found, 1, 1, rows).wait();
    CHECK_EQ(found[0], wanted);
    CHECK_EQ(found[rows - 1], 41);
    sycl::free(value, queue);
  }
} last;

written_back newer_than_the_driver;

} // namespace

int main() {
  queue.memset(last.value, 0, sizeof(int)).wait();
  last.step();
  add_one(queue, older_than_the_driver.buffer.value());
  add_one(queue, newer_than_the_driver.buffer.value());
}
