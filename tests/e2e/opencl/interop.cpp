// OpenCL's objects and SYCL's, made from each other and used together.
// BUILD: -O1 -lOpenCL
// NOT ON x86_64-w64-mingw32: it links the loader, and Debian has none for Windows
#include <sycl/backend/opencl.hpp>

#include "gate.hpp"

#include <numeric>

namespace {

constexpr auto opencl = sycl::backend::opencl;
using sycl::opencl::get_reference_count;

constexpr const char *source = R"(
  int twice(int x) { return 2 * x; }
  kernel void shift(global int *values, int by, local int *spare) {
    const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    spare[get_local_id(0)] = twice(values[at]);
    barrier(CLK_LOCAL_MEM_FENCE);
    values[at] = spare[get_local_id(0)] + by + get_global_id(1);
  })";

cl_program program_of(cl_context context, const char *text) {
  return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
}

void add_one(sycl::queue &queue, sycl::buffer<int> &values) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(values, group);
    group.parallel_for(values.get_range(), [=](sycl::id<1> i) { ++all[i]; });
  });
}

void check_round_trips(const sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  const sycl::platform platform = device.get_platform();
  CHECK(sycl::make_platform<opencl>(sycl::get_native<opencl>(platform)) == platform);
  CHECK(sycl::make_device<opencl>(sycl::get_native<opencl>(device)) == device);
  CHECK_THROWS(sycl::errc::invalid, "no visible opencl device", sycl::make_device<opencl>(nullptr));
  CHECK_THROWS(sycl::errc::backend_mismatch, "opencl",
               sycl::get_native<sycl::backend::ext_oneapi_level_zero>(device));
  CHECK(sycl::opencl::has_extension(platform, "cl_khr_icd"));
  CHECK(sycl::opencl::has_extension(device, "cl_khr_byte_addressable_store"));
  CHECK(!sycl::opencl::has_extension(device, "cl_khr"));

  const cl_context context = sycl::get_native<opencl>(queue.get_context());
  const auto references = get_reference_count(context);
  CHECK(sycl::get_native<opencl>(queue.get_context()) == context);
  CHECK_EQ(get_reference_count(context), references + 1);
}

/// The user's context and queue stay usable after the user has released them.
void check_own_context(const sycl::device &device, cl_queue_properties order) {
  const cl_device_id id = sycl::get_native<opencl>(device);
  const cl_context native = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  const auto references = get_reference_count(native);
  sycl::make_context<opencl>(native);
  CHECK(get_reference_count(native) <= references + 1);

  const sycl::context context = sycl::make_context<opencl>(native);
  CHECK(context.get_devices() == std::vector{device});
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, order, 0};
  const cl_command_queue line = clCreateCommandQueueWithProperties(native, id, properties, nullptr);
  CHECK_THROWS(sycl::errc::invalid, "another context",
               sycl::make_queue<opencl>(line, sycl::context(device)));
  sycl::queue queue = sycl::make_queue<opencl>(line, context);
  CHECK(queue.get_device() == device);
  clReleaseCommandQueue(line);
  clReleaseContext(native);

  constexpr int count = 1 << 16;
  int *const values = sycl::malloc_shared<int>(count, queue);
  queue.fill(values, 1, count);
  for (int i = 0; i < 10; ++i) queue.parallel_for(count, [=](std::size_t at) { values[at] *= 2; });
  queue.wait_and_throw();
  CHECK_EQ(std::count(values, values + count, 1024), count);
  CHECK(sycl::get_pointer_device(values, context) == device);
  sycl::free(values, queue);
}

