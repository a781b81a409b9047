// syclcompat on the host: devices, queues, memory and errors. The host never touches device memory.
// BUILD: -O1 -std=c++17 -DSYCLCOMPAT_PROFILING_ENABLED
// FAULTY: bad-free:check_pointers_and_frees
#include "check.hpp"

#include <syclcompat.hpp>

#include <future>
#include <thread>

namespace {

namespace sc = syclcompat;
using sycl::errc;
using sycl::usm::alloc;

// Made before main, and destroyed after it.
sc::global_memory<int, 1> primes(sycl::range<1>(6), {2, 3, 5, 7});
sc::constant_memory<int, 2> table(sycl::range<2>(3, 4), {{1, 2}, {3, 4, 5}});
sc::shared_memory<float, 0> scale(2.5F);

template <class T> std::vector<T> read(const T *memory, std::size_t count) {
  std::vector<T> values(count);
  sc::memcpy<T>(values.data(), memory, count);
  return values;
}

alloc kind_of(const void *address) {
  return sycl::get_pointer_type(address, sc::get_default_context());
}

template <class Action> std::string printed_to(std::ostream &stream, Action action) {
  std::ostringstream text;
  std::streambuf *const original = stream.rdbuf(text.rdbuf());
  action();
  stream.rdbuf(original);
  return text.str();
}

template <class Action> bool is_runtime_error(const char *cause, Action action) {
  sc::error_code code = sc::success;
  const std::string text = printed_to(std::cerr, [&] { code = SYCLCOMPAT_CHECK_ERROR(action()); });
  return code == sc::default_error && text.find(cause) != std::string::npos;
}

/// Holds up a queue until it is opened.
class gate {
public:
  explicit gate(sycl::queue q) {
    passed = q.submit([&](sycl::handler &group) {
      group.host_task([opened = m_opening.get_future().share()] { opened.wait(); });
    });
  }
  void open() { m_opening.set_value(); }

