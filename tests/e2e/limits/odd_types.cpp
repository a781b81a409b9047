// Types, builtins and constants that a device has no direct form of. Each function runs on the same
// numbers on the host and in a kernel, and notes results that must agree bit for bit.
#include "check.hpp"
#include "shared_array.hpp"

#include <random>

using test::queue;

namespace {

struct notes {
  std::uint64_t in[4];
  std::uint64_t values[96];
  int lines[96];
  int count;

  template <class T> T input(int index) const {
    return static_cast<T>(static_cast<unsigned __int128>(in[index + 1]) << 64 | in[index]);
  }
  template <class T> void operator()(T value, int line = __builtin_LINE()) {
    if constexpr (sizeof(T) > 8) (*this)(static_cast<std::uint64_t>(value >> 64), line);
    lines[count] = line;
    values[count++] = static_cast<std::uint64_t>(value);
  }
};

template <void (&Function)(notes &)> void compare() {
  constexpr std::size_t items = 500;
  const auto got = test::shared_array<notes>(items);
  std::mt19937_64 random(1);
  for (std::size_t i = 0; i < items; ++i)
    for (std::uint64_t &word : got[i].in) {
      const std::uint64_t bits = random(), kind = random() % 4, distance = random() % 64;
      word = kind == 0   ? bits >> distance
             : kind == 1 ? ~(bits >> distance)
             : kind == 2 ? bits
                         : -(bits & 1);
    }
  std::vector<notes> want(got.get(), got.get() + items);
  queue().parallel_for(items, [each = got.get()](std::size_t i) { Function(each[i]); }).wait();
  for (std::size_t i = 0; i < items; ++i) {
    Function(want[i]);
    CHECK_EQ(got[i].count, want[i].count);
    for (int k = 0; k < want[i].count; ++k)
      if (got[i].values[k] != want[i].values[k])
        test::fail(__FILE__, want[i].lines[k], "differs in work-item " + std::to_string(i));
  }
}

template <int Bits> void integers(notes &note) {
  using U = unsigned _BitInt(Bits);
  using S = _BitInt(Bits);
  const U a = note.input<U>(0), b = note.input<U>(2);
  const S x = a, y = b;
  const unsigned distance = note.in[3] % Bits;
  note(a + b), note(a - b), note(a * b), note((a ^ b) | (a & ~b));
  note(a << distance), note(a >> distance), note(x >> distance), note(x >> 5);
  note(a < b), note(x <= y), note(a == b), note(std::max(x, y)), note(std::min(a, b));
  if (b != 0) note(a / b), note(a % b);
  if (y != 0 && y != -1) note(x / y), note(x % y);
  note(__builtin_popcountg(a)), note(__builtin_clzg(a, Bits)), note(__builtin_ctzg(a, Bits));
  note(__builtin_elementwise_bitreverse(a));
  note(__builtin_elementwise_add_sat(x, y)), note(__builtin_elementwise_sub_sat(a, b));
  U total = 0;
  S difference = 0;
  note(__builtin_mul_overflow(a, b, &total)), note(total);
  note(__builtin_sub_overflow(x, y, &difference)), note(difference);
  note(sycl::bit_cast<std::uint32_t>(static_cast<float>(x)));
  note(static_cast<S>(static_cast<float>(x >> 2)));
}

void bits_and_classes(notes &note) {
  const std::uint64_t a = note.in[0], b = note.in[1];
  note(__builtin_bswap64(a)), note(__builtin_bswap32(a)), note(__builtin_bswap16(a));
  note(__builtin_rotateleft64(a, b)), note(__builtin_rotateright8(a, b));
  note((a > b) - (a < b));
  const auto x = sycl::bit_cast<float>(static_cast<std::uint32_t>(a >> (b & 32)));
  const auto y = sycl::bit_cast<float>(static_cast<std::uint32_t>(b << 31));
  note(__builtin_isfpclass(x, __FPCLASS_NEGNORMAL | __FPCLASS_POSSUBNORMAL | __FPCLASS_QNAN));
  note(__builtin_isfpclass(x, __FPCLASS_SNAN | __FPCLASS_POSZERO | __FPCLASS_NEGINF));
  if (!std::isnan(x)) note(sycl::bit_cast<std::uint32_t>(__builtin_elementwise_minimum(x, y)));
}

void vectors(notes &note) {
  using bytes = std::uint8_t __attribute__((ext_vector_type(16)));
  using words = std::uint32_t __attribute__((ext_vector_type(4)));
  using five = std::int16_t __attribute__((ext_vector_type(5)));
  using flags = bool __attribute__((ext_vector_type(16)));
  bytes all;
  std::memcpy(&all, note.in, sizeof all);
  all[note.in[2] % 16] += all[note.in[3] % 16];
  const words wide = __builtin_bit_cast(words, all).wzyx * 3;
  note(__builtin_bit_cast(unsigned __int128, wide)), note(__builtin_reduce_xor(wide));
  note(__builtin_bit_cast(std::uint16_t, __builtin_convertvector(all > 127, flags)));
  five odd = __builtin_convertvector(__builtin_shufflevector(all, all, 9, 0, 15, 2, 2), five);
  for (std::uint64_t round = 0; round < note.in[2] % 5; ++round)
    odd = odd > 99 ? odd - 99 : odd + 7;
  for (int i = 0; i < 5; ++i) note(odd[i]);
}

void blocks(notes &note) {
  struct three {
    char letters[3];
  };
  unsigned char text[200];
  std::memset(text, static_cast<int>(note.in[0]), sizeof text);
  std::memcpy(text + note.in[1] % 100, note.in, note.in[2] % 33);
  std::memmove(text + note.in[3] % 50, text + note.in[0] % 50, note.in[1] % 150);
  std::memmove(text + 3, text, 100);
  const auto reversed = [](three t) { return three{{t.letters[2], t.letters[1], t.letters[0]}}; };
  auto *triples = reinterpret_cast<three *>(text);
  triples[note.in[2] % 66] = reversed(triples[note.in[3] % 66]);
  for (std::size_t at = 0; at < sizeof text; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text + at, 8);
    note(word);
  }
}

