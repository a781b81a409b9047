// syclcompat's launches, and what its kernels use: ids, local memory, atomics, warps and tiles.
// BUILD: -O2 -std=c++20
#include "expect.hpp"
#include "system.hpp"

#include <syclcompat.hpp>

#include <map>
#include <random>

namespace {

namespace sc = syclcompat;
namespace sx = syclcompat::experimental;
namespace ext = sycl::ext::oneapi::experimental;
using sc::dim3;
using u32 = std::uint32_t;

u32 self() { return sc::get_nd_item<3>().get_local_linear_id(); }

/// Runs `Function(failed_line, arguments...)` in every work-item.
template <auto Function, class... Arguments> void report(int *lines, Arguments... arguments) {
  int failed_line = 0;
  Function(failed_line, arguments...);
  lines[sc::get_nd_item<3>().get_global_linear_id()] = failed_line;
}

template <class Launch> void check_items(std::size_t items, Launch launch) {
  auto lines = test::shared_array<int>(items);
  std::fill_n(lines.get(), items, -1);
  launch(lines.get()).wait();
  for (std::size_t i = 0; i < items; ++i)
    if (lines[i] != 0) test::fail(__FILE__, lines[i], "false in work-item " + std::to_string(i));
}

template <auto Function, class... Arguments>
void run(dim3 groups, dim3 size, Arguments... arguments) {
  check_items(groups.size() * size.size(), [&](int *lines) {
    return sc::launch<report<Function, Arguments...>>(groups, size, lines, arguments...);
  });
}

template <auto Function, class... Arguments>
void run_with_local_memory(dim3 size, std::size_t bytes, Arguments... arguments) {
  check_items(2 * size.size(), [&](int *lines) {
    return sx::launch<report<Function, Arguments..., char *>>(
        sx::launch_policy(dim3(1, 1, 2), size, sx::local_mem_size(bytes)), lines, arguments...);
  });
}

template <class Action> bool is_invalid(Action action) {
  try {
    action();
  } catch (const std::invalid_argument &) {
    return true;
  }
  return false;
}

void check_dims() {
  constexpr dim3 a(6, 4, 2);
  const dim3 b = sycl::range<3>(1, 2, 3);
  CHECK(sycl::range<3>(2, 4, 6) == a.operator sycl::range<3>() && a.size() == 48);
  CHECK((a + b).x == 9 && (a - b).y == 2 && (a * b).z == 2 && dim3().size() == 1);
  const sycl::range<2> flat = dim3(sycl::range<2>(4, 5));
  const sycl::range<1> line = dim3(sycl::range<1>(7));
  CHECK(flat == sycl::range<2>(4, 5) && line[0] == 7);
  CHECK(is_invalid([&] { a.operator sycl::range<2>(); }));
  CHECK(is_invalid([] { dim3(1, 2).operator sycl::range<1>(); }));

  CHECK(sc::compute_nd_range(100, 32) == sycl::nd_range<1>(128, 32));
  CHECK(sc::compute_nd_range<2>({8, 9}, {4, 4}) == sycl::nd_range<2>({8, 12}, {4, 4}));
  CHECK(is_invalid([] { sc::compute_nd_range(4, 0); }));
  CHECK(is_invalid([] { sc::compute_nd_range(4, 8); }));
}

void ids(int &failed_line, dim3 groups, dim3 size) {
  const auto item = sc::get_nd_item<3>();
#define EXPECT_AXIS(axis, dimension)                                                               \
  EXPECT(sc::local_range::axis() == size.axis && sc::work_group_range::axis() == groups.axis);     \
  EXPECT(sc::global_range::axis() == size.axis * groups.axis);                                     \
  EXPECT(sc::local_id::axis() == item.get_local_id(dimension));                                    \
  EXPECT(sc::global_id::axis() == sc::work_group_id::axis() * size.axis + sc::local_id::axis())
  EXPECT_AXIS(x, 2);
  EXPECT_AXIS(y, 1);
  EXPECT_AXIS(z, 0);
}

void local_memory(int &failed_line) {
  auto *grid = sc::local_mem<int[4][8]>();
  int *first = sc::local_mem<int[32]>(), *second = sc::local_mem<int[32]>();
  const int x = sc::local_id::x(), y = sc::local_id::y();
  grid[y][x] = first[self()] = 10 * y + x;
  second[self()] = -1;
  sc::wg_barrier();
  EXPECT(grid[3 - y][7 - x] == 37 - 10 * y - x && first[9] == 11 && second[9] == -1);
  EXPECT(sc::ptr_to_int<u32>(first + 3) - sc::ptr_to_int<u32>(first) == 12);
}

void number_items(int *out, int step) { out[sc::get_nd_item<3>().get_global_linear_id()] += step; }
void number_by_range(int *out, int step) {
  out[sc::global_id::y() * sc::global_range::x() + sc::global_id::x()] += step;
}
void note_sub_group_size(int *out) {
  *out = sc::get_nd_item<3>().get_sub_group().get_max_local_range()[0];
}
void reverse_in_scratch(int *data) {
  auto *scratch = static_cast<int *>(ext::get_work_group_scratch_memory());
  scratch[self()] = data[self()];
  sc::wg_barrier();
  data[self()] = scratch[sc::local_range::x() - 1 - self()];
}
void take_local(char *) {}

void check_launches() {
  run<ids>({3, 2, 4}, {5, 3, 2}, dim3(3, 2, 4), dim3(5, 3, 2));
  check_items(60, [](int *lines) {
    return sc::launch<report<ids, dim3, dim3>>(sycl::nd_range<2>({6, 10}, {3, 5}), test::queue(),
                                               lines, dim3(2, 2), dim3(5, 3));
  });
  run<local_memory>(3, {8, 4});

  constexpr int items = 64;
  auto storage = test::shared_array<int>(items);
  int *const out = storage.get();
  sycl::queue q = sc::get_default_queue();
  const sycl::nd_range<1> extent(items, 16);
  sc::launch<number_items>(extent, out, 1);
  sc::launch<number_items>(4, 16, q, out, 2);
  sx::launch<number_items>(sx::launch_policy(extent), q, out, 4);
  sx::launch<number_by_range>(sx::launch_policy(sycl::range<2>(8, 8), sycl::range<2>(2, 4)), out,
                              8);
  sx::launch<number_by_range>(sx::launch_policy(sycl::range<2>(4, 16)), out, 16);
  sx::launch<number_by_range>(sx::launch_policy(dim3(16, 4)), out, 32).wait();
  CHECK(std::count(out, out + items, 63) == items);

  namespace intel = sycl::ext::intel::experimental;
  const sx::kernel_properties sized{ext::work_group_size<16>, ext::sub_group_size<32>,
                                    intel::cache_config(intel::large_slm)};
  sx::launch<number_items>(sx::launch_policy(extent, sized), out, 1).wait();
  CHECK_EQ(out[items - 1], 64);
  CHECK_THROWS(sycl::errc::nd_range, "",
               sx::launch<number_items>(sx::launch_policy(sycl::nd_range<1>(8, 8), sized), out, 1));

  const sx::launch_policy narrow({1}, {1},
                                 sx::kernel_properties(ext::properties{ext::sub_group_size<8>}));
  if (q.get_device().get_info<sycl::info::device::sub_group_sizes>().front() == 8 ||
      q.get_backend() == sycl::backend::ext_oneapi_cuda) {
    sx::launch<note_sub_group_size>(narrow, out).wait();
    CHECK_EQ(out[0], 8);
  } else {
    CHECK_THROWS(sycl::errc::kernel_not_supported, "",
                 sx::launch<note_sub_group_size>(narrow, out));
  }

  std::iota(out, out + items, 0);
  const sx::launch_properties scratch{ext::work_group_scratch_size(items * sizeof(int))};
  sx::launch<reverse_in_scratch>(sx::launch_policy(dim3(1), dim3(items), scratch), out).wait();
  CHECK(out[0] == 63 && out[40] == 23);
  const sx::launch_policy both(extent, sx::local_mem_size(24), scratch);
  CHECK(both.get_local_mem_size() == 24 && both.get_range() == extent);
  CHECK_THROWS(sycl::errc::invalid, "scratch", sx::launch<take_local>(both));
  static_assert(!sc::args_compatible<decltype(both), number_items, int *, int>);
}

struct counters {
  int sum, difference, least, greatest, swapped, winners, exchanged;
  u32 all, any, odd, up, down;
  float real;
  char *pointer;
  sc::atomic<int> member;
};

void update(counters *c) {
  const int i = sc::global_id::x();
  sc::atomic_fetch_add(&c->sum, i);
  sc::atomic_fetch_sub<sycl::access::address_space::global_space>(&c->difference, 2);
  sc::atomic_fetch_min(&c->least, 5 - i);
  sc::atomic_fetch_max(&c->greatest, i);
  sc::atomic_fetch_and(&c->all, ~(1U << i % 8));
  sc::atomic_fetch_or(&c->any, 1U << i % 12);
  sc::atomic_fetch_xor(&c->odd, i + 1);
  sc::atomic_fetch_add(&c->real, 0.5);
  sc::atomic_fetch_add(&c->pointer, 1);
  sc::atomic_fetch_compare_inc(&c->up, 6);
  sc::atomic_fetch_compare_dec(&c->down, 6);
  // Every value is taken out exactly once, but for the last.
  sc::atomic_fetch_add(&c->exchanged, sc::atomic_exchange(&c->swapped, i));
  sc::atomic_compare_exchange_strong(&c->winners, 0, 1);
  c->member.fetch_add(3);
  c->member.fetch_sub(1, sycl::memory_order::relaxed);
}

void check_atomic_results() {
  sc::atomic<int> value(1);
  int expected = 5;
  CHECK(!value.compare_exchange_strong(expected, 2) && expected == 1);
  CHECK(value.compare_exchange_strong(expected, 2, sycl::memory_order::acq_rel,
                                      sycl::memory_order::acquire));
  while (!value.compare_exchange_weak(expected, 3)) {
  }
  CHECK(expected == 2 && value.exchange(4) == 3);
  value.store(7);
  CHECK(value.load() == 7);
  using generic = sycl::multi_ptr<int, sycl::access::address_space::generic_space>;
  CHECK(sc::atomic_compare_exchange_strong(generic(&expected), 9, 1) == 2 && expected == 2);
  CHECK(sc::atomic_compare_exchange_strong(&expected, 2, 1) == 2 && expected == 1);
}

void check_atomics() {
  auto c = test::shared_array<counters>(1);
  char text[101] = {};
  c[0].all = ~0U;
  c[0].pointer = text;
  sc::launch<update>(4, 25, c.get()).wait();
  const counters &r = c[0];
  CHECK(r.sum == 4950 && r.difference == -200 && r.least == -94 && r.greatest == 99);
  CHECK(r.all == 0xffffff00 && r.any == 0xfff && r.odd == 100 && r.real == 50);
  CHECK(r.pointer == text + 100 && r.up == 100 % 7 && r.down == 7 - 100 % 7);
  CHECK(r.exchanged + r.swapped == 4950 && r.winners == 1 && r.member.load() == 200);
}

void warps(int &failed_line) {
  const sycl::sub_group g = sc::get_nd_item<3>().get_sub_group();
  const u32 lane = g.get_local_linear_id(), in_eight = lane % 8;
  const u32 selected = sc::select_from_sub_group(g, lane, 11, 8);
  const double whole = sc::select_from_sub_group(g, lane + 0.5, 33);
  const u32 left = sc::shift_sub_group_left(g, lane, 3, 8);
  const u32 right = sc::shift_sub_group_right(g, lane, 3, 8);
  const u32 near = sc::permute_sub_group_by_xor(g, lane, 5, 8);
  const u32 far = sc::permute_sub_group_by_xor(g, lane, 8, 8);
  EXPECT(selected == lane - in_eight + 3 && whole == 1.5 && near == (lane ^ 5) && far == lane);
  EXPECT(left == (in_eight < 5 ? lane + 3 : lane) && right == (in_eight < 3 ? lane : lane - 3));

  constexpr u32 members = 0x00fffff0;
  const bool is_member = members >> lane & 1;
  const u32 alike = sc::match_any_over_sub_group(g, members, lane % 4);
  EXPECT(alike == (is_member ? 0x11111111U << lane % 4 & members : 0));
  int all_same = -1, all_differ = -1;
  const u32 same = sc::match_all_over_sub_group(g, members, is_member ? 7 : lane, &all_same);
  const u32 differ = sc::match_all_over_sub_group(g, members, lane == 23, &all_differ);
  EXPECT(same == (is_member ? members : 0) && all_same == is_member && !differ && !all_differ);
}

/// The members take ways of different lengths between shuffles, and others wait or have returned.
void masked_shuffles(int &failed_line) {
  const sycl::sub_group g = sc::get_nd_item<3>().get_sub_group();
  const u32 lane = g.get_local_linear_id();
  u32 sum = lane;
  if (lane < 8) {
    for (u32 mask = 1; mask < 8; mask *= 2) sum += sx::permute_sub_group_by_xor(0xff, g, sum, mask);
  } else if (lane < 10) {
    sum = sx::shift_sub_group_left(0x300, g, sum, 1);
  }
  if (lane < 12) sum += static_cast<u32>(sx::select_from_sub_group(0xfff, g, sum + 0.5, 3));
  EXPECT(sum == (lane < 8 ? 56 : lane < 10 ? 9 + 28 : lane < 12 ? lane + 28 : lane));
  const u32 seen_by_all = sc::select_from_sub_group(g, sum, 8);
  EXPECT(seen_by_all == 37);

  const u32 shifted = sx::shift_sub_group_right(0x0f0, g, lane, 1);
  EXPECT(shifted == (lane > 4 && lane < 8 ? lane - 1 : lane));
  sc::wg_barrier();
  const u32 second = lane < 4 ? sx::select_from_sub_group(0xf, g, lane, 2) : 2;
  // The second sub-group is short, so this names work-items that do not exist.
  const u32 swapped = self() < 32 ? lane ^ 1 : sx::permute_sub_group_by_xor(~0U, g, lane, 1);
  EXPECT(second == 2 && swapped == (lane ^ 1));
}

void cooperative_groups(int &failed_line, u32 *counter, u32 *marks) {
  const auto item = sc::get_nd_item<3>();
  const sx::logical_group<3> eight(item, item.get_group(), 8);
  EXPECT(eight.get_local_linear_id() == self() % 8 && eight.get_group_linear_id() == self() / 8);
  EXPECT(eight.get_group_linear_range() == 6);
  EXPECT(eight.get_local_linear_range() == (self() < 40 ? 8 : 4));

  sx::group_base<3> block = sx::group(item.get_group(), item);
  sx::group_base<3> warp = sx::group(item.get_sub_group(), item), tile = sx::group(eight, item);
  EXPECT(block.get_local_linear_range() == 44 && block.get_local_linear_id() == self());
  EXPECT(warp.get_local_linear_id() == self() % 32 && tile.get_local_linear_id() == self() % 8);
  u32 *posted = sc::local_mem<u32[44]>();
  posted[self()] = self();
  tile.barrier();
  EXPECT(posted[self() ^ 1] == (self() ^ 1));
  block.barrier();
  EXPECT(posted[43 - self()] == 43 - self());

  sycl::atomic_ref<u32, sx::barrier_memory_order, sycl::memory_scope::device,
                   sycl::access::address_space::global_space>
      arrivals(*counter);
  const std::size_t id = item.get_global_linear_id(), last = sc::global_range::x() - 1;
  for (u32 round = 1; round <= 3; ++round) {
    marks[id] = round;
    sx::nd_range_barrier(item, arrivals);
    EXPECT(marks[last - id] == round);
    sx::nd_range_barrier(item, arrivals);
  }
}

constexpr int tile_items = 40, per_item = 4, tile_size = tile_items * per_item;

void tiles(int &failed_line, const int *places, int *stored, char *local) {
  namespace group = sc::group;
  const auto item = sc::get_nd_item<3>();
  auto *const memory = reinterpret_cast<std::uint8_t *>(local);
  const int id = self();
  int own[per_item], other[per_item];
  const auto is_blocked = [&](const int *x) { return x[0] == 4 * id && x[3] == 4 * id + 3; };
  const auto is_striped = [&](const int *x) { return x[0] == id && x[3] == 3 * tile_items + id; };

  group::load_direct_blocked(item, places, own);
  group::load_direct_striped(item, places, other);
  EXPECT(is_blocked(own) && is_striped(other));
  group::exchange<int, per_item> exchange(memory);
  exchange.blocked_to_striped(item, own);
  exchange.striped_to_blocked(item, other);
  EXPECT(is_striped(own) && is_blocked(other));
  exchange.striped_to_blocked(item, own, other);
  exchange.blocked_to_striped(item, other, own);
  EXPECT(is_striped(own) && is_blocked(other));
  exchange.scatter_to_blocked(item, own, own);
  exchange.scatter_to_striped(item, other, other);
  EXPECT(is_blocked(own) && is_striped(other));

  stored += sc::work_group_id::z() * 4 * tile_size;
  group::store_direct_blocked(item, stored, own);
  group::store_direct_striped(item, stored + tile_size, other, 50);
  group::group_store<int, per_item>(memory).store(item, stored + 2 * tile_size, own, 50);
  group::group_store<int, per_item, group::group_store_algorithm::striped>(memory).store(
      item, stored + 3 * tile_size, other);

  group::group_shuffle<int, 8, 5> shuffle(memory);
  int got = -1, edge = -1;
  shuffle.select(item, id, got, -2);
  EXPECT(got == (id < 2 ? -1 : id - 2));
  shuffle.select2(item, id, got, 7);
  EXPECT(got == (id + 7) % tile_items);
  other[0] = -1;
  shuffle.shuffle_right(item, own, other, edge);
  EXPECT(other[0] == 4 * id - 1 && other[3] == 4 * id + 2 && edge == tile_size - 1);
  shuffle.shuffle_left(item, other, other, edge);
  EXPECT(other[0] == 4 * id && edge == -1 && other[3] == std::min(4 * id + 3, tile_size - 2));
  shuffle.shuffle_left(item, own, other);
  shuffle.shuffle_right(item, other, own);
  EXPECT(is_blocked(own));

  std::fill_n(own, per_item, -1);
  std::fill_n(other, per_item, -1);
  group::group_load<int, per_item>(memory).load(item, places, own, 6);
  group::group_load<int, per_item, group::group_load_algorithm::striped>(memory).load(item, places,
                                                                                      other, 42);
  EXPECT(own[1] == (id < 2 ? 4 * id + 1 : -1) && own[2] == (id == 0 ? 2 : -1));
  EXPECT(other[0] == id && other[1] == (id < 2 ? tile_items + id : -1) && other[2] == -1);
}

void check_tiles() {
  auto places = test::shared_array<int>(tile_size), stored = test::shared_array<int>(8 * tile_size);
  std::iota(places.get(), places.get() + tile_size, 0);
  run_with_local_memory<tiles>(
      {8, 5}, sc::group::exchange<int, per_item>::get_local_memory_size(tile_items), places.get(),
      stored.get());
  for (int i = 0; i < 8 * tile_size; ++i) {
    const int place = i % tile_size, store = i / tile_size % 4;
    CHECK_EQ(stored[i], (store == 1 || store == 2) && place >= 50 ? 0 : place);
  }
  CHECK_EQ((sc::group::group_load<int, per_item>::get_local_memory_size(tile_items)), 0);
  CHECK_EQ((sc::group::group_shuffle<int, tile_items>::get_local_memory_size(tile_items)), 160);
}

template <class T, bool Descending, bool ToStriped>
void sort_tile(T *data, int begin, int end, char *local) {
  const auto item = sc::get_nd_item<3>();
  sc::group::group_radix_sort<T, per_item> sorter(reinterpret_cast<std::uint8_t *>(local));
  T keys[per_item];
  sc::group::load_direct_blocked(item, data, keys);
  if constexpr (ToStriped) {
    Descending ? sorter.sort_descending_blocked_to_striped(item, keys, begin, end)
               : sorter.sort_blocked_to_striped(item, keys, begin, end);
    sc::group::store_direct_striped(item, data, keys);
  } else {
    Descending ? sorter.sort_descending(item, keys, begin, end)
               : sorter.sort(item, keys, begin, end);
    sc::group::store_direct_blocked(item, data, keys);
  }
}

template <class T, bool Descending, bool ToStriped, class Key = std::identity>
void check_sort(int begin = 0, int end = 8 * sizeof(T), Key key = {}) {
  auto data = test::shared_array<T>(tile_size);
  std::mt19937_64 random(end);
  std::generate_n(data.get(), tile_size, [&] { return static_cast<T>(std::int64_t(random())); });
  // A multimap keeps equal keys in the order of their insertion.
  std::multimap<T, T, std::conditional_t<Descending, std::greater<>, std::less<>>> want;
  for (int i = 0; i < tile_size; ++i) want.emplace(key(data[i]), data[i]);
  const sx::local_mem_size bytes(
      sc::group::group_radix_sort<T, per_item>::get_local_memory_size(tile_items));
  sx::launch<sort_tile<T, Descending, ToStriped>>(
      sx::launch_policy(dim3(1), dim3(tile_items), bytes), data.get(), begin, end)
      .wait();
  int place = 0;
  for (const auto &[by, value] : want) CHECK_EQ(data[place++], value);
}

} // namespace

