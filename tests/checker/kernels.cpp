// Faults inside one kernel.
// RUN: %checked %s -o %t && %judge %s %t
// RUN: %checked -O0 -g -fsheaf-vectorize=never %s -o %t && %judge %s %t
#include "cases.hpp"

#include <vector>

namespace {

constexpr int width = 64, items = 4 * width;

template <class T> T *zeros(std::size_t size) {
  T *first = sycl::malloc_shared<T>(size, sycl::queue());
  std::fill_n(first, size, T());
  return first;
}

/// Runs `body(item, tile)` in groups, with an int of local memory for each work-item.
template <class Body> void in_groups(const Body &body) {
  sycl::queue()
      .submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> tile(width, group);
        group.parallel_for(sycl::nd_range<1>(items, width),
                           [=](sycl::nd_item<1> item) { body(item, tile); });
      })
      .wait();
}

using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

} // namespace

CASE(range_rounded_up_without_a_guard) {
  int *data = zeros<int>(count);
  sycl::queue()
      .parallel_for(1024,
                    [=](std::size_t i) {
                      if (!fixed || i < count) data[i] = 1; // fault: out-of-bounds
                    })
      .wait();
}

CASE(stencil_reads_before_the_start) {
  int *from = zeros<int>(count), *to = zeros<int>(count);
  const auto shift = [=](int i) {
    if (!fixed || i > 0) to[i] = from[i - 1]; // fault: out-of-bounds
  };
  sycl::queue().parallel_for(count, shift).wait();
}

CASE(ranged_accessor_given_the_offset_twice) {
  sycl::buffer<int> buffer(count);
  sycl::queue().submit([&](sycl::handler &group) {
    const sycl::accessor part(buffer, group, sycl::range(10), sycl::id(5));
    group.parallel_for(10, [=](auto i) { part[fixed ? i : i + 5] = 1; }); // fault: out-of-bounds
  });
}

CASE(dimensions_swapped_within_the_buffer) {
  sycl::buffer<int, 2> buffer({40, 4});
  sycl::queue().submit([&](sycl::handler &group) {
    const sycl::accessor grid(buffer, group);
    group.parallel_for(40, [=](std::size_t i) {
      grid[fixed ? i : 0][fixed ? 0 : i] = 1; // fault: out-of-bounds
    });
  });
}

CASE(local_accessor_overrun) {
  in_groups([=](auto item, auto tile) {
    tile[item.get_local_id(0) + (fixed ? 0 : 1)] = 1; // fault: out-of-bounds
  });
}

CASE(local_pointer_overrun) {
  in_groups([=](auto item, auto tile) {
    int *first = tile.template get_multi_ptr<sycl::access::decorated::no>().get();
    first[item.get_local_id(0) + (fixed ? 0 : 1)] = 1; // fault: out-of-bounds
  });
}

CASE(private_array_overrun) {
  int *data = zeros<int>(count);
  const auto pick = [=](int i) {
    int own[4];
    for (int k = 0; k < 4; ++k) own[k] = data[i] + k * i;
    data[i] = own[i % (fixed ? 4 : 5)]; // fault: out-of-bounds
  };
  sycl::queue().parallel_for(count, pick).wait();
}

CASE(kernel_uses_a_vector) {
  std::vector<int> plain(count);
  int *data = fixed ? zeros<int>(count) : plain.data();
  const auto write = [=](int i) { data[i] = 1; }; // fault: kernel-touches-host
  sycl::queue().parallel_for(count, write).wait();
}

CASE(kernel_reads_the_stack) {
  int factor = 2;
  const int *source = fixed ? zeros<int>(1) : &factor;
  int *data = zeros<int>(1);
  sycl::queue().single_task([=] { *data = *source; }).wait(); // fault: kernel-touches-host
}

CASE(sum_without_atomics) {
  int *total = zeros<int>(1);
  const auto add = [=](int i) {
    if (fixed)
      counter(*total) += i;
    else
      *total += i; // fault: item-race
  };
  sycl::queue().parallel_for(count, add).wait();
}

CASE(stencil_in_place) {
  int *data = zeros<int>(count + 1), *to = fixed ? zeros<int>(count) : data;
  const auto smooth = [=](int i) {
    const int next = data[i + 1]; // note
    to[i] = next;                 // fault: item-race
  };
  sycl::queue().parallel_for(count, smooth).wait();
}

