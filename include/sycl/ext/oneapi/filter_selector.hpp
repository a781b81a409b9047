// sycl_ext_oneapi_filter_selector: a selector from a text such as "cuda:gpu:1,cpu".
#pragma once

#include <sycl/device_selector.hpp>

namespace sycl::ext::oneapi {

class SHEAF_EXPORT filter_selector : public device_selector {
public:
  /// Throws errc::runtime if the text is malformed.
  filter_selector(const std::string &filters);

  int operator()(const device &candidate) const override;
  /// The selector keeps no state between calls.
  void reset() const {}

private:
  std::vector<device> m_matches;
};

} // namespace sycl::ext::oneapi
