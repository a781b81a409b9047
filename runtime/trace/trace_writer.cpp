#include "runtime/trace/trace_records.hpp"

#include "support/system/futex.hpp"
#include "support/system/process.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <string_view>

namespace sheaf::trace {
namespace {

/// Fields are only ever added. A change of meaning needs a new version.
constexpr std::uint64_t format_version = 1;

/// The length of the UTF-8 sequence that starts `text`, or zero if there is none.
std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
  };
  const unsigned lead = byte(0);
  const std::size_t length = lead < 0xc2   ? 0
                             : lead < 0xe0 ? 2
                             : lead < 0xf0 ? 3
                             : lead < 0xf5 ? 4
                                           : 0;
  const unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (byte(1) < least || byte(1) > most) return 0;
  for (std::size_t at = 2; at < length; ++at)
    if ((byte(at) & 0xc0) != 0x80) return 0;
  return length;
}

struct escaped {
  std::string_view text;
};

class output {
public:
  explicit output(const file &target) : m_file(target) {}

  output &operator<<(std::string_view text) {
    for (const char next : text) {
      if (m_used == m_buffer.size()) flush();
      m_buffer[m_used++] = next;
    }
    return *this;
  }

  output &operator<<(std::uint64_t number) {
    std::array<char, 20> digits;
    return *this << std::string_view(digits.begin(),
                                     std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  output &operator<<(escaped name) {
    constexpr std::string_view hex = "0123456789abcdef";
    for (std::size_t taken = 0; !name.text.empty(); name.text.remove_prefix(taken)) {
      const auto first = static_cast<unsigned char>(name.text[0]);
      const bool is_plain = first >= ' ' && first < 0x7f && first != '"' && first != '\\';
      taken = is_plain ? 1 : utf8_length(name.text);
      if (taken != 0)
        *this << name.text.substr(0, taken);
      else
        *this << "\\u00" << hex.substr(first >> 4, 1) << hex.substr(first & 15, taken = 1);
    }
    return *this;
  }

  bool flush() {
    m_is_good = m_is_good && m_file.write({m_buffer.data(), m_used});
    m_used = 0;
    return m_is_good;
  }

private:
  const file &m_file;
  bool m_is_good = true;
  std::size_t m_used = 0;
  std::array<char, 4096> m_buffer;
};

class event_writer {
public:
  event_writer(output &out, clock_pair origin) : m_out(out), m_origin(origin.ticks) {
    const clock_pair end = clock_pair::now();
    m_ns_per_tick = double(end.nanoseconds - origin.nanoseconds) / double(end.ticks - origin.ticks);
  }

  void write(const record &entry) {
    const auto &[a, b, c, d] = entry.values;
    switch (entry.what) {
    case record::kind::submitted:
      slice("submit", "submit ", entry) << ",\"queue\":" << a << ",\"bytes\":" << d;
      (b != 0 ? position(b, c) : m_out << ",\"held\":true") << "}}";
      break;
    case record::kind::dependency: {
      const std::uint64_t arrow = ++m_arrows;
      begin("s", "dependency", "", "dependency", c, b) << ",\"id\":" << arrow << "}";
      begin("f", "dependency", "", "dependency", entry.thread, entry.start)
          << ",\"bp\":\"e\",\"id\":" << arrow << ",\"args\":{\"command\":" << entry.command
          << ",\"after\":" << a << "}}";
      break;
    }
    case record::kind::issued:
      slice("issue", "issue ", entry);
      position(a, b) << "}}";
      break;
    case record::kind::ran: slice("run", "", entry) << "}}"; break;
    case record::kind::reached:
      slice("complete", "", entry);
      position(a, b) << "}}";
      break;
    case record::kind::waited: slice("wait", "", entry) << "}}"; break;
    }
  }

private:
  output &microseconds(std::uint64_t from, std::uint64_t to) {
    const auto ns = static_cast<std::uint64_t>(double(to - std::min(from, to)) * m_ns_per_tick);
    return m_out << ns / 1000 << "." << ns / 100 % 10 << ns / 10 % 10 << ns % 10;
  }

  output &begin(const char *phase, const char *category, const char *verb, const char *name,
                std::uint64_t thread, std::uint64_t time) {
    m_out << ",\n{\"ph\":\"" << phase << "\",\"cat\":\"" << category << "\",\"name\":\"" << verb
          << escaped{name} << "\",\"pid\":" << m_process << ",\"tid\":" << thread << ",\"ts\":";
    return microseconds(m_origin, time);
  }

  /// Leaves the event's "args" object open.
  output &slice(const char *category, const char *verb, const record &entry) {
    begin("X", category, verb, entry.name, entry.thread, entry.start) << ",\"dur\":";
    return microseconds(entry.start, entry.end) << ",\"args\":{\"command\":" << entry.command;
  }

  output &position(std::uint64_t stream, std::uint64_t at) {
    return m_out << ",\"stream\":" << stream << ",\"position\":" << at;
  }

  output &m_out;
  const std::uint64_t m_process = this_process_id();
  const std::uint64_t m_origin;
  double m_ns_per_tick;
  std::uint64_t m_arrows = 0;
};

} // namespace

clock_pair clock_pair::now() noexcept {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
  return {ticks_now(), static_cast<std::uint64_t>(time.count())};
}

bool write_trace(const file &target, const ring *rings, clock_pair origin) noexcept {
  output out(target);
  out << R"({"displayTimeUnit":"ns","traceEvents":[)" << "\n"
      << R"({"ph":"M","name":"process_name","pid":)" << std::uint64_t(this_process_id())
      << R"(,"args":{"name":")" << escaped{program_name()} << "\"}}";

  event_writer events(out, origin);
  std::uint64_t dropped = 0;
  for (const ring *each = rings; each; each = each->next) {
    const std::uint64_t end = each->written.load(std::memory_order_acquire);
    // The ring's thread may be in the middle of overwriting the oldest record.
    const std::uint64_t first = end - std::min(end, ring::capacity - 1);
    dropped += first;
    for (std::uint64_t next = first; next != end; ++next)
      events.write(each->records[next % ring::capacity]);
  }
  out << "\n],\"otherData\":{\"sheaf_trace_version\":" << format_version
      << ",\"dropped_records\":" << dropped << "}}\n";
  return out.flush();
}

} // namespace sheaf::trace
