#include "runtime/api/devices/discovery.hpp"

#include "runtime/api/devices/backends.hpp"
#include "runtime/api/devices/device_filter.hpp"
#include "runtime/core/forced_order.hpp"
#include "runtime/trace/trace.hpp"
#include "support/process_wide.hpp"
#include "support/settings.hpp"
#include "support/system/threads.hpp"

#include <list>

namespace sycl::detail {
namespace {

const sheaf::settings &apply_settings() {
  try {
    const sheaf::settings &chosen = sheaf::settings::current();
    if (!chosen.trace.empty()) sheaf::trace::start_trace(chosen.trace);
    if (!chosen.nvtx_tool.empty()) sheaf::trace::start_nvtx(chosen.nvtx_tool);
    if (!chosen.scheduler_log.empty()) sheaf::trace::start_scheduler_log(chosen.scheduler_log);
    if (chosen.schedule && !core::hooks::hold_commands())
      core::hooks::attach(*new core::forced_order(*chosen.schedule));
    return chosen;
  } catch (const std::invalid_argument &problem) {
    fail(errc::invalid, problem.what());
  }
}

class inventory : public sheaf::process_wide<inventory> {
public:
  std::string explain() {
    const std::lock_guard lock(m_mutex);
    for (const backend_entry *const entry : std::exchange(m_unopened, {})) open(*entry);

    std::string text = core::hooks::checker()
                           ? "This program was built with -fsanitize=sycl, and checking runs on "
                             "the CPU, so that is the only device:"
                           : "The devices on this machine are:";
    for (device_impl &each : m_devices) {
      text += "\n  " + describe(handle_of(each));
      if (!admits(each)) text += " (hidden by ONEAPI_DEVICE_SELECTOR=" + m_selector + ")";
    }
    text += m_failures;
    if (const device_impl *const cpu = stand_in(); cpu && !cpu->poses_as_gpu)
      text += "\nIf the program asks for a GPU, set SHEAF_CPU_AS_GPU=1 to let the CPU stand in.";
    return text + "\nChoose one with a selector such as sycl::default_selector_v, or with "
                  "ONEAPI_DEVICE_SELECTOR=backend:number. 'sycl-ls --verbose' says why a back end "
                  "has no device.";
  }

  std::vector<std::string> missing() {
    const std::lock_guard lock(m_mutex);
    std::vector<std::string> lines = m_missing;
    for (const backend_entry &entry : built_backends())
      if (entry.explain && m_filter.may_admit(entry.id))
        for (const std::string &reason : entry.explain())
          lines.push_back(short_name(entry.id) + (": " + reason));
    for (const backend_entry *const entry : m_unopened)
      lines.push_back(short_name(entry->id) +
                      (": left out by ONEAPI_DEVICE_SELECTOR=" + m_selector));
    return lines;
  }

  std::vector<platform> visible;

private:
  friend process_wide;
  inventory() : m_selector(apply_settings().device_selector.value_or("")), m_filter(m_selector) {
    for (const backend_entry &entry : built_backends()) {
      if (core::hooks::checker() && entry.id != backend::ext_oneapi_native_cpu) continue;
      if (m_filter.may_admit(entry.id))
        open(entry);
      else
        m_unopened.push_back(&entry);
    }
    for (device_impl &each : m_devices)
      if (admits(each)) each.owner.devices.push_back(handle_of(each));
    if (device_impl *const cpu = stand_in())
      cpu->poses_as_gpu = sheaf::settings::current().cpu_as_gpu != sheaf::settings::posing::off;
    for (platform_impl &each : m_platforms) {
      if (each.devices.empty()) continue;
      each.default_context =
          std::make_shared<context_impl>(each.devices, async_handler(), property_list());
      visible.push_back(impl_access::make<platform>(&each));
    }
  }

  bool admits(const device_impl &subject) const {
    return m_filter.admits(subject.owner.id, subject.type(), subject.index);
  }

  /// The native CPU, if the program sees that device and no GPU.
  device_impl *stand_in() {
    device_impl *cpu = nullptr;
    for (device_impl &each : m_devices) {
      if (!admits(each)) continue;
      if (each.type() == info::device_type::gpu) return nullptr;
      if (each.owner.id == backend::ext_oneapi_native_cpu) cpu = &each;
    }
    return cpu;
  }

  void open(const backend_entry &entry) try {
    const sheaf::signals_blocked for_drivers_threads;
    std::size_t index = 0;
    for (sheaf::backend::platform &found : entry.discover()) {
      for (const std::string &problem : found.problems)
        m_missing.push_back(short_name(entry.id) + (": " + found.name + ": " + problem));
      platform_impl &added = m_platforms.emplace_back();
      added.id = entry.id;
      added.facts = std::move(found);
      for (const auto &driver : added.facts.devices)
        m_devices.emplace_back(*driver, added, index++);
    }
  } catch (const sheaf::backend::error &problem) {
    m_missing.push_back(short_name(entry.id) + (": " + std::string(problem.what())));
    // sycl-ls, which is another process, may not meet such a failure.
    if (problem.kind() == sheaf::backend::failure::runtime) m_failures += '\n' + m_missing.back();
  }

  const std::string m_selector;
  const device_filter m_filter;
  std::mutex m_mutex;
  std::list<platform_impl> m_platforms;
  std::list<device_impl> m_devices;
  std::vector<const backend_entry *> m_unopened;
  std::vector<std::string> m_missing;
  std::string m_failures;
};

} // namespace

const std::vector<platform> &visible_platforms() { return inventory::get().visible; }
std::string explain_devices() { return inventory::get().explain(); }
std::vector<std::string> missing_backends() { return inventory::get().missing(); }

std::vector<device> devices_in_use(const std::vector<device> &devices) {
  std::vector<device> found;
  auto furthest = sheaf::backend::usage::none;
  for (const device &each : devices) {
    const auto usage = translating([&] { return impl_of(each).driver.usage(); });
    if (usage > furthest) found.clear();
    furthest = std::max(furthest, usage);
    if (usage == furthest) found.push_back(each);
  }
  return found;
}

std::string describe(const device &subject) {
  const device_impl &impl = impl_of(subject);
  const std::string backend_name = short_name(impl.owner.id);
  return "[" + backend_name + ":" + short_name(impl.type()) + "][" + backend_name + ":" +
         std::to_string(impl.index) + "] " + impl.family.name + ", " + impl.properties.name + " " +
         impl.properties.version + " [" + impl.properties.driver_version + "]";
}

} // namespace sycl::detail
