// Matsumoto and Nishimura's MT19937. Its state is too large for a work-item, so the host runs it.
#pragma once

#include <oneapi/mkl/rng/detail/cores.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

namespace oneapi::mkl::rng::detail {

class twister_core {
public:
  using seed_type = std::uint32_t;
  using word = std::uint32_t;
  static constexpr std::uint64_t modulus = std::uint64_t(1) << 32;

  /// The authors' `init_by_array`, of 2002.
  explicit twister_core(std::initializer_list<seed_type> seed) {
    m_ring[0] = 19650218;
    for (word i = 1; i < size; ++i) m_ring[i] = 1812433253 * spread(m_ring[i - 1]) + i;
    word place = 1;
    const auto stir = [&](word multiplier, word addend) {
      m_ring[place] = (m_ring[place] ^ spread(m_ring[place - 1]) * multiplier) + addend;
      if (++place == size) m_ring[0] = m_ring[size - 1], place = 1;
    };
    const std::size_t keys = std::max<std::size_t>(seed.size(), 1);
    for (std::size_t i = 0; i < std::max<std::size_t>(keys, size); ++i)
      stir(1664525, element_or(seed, i % keys, 1U) + word(i % keys));
    for (word i = 1; i < size; ++i) stir(1566083941, 0 - place);
    m_ring[0] = top_bit;
  }

  static word numerator(word output) { return output; }

  word next() {
    word value = step();
    value ^= value >> 11;
    value ^= value << 7 & 0x9D2C5680U;
    value ^= value << 15 & 0xEFC60000U;
    return value ^ value >> 18;
  }

  void skip(std::uint64_t count) { skip({count}); }

  /// The state after n steps is a sum of the next `degree` states, chosen by the terms of x^n
  /// modulo the characteristic polynomial.
  void skip(wide_count count) {
    constexpr std::uint64_t most_stepped = 1 << 22;
    const std::uint64_t low = element_or<std::uint64_t>(count, 0, 0);
    if (low <= most_stepped &&
        std::size_t(std::count(count.begin(), count.end(), 0)) + (low != 0) == count.size()) {
      for (std::uint64_t i = 0; i < low; ++i) step();
      return;
    }
    std::vector<word> sequence(size + degree);
    std::rotate_copy(m_ring.begin(), m_ring.begin() + m_oldest, m_ring.end(), sequence.begin());
    std::generate(sequence.begin() + size, sequence.end(), [&] { return step(); });
    const std::vector<char> terms = power_of_x(count);
    m_ring = {};
    m_oldest = 0;
    for (std::size_t term = 0; term < degree; ++term)
      for (word i = 0; terms[term] && i < size; ++i) m_ring[i] ^= sequence[term + i];
  }

private:
  static constexpr word size = 624, middle = 397, top_bit = 0x80000000U;
  static constexpr std::size_t degree = 19937;

  static word spread(word value) { return value ^ value >> 30; }

  word step() {
    const word oldest = m_oldest;
    m_oldest = oldest + 1 == size ? 0 : oldest + 1;
    const word joined = (m_ring[oldest] & top_bit) | (m_ring[m_oldest] & ~top_bit);
    const word distant = m_ring[oldest < size - middle ? oldest + middle : oldest + middle - size];
    return m_ring[oldest] = distant ^ joined >> 1 ^ (joined & 1) * 0x9908B0DFU;
  }

  /// The powers, below `degree`, in the characteristic polynomial. By Berlekamp and Massey's
  /// method.
  static std::vector<std::size_t> find_lower_terms() {
    twister_core source({1});
    std::bitset<degree + 1> recent, taps = 1, earlier = 1;
    for (std::size_t seen = 0, length = 0; seen < 2 * degree; ++seen) {
      (recent <<= 1)[0] = source.step() & 1;
      earlier <<= 1;
      if ((recent & taps).count() % 2 == 0) continue;
      taps ^= earlier;
      if (2 * length <= seen) length = seen + 1 - length, earlier ^= taps;
    }
    std::vector<std::size_t> powers;
    for (std::size_t lag = 1; lag <= degree; ++lag)
      if (taps[lag]) powers.push_back(degree - lag);
    return powers;
  }

  static std::vector<char> power_of_x(wide_count exponent) {
    static const std::vector<std::size_t> lower_terms = find_lower_terms();
    std::vector<char> result(2 * degree);
    result[0] = 1;
    for (std::size_t bit = 64 * exponent.size(); bit-- != 0;) {
      // Squaring doubles each power, and a set bit of the exponent adds one.
      const std::size_t carry = exponent.begin()[bit / 64] >> bit % 64 & 1;
      std::vector<char> square(2 * degree);
      for (std::size_t power = 0; power < degree; ++power)
        square[2 * power + carry] = result[power];
      for (std::size_t power = 2 * degree; power-- != degree;)
        if (square[power])
          for (const std::size_t term : lower_terms) square[power - degree + term] ^= 1;
      result = std::move(square);
    }
    return result;
  }

  std::array<word, size> m_ring{};
  word m_oldest = 0;
};

} // namespace oneapi::mkl::rng::detail
