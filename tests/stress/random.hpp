#pragma once

#include <cstdint>
#include <iterator>

namespace stress {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers everywhere.
class random {
public:
  explicit random(std::uint64_t seed) : m_state(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = m_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::size_t below(std::size_t end) { return next() % end; }
  std::size_t between(std::size_t least, std::size_t most) {
    return least + below(most - least + 1);
  }
  /// Never, if `times` is zero.
  bool one_in(std::size_t times) { return times != 0 && below(times) == 0; }

  template <class Range> auto pick(const Range &choices) {
    return std::begin(choices)[below(std::size(choices))];
  }
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

private:
  std::uint64_t m_state;
};

} // namespace stress
