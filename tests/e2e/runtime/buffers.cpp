// Buffers: what is written back, what waits for what, and copies through accessors.
// BUILD: -O1
#include "gate.hpp"

#include <thread>

namespace {

using sycl::errc;
using ints = std::vector<int>;

ints counting(std::size_t count) {
  ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Allocator>
sycl::event add(sycl::queue &queue, sycl::buffer<int, 1, Allocator> &cells, int amount,
                const sycl::event &after = {}) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(after);
    const sycl::accessor all(cells, group);
    group.parallel_for(cells.get_range(), [=](sycl::id<1> i) { all[i] += amount; });
  });
}

void write_back_follows_the_constructor(sycl::queue &queue) {
  const auto after_adding = [&](ints &values, auto *first, auto adjust) {
    {
      sycl::buffer<int> cells(first, values.size());
      adjust(cells);
      add(queue, cells, 10);
      CHECK_EQ(sycl::host_accessor(cells, sycl::read_only)[1], 11);
    }
    return values[1];
  };
  ints values = counting(3), elsewhere(3);
  CHECK_EQ(after_adding(values, std::as_const(values).data(), [](auto &) {}), 1);
  CHECK_EQ(after_adding(values, values.data(), [](auto &cells) { cells.set_write_back(false); }),
           1);
  CHECK_EQ(after_adding(values, values.data(), [](auto &cells) { cells.set_final_data(); }), 1);
  CHECK_EQ(after_adding(values, values.data(),
                        [&](auto &cells) { cells.set_final_data(elsewhere.begin()); }),
           1);
  CHECK(elsewhere == ints{10, 11, 12});
  CHECK_EQ(after_adding(values, values.data(), [](auto &) {}), 11);

  const std::shared_ptr<int[]> shared(new int[2]{5, 6});
  {
    sycl::buffer<int> cells(shared, 2);
    add(queue, cells, 1);
  }
  CHECK(shared[1] == 7 && shared.use_count() == 1);
  CHECK_EQ(sycl::buffer(shared, sycl::range(2)).get_host_access()[0], 6);
  CHECK_EQ(sycl::buffer<const int>(std::make_unique<int>(9), 1).get_host_access()[0], 9);
}

void misaligned_host_data_is_copied(sycl::queue &queue) {
  alignas(16) std::array<float, 9> values{0, 1, 2, 3, 4, 5, 6, 7, 8};
  {
    sycl::buffer<sycl::float4> cells(reinterpret_cast<sycl::float4 *>(&values[1]), 2);
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(cells, group);
      group.parallel_for(2, [=](sycl::id<1> i) { all[i] *= 2; });
    });
  }
  CHECK(values[0] == 0 && values[1] == 2 && values[8] == 16);
}

int live_blocks = 0;

template <class T> struct counting_allocator : std::allocator<T> {
  template <class U> struct rebind {
    using other = counting_allocator<U>;
  };
  T *allocate(std::size_t count) { return ++live_blocks, std::allocator<T>::allocate(count); }
  void deallocate(T *first, std::size_t count) {
    --live_blocks;
    std::allocator<T>::deallocate(first, count);
  }
};

void an_allocator_gets_its_memory_back_at_once(sycl::queue &queue) {
  {
    const ints values = counting(100);
    sycl::buffer<int, 1, counting_allocator<int>> cells(values.begin(), values.end());
    CHECK_EQ(live_blocks, 1);
    add(queue, cells, 1);
  }
  CHECK_EQ(live_blocks, 0);
}

/// Its memory is only ever aligned to four bytes.
struct careless_allocator {
  using value_type = sycl::float8;
  value_type *allocate(std::size_t count) {
    if (count > 1000) throw std::bad_alloc();
    char *const block = new char[count * sizeof(value_type) + 4];
    return reinterpret_cast<value_type *>(block + 4);
  }
  void deallocate(value_type *first, std::size_t) {
    delete[] (reinterpret_cast<char *>(first) - 4);
  }
};

template <class Buffer> bool is_aligned(Buffer cells) {
  return reinterpret_cast<std::uintptr_t>(cells.get_host_access().get_pointer()) %
             alignof(typename Buffer::value_type) ==
         0;
}

