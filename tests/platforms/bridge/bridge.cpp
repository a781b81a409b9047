// A DLL for Wine that passes each call on to a Linux library, so that Windows programs can meet the
// OpenCL and Level Zero drivers of this machine. Their functions take only integers and pointers.
#include <array>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>

#include <dlfcn.h>

namespace {

using word = std::uintptr_t;
/// More than any function takes. The spare ones are whatever lies on the caller's stack.
#define WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n
using linux_function = word(WORDS(word));

linux_function *find(const char *name) {
  static void *const library = dlopen(LINUX_LIBRARY, RTLD_NOW);
  return reinterpret_cast<linux_function *>(dlsym(library, name));
}

std::array<linux_function *, 64> extensions;

template <std::size_t Place> [[gnu::ms_abi]] word call_extension(WORDS(word)) {
  return extensions[Place](WORDS());
}

template <std::size_t... Places> word bridged(word extension, std::index_sequence<Places...>) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  auto *const wanted = reinterpret_cast<linux_function *>(extension); // NOLINT(*-int-to-ptr)
  std::size_t place = 0;
  while (extensions.at(place) && extensions[place] != wanted) ++place;
  extensions[place] = wanted;
  return reinterpret_cast<word>(std::array{&call_extension<Places>...}[place]);
}

/// One function returns another.
[[maybe_unused]] word result_of(std::string_view name, word result) {
  return result != 0 && name == "clGetExtensionFunctionAddressForPlatform"
             ? bridged(result, std::make_index_sequence<extensions.size()>())
             : result;
}

} // namespace

#define BRIDGE(name)                                                                               \
  extern "C" [[gnu::ms_abi]] word bridge_##name(WORDS(word)) {                                     \
    static linux_function *const real = find(#name);                                               \
    return result_of(#name, real(WORDS()));                                                        \
  }
BRIDGES