CASE(one_collision_far_apart) {
  constexpr int many = 300'000;
  int *data = zeros<int>(many);
  const auto scatter = [=](int i) {
    data[fixed || i != many - 1 ? i : 0] = i; // fault: item-race
  };
  sycl::queue().parallel_for(many, scatter).wait();
}

CASE(plain_read_of_an_atomic_counter) {
  int *total = zeros<int>(1), *seen = zeros<int>(count);
  const auto add = [=](int i) {
    counter(*total) += 1;                              // note
    seen[i] = fixed ? counter(*total).load() : *total; // fault: item-race
  };
  sycl::queue().parallel_for(count, add).wait();
}

CASE(barrier_missing_after_the_load) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto tile) {
    const int own = item.get_local_id(0);
    tile[own] = own; // note
    if (fixed) sycl::group_barrier(item.get_group());
    data[item.get_global_id(0)] = tile[width - 1 - own]; // fault: item-race
  });
}

CASE(barrier_missing_before_the_next_round) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto tile) {
    const int own = item.get_local_id(0);
    for (int round = 0; round < 2; ++round) {
      tile[own] = round; // note
      sycl::group_barrier(item.get_group());
      data[item.get_global_id(0)] += tile[(own + 1) % width]; // fault: item-race
      if (fixed) sycl::group_barrier(item.get_group());
    }
  });
}

CASE(table_changed_while_all_read_it) {
  int *table = zeros<int>(8), *out = zeros<int>(items);
  const auto body = [=](sycl::nd_item<1> item) {
    int sum = 0;
    for (int round = 0; round < 3; ++round)
      for (int i = 0; i < 8; ++i) sum += static_cast<volatile int *>(table)[i]; // note
    out[item.get_global_id(0)] = sum;
    // The writer's own sub-group barrier leaves the others' reads unordered.
    sycl::group_barrier(item.get_sub_group());
    if (fixed) sycl::group_barrier(item.get_group());
    if (item.get_global_id(0) == items - 1) table[5] = 1; // fault: item-race
  };
  sycl::queue().parallel_for(sycl::nd_range<1>(items, items), body).wait();
}

CASE(wide_element_overlaps_a_neighbours_member) {
  int *words = zeros<int>(2 * count + 1);
  auto *out = zeros<long>(count);
  const auto body = [=](std::size_t i) {
    static_cast<volatile int *>(words)[2 * i + (fixed ? 1 : 2)] = 1; // note
    out[i] = reinterpret_cast<volatile long *>(words)[i];            // fault: item-race
  };
  sycl::queue().parallel_for(count, body).wait();
}

CASE(sub_group_barrier_between_sub_groups) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto tile) {
    const int own = item.get_local_id(0);
    tile[own] = own; // note
    sycl::group_barrier(item.get_sub_group());
    data[item.get_global_id(0)] = tile[own ^ (fixed ? 1 : 32)]; // fault: item-race
  });
}

CASE(barrier_between_groups) {
  int *data = zeros<int>(items), *to = zeros<int>(items);
  in_groups([=](auto item, auto) {
    const int own = item.get_global_id(0);
    data[own] = own; // note
    sycl::group_barrier(item.get_group());
    to[own] = data[own ^ (fixed ? 1 : width)]; // fault: item-race
  });
}

CASE(return_before_a_barrier) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto) {
    const int own = item.get_global_id(0);
    if (!fixed && own >= items - 3) return;
    sycl::group_barrier(item.get_group()); // fault: divergent-barrier
    data[own] = 1;
  });
}

CASE(reduction_that_half_reach) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto) {
    const auto lanes = item.get_sub_group();
    const int own = item.get_global_id(0);
    if (fixed || own % 2 == 0)
      data[own] = sycl::reduce_over_group(lanes, own, sycl::plus<>()); // fault: divergent-barrier
  });
}

CASE(local_histogram_never_cleared) {
  int *data = zeros<int>(items);
  in_groups([=](auto item, auto tile) {
    const int own = item.get_local_id(0);
    if (fixed || own < width / 2) tile[own] = 0;
    sycl::group_barrier(item.get_group());
    data[item.get_global_id(0)] = tile[width - 1 - own]; // fault: unwritten-read
  });
}

CASE(device_memory_half_filled) {
  sycl::queue queue;
  int *data = sycl::malloc_device<int>(count, queue); // note
  queue.memset(data, 0, fixed ? count * sizeof(int) : count).wait();
  queue.parallel_for(count, [=](auto i) { data[i] += 1; }).wait(); // fault: unwritten-read
}
