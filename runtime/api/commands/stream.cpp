// A sycl::stream's log is a buffer that its command group requires. The command runs its kernel,
// reads the log and prints it, so that nothing can see the command complete before that.
#include "runtime/api/commands/handler.hpp"
#include "runtime/core/hosted_operation.hpp"

#include <sycl/stream.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <unordered_map>

namespace sycl {
namespace detail {
namespace {

using sheaf::backend::strided_memory;

/// A record yields at least one character. Beyond 256 MiB of records, assume eight each.
std::uint32_t capacity_for(std::size_t total_bytes) {
  constexpr std::size_t generous = std::size_t{1} << 24;
  constexpr std::size_t most = std::size_t{1} << 31;
  return std::min({total_bytes, std::max(generous, total_bytes / 8), most});
}

std::string sign_of(bool is_negative, const stream_format &format) {
  return is_negative ? "-" : format.shows_plus ? "+" : "";
}

std::string digits_of(std::uint64_t magnitude, int base) {
  char digits[24];
  return {digits, std::to_chars(digits, std::end(digits), magnitude, base).ptr};
}

/// In every base, a negative number has a sign.
std::string integer_text(std::uint64_t bits, const stream_format &format) {
  const bool is_negative =
      format.kind == stream_value::signed_integer && static_cast<std::int64_t>(bits) < 0;
  const std::uint64_t magnitude = is_negative ? -bits : bits;
  const std::string sign = sign_of(is_negative, format);
  const bool has_prefix = format.shows_base && magnitude != 0;
  switch (format.base) {
  case stream_base::hexadecimal: return sign + (has_prefix ? "0x" : "") + digits_of(magnitude, 16);
  case stream_base::octal: return sign + (has_prefix ? "0" : "") + digits_of(magnitude, 8);
  default: return sign + digits_of(magnitude, 10);
  }
}

/// As an ostream in the "C" locale would write it.
std::string real_text(double value, const stream_format &format) {
  constexpr int most_integer_digits = 309;
  char digits[most_integer_digits + stream_format::most_digits + 8];
  const double magnitude = std::abs(value);
  std::string text = sign_of(std::signbit(value) && !std::isnan(value), format);
  if (format.notation == stream_notation::hexadecimal) {
    if (std::isfinite(value)) text += "0x";
    return text.append(
        digits, std::to_chars(digits, std::end(digits), magnitude, std::chars_format::hex).ptr);
  }
  const auto style = format.notation == stream_notation::fixed ? std::chars_format::fixed
                     : format.notation == stream_notation::scientific
                         ? std::chars_format::scientific
                         : std::chars_format::general;
  const int precision = format.precision_plus_one == 0 ? 6 : format.precision_plus_one - 1;
  return text.append(digits,
                     std::to_chars(digits, std::end(digits), magnitude, style, precision).ptr);
}

std::string text_of(const stream_record &record) {
  const auto &[work_item, format, bits] = record;
  switch (format.kind) {
  case stream_value::signed_integer:
  case stream_value::unsigned_integer: return integer_text(bits, format);
  case stream_value::float32:
    return real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), format);
  case stream_value::float64: return real_text(std::bit_cast<double>(bits), format);
  case stream_value::address: return "0x" + digits_of(bits, 16);
  case stream_value::text: break;
  }
  std::string text;
  for (std::uint64_t rest = bits; rest != 0; rest >>= 8) text += static_cast<char>(rest);
  return text;
}

/// What a work-item wrote between two flushes stays together, in the place where it began.
std::string text_of(std::span<const stream_record> records) {
  std::vector<std::string> units;
  std::unordered_map<std::uint32_t, std::size_t> open_units;
  for (const stream_record &record : records) {
    const auto [open, is_first] = open_units.try_emplace(record.work_item);
    if (is_first || record.format.follows_flush) {
      open->second = units.size();
      units.emplace_back();
    }
    const std::string value = text_of(record);
    std::string &unit = units[open->second];
    if (record.format.width > value.size()) unit.append(record.format.width - value.size(), ' ');
    unit += value;
  }
  std::string text;
  for (const std::string &unit : units) text += unit;
  return text;
}

class printing_operation final : public core::hosted_operation {
public:
  printing_operation(std::unique_ptr<operation> work, std::shared_ptr<buffer_impl> owner,
                     const strided_memory &log, std::uint32_t capacity)
      : hosted_operation(std::move(work)), m_owner(std::move(owner)), m_log(log),
        m_capacity(capacity) {}

  void run(core::queue &owner) override {
    sheaf::backend::device &driver = owner.where.driver;
    stream_log head{};
    driver.copy_now({m_log, on_host(&head), {sizeof head}});
    run_inner(owner);

    driver.copy_now({on_host(&head), m_log, {sizeof head}});
    std::vector<stream_record> records(std::min(head.count, m_capacity));
    if (!records.empty())
      driver.copy_now({on_host(records.data()),
                       m_log.moved(sizeof head, 0, 0),
                       {records.size() * sizeof(stream_record)}});
    const std::string text = text_of(records);
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    if (head.count > m_capacity)
      std::fprintf(stderr, "Sheaf: %s wrote more than its sycl::stream holds; the rest is lost\n",
                   describe().c_str());
  }

private:
  static strided_memory on_host(void *first) { return {static_cast<std::byte *>(first)}; }

  const std::shared_ptr<buffer_impl> m_owner;
  const strided_memory m_log;
  const std::uint32_t m_capacity;
};

} // namespace
} // namespace detail

stream::stream(std::size_t total_bytes, std::size_t work_item_bytes, handler &group,
               const property_list &)
    : m_capacity(detail::capacity_for(total_bytes)), m_identity(detail::new_accessor_identity()),
      m_total_bytes(total_bytes), m_work_item_bytes(work_item_bytes) {
  using namespace detail;
  static_assert(sizeof(stream_log) <= sizeof(stream_record));
  const buffer<stream_record> storage{range<1>(m_capacity + std::size_t{1})};
  const std::shared_ptr<buffer_impl> &owner = impl_access::get(storage);
  owner->is_runtimes_own = true;
  handler_impl &command = handler_impl::of(group);
  const strided_memory log =
      command.require({owner.get(), m_identity, access_writes | access_discards}).memory;
  m_log = reinterpret_cast<stream_log *>(log.first);

  command.wrap_work = [earlier = std::move(command.wrap_work), owner, log,
                       capacity = m_capacity](std::unique_ptr<core::operation> &work) {
    if (earlier) earlier(work);
    work = std::make_unique<printing_operation>(std::move(work), owner, log, capacity);
  };
}

} // namespace sycl
