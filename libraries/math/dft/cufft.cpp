// Plans of cuFFT.
#include "libraries/math/common/cuda_stream.hpp"
#include "libraries/math/common/vendor_library.hpp"
#include "libraries/math/dft/plan.hpp"
#include "support/process_wide.hpp"

#include <sycl/ext/oneapi/backend/cuda.hpp>

#include <atomic>
#include <mutex>
#include <set>

namespace sheaf::math::dft {
namespace {

using count = long long;
constexpr int out_of_memory = 2, forward_sign = -1, backward_sign = 1;

struct kind {
  int type;
  const char *execute;
};

kind kind_of(const problem &task) {
  if (!task.is_real)
    return task.is_double ? kind{0x69, "cufftExecZ2Z"} : kind{0x29, "cufftExecC2C"};
  if (task.is_forward())
    return task.is_double ? kind{0x6a, "cufftExecD2Z"} : kind{0x2a, "cufftExecR2C"};
  return task.is_double ? kind{0x6c, "cufftExecZ2D"} : kind{0x2c, "cufftExecC2R"};
}

void check(int status, const char *function) {
  if (status == 0) return;
  throw oneapi::mkl::exception("dft", "",
                               function + (" failed with status " + std::to_string(status)) +
                                   (status == out_of_memory ? ": out of memory" : ""));
}

struct api : process_wide<api> {
  const vendor_library fft{
      "cuFFT",
      {"libcufft.so.12", "libcufft.so.11", "libcufft.so.10", "/usr/local/cuda/lib64/libcufft.so.12",
       "/usr/local/cuda/lib64/libcufft.so.11", "/usr/local/cuda/lib64/libcufft.so.10",
       "/opt/cuda/lib64/libcufft.so", "cufft64_12.dll", "cufft64_11.dll", "cufft64_10.dll"},
      "install NVIDIA's libcufft, or add its folder to LD_LIBRARY_PATH"};
  const vendor_library &driver = cuda_driver();

  int (*const create)(int *) = fft.require<int(int *)>("cufftCreate");
  int (*const destroy)(int) = fft.require<int(int)>("cufftDestroy");
  int (*const set_allocation)(int, int) = fft.require<int(int, int)>("cufftSetAutoAllocation");
  int (*const set_stream)(int, CUstream) = fft.require<int(int, CUstream)>("cufftSetStream");
  int (*const set_work)(int, void *) = fft.require<int(int, void *)>("cufftSetWorkArea");
  using planner = int(int plan, int rank, count *lengths, count *input_room, count input_stride,
                      count input_distance, count *output_room, count output_stride,
                      count output_distance, int type, count batch, std::size_t *work_bytes);
  planner *const make = fft.require<planner>("cufftMakePlanMany64");
  int (*const push)(CUcontext) = driver.require<int(CUcontext)>("cuCtxPushCurrent_v2");
  int (*const pop)(CUcontext *) = driver.require<int(CUcontext *)>("cuCtxPopCurrent_v2");
  int (*const wait)(CUstream) = driver.require<int(CUstream)>("cuStreamSynchronize");
};

class current_context {
public:
  explicit current_context(CUcontext context) : status(api::get().push(context)) {}
  current_context(const current_context &) = delete;
  current_context &operator=(const current_context &) = delete;
  ~current_context() {
    if (CUcontext popped = nullptr; status == 0) api::get().pop(&popped);
  }