struct link {
  char tag;
  const char *name;
  const link *next;
};
constexpr link ring[3] = {
    {'a', "first", &ring[2]}, {'b', &"-second"[1], ring}, {'c', "third", &ring[1]}};
constexpr auto long_table = [] {
  std::array<std::uint32_t, 9001> table{};
  for (std::uint32_t i = 0; i < table.size(); ++i) table[i] = i * 2654435761U;
  return table;
}();

void pointers(notes &note) {
  const link *at = ring;
  for (std::uint64_t step = 0; step < note.in[0] % 7; ++step) at = at->next;
  note(at->tag), note(at->name[note.in[1] % 5]), note(at == ring);
  note(long_table[note.in[2] % long_table.size()]);

  std::uint64_t own[] = {note.in[1], note.in[2]};
  std::uint64_t *const anywhere[] = {own, note.in, nullptr, &own[1]};
  std::uint64_t *chosen = anywhere[note.in[3] % 4];
  if (chosen) note(++*chosen);
  note(own[0] ^ own[1]), note(chosen == note.in);
}

void small_atomics(notes &note) {
  auto *bytes = reinterpret_cast<std::uint8_t *>(note.in);
  auto *shorts = reinterpret_cast<std::int16_t *>(&note.in[1]);
  const std::uint64_t a = note.in[2], b = note.in[3];
  note(__atomic_fetch_add(&bytes[a % 8], b, __ATOMIC_RELAXED));
  note(__atomic_exchange_n(&bytes[b % 8], a, __ATOMIC_ACQ_REL));
  note(__atomic_fetch_min(&shorts[a % 4], static_cast<std::int16_t>(b), __ATOMIC_RELAXED));
  auto expected = static_cast<std::int16_t>(-(a & 1));
  note(__atomic_compare_exchange_n(&shorts[b % 4], &expected, 5, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_RELAXED));
  __atomic_store_n(&bytes[3], expected, __ATOMIC_RELEASE);
  note(__atomic_load_n(&shorts[1], __ATOMIC_ACQUIRE));
  note(__atomic_fetch_nand(&note.in[2], b, __ATOMIC_RELAXED));
  note(note.in[0]), note(note.in[1]), note(note.in[2]);
}

void loop_with_two_entries(notes &note) {
  std::uint64_t value = note.in[0], left = note.in[1] % 9;
  switch (note.in[2] % 3) {
  case 0:
    do {
      value = value * 3 + 1;
      [[fallthrough]];
    case 1: value ^= value >> 7; [[fallthrough]];
    default: value += left;
    } while (left-- != 0);
  }
  note(value);
}

} // namespace

int main() {
  test::require(sycl::aspect::atomic64);
  compare<integers<24>>();
  compare<integers<64>>();
  compare<integers<70>>();
  compare<integers<128>>();
  compare<bits_and_classes>();
  compare<vectors>();
  compare<blocks>();
  compare<pointers>();
  compare<small_atomics>();
  compare<loop_with_two_entries>();
}
