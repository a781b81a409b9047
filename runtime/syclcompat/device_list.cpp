// The numbered devices, and each thread's choice among them.
#include "runtime/syclcompat/queue_set.hpp"
#include "support/process_wide.hpp"

#include <sycl/device_selector.hpp>
#include <syclcompat/device.hpp>

#include <algorithm>
#include <atomic>
#include <deque>
#include <iostream>
#include <mutex>
#include <optional>

namespace syclcompat {
namespace {

constinit std::atomic<bool> prints_lists = false;
constinit thread_local device_ext *selected = nullptr;

std::string name_of(const sycl::device &dev) { return dev.get_info<sycl::info::device::name>(); }

class device_list : public sheaf::process_wide<device_list> {
public:
  /// Includes the devices that a filter has hidden. The list never changes.
  std::deque<device_ext> &all() { return m_all; }

  std::vector<device_ext *> listed() const {
    const std::lock_guard lock(m_mutex);
    return m_listed;
  }

  device_ext &at(unsigned int id) const {
    const std::lock_guard lock(m_mutex);
    if (id < m_listed.size()) return *m_listed[id];
    throw std::runtime_error("syclcompat: there is no device " + std::to_string(id) +
                             "; the device count is " + std::to_string(m_listed.size()));
  }

  std::optional<unsigned int> id_of(const sycl::device &dev) const {
    const std::lock_guard lock(m_mutex);
    const auto found =
        std::ranges::find_if(m_listed, [&](const sycl::device *each) { return *each == dev; });
    if (found == m_listed.end()) return std::nullopt;
    return found - m_listed.begin();
  }

  template <class Unwanted> void hide(Unwanted is_unwanted) {
    const std::lock_guard lock(m_mutex);
    std::erase_if(m_listed, is_unwanted);
  }

  void print() const {
    unsigned int id = 0;
    for (const device_ext *each : listed()) std::cout << id++ << ": " << name_of(*each) << '\n';
  }

private:
  friend process_wide;
  device_list() {
    std::vector<sycl::device> found = sycl::device::get_devices();
    if (!found.empty()) {
      const auto first = std::ranges::find(found, sycl::device());
      std::rotate(found.begin(), first, first + 1);
    }
    for (const sycl::device &each : found) m_listed.push_back(&m_all.emplace_back(each));
    if (prints_lists) print();
  }

  std::deque<device_ext> m_all;
  mutable std::mutex m_mutex;
  std::vector<device_ext *> m_listed;
};

} // namespace

bool detail::print_device_lists() noexcept {
  prints_lists = true;
  return true;
}

void detail::wait_for_all_devices() {
  for (device_ext &each : device_list::get().all()) each.queues_wait_and_throw();
}

unsigned int device_count() { return device_list::get().listed().size(); }
device_ext &get_device(unsigned int id) { return device_list::get().at(id); }
void list_devices() { device_list::get().print(); }

unsigned int get_device_id(const sycl::device &dev) {
  if (const auto id = device_list::get().id_of(dev)) return *id;
  throw std::runtime_error("syclcompat: filter_device has removed " + name_of(dev));
}

device_ext &cpu_device() {
  for (device_ext *each : device_list::get().listed())
    if (each->is_cpu()) return *each;
  throw std::runtime_error("syclcompat: none of the listed devices is a CPU");
}

void filter_device(const std::vector<std::string> &name_parts) {
  device_list::get().hide([&](const device_ext *each) {
    return std::ranges::none_of(name_parts, [name = name_of(*each)](const std::string &part) {
      return name.find(part) != std::string::npos;
    });
  });
  if (prints_lists) list_devices();
}

device_ext &get_current_device() {
  return selected && device_list::get().id_of(*selected) ? *selected : get_device(0);
}

unsigned int select_device(unsigned int id) {
  selected = &get_device(id);
  return id;
}

} // namespace syclcompat
