// Plans of FFTW 3, which is opened at run time and never linked.
#include "libraries/math/dft/plan.hpp"
#include "support/system/libraries.hpp"

#include <sheaf/library_command.hpp>

#include <mutex>

namespace sheaf::math::dft {
namespace {

struct iodim64 {
  std::ptrdiff_t count, input_stride, output_stride;
};
constexpr int forward_sign = -1, backward_sign = 1;
constexpr unsigned estimate_flag = 1U << 6;
/// A plan serves arrays whose addresses have the same remainders by this as those it was made for.
constexpr std::size_t vector_bytes = 16;
/// Waking a thread costs about as much as transforming a quarter of this many elements.
constexpr std::int64_t least_elements_per_thread = 1 << 14;

/// Takes the place of FFTW's own threads.
void run_jobs(void *(*work)(char *), char *jobs, std::size_t job_bytes, int count, void *) {
  share_among_workers(count, [=](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) work(jobs + index * job_bytes);
  });
}

/// FFTW for one precision. Its planner, thread count and wisdom are global, and `fftw_cleanup` ends
/// every plan. So that neither Sheaf nor the program disturbs the other, Sheaf loads a private
/// copy.
class library {
public:
  static library &of(bool is_double) {
    if (is_double) {
      static auto *const doubles = new library("fftw_", "libfftw3", "libfftw3-double3");
      return *doubles;
    }
    static auto *const floats = new library("fftwf_", "libfftw3f", "libfftw3-single3");
    return *floats;
  }

  template <class Signature> Signature *function(const char *name) const {
    if (auto *const found = find<Signature>(m_handle, name)) return found;
    throw oneapi::mkl::function_not_found("dft", "commit", "FFTW lacks " + m_prefix + name);
  }

  /// Only running a plan is safe without it.
  std::mutex planner;
  /// Null unless this is a private copy that has threads.
  void (*plan_with_threads)(int) = nullptr;

private:
  library(const char *prefix, const std::string &stem, const std::string &package)
      : m_prefix(prefix), m_handle(open_library_privately(stem + ".so.3")) {
    const std::string threads_file =
        stem + library_for_this_system("_threads.so.3", "_threads-3.dll");
    if (m_handle) {
      void *const threads = open_library_privately(threads_file);
      auto *const start = find<int()>(threads, "init_threads");
      auto *const set_loop =
          find<void(decltype(run_jobs) *, void *)>(threads, "threads_set_callback");
      if (!start || !set_loop || !start()) return;
      set_loop(run_jobs, nullptr);
      plan_with_threads = find<void(int)>(threads, "plan_with_nthreads");
      return;
    }
    // Without a private copy, the shared planner needs FFTW's own lock.
    m_handle = open_library(stem + library_for_this_system(".so.3", "-3.dll"));
    if (!m_handle)
      throw oneapi::mkl::library_not_found("dft", "commit",
                                           "FFTW cannot be opened: install it, as from Debian's " +
                                               package + " (" + last_library_error() + ")");
    if (auto *const add_lock = find<void()>(open_library(threads_file), "make_planner_thread_safe"))
      add_lock();
  }

  template <class Signature> Signature *find(void *handle, const char *name) const {
    return handle ? reinterpret_cast<Signature *>(find_symbol(handle, (m_prefix + name).c_str()))
                  : nullptr;
  }

  std::string m_prefix;
  void *m_handle;
};

class fftw_plan final : public plan {
public:
  fftw_plan(const problem &task, unsigned threads)
      : m_fftw(library::of(task.is_double)), m_task(task),
        m_threads(std::clamp<std::int64_t>(
            task.backward_domain().elements() / least_elements_per_thread, 1, threads)),
        m_execute(m_fftw.function<void(void *, void *, void *)>(!task.is_real ? "execute_dft"
                                                                : task.is_forward()
                                                                    ? "execute_dft_r2c"
                                                                    : "execute_dft_c2r")),
        m_destroy(m_fftw.function<void(void *)>("destroy_plan")), m_aligned(make(0, 0)) {}

  ~fftw_plan() override {
    const std::lock_guard lock(m_fftw.planner);
    m_destroy(m_aligned);
    for (const auto &[remainders, made] : m_unaligned) m_destroy(made);
  }

  void run(void *input, void *output, void *, CUstream_st *) override {
    const auto remainder = [](void *first) {
      return reinterpret_cast<std::uintptr_t>(first) % vector_bytes;
    };
    m_execute(plan_for({remainder(input), remainder(output)}), input, output);
  }

private:
  using remainders = std::pair<std::size_t, std::size_t>;

  void *plan_for(remainders wanted) {
    if (wanted == remainders{}) return m_aligned;
    const std::lock_guard lock(m_mutex);
    auto found = m_unaligned.find(wanted);
    if (found == m_unaligned.end())
      found = m_unaligned.emplace(wanted, make(wanted.first, wanted.second)).first;
    return found->second;
  }

  void *make(std::size_t input_remainder, std::size_t output_remainder) const {
    // An estimate looks at addresses, but never at what they hold.
    alignas(vector_bytes) std::byte stand_ins[2][vector_bytes];
    void *const input = &stand_ins[0][input_remainder];
    void *const output = &stand_ins[m_task.is_in_place ? 0 : 1][output_remainder];
    std::vector<iodim64> axes;
    axes.reserve(m_task.input.axes.size());
    for (std::size_t index = 0; index < m_task.input.axes.size(); ++index)
      axes.push_back({m_task.forward_domain().axes[index].count, m_task.input.axes[index].stride,
                      m_task.output.axes[index].stride});
    const auto call = [&]<class... Rest>(const char *name, Rest... rest) {
      return m_fftw.function<void *(int, iodim64 *, int, iodim64 *, void *, void *, Rest...)>(name)(
          static_cast<int>(axes.size() - 1), &axes[1], 1, &axes[0], input, output, rest...);
    };

    const std::lock_guard lock(m_fftw.planner);
    if (m_fftw.plan_with_threads) m_fftw.plan_with_threads(static_cast<int>(m_threads));
    const bool is_forward = m_task.is_forward();
    void *const made =
        m_task.is_real
            ? call(is_forward ? "plan_guru64_dft_r2c" : "plan_guru64_dft_c2r", estimate_flag)
            : call("plan_guru64_dft", is_forward ? forward_sign : backward_sign, estimate_flag);
    if (!made)
      throw oneapi::mkl::unimplemented("dft", "commit", "FFTW has no plan for this layout");
    return made;
  }

  library &m_fftw;
  const problem m_task;
  const unsigned m_threads;
  void (*const m_execute)(void *made, void *input, void *output);
  void (*const m_destroy)(void *made);
  void *const m_aligned;
  std::mutex m_mutex;
  std::map<remainders, void *> m_unaligned;
};

} // namespace

std::shared_ptr<plan> make_fftw_plan(const problem &task, unsigned threads) {
  return std::make_shared<fftw_plan>(task, threads);
}

} // namespace sheaf::math::dft
