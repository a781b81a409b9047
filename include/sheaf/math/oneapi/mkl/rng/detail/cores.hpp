// The generators behind the engines of both APIs. Each core has:
//   word, modulus    the type of its output, and the bound of that
//   next()           the next output
//   numerator(w)     the integer that, over `modulus`, is the real output for `w`
//   skip(n)          n calls of next(), in logarithmic time; a list is n's words, lowest first
//   words_per_item   how many words are worth one skip, if the host API's kernels skip
// Their layouts are part of the format of saved states.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace oneapi::mkl::rng::detail {

using wide_count = std::initializer_list<std::uint64_t>;

template <class T> T element_or(std::initializer_list<T> list, std::size_t index, T absent) {
  return index < list.size() ? list.begin()[index] : absent;
}

/// Philox4x32-10, by Salmon, Moraes, Dror and Shaw.
class philox_core {
public:
  using seed_type = std::uint64_t;
  using word = std::uint32_t;
  static constexpr std::uint64_t modulus = std::uint64_t(1) << 32;

  explicit philox_core(std::initializer_list<seed_type> seed)
      : m_key(element_or<seed_type>(seed, 0, 0)), m_low(element_or<seed_type>(seed, 1, 0)),
        m_high(element_or<seed_type>(seed, 2, 0)) {}

  /// The specification reads the word as signed, and adds a half.
  static word numerator(word output) { return output ^ 0x80000000U; }

  word next() {
    if (m_unread == 0) refill();
    return pop();
  }

  void skip(std::uint64_t count) { skip(count, 0, 0); }

  // The period is 2^130, so later words change nothing.
  void skip(wide_count count) {
    skip(element_or<std::uint64_t>(count, 0, 0), element_or<std::uint64_t>(count, 1, 0),
         element_or<std::uint64_t>(count, 2, 0));
  }

  /// The four words that come after `4 * index` others.
  std::array<word, 4> batch(std::uint64_t index) const {
    const auto block = [&](std::uint64_t low, std::uint64_t high) {
      philox_core moved = *this;
      moved.add_blocks(index, 0);
      moved.add_blocks(low, high);
      moved.refill();
      return std::array{moved.m_block[0], moved.m_block[1], moved.m_block[2], moved.m_block[3]};
    };
    const std::array<word, 4> late = block(0, 0);
    if (m_unread == 0) return late;
    const std::array<word, 4> early = block(~std::uint64_t(0), ~std::uint64_t(0));
    if (m_unread == 1) return {early[3], late[0], late[1], late[2]};
    if (m_unread == 2) return {early[2], early[3], late[0], late[1]};
    return {early[1], early[2], early[3], late[0]};
  }

private:
  void skip(std::uint64_t low, std::uint64_t middle, std::uint64_t high) {
    // Count from the start of the block that is partly read.
    if (m_unread != 0) add_blocks(~std::uint64_t(0), ~std::uint64_t(0));
    const std::uint32_t place = (4 - m_unread) % 4 + std::uint32_t(low % 4);
    add_blocks(low >> 2 | middle << 62, middle >> 2 | high << 62);
    add_blocks(place / 4, 0);
    m_unread = 0;
    if (place % 4 == 0) return;
    refill();
    for (std::uint32_t i = 0; i < place % 4; ++i) pop();
  }

  void add_blocks(std::uint64_t low, std::uint64_t high) {
    m_low += low;
    m_high += high + (m_low < low);
  }

  void refill() {
    // Only the low halves count. In 64-bit lanes, vector code multiplies without shuffling.
    std::uint64_t a = m_low, b = m_low >> 32, c = m_high, d = m_high >> 32;
    word key0 = word(m_key), key1 = word(m_key >> 32);
    for (int round = 0; round < 10; ++round) {
      const std::uint64_t first = (a & 0xFFFFFFFF) * 0xD2511F53U;
      const std::uint64_t second = (c & 0xFFFFFFFF) * 0xCD9E8D57U;
      a = second >> 32 ^ b ^ key0;
      b = second;
      c = first >> 32 ^ d ^ key1;
      d = first;
      key0 += 0x9E3779B9U;
      key1 += 0xBB67AE85U;
    }
    m_block[0] = word(a), m_block[1] = word(b), m_block[2] = word(c), m_block[3] = word(d);
    m_unread = 4;
    add_blocks(1, 0);
  }

  // Shifts, because a variable index would keep the block out of registers.
  word pop() {
    const word front = m_block[0];
    m_block[0] = m_block[1], m_block[1] = m_block[2], m_block[2] = m_block[3];
    --m_unread;
    return front;
  }

  std::uint64_t m_key;
  std::uint64_t m_low, m_high; ///< The counter of the next block to be made.
  word m_block[4] = {};
  std::uint32_t m_unread = 0;
};

/// One component of MRG32k3a: s[n] = Oldest s[n-3] + Middle s[n-2] + Newest s[n-1].
template <std::uint32_t Modulus, std::int32_t Oldest, std::int32_t Middle, std::int32_t Newest>
class recurrence {
public:
  recurrence(std::initializer_list<std::uint32_t> seed, std::size_t first) {
    for (int i = 0; i < 3; ++i) m_state.at[i] = element_or(seed, first + i, 1U) % Modulus;
    if ((m_state.at[0] | m_state.at[1] | m_state.at[2]) == 0) m_state.at[0] = 1;
  }

