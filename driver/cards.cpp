#include "driver/cards.hpp"

#include "support/cache/cache.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

#include <dlfcn.h>

namespace sheaf::driver {
namespace {

/// The capabilities, with a space after each.
std::string ask(void *driver) {
  // Each of these calls returns zero for success.
  const auto succeeds = [&](const char *symbol, auto... arguments) {
    auto *const call = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(driver, symbol));
    return call && call(arguments...) == 0;
  };
  constexpr int capability_major = 75, capability_minor = 76;
  std::string list;
  int count = 0;
  if (!succeeds("cuInit", 0U) || !succeeds("cuDeviceGetCount", &count)) return list;
  for (int ordinal = 0, card = 0; ordinal < count && succeeds("cuDeviceGet", &card, ordinal);
       ++ordinal)
    if (int major = 0, minor = 0;
        succeeds("cuDeviceGetAttribute", &major, capability_major, card) &&
        succeeds("cuDeviceGetAttribute", &minor, capability_minor, card))
      list += std::to_string(major * 10 + minor) + ' ';
  return list;
}

} // namespace

std::set<unsigned> installed_cards() {
  const std::string &library = settings::current().cuda_driver;
  void *const driver = dlopen(library.c_str(), RTLD_LAZY);
  if (!driver) return {};

  // Starting the driver takes 0.2 s or more, so the answer is kept until the machine starts again.
  std::string boot, list;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  const char *const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  cache::load_or_build(
      cache::cache_key("cards").add(boot).add(library).add(visible ? visible : "all"),
      [&](std::string_view kept) { return !(list = kept).empty(); },
      [&] { return list = ask(driver); });
  std::istringstream numbers(list);
  return {std::istream_iterator<unsigned>(numbers), {}};
}

} // namespace sheaf::driver