void check_events(sycl::queue &queue) {
  const cl_context context = sycl::get_native<opencl>(queue.get_context());
  const std::vector<cl_event> signals{clCreateUserEvent(context, nullptr),
                                      clCreateUserEvent(context, nullptr)};
  const sycl::event both = sycl::make_event<opencl>(signals, queue.get_context());
  CHECK(sycl::get_native<opencl>(both) == signals);

  int *const flag = sycl::malloc_shared<int>(2, queue);
  flag[0] = flag[1] = 0;
  const sycl::event later = queue.fill(flag, 7, 1, both);
  clSetUserEventStatus(signals[0], CL_COMPLETE);
  queue.fill(flag + 1, 8, 1).wait();
  CHECK(!test::is_complete(later));
  CHECK_EQ(flag[0], 0);
  clSetUserEventStatus(signals[1], CL_COMPLETE);
  const std::vector<cl_event> natives = sycl::get_native<opencl>(later);
  CHECK_EQ(clWaitForEvents(natives.size(), natives.data()), CL_SUCCESS);
  CHECK_EQ(flag[0], 7);

  // A failure of the user's event fails its dependents, and leaves the device alone.
  int errors = 0;
  sycl::queue told(queue.get_device(),
                   [&](const sycl::exception_list &list) { errors += list.size(); });
  const cl_event doomed = clCreateUserEvent(context, nullptr);
  clSetUserEventStatus(doomed, CL_OUT_OF_RESOURCES);
  told.fill(flag, 9, 1, sycl::make_event<opencl>(doomed, queue.get_context())).wait_and_throw();
  CHECK_EQ(errors, 1);
  CHECK_EQ(flag[0], 7);

  // The user's own commands count as the queue's.
  sycl::queue in_order(queue.get_device(), sycl::property::queue::in_order());
  const cl_event gate = clCreateUserEvent(context, nullptr);
  clEnqueueBarrierWithWaitList(sycl::get_native<opencl>(in_order), 1, &gate, nullptr);
  CHECK(!in_order.ext_oneapi_empty());
  in_order.fill(flag, 10, 1);
  clSetUserEventStatus(gate, CL_COMPLETE);
  in_order.wait();
  CHECK_EQ(flag[0], 10);
  sycl::free(flag, queue);
}

void check_buffers(sycl::queue &queue) {
  constexpr int count = 100;
  int data[count + 1];
  std::iota(data, data + count + 1, 0);
  const cl_command_queue line = sycl::get_native<opencl>(queue);
  const auto element = [&](cl_mem memory, int index) {
    int value = -1;
    clEnqueueReadBuffer(line, memory, CL_TRUE, index * sizeof value, sizeof value, &value, 0,
                        nullptr, nullptr);
    return value;
  };
  const cl_mem memory = clCreateBuffer(sycl::get_native<opencl>(queue.get_context()),
                                       CL_MEM_COPY_HOST_PTR, count * sizeof(int), data, nullptr);
  {
    auto values = sycl::make_buffer<opencl, int>(memory, queue.get_context());
    CHECK_EQ(values.size(), count);
    CHECK_EQ(get_reference_count(memory), 2);
    add_one(queue, values);
    CHECK(sycl::get_native<opencl>(values) == std::vector{memory});
    clReleaseMemObject(memory);
    CHECK_EQ(element(memory, 41), 42);
    add_one(queue, values);
  }
  CHECK_EQ(element(memory, count - 1), count + 1);

  {
    // Memory of the user's, with little alignment.
    sycl::buffer<int> values(data + 1, count);
    add_one(queue, values);
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(values, group);
      group.host_task([=](const sycl::interop_handle &handle) {
        const int pattern = 50;
        CHECK_EQ(clEnqueueFillBuffer(handle.get_native_queue<opencl>(),
                                     handle.get_native_mem<opencl>(all).at(0), &pattern,
                                     sizeof pattern, 0, 10 * sizeof pattern, 0, nullptr, nullptr),
                 CL_SUCCESS);
      });
    });
    add_one(queue, values);
    const cl_mem shown = sycl::get_native<opencl>(values).at(0);
    CHECK_EQ(element(shown, 9), 51);
    clReleaseMemObject(shown);
  }
  CHECK_EQ(data[10], 51);
  CHECK_EQ(data[11], 13);
}

void check_native_commands(sycl::queue &queue) {
  constexpr int count = 1 << 12;
  sycl::buffer<int> values(count);
  for (int round = 0; round < 20; ++round) {
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(values, group);
      group.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle &handle) {
        const cl_command_queue asked = sycl::get_native<opencl>(queue);
        CHECK(asked == handle.get_native_queue<opencl>());
        CHECK_EQ(clEnqueueFillBuffer(asked, handle.get_native_mem<opencl>(all).at(0), &round,
                                     sizeof round, 0, count * sizeof round, 0, nullptr, nullptr),
                 CL_SUCCESS);
        clReleaseCommandQueue(asked);
      });
    });
    add_one(queue, values);
  }
  const sycl::host_accessor all(values);
  CHECK_EQ(std::count(all.begin(), all.end(), 20), count);
}

