// Launches read a kernel's variants without a lock, while another thread makes them.
#include "runtime/jit/specialiser.hpp"
#include "support/settings.hpp"
#include "tests/memory_order/scenarios/scenario.hpp"

#include <cstring>

using namespace sheaf;
using namespace sheaf::model;

namespace {

constexpr abi::kernel_image neutral{abi::image_format::neutral, 0, "", 0, {}};
constexpr abi::kernel_input only_input{abi::input_kind::integer, 0, sizeof(char)};

/// Made while the subject loads, because the code that makes it is not instrumented.
settings &chosen = const_cast<settings &>(settings::current());

jit::specialiser &make_specialiser() {
  return *new jit::specialiser(*new abi::kernel_descriptor{}, {abi::image_format::ptx},
                               [](const jit::image &made, const jit::image_request &) {
                                 return std::make_shared<char>(made.bytes[0] - '0');
                               });
}

} // namespace

// In place of images.cpp. The kernel reads one character, and a variant is that character.
namespace sheaf::jit {

kernel_copy::kernel_copy(const abi::kernel_descriptor &, const abi::kernel_image &image)
    : m_image(image) {
  descriptor.images = &m_image;
}

const abi::kernel_image *find_image(const abi::kernel_descriptor &, abi::image_format) {
  return &neutral;
}

image lower(const abi::kernel_descriptor &, const image_request &wanted) {
  const std::string &option = wanted.options.back();
  if (option == abi::list_inputs)
    return {{reinterpret_cast<const char *>(&only_input), sizeof only_input}, {}};
  return {{option.back()}, {}};
}

void log(const abi::kernel_descriptor &, const image_request &, const std::string &) {}

} // namespace sheaf::jit

SCENARIO(variants) {
  chosen.specialise = choose(2) == 0 ? settings::specialising::on : settings::specialising::eager;
  jit::specialiser &variants = make_specialiser();
  const auto launch_until_specialised = [&](char value) {
    spin_until([&] {
      const void *const code = variants.choose(&value, {});
      if (code) EXPECT(*static_cast<const char *>(code) == value);
      if (!code && variants.is_cold()) variants.warm(jit::specialiser::hot_ticks);
      return code != nullptr;
    });
  };
  const auto launch_ones = [&] { launch_until_specialised(1); };
  const auto launch_late = [&] {
    for (unsigned pauses = choose(64); pauses != 0; --pauses) yield();
    launch_ones();
  };
  together(launch_ones, launch_ones, launch_late);
  const auto launch_twos = [&] { launch_until_specialised(2); };
  together(launch_twos, launch_twos);
}

// The threads of one long launch each hurry its variant along.
SCENARIO(hurried_variants) {
  chosen.specialise = settings::specialising::on;
  jit::specialiser &variants = make_specialiser();
  for (const char value : {1, 2}) {
    const auto hurry = [&] {
      spin_until([&] {
        const void *const code = variants.hurry(&value, {});
        if (code) EXPECT(*static_cast<const char *>(code) == value);
        return code != nullptr;
      });
    };
    together(hurry, hurry);
  }
}
