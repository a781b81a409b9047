#include "support/system/huge_pages.hpp"

#include "support/system/linux/system_files.hpp"
#include "support/system/pages.hpp"
#include "support/system/threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace sheaf {
namespace {

using namespace std::chrono_literals;

/// Mappings get huge pages untested while they add up to no more than this. So a small program, or
/// a loop over temporary arrays, never pays for the test.
constexpr std::size_t most_untested_bytes = std::size_t{64} << 20;
/// How many bytes a work-item is assumed to use of each array. A wrong guess wastes no more than
/// this per work-item and array.
constexpr std::size_t usual_bytes_per_item = 16;
constexpr std::size_t pages_per_chunk = huge_page_bytes / small_page_bytes;
constexpr std::size_t least_dense_pages = pages_per_chunk / 2;
/// What a hint or one of a mapping's first dense runs earns, which is the most that it can waste.
constexpr std::size_t chunks_on_trust = 8, generous_runs = 2;
/// How many chunks one call of `mincore` covers.
constexpr std::size_t chunks_per_query = 64;
constexpr std::chrono::microseconds shortest_pause = 250us, longest_pause = 32ms;
/// Waking the thread would cost an allocation more than it gains.
constexpr std::chrono::microseconds longest_unbroken_pause = 1ms;
/// Linux 6.1 has MADV_COLLAPSE, though the C library may not name it. On older kernels, khugepaged
/// joins the pages eventually.
constexpr int madv_collapse = 25;

/// A chunk is the room for one huge page.
struct mapping {
  std::byte *first;
  std::vector<bool> is_huge;
  std::size_t small_chunks;
  /// This mapping's share of `most_untested_bytes`.
  std::size_t untested_bytes = 0;
  std::size_t runs_extended = 0;

  std::byte *chunk(std::size_t index) const { return first + index * huge_page_bytes; }

  void make_huge(std::size_t begin, std::size_t end) {
    end = std::min(end, is_huge.size());
    const std::size_t before = small_chunks;
    for (std::size_t index = begin; index < end; ++index)
      if (!is_huge[index]) is_huge[index] = true, --small_chunks;
    if (small_chunks != before) madvise(chunk(begin), chunk(end) - chunk(begin), MADV_HUGEPAGE);
  }

  /// The dense chunks among those that are not huge yet.
  std::vector<std::size_t> dense_chunks() const {
    std::vector<std::size_t> found;
    std::vector<unsigned char> pages(chunks_per_query * pages_per_chunk);
    for (std::size_t begin = 0, end = 0; begin < is_huge.size(); begin = end) {
      for (end = begin + 1; !is_huge[begin] && end < is_huge.size() && !is_huge[end] &&
                            end - begin < chunks_per_query;)
        ++end;
      if (is_huge[begin] || mincore(chunk(begin), chunk(end) - chunk(begin), pages.data()) != 0)
        continue;
      for (std::size_t index = begin; index < end; ++index) {
        const auto own =
            std::span(pages).subspan((index - begin) * pages_per_chunk, pages_per_chunk);
        if (std::size_t(std::ranges::count(own, 1)) >= least_dense_pages) found.push_back(index);
      }
    }
    return found;
  }

  /// Makes the dense chunks huge, and also the chunks that follow each run of them.
  void extend_runs(const std::vector<std::size_t> &dense) {
    for (const std::size_t index : dense) make_huge(index, index + 1);
    // From the back, so that no run counts chunks that have only just been granted.
    for (auto last = dense.rbegin(); last != dense.rend();) {
      const std::size_t end = *last + 1;
      std::size_t begin = *last;
      while (begin != 0 && is_huge[begin - 1]) --begin;
      const bool is_early = runs_extended++ < generous_runs;
      make_huge(end, end + std::max(2 * (end - begin), is_early ? chunks_on_trust : 0));
      while (last != dense.rend() && *last >= begin) ++last;
    }
  }
};

long page_faults() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return used.ru_minflt;
}

class mappings {
public:
  /// Null if the system has no huge pages, and in a forked child, where the lock may be stuck.
  static mappings *get() {
    static const pid_t process = getpid();
    static auto *const instance = []() -> mappings * {
      if (system_page_bytes() != small_page_bytes) return nullptr;
      const std::string choices = read_start("/sys/kernel/mm/transparent_hugepage/enabled");
      return choices.empty() || choices.find("[never]") != choices.npos ? nullptr : new mappings;
    }();
    return process == getpid() ? instance : nullptr;
  }