void check_kernels(sycl::queue &queue) {
  using sycl::bundle_state;
  const sycl::context context = queue.get_context();
  const cl_context native = sycl::get_native<opencl>(context);
  const cl_program program = program_of(native, source);
  const auto bundle = sycl::make_kernel_bundle<opencl, bundle_state::executable>(program, context);
  CHECK(sycl::get_native<opencl>(bundle) == std::vector{program});
  CHECK_THROWS(sycl::errc::invalid, "state",
               sycl::make_kernel_bundle<opencl, bundle_state::input>(program, context));

  const cl_kernel entry = clCreateKernel(program, "shift", nullptr);
  {
    const sycl::kernel kernel = sycl::make_kernel<opencl>(entry, context);
    CHECK_EQ(get_reference_count(entry), 2);
    CHECK_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 3);
    std::vector<int> data(3 * 8, 5);
    {
      sycl::buffer<int> values(data);
      queue.submit([&](sycl::handler &group) {
        group.set_args(sycl::accessor(values, group), 100, sycl::local_accessor<int>(4, group));
        group.parallel_for(sycl::nd_range<2>({3, 8}, {1, 4}), kernel);
      });
    }
    for (int i = 0; i < 3 * 8; ++i) CHECK_EQ(data[i], 110 + i / 8);

    std::vector<int> again(3 * 8, 5);
    queue.submit([&, values = sycl::buffer<int>(again)](sycl::handler &group) mutable {
      namespace ext = sycl::ext::oneapi::experimental;
      const int shift = 100;
      group.set_args(sycl::accessor(values, group), ext::raw_kernel_arg(&shift, sizeof shift),
                     ext::work_group_memory<int[4]>(group));
      group.parallel_for(sycl::nd_range<2>({3, 8}, {1, 4}), kernel);
    });
    CHECK(again == data);
    queue.wait_and_throw();
  }
  CHECK(!sycl::opencl::create_bundle(context, {queue.get_device()}, std::vector{entry}).empty());

  const auto linked = sycl::opencl::create_bundle<bundle_state::executable>(
      context, {queue.get_device()},
      {program_of(native, "int half_of(int x) { return x / 2; }"),
       program_of(native,
                  "int half_of(int); kernel void halve(global int *x) { *x = half_of(*x); }")});
  const cl_kernel halve = clCreateKernel(sycl::get_native<opencl>(linked).at(0), "halve", nullptr);
  int *const value = sycl::malloc_shared<int>(1, queue);
  *value = 84;
  queue
      .submit([&](sycl::handler &group) {
        group.set_arg(0, value);
        group.single_task(sycl::make_kernel<opencl>(halve, context));
      })
      .wait_and_throw();
  CHECK_EQ(*value, 42);

  namespace graphs = sycl::ext::oneapi::experimental;
  graphs::command_graph graph(queue);
  graphs::dynamic_parameter<int *> halved(graph, nullptr);
  graphs::node node = graph.add([&](sycl::handler &group) {
    group.set_arg(0, halved);
    group.parallel_for(0, sycl::make_kernel<opencl>(halve, context));
  });
  auto ready = graph.finalize(graphs::property::graph::updatable());
  halved.update(value);
  node.update_range(sycl::range<1>(1));
  ready.update(node);
  queue.ext_oneapi_graph(ready).wait_and_throw();
  CHECK_EQ(*value, 21);
  sycl::free(value, queue);

  try {
    sycl::build(sycl::make_kernel_bundle<opencl, bundle_state::input>(
        program_of(native, "kernel void broken() { no_such_name; }"), context));
    CHECK(!"it was built");
  } catch (const sycl::exception &error) {
    CHECK(error.code() == sycl::errc::build);
    CHECK(std::string(error.what()).find("no_such_name") != std::string::npos);
    CHECK_EQ(sycl::opencl::get_error_code(error), CL_BUILD_PROGRAM_FAILURE);
  }

  // Sheaf's own kernels have handles too.
  const auto own = sycl::get_kernel_bundle<bundle_state::executable>(context);
  cl_program home = nullptr;
  clGetKernelInfo(sycl::get_native<opencl>(own.get_kernel(own.get_kernel_ids().at(0))),
                  CL_KERNEL_PROGRAM, sizeof(cl_program), static_cast<void *>(&home), nullptr);
  const std::vector<cl_program> programs = sycl::get_native<opencl>(own);
  CHECK_EQ(std::count(programs.begin(), programs.end(), home), 1);
}

} // namespace

int main() {
  sycl::queue queue;
  check_round_trips(queue);
  check_own_context(queue.get_device(), 0);
  check_own_context(queue.get_device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  check_events(queue);
  check_buffers(queue);
  check_native_commands(queue);
  check_kernels(queue);
}