  const int status;
};

/// A static descriptor is destroyed after cuFFT has ended, since cuFFT was opened later.
std::atomic<bool> g_is_exiting = false;

/// What cuFFT calls the embedding: how many elements each dimension has room for.
std::vector<count> room_of(const layout &data) {
  std::vector<count> room{data.axes[1].count};
  for (std::size_t index = 2; index < data.axes.size(); ++index)
    room.push_back(data.axes[index - 1].stride / data.axes[index].stride);
  return room;
}

count distance_of(const layout &data) {
  return data.axes[0].count > 1 ? data.axes[0].stride : data.axes[1].count * data.axes[1].stride;
}

bool is_dense(const layout &data) {
  return data.axes.back().stride == 1 && data.end() - data.offset == data.elements() &&
         distance_of(data) == data.elements() / data.axes[0].count;
}

class cufft_plan final : public plan {
public:
  cufft_plan(const problem &task, CUcontext context)
      : m_context(context), m_kind(kind_of(task)), m_sign(task.is_real        ? 0
                                                          : task.is_forward() ? forward_sign
                                                                              : backward_sign),
        m_execute(m_api.fft.require<void()>(m_kind.execute)) {
    std::vector<count> lengths;
    for (const axis &each : std::span(task.forward_domain().axes).subspan(1))
      lengths.push_back(each.count);
    std::vector<count> input_room = room_of(task.input), output_room = room_of(task.output);
    count input_distance = distance_of(task.input), output_distance = distance_of(task.output);
    if (task.is_real && task.is_in_place) {
      (task.is_forward() ? input_distance : output_distance) =
          2 * distance_of(task.backward_domain());
      if (lengths.size() == 1)
        (task.is_forward() ? input_room : output_room)[0] = 2 * (lengths[0] / 2 + 1);
    }
    const bool is_basic = is_dense(task.input) && is_dense(task.output);

    const current_context current(m_context);
    check(current.status, "cuCtxPushCurrent");
    check(m_api.create(&m_handle), "cufftCreate");
    int status = m_api.set_allocation(m_handle, 0);
    if (status == 0)
      status = m_api.make(m_handle, static_cast<int>(lengths.size()), lengths.data(),
                          is_basic ? nullptr : input_room.data(), task.input.axes.back().stride,
                          input_distance, is_basic ? nullptr : output_room.data(),
                          task.output.axes.back().stride, output_distance, m_kind.type,
                          task.input.axes[0].count, &work_bytes);
    if (status != 0) m_api.destroy(m_handle);
    check(status, "cufftMakePlanMany64");
    [[maybe_unused]] static const int watches_exit = std::atexit([] { g_is_exiting = true; });
  }

  ~cufft_plan() override {
    if (g_is_exiting) return;
    const current_context current(m_context);
    // Transforms that are under way read the plan's tables.
    for (CUstream used : m_streams) m_api.wait(used);
    m_api.destroy(m_handle);
  }

  void run(void *input, void *output, void *work, CUstream stream) override {
    const std::lock_guard lock(m_mutex);
    if (m_streams.empty() || stream != m_stream) {
      check(m_api.set_stream(m_handle, stream), "cufftSetStream");
      m_streams.insert(m_stream = stream);
    }
    if (work_bytes != 0 && work != m_work) {
      check(m_api.set_work(m_handle, work), "cufftSetWorkArea");
      m_work = work;
    }
    const auto execute = [&]<class... Sign>(Sign... sign) {
      return reinterpret_cast<int (*)(int, void *, void *, Sign...)>(m_execute)(m_handle, input,
                                                                                output, sign...);
    };
    check(m_sign == 0 ? execute() : execute(m_sign), m_kind.execute);
  }

private:
  const api &m_api = api::get();
  CUcontext m_context;
  const kind m_kind;
  /// Zero for a real transform, whose function takes none.
  const int m_sign;
  void (*const m_execute)();
  int m_handle = 0;

  std::mutex m_mutex;
  CUstream m_stream = nullptr;
  void *m_work = nullptr;
  std::set<CUstream> m_streams;
};

} // namespace

bool cufft_takes(const layout &data, bool is_real_transform) {
  const std::int64_t step = data.axes.back().stride;
  // With other steps, a real transform may overwrite its input.
  if (is_real_transform ? step != 1 : step <= 0) return false;
  for (std::size_t index = data.axes.size() - 1; index > 1; --index) {
    const auto [inner_count, inner_stride] = data.axes[index];
    const std::int64_t stride = data.axes[index - 1].stride;
    if (stride % inner_stride != 0 || stride / inner_stride < inner_count) return false;
  }
  return distance_of(data) > 0 && !data.has_overlaps();
}

std::shared_ptr<plan> make_cufft_plan(const problem &task, const sycl::context &context) {
  return std::make_shared<cufft_plan>(task,
                                      sycl::get_native<sycl::backend::ext_oneapi_cuda>(context));
}

} // namespace sheaf::math::dft
