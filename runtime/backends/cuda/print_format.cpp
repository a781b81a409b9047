#include "runtime/backends/cuda/print_format.hpp"

#include <sheaf/abi/print_ring.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>

namespace sheaf::cuda {
namespace {

using abi::print_conversion;

// A record that ends early reads as zeros.
std::string take_text(std::string_view &record) {
  std::string text(record.substr(0, record.find('\0')));
  record.remove_prefix(std::min(text.size() + 1, record.size()));
  return text;
}

std::uint64_t take_number(std::string_view &record) {
  std::uint64_t number = 0;
  record.remove_prefix(record.copy(reinterpret_cast<char *>(&number), sizeof number));
  return number;
}

template <class... Values>
void append_printed(std::string &text, const std::string &format, Values... values) {
  char brief[128];
  const int length = std::snprintf(brief, sizeof brief, format.c_str(), values...);
  if (length < static_cast<int>(sizeof brief)) {
    text.append(brief, std::max(length, 0));
    return;
  }
  text.resize(text.size() + length);
  std::snprintf(text.data() + text.size() - length, length + 1U, format.c_str(), values...);
}

void append_conversion(std::string &text, const print_conversion &each, std::string_view &record) {
  std::string format(each.start, each.length);
  // With the numbers in place of the stars, no conversion can ask for more than its one value.
  if (each.has_width_argument) {
    const auto width = static_cast<int>(take_number(record));
    format.replace(format.find('*'), 1, width == 0 ? "" : std::to_string(width));
  }
  if (each.has_precision_argument) {
    const auto precision = static_cast<int>(take_number(record));
    format.replace(format.find(".*"), 2, precision < 0 ? "" : '.' + std::to_string(precision));
  }
  if (!each.has_value()) return text.push_back('%');
  if (each.is_string()) return append_printed(text, format + 's', take_text(record).c_str());

  const std::uint64_t value = take_number(record);
  const std::string length(each.length, each.end - 1);
  const bool is_integer = print_conversion::is_among(each.letter, "diuoxX");
  if (print_conversion::is_among(each.letter, "aAeEfFgG"))
    append_printed(text, format + each.letter, std::bit_cast<double>(value));
  else if (each.letter == 'p')
    append_printed(text, format + 'p', std::bit_cast<void *>(value));
  else if (each.letter == 'c' || (is_integer && std::string_view("hh").starts_with(length)))
    append_printed(text, format + (is_integer ? length : "") + each.letter,
                   static_cast<int>(value));
  else if (is_integer && length == "l")
    append_printed(text, format + 'l' + each.letter, static_cast<unsigned long>(value));
  else if (is_integer)
    append_printed(text, format + "ll" + each.letter, static_cast<unsigned long long>(value));
  else
    text.append(each.start, each.end);
}

} // namespace

void append_formatted(std::string &text, std::string_view record) {
  const std::string format = take_text(record);
  for (const char *rest = format.c_str();;) {
    const print_conversion each(rest);
    text.append(rest, each.letter ? each.start : each.end);
    if (!each.letter) return;
    append_conversion(text, each, record);
    rest = each.end;
  }
}

} // namespace sheaf::cuda