  void add(std::byte *first, std::size_t bytes) {
    const std::size_t chunks = bytes / huge_page_bytes;
    const std::lock_guard lock(m_mutex);
    mapping &added =
        m_all.emplace(first, mapping{first, std::vector<bool>(chunks), chunks}).first->second;
    if (m_untested_bytes + bytes <= most_untested_bytes) {
      m_untested_bytes += added.untested_bytes = bytes;
      return added.make_huge(0, chunks);
    }
    madvise(first, bytes, MADV_NOHUGEPAGE);
    if (std::exchange(m_pause, shortest_pause) > longest_unbroken_pause) m_news.notify_one();
    m_has_small_chunks = true;
    m_is_watched = m_is_watched || start_thread("sheaf-pages", [this] { watch(); });
  }

  void remove(std::byte *first) {
    const std::lock_guard lock(m_mutex);
    if (const auto gone = m_all.extract(first)) m_untested_bytes -= gone.mapped().untested_bytes;
  }

  /// `pointers` holds the start of each run of `bytes`.
  void note_dense(std::span<const std::byte> pointers, std::size_t bytes) {
    if (!m_has_small_chunks.load(std::memory_order_relaxed)) return;
    const std::lock_guard lock(m_mutex);
    for (const std::byte *first = nullptr; pointers.size() >= sizeof first;
         pointers = pointers.subspan(sizeof first)) {
      std::memcpy(static_cast<void *>(&first), pointers.data(), sizeof first);
      const auto below = m_all.lower_bound(first);
      if (below == m_all.end()) continue;
      // A chunk at either end counts if the bytes cover most of it.
      const std::size_t offset = first - below->first + huge_page_bytes / 2;
      below->second.make_huge(offset / huge_page_bytes, (offset + bytes) / huge_page_bytes);
    }
  }

private:
  using unique_lock = std::unique_lock<std::mutex>;

  bool has_small_chunks() const {
    return std::ranges::any_of(m_all,
                               [](const auto &each) { return each.second.small_chunks != 0; });
  }

  /// The thread stays until its pause has grown, so a loop over temporary arrays starts only one.
  void watch() {
    unique_lock lock(m_mutex);
    for (long faults_seen = 0; has_small_chunks() || m_pause < longest_pause;) {
      m_news.wait_for(lock, m_pause);
      m_pause = std::min(m_pause + m_pause / 16, longest_pause);
      if (const long faults = page_faults(); faults - faults_seen >= long{least_dense_pages} / 2) {
        faults_seen = faults;
        look(lock);
      }
    }
    m_has_small_chunks = m_is_watched = false;
  }

  void look(unique_lock &lock) try {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::byte *> to_join;
    for (auto &[first, each] : m_all) {
      if (each.small_chunks == 0) continue;
      const std::vector<std::size_t> dense = each.dense_chunks();
      each.extend_runs(dense);
      for (const std::size_t index : dense) to_join.push_back(each.chunk(index));
    }
    // Looking through a vast mapping must take only a small share of a core.
    const auto took =
        std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    m_pause = std::max(to_join.empty() ? m_pause : shortest_pause, 4 * took);

    // Joining is slow. It changes no byte, so it does no harm if the mapping has gone meanwhile.
    lock.unlock();
    for (std::byte *const chunk : to_join) madvise(chunk, huge_page_bytes, madv_collapse);
    lock.lock();
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): a later look may succeed
  }

  std::mutex m_mutex;
  std::condition_variable m_news;
  std::map<const std::byte *, mapping, std::greater<>> m_all;
  std::size_t m_untested_bytes = 0;
  std::chrono::microseconds m_pause = shortest_pause;
  bool m_is_watched = false;
  /// May stay set for a while after the last small chunk has gone.
  std::atomic<bool> m_has_small_chunks = false;
};

} // namespace

void use_huge_pages_where_dense(void *first, std::size_t bytes) noexcept {
  try {
    if (mappings *const all = mappings::get()) all->add(static_cast<std::byte *>(first), bytes);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): small pages work too
  }
}

void forget_huge_pages(void *first) noexcept {
  if (mappings *const all = mappings::get()) all->remove(static_cast<std::byte *>(first));
}

void expect_dense_use(const void *first, std::size_t bytes) noexcept {
  if (mappings *const all = bytes >= huge_page_bytes ? mappings::get() : nullptr)
    all->note_dense(std::as_bytes(std::span(&first, 1)), bytes);
}

void expect_launch(std::span<const std::byte> closure, std::uint64_t work_items) noexcept {
  const std::size_t bytes =
      std::min(work_items, chunks_on_trust * huge_page_bytes / usual_bytes_per_item) *
      usual_bytes_per_item;
  if (mappings *const all = bytes >= huge_page_bytes ? mappings::get() : nullptr)
    all->note_dense(closure, bytes);
}

} // namespace sheaf
