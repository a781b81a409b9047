// How a back end reports failure. The core turns it into a sycl::exception that names the command.
#pragma once

#include <stdexcept>
#include <string>

namespace sheaf::backend {

enum class failure {
  runtime,              ///< anything that has no better name
  out_of_memory,        ///< the device stays usable
  device_lost,          ///< from `error::loss_of`; later calls fail likewise, and none may hang
  kernel_not_supported, ///< no image for the device, or one that needs what the device lacks
  build,                ///< the driver refused an image; the message holds its log
  invalid_launch,       ///< the group or its local memory is more than this kernel can have
  not_supported         ///< the device lacks the feature
};

/// The only exception, besides std::bad_alloc, that may leave a back end. A call that throws has
/// enqueued nothing.
class error : public std::runtime_error {
public:
  /// `message` is for users, and includes the driver's call and code where there is one.
  error(failure kind, const std::string &message, int driver_code = 0)
      : std::runtime_error(message), m_kind(kind), m_driver_code(driver_code) {}

  /// `device` is any address that tells this device from all others.
  static error loss_of(const void *device, const std::string &message, int driver_code = 0) {
    error loss(failure::device_lost, message, driver_code);
    loss.m_lost_device = device;
    return loss;
  }

  /// The same error, with `context` in front of its message.
  error after(const std::string &context) const {
    error longer(m_kind, context + what(), m_driver_code);
    longer.m_lost_device = m_lost_device;
    return longer;
  }

  failure kind() const noexcept { return m_kind; }
  int driver_code() const noexcept { return m_driver_code; }
  const void *lost_device() const noexcept { return m_lost_device; }

private:
  failure m_kind;
  int m_driver_code;
  const void *m_lost_device = nullptr;
};

} // namespace sheaf::backend
