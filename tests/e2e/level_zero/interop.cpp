// Level Zero's objects and SYCL's, made from each other and used together.
// BUILD: -O1 -lze_loader
// NOT ON x86_64-w64-mingw32: it links the loader, and Debian has none for Windows
#include <level_zero/ze_api.h>

#include "gate.hpp"

#include <sheaf/abi/spirv.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>

#define CHECK_ZE(...) CHECK_EQ(static_cast<int>(__VA_ARGS__), ZE_RESULT_SUCCESS)

class doubling;

namespace {

constexpr auto level_zero = sycl::backend::ext_oneapi_level_zero;
using sycl::ext::oneapi::level_zero::ownership;
constexpr int count = 1 << 12;

template <class Structure> Structure blank(ze_structure_type_t type) {
  Structure result{};
  result.stype = type;
  return result;
}

/// Ten steps whose order matters.
void check_order(sycl::queue &queue) {
  int *const values = sycl::malloc_device<int>(count, queue);
  std::vector<int> result(count);
  queue.fill(values, 1, count);
  for (int i = 0; i < 10; ++i)
    queue.parallel_for<doubling>(count, [=](std::size_t at) { values[at] *= 2; });
  queue.copy(values, result.data(), count);
  queue.wait_and_throw();
  CHECK_EQ(std::count(result.begin(), result.end(), 1024), count);
  sycl::free(values, queue);
}

void check_own_queues(const sycl::device &device, const sycl::context &context) {
  const ze_context_handle_t native = sycl::get_native<level_zero>(context);
  const ze_device_handle_t card = sycl::get_native<level_zero>(device);
  auto wanted = blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  wanted.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;

  ze_command_list_handle_t list = nullptr;
  CHECK_ZE(zeCommandListCreateImmediate(native, card, &wanted, &list));
  CHECK_ZE(zeCommandListReset(list)); // Newer loaders take a new list for a closed one.
  {
    sycl::queue queue = sycl::make_queue<level_zero>({list, device, ownership::keep}, context);
    CHECK(std::get<ze_command_list_handle_t>(sycl::get_native<level_zero>(queue)) == list);
    check_order(queue);
  }
  CHECK_ZE(zeCommandListDestroy(list));

  ze_command_queue_handle_t line = nullptr;
  CHECK_ZE(zeCommandQueueCreate(native, card, &wanted, &line));
  sycl::queue queue = sycl::make_queue<level_zero>({line, device}, context);
  CHECK(std::get<ze_command_queue_handle_t>(sycl::get_native<level_zero>(queue)) == line);
  check_order(queue);
}

void check_native_work(sycl::queue &queue) {
  static constexpr int pattern = 20;
  std::vector<int> data(count, 1);
  {
    sycl::buffer<int> values(data);
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(values, group);
      group.host_task([=](const sycl::interop_handle &handle) {
        const auto list = std::get<ze_command_list_handle_t>(handle.get_native_queue<level_zero>());
        CHECK_ZE(zeCommandListAppendMemoryFill(list, handle.get_native_mem<level_zero>(all),
                                               &pattern, sizeof pattern, 8 * sizeof pattern,
                                               nullptr, 0, nullptr));
      });
    });
  }
  CHECK_EQ(data[7], 20);
  CHECK_EQ(data[8], 1);

  std::vector<int> rounds(count);
  {
    sycl::buffer<int> values(rounds);
    for (int round = 0; round < 20; ++round) {
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor all(values, group);
        group.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle &handle) {
          const auto list = handle.get_native_queue<level_zero>();
          CHECK(list == sycl::get_native<level_zero>(queue));
          CHECK_ZE(zeCommandListAppendMemoryFill(
              std::get<ze_command_list_handle_t>(list), handle.get_native_mem<level_zero>(all),
              &pattern, sizeof pattern, count * sizeof pattern, nullptr, 0, nullptr));
        });
      });
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor all(values, group);
        group.parallel_for(count, [=](std::size_t i) { all[i] += round; });
      });
    }
  }
  CHECK_EQ(std::count(rounds.begin(), rounds.end(), pattern + 19), count);

  // Memory that Sheaf did not allocate.
  const auto on_device = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  void *memory = nullptr;
  CHECK_ZE(zeMemAllocDevice(sycl::get_native<level_zero>(queue.get_context()), &on_device,
                            count * sizeof(int), 64,
                            sycl::get_native<level_zero>(queue.get_device()), &memory));
  queue.memcpy(memory, data.data(), count * sizeof(int)).wait();
  {
    auto values =
        sycl::make_buffer<level_zero, int>({memory, ownership::keep}, queue.get_context());
    CHECK_EQ(values.size(), count);
    const sycl::host_accessor all(values);
    all[9] = all[7] + 1;
  }
  queue.memcpy(data.data(), memory, count * sizeof(int)).wait();
  CHECK_EQ(data[9], 21);
  sycl::make_buffer<level_zero, int>({memory}, queue.get_context());
}

