#include "runtime/backends/cuda/session.hpp"

#include "support/system/libraries.hpp"
#include "support/system/process.hpp"
#include "support/system/threads.hpp"

#include <list>
#include <system_error>

namespace sheaf::cuda {
namespace {

using backend::error;
using backend::failure;

/// The loader knows a library by its name and its file, so only a copy of the file gets variables
/// of its own. The copy stays open, which keeps its name from being used again.
std::string copy_of_library(const driver &loaded) {
  const std::string path = library_file_at(reinterpret_cast<void *>(loaded.init.function));
  try {
    const file original(path, file::mode::read);
    if (!original) throw std::system_error(last_system_error());
    static auto &copies = *new std::list<library_copy>;
    return copies.emplace_back(original.read(original.facts().bytes)).path();
  } catch (const std::system_error &problem) {
    throw error(failure::runtime, "cannot copy " + path + ": " + problem.what());
  }
}

/// The cards in their order, which CUDA_VISIBLE_DEVICES may have changed since the last start.
std::vector<std::array<unsigned char, 16>> cards_of(const driver &api) {
  int count = 0;
  api.call(api.device_count, &count);
  std::vector<std::array<unsigned char, 16>> cards(count);
  for (int ordinal = 0; ordinal < count; ++ordinal)
    if (int handle = 0; api.device_get(&handle, ordinal) == status::success)
      api.device_uuid(cards[ordinal].data(), handle);
  return cards;
}

} // namespace

session::session(const std::string &library)
    : m_is_shared(is_library_loaded(library)), m_api(driver::open(library)) {
  [[maybe_unused]] static const bool is_watching = [] {
    in_forked_children([] { ++forks; });
    return true;
  }();
  if (!m_is_shared) m_cards = cards_of(m_api);
  watch_exit();
}

bool session::has_other_users() const {
  return m_is_shared || process_exports("cudaDeviceSynchronize");
}

// Registered later than the driver's own handler and earlier than any queue's handler, so this
// handler runs between them.
void session::watch_exit() {
  using watch = std::pair<unsigned, std::shared_ptr<actions>>;
  const auto run = [](int, void *data) {
    const std::unique_ptr<watch> own(static_cast<watch *>(data));
    if (own->first != forks.load()) return;
    for (const auto &action : *own->second) action();
  };
  at_exit(run, new watch(forks.load(), m_last_actions));
}

void session::restart() {
  const auto refuse = [](const std::string &parent) {
    throw error(failure::runtime, "this process cannot use an NVIDIA GPU, because it was forked "
                                  "from one that had " +
                                      parent +
                                      ". Fork before the first SYCL call, or exec in the child");
  };
  const std::lock_guard lock(m_mutex);
  if (m_forks.load() == forks.load()) return;
  if (m_has_contexts.load()) refuse("used one");
  if (m_is_shared)
    refuse("listed devices, which starts NVIDIA's driver, and the program calls that driver too");
  if (m_why_unusable.empty()) try {
      const signals_blocked for_drivers_threads;
      const driver fresh = driver::open(copy_of_library(m_api));
      if (cards_of(fresh) != m_cards) throw error(failure::runtime, "it now sees other GPUs");
      m_api = fresh;
      watch_exit();
      return m_forks.store(forks.load(), std::memory_order_release);
    } catch (const error &problem) {
      m_why_unusable = problem.what();
    }
  refuse("listed devices, and the driver cannot be started again: " + m_why_unusable);
}

} // namespace sheaf::cuda
