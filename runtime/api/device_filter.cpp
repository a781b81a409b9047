#include "runtime/api/device_filter.hpp"

#include "runtime/api/errors.hpp"

#include <algorithm>
#include <charconv>
#include <ostream>
#include <stdexcept>

namespace sycl {
namespace detail {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(trimmed(text.substr(0, end)));
  }
  return parts;
}

[[noreturn]] void reject(std::string_view part, const char *why) {
  throw std::invalid_argument("'" + std::string(part) + "' " + why);
}

std::optional<backend> parse_backend(std::string_view name) {
  if (name == "*") return std::nullopt;
  constexpr std::string_view prefix = "ext_oneapi_";
  const std::string_view bare = name.starts_with(prefix) ? name.substr(prefix.size()) : name;
  for (const backend which :
       {backend::ext_oneapi_native_cpu, backend::ext_oneapi_cuda, backend::opencl,
        backend::ext_oneapi_level_zero, backend::ext_oneapi_hip})
    if (bare == short_name(which)) return which;
  reject(name, "is not a back end. Use native_cpu, cuda, opencl, level_zero or *");
}

} // namespace

const char *short_name(backend which) {
  switch (which) {
  case backend::ext_oneapi_native_cpu: return "native_cpu";
  case backend::ext_oneapi_cuda: return "cuda";
  case backend::opencl: return "opencl";
  case backend::ext_oneapi_level_zero: return "level_zero";
  case backend::ext_oneapi_hip: return "hip";
  }
  return "unknown";
}

const char *short_name(info::device_type type) {
  return type == info::device_type::cpu ? "cpu" : type == info::device_type::gpu ? "gpu" : "fpga";
}

device_filter::device_filter(std::string_view selector) {
  std::string lower(selector);
  for (char &letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  try {
    for (const std::string_view text : split(lower, ';'))
      if (!text.empty()) add_terms(text);
  } catch (const std::invalid_argument &problem) {
    fail(errc::invalid,
         "ONEAPI_DEVICE_SELECTOR is '" + std::string(selector) + "', but " + problem.what());
  }
}

void device_filter::add_terms(std::string_view text) {
  const bool discards = text.starts_with('!');
  const auto halves = split(text.substr(discards ? 1 : 0), ':');
  if (halves.size() != 2)
    reject(text, "is not of the form backend:devices, such as native_cpu:* or cuda:0");

  const std::optional<backend> which = parse_backend(halves[0]);
  for (const std::string_view devices : split(halves[1], ',')) {
    term next{which, {}, {}};
    using enum info::device_type;
    for (const info::device_type type : {cpu, gpu, accelerator})
      if (devices == short_name(type)) next.type = type;
    if (std::size_t index = 0; !next.type && devices != "*") {
      if (devices.find('.') != devices.npos)
        reject(devices, "names a sub-device. Use device::create_sub_devices for those");
      const auto [end, problem] = std::from_chars(devices.begin(), devices.end(), index);
      if (problem != std::errc() || end != devices.end())
        reject(devices, "does not name devices. Use cpu, gpu, fpga, a number or *");
      next.index = index;
    }
    (discards ? m_discarded : m_accepted).push_back(next);
  }
}

bool device_filter::may_admit(backend which) const {
  const auto names_it = [&](const term &each) { return each.which.value_or(which) == which; };
  return (m_accepted.empty() || std::ranges::any_of(m_accepted, names_it)) &&
         std::ranges::none_of(m_discarded, [&](const term &each) {
           return names_it(each) && !each.type && !each.index;
         });
}

bool device_filter::admits(backend which, info::device_type type, std::size_t index) const {
  const auto matches = [&](const term &each) {
    return each.which.value_or(which) == which && each.type.value_or(type) == type &&
           each.index.value_or(index) == index;
  };
  return (m_accepted.empty() || std::ranges::any_of(m_accepted, matches)) &&
         std::ranges::none_of(m_discarded, matches);
}

} // namespace detail

std::ostream &operator<<(std::ostream &out, backend which) {
  return out << (which == backend::opencl ? "" : "ext_oneapi_") << detail::short_name(which);
}

} // namespace sycl
