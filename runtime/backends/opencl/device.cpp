#include "runtime/backends/opencl/device.hpp"

#include "runtime/backends/opencl/stream.hpp"

namespace sheaf::opencl {

device::device(std::shared_ptr<context> within, cl_device_id id, const description &described,
               const device *whole)
    : spirv_common::device(described, api.shutdown, within->streams, whole), id(id),
      root_id(whole ? whole->root_id : id), svm(described.svm), m_context(std::move(within)),
      m_build_options(described.build_options) {}

void *device::ask_driver(backend::memory_kind kind, std::size_t bytes) {
  return within().allocate(root_id, svm, kind, bytes, driver_alignment,
                           traits().has_relaxed_limits &&
                               bytes > properties().max_allocation_bytes);
}

void device::free_block(void *first) noexcept { within().free(first); }

device::function_ptr device::compile(std::string_view module, const std::string &options) {
  counted<cl_program> program;
  try {
    program = within().program_from(module);
  } catch (const backend::error &problem) {
    if (problem.kind() != backend::failure::runtime) throw;
    throw backend::error(backend::failure::build,
                         std::string("the OpenCL driver refuses its SPIR-V: ") + problem.what(),
                         problem.driver_code());
  }
  return std::make_unique<function>(std::move(program), root_id, m_build_options + ' ' + options,
                                    abi::spirv_entry);
}

device::function_ptr device::restore(std::string_view binary, const char *entry) try {
  const auto *first = reinterpret_cast<const unsigned char *>(binary.data());
  const std::size_t bytes = binary.size();
  counted program(create(api.clCreateProgramWithBinary, within().handle(), 1, &root_id, &bytes,
                         &first, nullptr));
  return std::make_unique<function>(std::move(program), root_id, m_build_options, entry);
} catch (const backend::error &) {
  return nullptr;
}

function &device::own_kernel(const char *source, const char *entry) {
  const std::lock_guard lock(m_own_kernels_mutex);
  function_ptr &known = m_own_kernels[source];
  const auto from_source = [&] {
    counted program(create(api.clCreateProgramWithSource, within().handle(), 1, &source, nullptr));
    const std::string options = traits().is_intel_gpu ? abi::intel_gpu_options({}) : "";
    return std::make_unique<function>(std::move(program), root_id, m_build_options + ' ' + options,
                                      entry);
  };
  if (!known) {
    known = compile_cached(cache::digest_of(source), from_source, entry);
    known->header.flags = abi::spirv_follows_only_arguments;
    known->limit_indirect_access();
  }
  return static_cast<function &>(*known);
}

counted<cl_command_queue> device::make_queue(cl_command_queue_properties properties) const {
  require_usable();
  const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
  return counted(create(api.clCreateCommandQueueWithProperties, within().handle(), id, list));
}

std::unique_ptr<backend::stream> device::make_stream() { return std::make_unique<stream>(*this); }

// One offset for all events, so that durations and order are the device's own.
std::uint64_t device::host_time_of(cl_event event, std::uint64_t queued_ns) {
  const auto time = [&](cl_profiling_info which) {
    return ask<cl_ulong>(api.clGetEventProfilingInfo, event, which);
  };
  std::call_once(m_clock_once,
                 [&] { m_clock_offset_ns = queued_ns - time(CL_PROFILING_COMMAND_QUEUED); });
  return time(CL_PROFILING_COMMAND_END) + m_clock_offset_ns;
}

std::vector<counted<cl_device_id>>
device::cut(std::vector<cl_device_partition_property> how) const {
  how.push_back(0);
  cl_uint count = 0;
  call(api.clCreateSubDevices, id, how.data(), 0, nullptr, &count);
  std::vector<cl_device_id> parts(count);
  call(api.clCreateSubDevices, id, how.data(), count, parts.data(), nullptr);
  return std::vector<counted<cl_device_id>>(parts.begin(), parts.end());
}

backend::partition_options device::ways_to_partition() try {
  backend::partition_options ways;
  const auto methods = ask_list<cl_device_partition_property>(api.clGetDeviceInfo, id,
                                                              CL_DEVICE_PARTITION_PROPERTIES);
  ways.most_parts = ask<cl_uint>(api.clGetDeviceInfo, id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  ways.equally = ways.by_counts = std::ranges::count(methods, CL_DEVICE_PARTITION_BY_COUNTS) != 0;
  if (ways.most_parts < 2 || !ways.by_counts) return {};

  // Sub-devices must share their parent's memory, and so its context. Not every driver allows that.
  const auto trial =
      cut({CL_DEVICE_PARTITION_BY_COUNTS, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END});
  const counted queue(create(api.clCreateCommandQueueWithProperties, within().handle(),
                             trial.at(0).get(), nullptr));
  return ways;
} catch (const backend::error &) {
  return {};
}

std::vector<std::unique_ptr<backend::device>>
device::partition(const backend::partition_request &request) {
  std::vector<cl_device_partition_property> how{CL_DEVICE_PARTITION_BY_COUNTS};
  how.insert(how.end(), request.counts.begin(), request.counts.end());
  how.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);

  std::vector<std::unique_ptr<backend::device>> parts;
  const std::lock_guard lock(m_own_kernels_mutex);
  for (counted<cl_device_id> &part : cut(how)) {
    parts.push_back(std::make_unique<device>(
        m_context, part.get(), describe(within().platform, part.get(), within().model), this));
    m_parts.push_back(std::move(part));
  }
  return parts;
}

} // namespace sheaf::opencl
