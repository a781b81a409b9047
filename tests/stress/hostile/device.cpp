// The hostile machine behind the back-end interface, and the list of back ends that includes it.
#include "runtime/api/devices/backends.hpp"
#include "tests/stress/hostile/operations.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

namespace hostile {
namespace {

using backend::memory_kind;
using call = machine::call;

/// As CUDA does, device 0 takes a small upload from pageable memory, and reads it during the call.
constexpr std::size_t most_inline_upload_bytes = 128;

std::uint64_t clock_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool may_enqueue(unsigned device, const backend::strided_copy &copy) {
  const memory_kind from = copy.source.kind;
  const memory_kind to = copy.destination.kind;
  if (to == memory_kind::pageable) return false;
  if (device != 0) return from != memory_kind::pageable;
  if (from == memory_kind::pageable)
    return copy.size.is_one_row() && copy.size.row_bytes <= most_inline_upload_bytes;
  return from != memory_kind::host || to != memory_kind::host;
}

class marker final : public backend::marker {
public:
  marker(const call &during, std::shared_ptr<line> on, std::shared_ptr<std::uint64_t> time)
      : on(std::move(on)), position(this->on->enqueued()), m_time(std::move(time)) {
    ++during->markers;
  }
  marker(const marker &) = delete;
  marker &operator=(const marker &) = delete;
  ~marker() override { --call()->markers; }

  bool reached() override { return ask("reached").poll(*on, position); }
  void wait() override { ask("wait").finish(*on, position); }
  std::uint64_t time_ns() override {
    const call during = ask("time_ns");
    require(m_time && on->done >= position, "an untimed or unreached marker was asked its time");
    return *m_time;
  }

  const std::shared_ptr<line> on;
  const std::uint64_t position;

private:
  call ask(const char *name) const { return {name, on->device, needs_memory::no}; }

  std::shared_ptr<std::uint64_t> m_time;
};

class stream final : public backend::stream {
public:
  stream(const call &during, unsigned device) : m_line(std::make_shared<line>(line{device})) {
    ++during->streams;
  }
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;
  ~stream() override {
    const call during;
    require(m_line->pending.empty(), "a busy stream was destroyed");
    require(m_line.use_count() == 1, "a marker outlives its stream");
    --during->streams;
  }

  void copy(const backend::strided_copy &copy) override {
    require(may_enqueue(m_line->device, copy), "a copy that can_enqueue refuses was enqueued");
    const auto when =
        copy.source.kind == memory_kind::pageable ? source_read::at_once : source_read::later;
    add("copy", [&](const call &during) { return copy_steps(during, copy, when); });
  }

  void fill(const backend::pattern_fill &fill) override {
    add("fill", [&](const call &during) { return fill_steps(during, fill); });
  }

  void launch(const backend::kernel_launch &launch) override {
    require(static_cast<const kernel &>(*launch.code).device == m_line->device,
            "a kernel was launched on another device than it was loaded on");
    add("launch", [&](const call &during) {
      return launch_steps(during, launch, scratch_of(launch.scratch_bytes));
    });
  }

  void add_native(backend::native_work work) override {
    const sole_caller alone(m_is_in_use);
    call("add_native", m_line->device, needs_memory::yes)
        ->enqueue(*m_line, {[run = std::move(work.call)] { return run(0), true; }});
  }

  std::unique_ptr<backend::marker> mark(backend::timing kind) override {
    const sole_caller alone(m_is_in_use);
    const call during("mark", m_line->device, needs_memory::yes);
    std::shared_ptr<std::uint64_t> time;
    if (kind == backend::timing::timed) {
      time = std::make_shared<std::uint64_t>();
      during->enqueue(*m_line, {[time] { return (*time = clock_ns()) != 0; }});
    }
    return std::make_unique<marker>(during, m_line, std::move(time));
  }

  void wait_for(backend::marker &done) override {
    const auto *const other = dynamic_cast<const marker *>(&done);
    require(other && other->on != m_line && other->on->device == m_line->device,
            "a stream waits for a marker that is not from another stream of its device");
    const sole_caller alone(m_is_in_use);
    call("wait_for", m_line->device, needs_memory::yes)
        ->enqueue(*m_line,
                  {[alive = other->on] { return true; }, other->on.get(), other->position});
  }

