// A selector scores each device. The highest score wins, and a negative one rules the device out.
#pragma once

#include <sycl/device.hpp>

namespace sycl {

SHEAF_EXPORT int default_selector_v(const device &candidate);
SHEAF_EXPORT int cpu_selector_v(const device &candidate);
SHEAF_EXPORT int gpu_selector_v(const device &candidate);
SHEAF_EXPORT int accelerator_selector_v(const device &candidate);

inline auto aspect_selector(const std::vector<aspect> &required,
                            const std::vector<aspect> &denied = {}) {
  return [=](const device &candidate) {
    for (const aspect wanted : required)
      if (!candidate.has(wanted)) return -1;
    for (const aspect unwanted : denied)
      if (candidate.has(unwanted)) return -1;
    return default_selector_v(candidate);
  };
}

template <class... Rest> auto aspect_selector(aspect first, Rest... rest) {
  return aspect_selector(std::vector<aspect>{first, rest...});
}

template <aspect... Aspects> auto aspect_selector() {
  return aspect_selector(std::vector<aspect>{Aspects...});
}

/// The base of SYCL 1.2.1's selectors.
class device_selector {
public:
  virtual ~device_selector() = default;

  virtual int operator()(const device &candidate) const = 0;
  virtual device select_device() const { return device(*this); }
};

#define SHEAF_SELECTOR_CLASS(name)                                                                 \
  class name : public device_selector {                                                            \
  public:                                                                                          \
    int operator()(const device &candidate) const override { return name##_v(candidate); }         \
  };
SHEAF_SELECTOR_CLASS(default_selector)
SHEAF_SELECTOR_CLASS(cpu_selector)
SHEAF_SELECTOR_CLASS(gpu_selector)
SHEAF_SELECTOR_CLASS(accelerator_selector)
#undef SHEAF_SELECTOR_CLASS

} // namespace sycl