void elements_are_aligned_whatever_the_memory() {
  using careless_buffer = sycl::buffer<sycl::float8, 1, careless_allocator>;
  CHECK(is_aligned(careless_buffer(3)));
  CHECK_THROWS(errc::memory_allocation, "no room", careless_buffer(2000).get_host_access());
  alignas(32) float values[9] = {};
  CHECK(is_aligned(sycl::buffer(values + 1, sycl::range(8)).reinterpret<sycl::float8>()));
}

void write_back_can_be_forced() {
  const ints values = counting(3);
  for (const bool is_forced : {false, true}) {
    ints elsewhere;
    {
      sycl::buffer cells(values);
      cells.set_final_data(std::back_inserter(elsewhere));
      if (is_forced) cells.set_write_back();
    }
    CHECK(elsewhere == (is_forced ? values : ints()));
  }
}

void a_buffer_without_host_data_does_not_block(sycl::queue &queue) {
  int *const result = sycl::malloc_host<int>(1, queue);
  test::gate gate(queue);
  {
    sycl::buffer<int> scratch(1 << 20);
    queue.submit([&](sycl::handler &group) {
      group.depends_on(gate.event);
      group.fill(sycl::accessor(scratch, group, sycl::write_only, sycl::no_init), 4);
    });
    queue.submit([&](sycl::handler &group) {
      group.copy(sycl::accessor(scratch, group, sycl::range(1), sycl::id(999), sycl::read_only),
                 result);
    });
  }
  gate.open();
  queue.wait();
  CHECK_EQ(*result, 4);
  sycl::free(result, queue);
}

void host_accessors_hold_back_only_what_conflicts(sycl::queue &queue) {
  ints values = counting(1024);
  {
    sycl::buffer whole(values);
    sycl::buffer low(whole, sycl::id(0), sycl::range(512));
    sycl::buffer high(whole, sycl::id(512), sycl::range(512));
    CHECK_THROWS(errc::invalid, "another sub-buffer",
                 sycl::buffer(low, sycl::id(0), sycl::range(1)));
    sycl::event held;
    {
      const sycl::host_accessor lease(low);
      add(queue, high, 1000).wait();
      held = add(queue, whole, 1);
      CHECK(!test::is_complete(held));
      lease[0] = -5;
    }
    held.wait();

    const sycl::host_accessor first(whole, sycl::read_only), second(low, sycl::read_only);
    int seen = 0;
    queue.copy(sycl::accessor(high, sycl::range(1), sycl::read_only), &seen).wait();
    CHECK(seen == 1513 && first[0] == -4 && second[1] == 2);
  }
  CHECK(values[0] == -4 && values[511] == 512 && values[1023] == 2024);
}

void a_host_accessor_outlives_its_buffer() {
  int value = 1;
  {
    const auto lease = [&] {
      sycl::buffer cell(&value, sycl::range(1));
      return sycl::host_accessor(cell);
    }();
    lease[0] = 2;
  }
  CHECK_EQ(value, 2);
}

void host_tasks_see_and_own_buffers(sycl::queue &queue) {
  ints values = counting(4);
  test::gate gate(queue);
  {
    sycl::buffer cells(values);
    add(queue, cells, 1, gate.event);
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor as_device(cells, group);
      const sycl::accessor as_host(cells, group, sycl::read_only_host_task);
      // It will hold the last handle, whose destructor must wait for the kernel after it.
      group.host_task([=, keep = cells] { as_device[0] = as_host[3] * 10; });
    });
    add(queue, cells, 1);
  }
  gate.open();
  queue.wait();
  CHECK(values == ints{41, 3, 4, 5});
}

void copies_change_shape(sycl::queue &queue) {
  ints from = counting(6 * 8), to(4 * 5 * 6, -1), dense(12);
  {
    sycl::buffer source(from.data(), sycl::range(6, 8));
    sycl::buffer destination(to.data(), sycl::range(4, 5, 6));
    const sycl::accessor window(source, sycl::range(3, 4), sycl::id(1, 2), sycl::read_only);
    queue.copy(window, sycl::accessor(destination, sycl::range(2, 3, 3), sycl::id(1, 1, 1)));
    queue.copy(window, dense.data()).wait();
    CHECK_THROWS(errc::invalid, "has 32 bytes, and its source has 48",
                 queue.copy(sycl::accessor(destination, sycl::range(1, 2, 6), sycl::read_only),
                            sycl::accessor(source, sycl::range(1, 8))));
  }
  CHECK(dense == ints{10, 11, 12, 13, 18, 19, 20, 21, 26, 27, 28, 29});
  ints wanted(to.size(), -1);
  for (int i = 0; i < 12; ++i)
    wanted[(1 + i / 9) * 30 + (1 + i / 3 % 3) * 6 + 1 + i % 3] = dense[i];
  CHECK(to == wanted);
}

