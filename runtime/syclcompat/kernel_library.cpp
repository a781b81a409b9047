// Loads a temporary copy of a shared library, so that each load is a library of its own.
#include "runtime/syclcompat/queue_set.hpp"
#include "support/process_wide.hpp"
#include "support/system/libraries.hpp"

#include <syclcompat/kernel.hpp>

#include <list>
#include <map>
#include <mutex>

namespace syclcompat {
namespace {

[[noreturn]] void fail(const std::string &why) { throw std::runtime_error("syclcompat: " + why); }

struct copies : sheaf::process_wide<copies> {
  std::mutex mutex;
  std::map<void *, sheaf::library_copy> by_library;
  /// The loader never unloads some libraries, such as those with unique symbols.
  std::list<sheaf::library_copy> never_unloaded;
};

kernel_library load(std::string_view image, const std::string &name) try {
  sheaf::library_copy copy(image);
  void *const library = sheaf::open_library(copy.path(), sheaf::binding::now);
  if (!library) fail("cannot load " + name + ": " + sheaf::last_library_error());
  copies &all = copies::get();
  const std::lock_guard lock(all.mutex);
  all.by_library.emplace(library, std::move(copy));
  return library;
} catch (const std::system_error &problem) {
  fail("cannot copy " + name + ": " + problem.what());
}

/// Call with the mutex locked.
auto find_loaded(copies &all, void *library) {
  const auto found = all.by_library.find(library);
  if (found == all.by_library.end()) fail("this kernel library is not loaded");
  return found;
}

} // namespace

kernel_library load_kernel_library(const std::string &path) {
  const sheaf::file stored(path, sheaf::file::mode::read);
  if (!stored) fail("cannot read " + path + ": " + sheaf::last_system_error().message());
  return load(stored.read(stored.facts().bytes), path);
}

kernel_library load_kernel_library_mem(const char *image) try {
  return load({image, sheaf::size_of_library(image)}, "the kernel library");
} catch (const std::invalid_argument &kind) {
  fail("a kernel library must be " + std::string(kind.what()));
}

void unload_kernel_library(const kernel_library &library) {
  detail::wait_for_all_devices();
  copies &all = copies::get();
  std::unique_lock lock(all.mutex);
  auto taken = all.by_library.extract(find_loaded(all, library));
  lock.unlock();
  sheaf::close_library(library);
  if (!sheaf::is_library_loaded(taken.mapped().path())) return;
  lock.lock();
  all.never_unloaded.push_back(std::move(taken.mapped()));
}

kernel_function get_kernel_function(const kernel_library &library, const std::string &name) {
  {
    copies &all = copies::get();
    const std::lock_guard lock(all.mutex);
    find_loaded(all, library);
  }
  void *const wrapper = sheaf::find_symbol(library, (name + "_wrapper").c_str());
  if (!wrapper) fail("the kernel library does not export " + name + "_wrapper");
  return reinterpret_cast<kernel_functor>(wrapper);
}

} // namespace syclcompat