  void synchronize() override {
    call during("synchronize", m_line->device, needs_memory::no);
    during.finish(*m_line, m_line->enqueued());
  }
  bool idle() override {
    call during("idle", m_line->device, needs_memory::no);
    return during.poll(*m_line, m_line->enqueued());
  }

private:
  class sole_caller {
  public:
    explicit sole_caller(std::atomic<bool> &is_in_use) : m_is_in_use(is_in_use) {
      require(!is_in_use.exchange(true), "two threads enqueue on one stream at once");
    }
    sole_caller(const sole_caller &) = delete;
    sole_caller &operator=(const sole_caller &) = delete;
    ~sole_caller() { m_is_in_use.store(false); }

  private:
    std::atomic<bool> &m_is_in_use;
  };

  template <class Make> void add(const char *name, const Make &make_steps) {
    const sole_caller alone(m_is_in_use);
    const call during(name, m_line->device, needs_memory::yes);
    during->enqueue(*m_line, {make_steps(during)});
  }

  std::shared_ptr<std::byte> scratch_of(std::size_t bytes) {
    namespace abi = sheaf::abi;
    if (bytes > heap_bytes)
      throw backend::error(backend::failure::out_of_memory, "there is no room for its scratch");
    if (bytes > m_scratch_bytes) {
      m_scratch_bytes = std::max<std::size_t>(bytes, abi::launch_scratch_zeroed);
      m_scratch = make_block(m_scratch_bytes, abi::local_memory_alignment);
      std::fill_n(m_scratch.get(), abi::launch_scratch_zeroed, std::byte{});
    }
    return m_scratch;
  }

  const std::shared_ptr<line> m_line;
  std::atomic<bool> m_is_in_use = false;
  std::shared_ptr<std::byte> m_scratch;
  std::size_t m_scratch_bytes = 0;
};

class device final : public backend::device {
public:
  explicit device(unsigned number) : m_number(number) {
    namespace abi = sheaf::abi;
    m_properties.name = name_of_device(number);
    m_properties.vendor = "Sheaf";
    m_properties.version = m_properties.driver_version = "1.0";
    m_properties.compute_units = 4;
    m_properties.max_group_size = 1024;
    m_properties.max_group_extent.fill(1024);
    m_properties.sub_group_sizes = {8, 16, abi::default_sub_group_size};
    m_properties.features = abi::feature_fp16 | abi::feature_fp64 | abi::feature_atomic64;
    m_properties.global_memory_bytes = heap_bytes;
    m_properties.local_memory_bytes = 64 << 10;
    m_properties.concurrent_streams = number == 0 ? 4 : 2;
  }

  const backend::device_properties &properties() const override { return m_properties; }
  bool is_lost() const override { return call()->is_lost(m_number); }

  void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override try {
    return call("allocate", m_number, needs_memory::yes)
        ->memory.allocate(*this, kind, bytes, alignment);
  } catch (const backend::error &problem) {
    if (problem.kind() != backend::failure::out_of_memory) throw;
    return nullptr;
  }
  void deallocate(memory_kind kind, void *first, std::size_t bytes) noexcept override {
    call()->memory.deallocate(*this, kind, first, bytes);
  }

  std::unique_ptr<backend::kernel> load(const sheaf::abi::kernel_descriptor &source) override {
    const call during("load", m_number, needs_memory::yes);
    return std::make_unique<kernel>(source, m_number);
  }

  std::unique_ptr<backend::stream> make_stream() override {
    return std::make_unique<stream>(call("make_stream", m_number, needs_memory::yes), m_number);
  }

  bool can_enqueue(const backend::strided_copy &copy) const override {
    return may_enqueue(m_number, copy);
  }
  void copy_now(const backend::strided_copy &copy) override {
    call during("copy_now", m_number, needs_memory::yes);
    for (const steps work = copy_steps(during, copy, source_read::later); !work();) during.dawdle();
  }

  std::uint64_t now_ns() override {
    const call during("now_ns", m_number, needs_memory::no);
    return clock_ns();
  }

private:
  unsigned m_number;
  backend::device_properties m_properties;
};

std::vector<backend::platform> discover() {
  call()->choose_seed_if_none();
  std::vector<backend::platform> found(1);
  found[0].name = "Sheaf hostile back end";
  found[0].vendor = "Sheaf";
  found[0].version = "1.0";
  for (unsigned number = 0; number < device_count; ++number)
    found[0].devices.push_back(std::make_unique<device>(number));
  return found;
}

} // namespace
} // namespace hostile

namespace sycl::detail {

std::span<const backend_entry> built_backends() {
  // It has no native handles, so any name that no other back end here has will do.
  static constexpr backend_entry all[] = {
      {backend::ext_oneapi_hip, hostile::discover},
      {backend::ext_oneapi_native_cpu, sheaf::backend::discover_cpu}};
  return all;
}

} // namespace sycl::detail