  std::uint32_t next() {
    const std::uint32_t value = reduce(term<Oldest>(m_state.at[0]) + term<Middle>(m_state.at[1]) +
                                       term<Newest>(m_state.at[2]));
    m_state = {{m_state.at[1], m_state.at[2], value}};
    return value;
  }

  void skip(std::uint64_t count) {
    static constexpr doublings jumps = make_doublings();
    for (const matrix *jump = jumps.at; count != 0; count >>= 1, ++jump)
      if (count & 1) m_state = apply(*jump, m_state);
  }

  void skip(wide_count count) {
    matrix jump = step();
    for (const std::uint64_t part : count)
      for (int bit = 0; bit < 64; ++bit, jump = square(jump))
        if (part >> bit & 1) m_state = apply(jump, m_state);
  }

private:
  struct triple {
    std::uint32_t at[3];
  };
  struct matrix {
    triple column[3];
  };
  struct doublings {
    matrix at[64];
  };

  // 2^32 is a small number modulo `Modulus`, so folding stands in for a 64-bit division.
  static constexpr std::uint64_t fold(std::uint64_t value) {
    return (value >> 32) * (0U - Modulus) + std::uint32_t(value);
  }

  /// `value` must be below 2^60.
  static constexpr std::uint32_t reduce(std::uint64_t value) {
    value = fold(fold(value));
    return std::uint32_t(value < Modulus ? value : value - Modulus);
  }

  template <std::int32_t Factor> static std::uint64_t term(std::uint32_t value) {
    return Factor < 0 ? std::uint64_t(-Factor) * (Modulus - value) : std::uint64_t(Factor) * value;
  }

  static constexpr matrix step() {
    const auto residue = [](std::int64_t factor) {
      return std::uint32_t(factor < 0 ? factor + Modulus : factor);
    };
    return {{{{0, 0, residue(Oldest)}}, {{1, 0, residue(Middle)}}, {{0, 1, residue(Newest)}}}};
  }

  static constexpr triple apply(const matrix &map, const triple &values) {
    triple result{};
    for (int row = 0; row < 3; ++row) {
      std::uint64_t sum = 0;
      for (int i = 0; i < 3; ++i) sum += fold(std::uint64_t(map.column[i].at[row]) * values.at[i]);
      result.at[row] = reduce(sum);
    }
    return result;
  }

  static constexpr matrix square(const matrix &map) {
    return {{apply(map, map.column[0]), apply(map, map.column[1]), apply(map, map.column[2])}};
  }

  static constexpr doublings make_doublings() {
    doublings result{{step()}};
    for (int i = 1; i < 64; ++i) result.at[i] = square(result.at[i - 1]);
    return result;
  }

  triple m_state;
};

/// L'Ecuyer's MRG32k3a.
class mrg_core {
public:
  using seed_type = std::uint32_t;
  using word = std::uint32_t;
  static constexpr std::uint64_t modulus = 4294967087;
  static constexpr std::uint64_t words_per_item = 256;

  explicit mrg_core(std::initializer_list<seed_type> seed) : m_x(seed, 0), m_y(seed, 3) {}

  static word numerator(word output) { return output; }

  word next() {
    const word x = m_x.next(), y = m_y.next();
    return x < y ? x - y + word(modulus) : x - y;
  }

  // A template, so that only programs which skip compute the tables.
  template <class Count> void skip(Count count) {
    m_x.skip(count);
    m_y.skip(count);
  }

private:
  recurrence<modulus, -810728, 1403580, 0> m_x;
  recurrence<4294944443, -1370589, 0, 527612> m_y;
};

/// A multiplicative congruential generator.
template <class Word, Word Multiplier, Word Modulus> class mcg_core {
public:
  using seed_type = Word;
  using word = Word;
  static constexpr std::uint64_t modulus = Modulus;
  static constexpr std::uint64_t words_per_item = 64;

  /// The first output is the seed itself, as in Intel's library.
  explicit mcg_core(std::initializer_list<seed_type> seed)
      : m_next(element_or<word>(seed, 0, 1) % Modulus) {
    if (m_next == 0) m_next = 1;
  }

  static word numerator(word output) { return output; }

  word next() {
    const word output = m_next;
    m_next = times(m_next, m_multiplier);
    return output;
  }

  void skip(std::uint64_t count) { m_next = times(m_next, power(m_multiplier, count)); }

  void skip(wide_count count) {
    word jump = m_multiplier;
    for (const std::uint64_t part : count) {
      m_next = times(m_next, power(jump, part));
      for (int bit = 0; bit < 64; ++bit) jump = times(jump, jump);
    }
  }

  void leapfrog(std::uint64_t index, std::uint64_t stride) {
    skip(index);
    m_multiplier = power(m_multiplier, stride);
  }

private:
  // A product wraps only where the modulus divides 2^64.
  static word times(word a, word b) { return word(std::uint64_t(a) * b % Modulus); }

  static word power(word base, std::uint64_t exponent) {
    word result = 1;
    for (; exponent != 0; exponent >>= 1, base = times(base, base))
      if (exponent & 1) result = times(result, base);
    return result;
  }

  word m_next;
  word m_multiplier = Multiplier;
};

using mcg31_core = mcg_core<std::uint32_t, 1132489760, 0x7FFFFFFF>;
using mcg59_core = mcg_core<std::uint64_t, 302875106592253, std::uint64_t(1) << 59>;

} // namespace oneapi::mkl::rng::detail
