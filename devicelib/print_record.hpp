// Writes one `printf` call into the ring that <sheaf/abi/print_ring.hpp> describes.
#pragma once

#include <sheaf/abi/print_ring.hpp>

namespace sheaf::printing {

/// Each argument has been widened to 8 bytes.
struct call {
  const char *format;
  const std::uint64_t *arguments;
  std::uint32_t count;

  /// Hands each byte of the record to `put`.
  template <class Put> void spell(Put put) const {
    const auto put_text = [&](const char *text, std::uint64_t most) {
      for (; most != 0 && *text != 0; --most) put(*text++);
      put(0);
    };
    const auto put_number = [&](std::uint64_t number) {
      for (int shift = 0; shift < 64; shift += 8) put(static_cast<char>(number >> shift));
      return number;
    };
    std::uint32_t used = 0;
    const auto next = [&] { return used < count ? arguments[used++] : 0; };

    put_text(format, UINT64_MAX);
    for (abi::print_conversion each(format); each.letter; each = abi::print_conversion(each.end)) {
      if (each.has_width_argument) put_number(next());
      if (each.has_precision_argument) each.precision = static_cast<int>(put_number(next()));
      if (each.is_string()) {
        const auto *const text = __builtin_bit_cast(const char *, next());
        put_text(text ? text : "(null)", each.precision);
      } else if (each.has_value()) {
        put_number(next());
      }
    }
  }
};

/// `Pause` is given the number of slots that the host must read before there is room.
template <void Pause(std::uint64_t)> class record_writer {
public:
  static void write(abi::print_channel channel, const call &what) {
    std::uint64_t bytes = 0;
    what.spell([&](char) { ++bytes; });
    record_writer record(channel, static_cast<std::uint32_t>((bytes - 1) / slot_bytes + 1));
    what.spell([&](char byte) { record.put(byte); });
    // Another work-item may have shortened a string meanwhile, and the host needs every slot.
    while (record.m_part < record.m_parts) record.put_word(/*ends_slot=*/true);
  }

private:
  static constexpr std::uint32_t slot_bytes = sizeof(abi::print_slot::words);

  record_writer(abi::print_channel channel, std::uint32_t parts)
      : m_ring(*channel.ring), m_counts(*channel.counts),
        m_first(__atomic_fetch_add(&m_counts.claimed, parts, __ATOMIC_RELAXED)), m_parts(parts) {}

  void put(char byte) {
    m_word |= std::uint64_t{static_cast<unsigned char>(byte)} << m_shift;
    m_shift = (m_shift + 8) % 64;
    if (m_shift == 0 && m_part < m_parts) put_word(m_words + 1 == abi::print_slot::word_count);
  }

  void wait_for_room(std::uint64_t number) {
    for (;;) {
      const std::uint64_t released = __atomic_load_n(&m_counts.released, __ATOMIC_ACQUIRE);
      const std::uint64_t room = released + abi::print_ring::slot_count;
      if (number < room) return;
      if (number == room)
        __atomic_store_n(&m_counts.released, __atomic_load_n(&m_ring.released, __ATOMIC_ACQUIRE),
                         __ATOMIC_RELEASE);
      Pause(number - room + 1);
    }
  }

  void put_word(bool ends_slot) {
    const std::uint64_t number = m_first + m_part;
    if (m_words == 0) wait_for_room(number);
    abi::print_slot &slot = m_ring.slots[number % abi::print_ring::slot_count];
    slot.words[m_words++] = m_word;
    m_word = 0;
    if (!ends_slot) return;
    m_words = 0;
    slot.part = m_part++;
    slot.parts = m_parts;
    if (number < abi::print_ring::slot_count)
      __atomic_store_n(&m_ring.is_used, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&slot.stamp, number + 1, __ATOMIC_RELEASE);
  }

  abi::print_ring &m_ring;
  abi::print_counts &m_counts;
  const std::uint64_t m_first;
  const std::uint32_t m_parts;
  std::uint32_t m_part = 0, m_words = 0, m_shift = 0;
  std::uint64_t m_word = 0;
};

} // namespace sheaf::printing
