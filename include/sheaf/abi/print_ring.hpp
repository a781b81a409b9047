// How a kernel on an NVIDIA GPU hands its `printf` calls to the host, which formats them.
//
// The driver's own buffer drops text when it is full. This ring lies in host memory and is emptied
// while the kernel runs, so a work-item that finds no room only waits.
//
// A call is one record: the format with its terminator, and then what each conversion consumes. A
// number is 8 bytes, and a string is its bytes and a terminator. A record fills slots with
// consecutive numbers, and may be larger than the ring.
#pragma once

#include <cstdint>

namespace sheaf::abi {

struct print_slot {
  static constexpr std::uint32_t word_count = 14;

  /// The slot's number plus one. It is written last.
  std::uint64_t stamp;
  /// This slot's index in its record, and the number of slots in the record.
  std::uint32_t part, parts;
  std::uint64_t words[word_count];
};

/// In device memory, since the bus serves one address to only one work-item at a time. It starts
/// as zeros.
struct print_counts {
  /// How many slots work-items have claimed.
  alignas(128) std::uint64_t claimed;
  /// A copy of `print_ring::released`. The first work-item that lacks room updates it.
  alignas(128) std::uint64_t released;
};

/// In host memory. It starts as zeros.
struct print_ring {
  static constexpr std::uint64_t slot_count = 8192;

  /// All slots with lower numbers have been read. Only the host writes it.
  alignas(128) std::uint64_t released;
  alignas(128) print_slot slots[slot_count];
  /// Set before any stamp is. Most kernels that can print never do, and the slots take long to
  /// search.
  std::uint64_t is_used;
};

struct print_channel {
  print_ring *ring = nullptr;
  print_counts *counts = nullptr;
};

/// One conversion of a format, such as `%-*.3lu`. Kernel and host parse conversions alike.
struct print_conversion {
  /// The percent sign, the end of the precision, and the end of the whole.
  const char *start, *length, *end;
  /// Zero if the format has no more conversions.
  char letter = 0;
  bool has_width_argument = false, has_precision_argument = false;
  /// Negative if the conversion has no precision.
  std::int64_t precision = -1;

  /// Finds the first conversion at or after `text`.
  explicit print_conversion(const char *text) {
    while (*text != 0 && *text != '%') ++text;
    start = length = end = text;
    if (*text == 0) return;
    for (++text; is_among(*text, "-+ #0'");) ++text;
    has_width_argument = *text == '*';
    if (has_width_argument) ++text;
    while (is_digit(*text)) ++text;
    if (*text == '.') {
      has_precision_argument = *++text == '*';
      if (has_precision_argument) ++text;
      for (precision = 0; is_digit(*text); ++text)
        precision = (precision * 10 + (*text - '0')) % (std::int64_t{1} << 31);
    }
    for (length = text; is_among(*text, "hlqzjtL");) ++text;
    letter = *text;
    end = letter == 0 ? text : text + 1;
  }

  bool is_string() const { return letter == 's' && length + 1 == end; }
  bool has_value() const { return letter != '%'; }

  static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
  static bool is_among(char letter, const char *letters) {
    while (*letters != 0 && *letters != letter) ++letters;
    return *letters != 0;
  }
};

} // namespace sheaf::abi