void check_events(sycl::queue &queue) {
  auto pool_wanted = blank<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  pool_wanted.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  pool_wanted.count = 1;
  ze_event_pool_handle_t pool = nullptr;
  CHECK_ZE(zeEventPoolCreate(sycl::get_native<level_zero>(queue.get_context()), &pool_wanted, 0,
                             nullptr, &pool));
  auto wanted = blank<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
  wanted.signal = wanted.wait = ZE_EVENT_SCOPE_FLAG_HOST;
  ze_event_handle_t signal = nullptr;
  CHECK_ZE(zeEventCreate(pool, &wanted, &signal));

  const sycl::event adopted = sycl::make_event<level_zero>({signal}, queue.get_context());
  CHECK(sycl::get_native<level_zero>(adopted) == signal);
  int *const flag = sycl::malloc_host<int>(1, queue);
  *flag = 0;
  const sycl::event later = queue.fill(flag, 7, 1, adopted);
  CHECK(!test::is_complete(later));
  CHECK_ZE(zeEventHostSignal(signal));
  CHECK_ZE(zeEventHostSynchronize(sycl::get_native<level_zero>(later), UINT64_MAX));
  CHECK_EQ(*flag, 7);
  sycl::free(flag, queue);
}

/// A module of the user's own, made from the binary of one of Sheaf's.
void check_modules(sycl::queue &queue) {
  constexpr auto executable = sycl::bundle_state::executable;
  const sycl::context context = queue.get_context();
  const ze_module_handle_t original =
      sycl::get_native<level_zero>(sycl::get_kernel_bundle<doubling, executable>(context)).at(0);
  std::size_t bytes = 0;
  CHECK_ZE(zeModuleGetNativeBinary(original, &bytes, nullptr));
  std::vector<std::uint8_t> binary(bytes);
  CHECK_ZE(zeModuleGetNativeBinary(original, &bytes, binary.data()));

  auto module_wanted = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  module_wanted.format = ZE_MODULE_FORMAT_NATIVE;
  module_wanted.inputSize = bytes;
  module_wanted.pInputModule = binary.data();
  ze_module_handle_t module = nullptr;
  CHECK_ZE(zeModuleCreate(sycl::get_native<level_zero>(context),
                          sycl::get_native<level_zero>(queue.get_device()), &module_wanted, &module,
                          nullptr));
  auto wanted = blank<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  wanted.pKernelName = sheaf::abi::spirv_entry;
  ze_kernel_handle_t entry = nullptr;
  CHECK_ZE(zeKernelCreate(module, &wanted, &entry));

  const auto bundle = sycl::make_kernel_bundle<level_zero, executable>({module}, context);
  CHECK(sycl::get_native<level_zero>(bundle) == std::vector{module});
  const sycl::kernel kernel = sycl::make_kernel<level_zero>({bundle, entry}, context);
  CHECK(sycl::get_native<level_zero>(kernel) == entry);

  int *const values = sycl::malloc_shared<int>(count, queue);
  std::fill_n(values, count, 21);
  // Of the launch, this kernel takes only the range's size.
  const std::uint64_t launch = count;
  queue
      .submit([&](sycl::handler &group) {
        group.set_args(launch, reinterpret_cast<std::uintptr_t>(values), values);
        group.parallel_for(sycl::range<1>(count), kernel);
      })
      .wait_and_throw();
  CHECK_EQ(std::count(values, values + count, 42), count);
  sycl::free(values, queue);
}

} // namespace

int main() {
  sycl::queue queue;
  const sycl::device device = queue.get_device();
  const ze_driver_handle_t driver = sycl::get_native<level_zero>(device.get_platform());
  CHECK(sycl::make_platform<level_zero>(driver) == device.get_platform());
  CHECK(sycl::make_device<level_zero>(sycl::get_native<level_zero>(device)) == device);
  CHECK_THROWS(sycl::errc::backend_mismatch, "level_zero",
               sycl::get_native<sycl::backend::opencl>(device));

  const auto wanted = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  ze_context_handle_t native = nullptr;
  CHECK_ZE(zeContextCreate(driver, &wanted, &native));
  CHECK_THROWS(sycl::errc::invalid, "DeviceList", sycl::make_context<level_zero>({native, {}}));
  const sycl::context own = sycl::make_context<level_zero>({native, {device}});
  CHECK(sycl::get_native<level_zero>(own) == native);

  check_own_queues(device, queue.get_context());
  check_own_queues(device, own);
  check_native_work(queue);
  check_events(queue);
  check_modules(queue);
}