  sycl::event passed;

private:
  std::promise<void> m_opening;
};

void check_small_helpers() {
  CHECK(SYCLCOMPAT_CHECK_ERROR(sc::wait()) == sc::success);
  printed_to(std::cerr, [] {
    CHECK(SYCLCOMPAT_CHECK_ERROR(throw sycl::exception(errc::kernel)) == sc::backend_error);
  });
  CHECK(std::string(sc::get_error_string_dummy(sc::success)) == "no error");
  CHECK_EQ(sc::get_sycl_language_version(), SYCL_LANGUAGE_VERSION);
  static_assert(SYCLCOMPAT_VERSION == 2000 && !std::is_same_v<sc::err0, sc::err1>);
  CHECK_EQ(static_cast<int>(sc::err0(3)), 3);
  sc::destroy_event(new sycl::event);

  // Argument-dependent lookup must not make these ambiguous.
  auto *sizes = static_cast<sc::dim3 *>(std::calloc(2, sizeof(sc::dim3)));
  memcpy(sizes, sizes + 1, sizeof *sizes);
  free(sizes);

  using selector = sc::args_selector<2, 1, void(char, double, sycl::nd_item<3>, int)>;
  struct {
    char letter = 'a';
    double real = 2.5;
    int last = 7;
  } packed;
  std::size_t bytes = sizeof packed;
  void *pointers[] = {&packed.letter, &packed.real, &packed.last};
  void *extra[] = {sycl::bit_cast<void *>(2LL), &bytes, sycl::bit_cast<void *>(1LL), &packed,
                   nullptr};
  for (selector each : {selector(pointers, nullptr), selector(nullptr, extra)})
    CHECK(each.get<0>() == 'a' && each.get<1>() == 2.5 && each.get<2>() == 7);
}

void check_device_facts() {
  namespace query = sycl::info::device;
  sc::device_ext &dev = sc::get_current_device();
  const sc::device_info info = dev.get_device_info();
  const std::string version = dev.get_info<query::version>(); // OpenCL's has words round it.
  CHECK_EQ(version.find(std::to_string(dev.get_major_version()) + "." +
                        std::to_string(info.get_minor_version())),
           version.find_first_of("0123456789"));
  CHECK(dev.get_minor_version() == sc::get_minor_version(dev) &&
        info.get_major_version() == sc::get_major_version(dev));
  CHECK_EQ(dev.get_max_clock_frequency(), dev.get_info<query::max_clock_frequency>() * 1000);
  CHECK_EQ(dev.get_max_sub_group_size(), dev.get_info<query::sub_group_sizes>().back());
  CHECK_EQ(dev.get_max_work_group_size(), dev.get_info<query::max_work_group_size>());
  CHECK_EQ(dev.get_mem_base_addr_align(), dev.get_info<query::mem_base_addr_align>());
  CHECK_EQ(dev.get_local_mem_size(), dev.get_info<query::local_mem_size>());
  CHECK_EQ(info.get_global_mem_cache_size(), dev.get_info<query::global_mem_cache_size>());
  CHECK(info.get_max_work_item_sizes() == dev.get_info<query::max_work_item_sizes<3>>());
  CHECK(info.get_max_work_items_per_compute_unit() >= info.get_max_work_group_size());
  CHECK(info.get_max_nd_range_size<int *>()[2] == INT_MAX);
  const bool is_unified = dev.has(sycl::aspect::usm_system_allocations);
  CHECK(info.get_host_unified_memory() == is_unified && dev.get_integrated() == is_unified);
  CHECK((dev.get_max_register_size_per_work_group() > 0) ==
        (dev.get_backend() == sycl::backend::ext_oneapi_cuda));
  CHECK(dev.is_native_host_atomic_supported() || !is_unified);
  sc::kernel_function_info kernel;
  sc::get_kernel_function_info(&kernel, nullptr);
  CHECK_EQ(kernel.max_work_group_size, info.get_max_work_group_size());

  namespace intel = sycl::ext::intel::info::device;
  std::size_t available = 0, total = 0;
  if (dev.has(sycl::aspect::ext_intel_free_memory)) {
    dev.get_memory_info(available, total);
    CHECK(available > 0 && available <= total && total == dev.get_global_mem_size());
  } else {
    CHECK_THROWS(errc::feature_not_supported, "free_memory", dev.get_memory_info(available, total));
  }
  if (dev.has(sycl::aspect::ext_intel_memory_bus_width)) {
    CHECK(info.get_memory_bus_width() == dev.get_info<intel::memory_bus_width>());
    if (dev.has(sycl::aspect::ext_intel_memory_clock_rate))
      CHECK(info.get_memory_clock_rate() == dev.get_info<intel::memory_clock_rate>() * 1000);
    CHECK(info.get_uuid() == dev.get_info<intel::uuid>());
  } else {
    CHECK_THROWS(errc::feature_not_supported, "memory_bus_width",
                 dev.get_info<intel::memory_bus_width>());
  }

  dev.has_capability_or_fail({sycl::aspect::usm_device_allocations});
  CHECK_THROWS(errc::runtime, "accelerator",
               sc::has_capability_or_fail(dev, {sycl::aspect::fp64, sycl::aspect::accelerator}));

  int small = 0, large = 0, crowded = 0, groups = 0, size = 0;
  const int local_bytes = static_cast<int>(dev.get_local_mem_size());
  CHECK_EQ(sc::experimental::calculate_max_active_wg_per_xecore(&small, 128), 0);
  CHECK_EQ(sc::experimental::calculate_max_active_wg_per_xecore(&large, INT_MAX), -1);
  sc::experimental::calculate_max_active_wg_per_xecore(&crowded, 128, local_bytes);
  // Only CUDA tells how much a compute unit holds.
  const bool is_cuda = dev.get_backend() == sycl::backend::ext_oneapi_cuda;
  CHECK(large >= 1 && crowded == 1 && (is_cuda ? small > large : small == 1));
  sc::experimental::calculate_max_potential_wg(&groups, &size, 128);
  CHECK(size == 128 && groups == small * dev.get_max_compute_units());
}

void check_device_info_setters() {
  sc::device_info info;
  info.set_name(std::string(300, 'x').c_str());
  CHECK_EQ(std::strlen(info.get_name()), 255);
  info.set_max_work_item_sizes(sycl::id<3>(1, 2, std::size_t{1} << 40));
  CHECK(info.get_max_work_item_sizes()[1] == 2 &&
        info.get_max_work_item_sizes<int *>()[2] == INT_MAX);
  int counts[] = {4, 5, 6};
  info.set_max_nd_range_size(counts);
  info.set_image1d_max(7);
  info.set_image2d_max(8, 9);
  info.set_image3d_max(10, 11, 12);
  info.set_device_id(13);
  CHECK(info.get_max_nd_range_size()[2] == 6 && info.get_image1d_max() == 7);
  CHECK(info.get_image2d_max()[1] == 9 && info.get_image3d_max()[2] == 12);
  CHECK_EQ(info.get_device_id(), 13);
}

void check_queues() {
  sc::device_ext &dev = sc::get_current_device();
  const sc::queue_ptr first = dev.default_queue();
  CHECK(*first == sc::get_default_queue() && dev.get_saved_queue() == first);
  CHECK(first->has_property<sycl::property::queue::enable_profiling>());
  CHECK(dev.get_context() == sycl::queue(dev).get_context());
  CHECK(sc::int_as_queue_ptr(2) == first);

  sc::queue_ptr made = dev.create_queue(false, false), copy = made;
  CHECK(!made->is_in_order() && sc::int_as_queue_ptr(sycl::bit_cast<std::uintptr_t>(made)) == made);
  dev.set_saved_queue(made);
  CHECK(dev.get_saved_queue() == made);

  // Waiting for the device covers a destroyed queue and a dropped one, however many come after.
  std::atomic<int> done = 0;
  gate held(*made);
  for (sycl::queue q : {*made, sc::create_queue()})
    q.submit([&](sycl::handler &group) {
      group.depends_on(held.passed);
      group.host_task([&] { ++done; });
    });
  dev.destroy_queue(made);
  CHECK(made == nullptr && dev.get_saved_queue() == first);
  CHECK_THROWS(errc::invalid, "already", dev.destroy_queue(copy));
  for (int i = 0; i < 100; ++i) sc::create_queue();
  held.open();
  dev.queues_wait_and_throw();
  CHECK_EQ(done.load(), 2);

  // An idle queue is let go, and its handler with it.
  auto witness = std::make_shared<int>();
  const std::weak_ptr<int> handler_lives = witness;
  sc::set_default_queue(sycl::queue(dev, [kept = std::move(witness)](sycl::exception_list) {}));
  CHECK(sc::get_default_queue() != *first && dev.get_saved_queue() == dev.default_queue());
  copy = dev.default_queue();
  CHECK_THROWS(errc::invalid, "default", dev.destroy_queue(copy));
  dev.reset(false, false);
  CHECK(handler_lives.expired() && !sc::get_default_queue().is_in_order());
  dev.reset();

  // The default handler would end the program.
  sycl::queue printing = sc::create_queue(true);
  printing.submit([](sycl::handler &group) {
    group.host_task([] { throw std::runtime_error("this message is expected"); });
  });
  sc::wait_and_throw(printing);

  {
    sc::device_ext own(sycl::device{dev});
    own.default_queue()->submit([&](sycl::handler &group) { group.host_task([&] { ++done; }); });
  }
  CHECK_EQ(done.load(), 3);
}

void check_fills_and_copies() {
  constexpr std::size_t width = 5, rows = 3;
  std::size_t pitch = 0;
  auto *grid = static_cast<std::uint8_t *>(sc::malloc(pitch, 4 * width, rows));
  CHECK_EQ(pitch, 32);
  const auto expect = [&](std::size_t row_bytes, std::size_t height, std::uint32_t pattern) {
    const std::vector<std::uint8_t> got = read(grid, pitch * rows);
    for (std::size_t i = 0; i < got.size(); ++i) {
      const bool is_set = height == 0 ? i < row_bytes : i % pitch < row_bytes && i / pitch < height;
      CHECK_EQ(+got[i], is_set ? pattern >> 8 * (i % 4) & 0xff : 0);
    }
    sc::memset(grid, 0, pitch * rows);
  };
  sc::fill(grid, std::uint64_t{0}, pitch * rows / 8);
  sc::memset_d16(grid, 0x1234, 7);
  expect(14, 0, 0x12341234);
  sc::memset_d32(grid, 0x12345678, 9);
  expect(36, 0, 0x12345678);
  sc::memset(grid, pitch, 0x1ab, width, 2);
  expect(width, 2, 0xabababab);
  sc::memset_d16(grid, pitch, 0x1234, width, 2);
  expect(2 * width, 2, 0x12341234);
  sc::memset_d32(grid, pitch, 0x12345678, width, rows);
  expect(4 * width, rows, 0x12345678);
  const sc::pitched_data whole(grid, pitch, 4 * width, rows);
  sc::memset(whole, 7, {3, 2, 1});
  expect(3, 2, 0x07070707);

  std::vector<std::uint8_t> nines(6 * rows, 9);
  sc::memcpy(grid, pitch, nines.data(), 6, 4, rows);
  expect(4, rows, 0x09090909);
  sc::pitched_data source;
  source.set_data_ptr(nines.data());
  source.set_pitch(6);
  source.set_x(6);
  source.set_y(rows);
  sc::memcpy(whole, {}, source, {1, 1, 0}, {5, 2, 1});
  expect(5, 2, 0x09090909);
  sc::experimental::memcpy_parameter copy{{source, {}}, {whole, {}}, {2, 1, 1}};
  sc::experimental::memcpy(copy);
  expect(2, 1, 0x09090909);

  copy.to.image = reinterpret_cast<sc::experimental::image_matrix *>(grid);
  CHECK_THROWS(errc::feature_not_supported, "image", sc::experimental::memcpy_async(copy));
  CHECK_THROWS(errc::invalid, "pitch", sc::memcpy_async(grid, pitch, nines.data(), 6, 7, 1));
  CHECK_THROWS(errc::invalid, "pitch", sc::memset_d32_async(grid, pitch, 1, 9, 1));
  CHECK_THROWS(errc::invalid, "height", sc::memcpy(whole, {0, 2, 0}, source, {}, {1, 2, 1}));
  CHECK_THROWS(errc::invalid, "", sc::memcpy(whole, {0, 0, SIZE_MAX / 2}, source, {}, {1, 1, 1}));
  CHECK_THROWS(errc::invalid, "null", sc::memset_async(nullptr, pitch, 1, 1, 1));
  CHECK_THROWS(errc::invalid, "", sc::memcpy_async<int>(nullptr, nullptr, SIZE_MAX / 2));
  CHECK_THROWS(errc::invalid, "", sc::malloc(sycl::range<3>(SIZE_MAX, 1, 1)));
  sc::memcpy(nullptr, 0, nullptr, 0, 0, 3);
  sc::memset(sc::pitched_data(), 1, {4, 0, 1});
  expect(0, 0, 0);
  sc::free(grid);
}

void check_pointers_and_frees() {
  void *device = sc::malloc(8), *host = sc::malloc_host(8), *shared = sc::malloc_shared(8);
  int *typed = sc::malloc_shared<int>(2);
  CHECK(kind_of(typed + 1) == alloc::shared && sc::malloc(0) == nullptr);
  const auto has = [](const void *address, alloc kind, bool on_device, bool on_host) {
    sc::pointer_attributes facts;
    facts.init(address);
    return facts.get_memory_type() == kind && facts.is_memory_shared() == (kind == alloc::shared) &&
           facts.get_device_pointer() == (on_device ? address : nullptr) &&
           facts.get_host_pointer() == (on_host ? address : nullptr) && facts.get_device_id() == 0;
  };
  CHECK(has(device, alloc::device, true, false) && has(host, alloc::host, true, true));
  CHECK(has(shared, alloc::shared, true, true) && has(&has, alloc::unknown, false, false));

  CHECK_THROWS(errc::invalid, "twice", sc::enqueue_free({device, host, device}, {}));
  CHECK_THROWS(errc::invalid, "not USM", sc::enqueue_free({device, &scale}, {}));

  // The lists and the queue are gone long before the free happens.
  gate held(sc::create_queue());
  const sycl::event freed =
      sc::enqueue_free({device, nullptr, host, shared}, {held.passed}, sc::create_queue());
  CHECK(kind_of(device) == alloc::device);
  held.open();
  freed.wait();
  for (const void *each : {device, host, shared}) CHECK(kind_of(each) == alloc::unknown);

  // One bad pointer is reported, and the others are still freed.
  int errors = 0;
  sycl::queue tolerant(sc::get_current_device(), [&](sycl::exception_list) { ++errors; });
  sc::enqueue_free({typed, typed + 1}, {}, tolerant);
  tolerant.wait_and_throw();
  CHECK(errors == 1 && kind_of(typed) == alloc::unknown);
}

void check_device_memory() {
  CHECK(read(primes.get_ptr(), 6) == std::vector{2, 3, 5, 7, 0, 0} && primes.get_size() == 24);
  CHECK(scale[0] == 2.5F && kind_of(primes.get_ptr()) == alloc::device);

  sycl::queue q = sc::get_default_queue();
  sc::global_memory<int, 3> cube(2, 3, 4, q);
  // A first use neither waits for the queue nor minds being in a command group.
  gate held(q);
  q.submit([&](sycl::handler &group) {
    const auto from = table.get_access(group);
    const auto to = cube.get_access(group);
    const sycl::local_accessor<int, 2> storage({3, 4}, group);
    group.parallel_for(sycl::nd_range<2>({3, 4}, {3, 4}), [=](sycl::nd_item<2> item) {
      const sc::accessor<int, sc::memory_region::local, 2> staged(storage);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      staged[y][x] = from[y][x];
      sc::wg_barrier();
      to[1][y][x] = staged.get_ptr()[4 * y + x];
    });
  });
  held.open();
  CHECK(read(cube.get_ptr(q) + 11, 9) == std::vector{0, 1, 2, 0, 0, 3, 4, 5, 0});

  const void *own = nullptr;
  {
    sc::global_memory<int, 1> view(4);
    view.init(q);
    own = view.get_ptr();
    view.assign(primes.get_ptr() + 1, 8);
    CHECK(kind_of(own) == alloc::unknown && view.get_size() == 8 && read(&view[1], 1)[0] == 5);
    sc::global_memory<int, 0> single;
    single.init();
    own = single.get_ptr();
  }
  CHECK(kind_of(primes.get_ptr()) == alloc::device && kind_of(own) == alloc::unknown);
  CHECK_THROWS(errc::invalid, "initial values",
               sc::global_memory<int, 1>(sycl::range<1>(1), {1, 2}));
  CHECK_THROWS(errc::invalid, "initial values",
               sc::global_memory<int, 2>(sycl::range<2>(1, 2), {{1, 2}, {3, 4}}));
}

/// Threads share the default queue and a variable, while queues come and go.
void check_threads() {
  sc::global_memory<int, 0> variable(42);
  const auto work = [&](int id) {
    for (int round = 0; round < 50; ++round) {
      sycl::queue q = round % 2 ? sc::get_default_queue() : sc::create_queue();
      int *memory = sc::malloc<int>(2, q), back[2] = {};
      sc::fill_async(memory, id + round, 2, q);
      sc::memcpy_async<int>(memory, variable.get_ptr(), 1, q);
      sc::enqueue_free({memory}, {sc::memcpy_async(back, memory, sizeof back, q)}, q).wait();
      CHECK(back[0] == 42 && back[1] == id + round);
      if (round % 16 == id) sc::get_current_device().reset();
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int id = 0; id < 4; ++id) threads.emplace_back(work, id);
  for (std::thread &each : threads) each.join();
}

/// Last, because it leaves no device.
void check_device_list() {
  const unsigned int count = sc::device_count();
  CHECK(count == sycl::device::get_devices().size() && sc::get_device(0) == sycl::device());
  CHECK(sc::select_device(count - 1) == count - 1 && sc::get_current_device_id() == count - 1);
  std::thread([] { CHECK_EQ(sc::get_current_device_id(), 0); }).join();
  CHECK(is_runtime_error("no device 99", [] { sc::select_device(99); }));
  sc::select_device(sycl::default_selector_v);
  sc::device_ext &dev = sc::get_current_device();
  CHECK_EQ(sc::get_device_id(dev), 0);
  CHECK(!dev.is_cpu() || &sc::cpu_device() == &dev);

  const std::string name = dev.get_device_info().get_name();
  sc::filter_device({"no such device", name.substr(1)});
  CHECK(printed_to(std::cout, sc::list_devices).find("0: " + name + "\n") == 0);
  sc::filter_device({"no such device"});
  CHECK(sc::device_count() == 0 && dev.default_queue()->get_device() == dev);
  CHECK(is_runtime_error("no device 0", [] { sc::get_default_queue(); }));
  CHECK(is_runtime_error("removed", [&] { sc::get_device_id(dev); }));
  CHECK(is_runtime_error("CPU", [] { sc::cpu_device(); }));
}

} // namespace

int main() {
  check_small_helpers();
  check_device_facts();
  check_device_info_setters();
  check_queues();
  check_fills_and_copies();
  check_pointers_and_frees();
  check_device_memory();
  check_threads();
  check_device_list();
}