int main(int argc, char **argv) {
  test::require(sycl::aspect::fp64);
  const sycl::backend backend = sc::get_current_device().get_backend();
  const std::string mode = argc > 1 ? argv[1] : "";
  if (backend == sycl::backend::ext_oneapi_native_cpu && mode.empty()) {
    // The baseline image is scalar, and has collectives of its own.
    CHECK(test::run_again("groups").second.find("launch of one work-group") != std::string::npos);
    test::set_variable("SHEAF_CPU_LEVEL", "1");
    CHECK(test::run_again("scalar").first);
  }
  check_dims();
  check_launches();
  check_atomics();
  check_atomic_results();
  run<warps>(2, 64);
  run<masked_shuffles>(2, 44);

  // Only CUDA is known to run all of a small launch's groups at once.
  const u32 groups = backend == sycl::backend::ext_oneapi_cuda || mode == "groups" ? 4 : 1;
  auto counter = test::shared_array<u32>(1), marks = test::shared_array<u32>(44 * groups);
  run<cooperative_groups>(groups, 44, counter.get(), marks.get());

  check_tiles();
  check_sort<int, false, false>();
  check_sort<float, true, true>();
  check_sort<std::int64_t, false, true>();
  check_sort<u32, true, false>(3, 9, [](u32 x) { return x >> 3 & 63; });
}