void update_host_reaches_the_users_memory(sycl::queue &queue) {
  for (const bool writes_back : {true, false}) {
    ints values = counting(2);
    sycl::buffer cells(values);
    cells.set_write_back(writes_back);
    add(queue, cells, 7);
    queue.update_host(sycl::accessor(cells, sycl::read_only)).wait();
    CHECK_EQ(values[1], 8);
  }
}

void threads_share_buffers(sycl::queue &queue) {
  constexpr int threads = 4, steps = 200;
  ints first(64), second(64);
  {
    sycl::buffer a(first), b(second);
    std::vector<std::thread> all;
    all.reserve(threads);
    for (int t = 0; t < threads; ++t)
      all.emplace_back([&, t] {
        sycl::queue own = t % 2 != 0 ? queue : sycl::queue(queue.get_device());
        for (int step = 0; step < steps; ++step) {
          add(own, t % 2 != 0 ? a : b, 1);
          ++sycl::host_accessor(t % 2 != 0 ? b : a)[63];
        }
      });
    for (std::thread &each : all) each.join();
  }
  CHECK(first[0] == 2 * steps && first[63] == 4 * steps && first == second);
}

void misuse_is_refused(sycl::queue &queue) {
  sycl::buffer<int> empty(0), cells(8);
  add(queue, empty, 1).wait();
  CHECK(sycl::host_accessor(empty).empty());
  CHECK_THROWS(errc::invalid, "only 8", sycl::host_accessor(cells, sycl::range(4), sycl::id(5)));
  CHECK_THROWS(errc::invalid, "overflows",
               sycl::buffer<int, 2>({std::size_t{1} << 40, std::size_t{1} << 40}));
  CHECK_THROWS(errc::invalid, "has 32 bytes", cells.reinterpret<std::array<char, 5>>());
  sycl::buffer misaligned(cells, sycl::id(1), sycl::range(2));
  CHECK_THROWS(errc::invalid, "starts 4 bytes into", add(queue, misaligned, 1));
  CHECK_EQ(misaligned.get_host_access().size(), 2);
  sycl::buffer<int> huge(std::size_t{1} << 46);
  CHECK_THROWS(errc::memory_allocation, "no room", add(queue, huge, 1));
}

void a_bound_context_names_the_devices(sycl::queue &queue) {
  const sycl::device whole = queue.get_device();
  sycl::buffer<int> cells(8, sycl::property::buffer::context_bound(sycl::context(whole)));
  add(queue, cells, 1).wait();

  if (whole.get_info<sycl::info::device::partition_max_sub_devices>() < 2) return;
  const sycl::context of_part(
      whole.create_sub_devices<sycl::info::partition_property::partition_equally>(1)[0]);
  sycl::buffer<int> bound(8, sycl::property::buffer::context_bound(of_part));
  CHECK_THROWS(errc::invalid, "buffer with context_bound", add(queue, bound, 1));
  sycl::unsampled_image<1> image(sycl::image_format::r8g8b8a8_sint, 8,
                                 sycl::property::image::context_bound(of_part));
  CHECK_THROWS(errc::invalid, "image with context_bound", queue.submit([&](sycl::handler &group) {
    image.get_access<const sycl::int4>(group);
  }));
}

} // namespace

int main() {
  sycl::queue queue;
  write_back_follows_the_constructor(queue);
  misaligned_host_data_is_copied(queue);
  an_allocator_gets_its_memory_back_at_once(queue);
  elements_are_aligned_whatever_the_memory();
  write_back_can_be_forced();
  a_buffer_without_host_data_does_not_block(queue);
  host_accessors_hold_back_only_what_conflicts(queue);
  a_host_accessor_outlives_its_buffer();
  host_tasks_see_and_own_buffers(queue);
  copies_change_shape(queue);
  update_host_reaches_the_users_memory(queue);
  threads_share_buffers(queue);
  misuse_is_refused(queue);
  a_bound_context_names_the_devices(queue);
  queue.wait_and_throw();
}
