// The engines' sequences, in both APIs, against published answers and plain models in 128-bit
// integers.
#include "numbers.hpp"

namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = unsigned __int128;
using words = std::vector<u64>;
using test::queue;
namespace device = rng::device;

constexpr u64 ones = ~u64(0);

template <class Engine> words take(Engine &engine, std::size_t count) {
  using word = std::conditional_t<std::is_same_v<Engine, rng::mcg59>, u64, u32>;
  const auto got = test::take(rng::bits<word>(), engine, count);
  return {got.begin(), got.end()};
}

template <class Engine> words start_of(Engine engine, std::size_t count = 4) {
  return take(engine, count);
}

template <class Engine> Engine skipped(Engine engine, std::initializer_list<u64> count) {
  rng::skip_ahead(engine, count);
  return engine;
}

words philox_model(u64 key, u128 counter, std::size_t count) {
  words result;
  for (; result.size() < count; ++counter) {
    std::array<u32, 4> x{u32(counter), u32(counter >> 32), u32(counter >> 64), u32(counter >> 96)};
    for (u32 round = 0; round < 10; ++round) {
      const u64 p = 0xD2511F53ULL * x[0], q = 0xCD9E8D57ULL * x[2];
      x = {u32(q >> 32 ^ x[1] ^ (key + round * 0x9E3779B9ULL)), u32(q),
           u32(p >> 32 ^ x[3] ^ ((key >> 32) + round * 0xBB67AE85ULL)), u32(p)};
    }
    result.insert(result.end(), x.begin(), x.end());
  }
  result.resize(count);
  return result;
}

words mrg_model(std::vector<__int128> x, std::vector<__int128> y, std::size_t count) {
  constexpr __int128 m1 = (1LL << 32) - 209, m2 = (1LL << 32) - 22853;
  const auto mod = [](__int128 value, __int128 m) { return (value % m + m) % m; };
  words result;
  for (std::size_t n = 3; n < count + 3; ++n) {
    x.push_back(mod(1403580 * x[n - 2] - 810728 * x[n - 3], m1));
    y.push_back(mod(527612 * y[n - 1] - 1370589 * y[n - 3], m2));
    result.push_back(u64(mod(x[n] - y[n], m1)));
  }
  return result;
}

words mcg_model(u128 x, u128 a, u128 m, std::size_t count) {
  words result;
  for (; result.size() < count; x = a * x % m) result.push_back(u64(x));
  return result;
}

words mcg31_model(u64 x, std::size_t count) {
  return mcg_model(x, 1132489760, (1U << 31) - 1, count);
}

words mcg59_model(u64 x, std::size_t count) {
  u128 a = 1;
  for (int i = 0; i < 13; ++i) a *= 13;
  return mcg_model(x, a, u128(1) << 59, count);
}

void published_answers() {
  // Random123's kat_vectors.
  using philox = rng::philox4x32x10;
  CHECK(start_of(philox(queue())) == words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(start_of(philox(queue(), {ones, ones, ones})) ==
        words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(start_of(philox(queue(), {0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e})) ==
        words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});

  // L'Ecuyer's RngStreams, whose streams start 2^127 apart.
  const rng::mrg32k3a first(queue(), {12345, 12345, 12345, 12345, 12345, 12345});
  CHECK(start_of(first) == words{545508589, 1368065410, 1327943761, 3546985096});
  CHECK(start_of(skipped(first, {0, u64(1) << 63})) ==
        mrg_model({3692455944, 1366884236, 2968912127}, {335948734, 4161675175, 475798818}, 4));
  CHECK(start_of(skipped(first, {0, 0, 1})) ==
        mrg_model({1015873554, 1310354410, 2249465273}, {994084013, 2912484720, 3876682925}, 4));

  // Matsumoto and Nishimura's mt19937ar.out.
  const words twisted = start_of(rng::mt19937(queue(), {0x123, 0x234, 0x345, 0x456}), 1000);
  CHECK(words(&twisted[0], &twisted[4]) == words{1067595299, 955945823, 477289528, 4107218783});
  CHECK_EQ(twisted[999], 3460025646);
}

/// What the VSL functions of Intel's oneMKL 2026.1 give for the seed 777.
void intels_answers() {
  CHECK(start_of(rng::philox4x32x10(queue(), 777), 3) == words{1516000282, 2903541069, 449909218});
  CHECK(start_of(rng::mrg32k3a(queue(), 777), 3) == words{3667300632, 2387489380, 947785162});
  CHECK(start_of(rng::mcg31m1(queue(), 777), 3) == words{777, 1623731897, 122013061});
  CHECK(start_of(rng::mcg59(queue(), 777), 2) == words{777, 3751013605 + (u64(54792956) << 32)});
}

void seeds() {
  const std::initializer_list<u64> no_longs{};
  const std::initializer_list<u32> no_ints{};
  CHECK(start_of(rng::default_engine(queue(), no_longs)) == philox_model(0, 0, 4));
  CHECK(start_of(rng::default_engine(queue(), {7, ones}), 9) == philox_model(7, ones, 9));
  CHECK(start_of(rng::default_engine(queue(), {7, 0, 2, 5})) == philox_model(7, u128(2) << 64, 4));
  CHECK(start_of(rng::mrg32k3a(queue())) == mrg_model({1, 1, 1}, {1, 1, 1}, 4));
  CHECK(start_of(rng::mrg32k3a(queue(), no_ints)) == mrg_model({1, 1, 1}, {1, 1, 1}, 4));
  CHECK(start_of(rng::mrg32k3a(queue(), {2, 3, ~0U, ~0U})) ==
        mrg_model({2, 3, 208}, {22852, 1, 1}, 4));
  CHECK(start_of(rng::mrg32k3a(queue(), {0, 4294967087, 0, 0, 0, 4294944443, 9})) ==
        mrg_model({1, 0, 0}, {1, 0, 0}, 4));
  CHECK(start_of(rng::mcg31m1(queue(), 0x7FFFFFFF)) == mcg31_model(1, 4));
  CHECK(start_of(rng::mcg31m1(queue(), 0x80000004)) == mcg31_model(5, 4));
  CHECK(start_of(rng::mcg59(queue(), u64(1) << 59)) == mcg59_model(1, 4));
  CHECK(start_of(rng::mcg59(queue(), ones)) == mcg59_model(ones >> 5, 4));
}

words part(const words &all, std::size_t first, std::size_t count) {
  return {all.begin() + first, all.begin() + first + count};
}

constexpr std::size_t length = 3001;

template <class Engine> void host_sequence(const words &want) {
  const Engine fresh(queue(), 777);
  CHECK(start_of(fresh, length) == want);

  Engine engine = fresh;
  std::size_t place = 0;
  for (std::size_t count = 0; count < 40; ++count) {
    CHECK(take(engine, count) == part(want, place, count));
    const u64 gap = count * count % 11;
    count % 2 ? rng::skip_ahead(engine, gap) : rng::skip_ahead(engine, {gap, 0});
    place += count + gap;
  }

  // Two skips that carry into a second word, and one that is written with it.
  engine = fresh;
  rng::skip_ahead(engine, ones);
  rng::skip_ahead(engine, 8);
  CHECK(start_of(engine) == start_of(skipped(fresh, {7, 1})));
  CHECK(start_of(skipped(skipped(fresh, {ones, ones}), {3})) ==
        start_of(skipped(fresh, {2, 0, 1})));
}

void long_skips() {
  const rng::philox4x32x10 philox(queue(), 5);
  CHECK(start_of(skipped(philox, {8, 3, 2})) ==
        philox_model(5, 2 + (u128(3) << 62) + (u128(2) << 126), 4));
  // Whole periods.
  CHECK(start_of(skipped(philox, {0, 0, 4, 9})) == philox_model(5, 0, 4));
  CHECK(start_of(skipped(rng::mcg31m1(queue(), 5), {0x7FFFFFFE, 0x7FFFFFFE})) == mcg31_model(5, 4));
  CHECK(start_of(skipped(rng::mcg59(queue(), 5), {u64(1) << 57, 3})) == mcg59_model(5, 4));
}

/// Short skips step, and long ones jump.
void twister_skips() {
  const rng::mt19937 fresh(queue(), 777);
  const words want = start_of(fresh, length);
  rng::mt19937 engine = fresh;
  CHECK(take(engine, 5) == part(want, 0, 5));
  rng::skip_ahead(engine, 700);
  CHECK(take(engine, 999) == part(want, 705, 999));
  constexpr u64 step = 3'000'001;
  CHECK(start_of(skipped(skipped(engine, {step}), {step}), 700) ==
        start_of(skipped(engine, {2 * step}), 700));
  CHECK(start_of(skipped(skipped(fresh, {ones}), {8})) == start_of(skipped(fresh, {7, 1})));
}

template <class Engine> void leapfrog(const words &all) {
  Engine engine(queue(), 777);
  rng::leapfrog(engine, 2, 5);
  rng::skip_ahead(engine, 3);
  const words got = take(engine, 200);
  for (std::size_t i = 0; i < got.size(); ++i) CHECK_EQ(got[i], all[2 + 5 * (3 + i)]);
  CHECK_REFUSED("stride", rng::leapfrog(engine, 0, 0))
}

/// Each work-item gives one vector, skips two words, and gives a single one.
template <class Engine, class Word = u32> void device_sequence(const words &want) {
  constexpr std::size_t items = 70, size = Engine::vec_size;
  const auto got = test::shared_array<u64>(items * (size + 1));
  const auto work = [out = got.get()](std::size_t item) {
    Engine engine = item % 2 ? Engine(777, 5 * item) : Engine({777}, {5 * item, 0});
    const sycl::vec<Word, size> values(device::generate(device::bits<Word>(), engine));
    for (std::size_t i = 0; i < size; ++i) out[item * (size + 1) + i] = values[i];
    device::skip_ahead(engine, 2);
    out[item * (size + 1) + size] = device::generate_single(device::bits<Word>(), engine);
  };
  queue().parallel_for(items - 2, work).wait();
  work(items - 2);
  work(items - 1);
  for (std::size_t item = 0; item < items; ++item)
    for (std::size_t i = 0; i <= size; ++i)
      CHECK_EQ(got[item * (size + 1) + i], want[5 * item + i + (i == size ? 2 : 0)]);
}

void whole_words(const words &philox, const words &mcg59) {
  rng::philox4x32x10 counter(queue(), 777);
  CHECK_EQ(test::take(rng::uniform_bits<u64>(), counter, 50)[49], philox[98] | philox[99] << 32);
  rng::mcg59 engine(queue(), 777);
  CHECK(test::take(rng::bits(), engine, 3) ==
        std::vector<u32>{u32(mcg59[0]), u32(mcg59[0] >> 32), u32(mcg59[1])});
  CHECK_EQ(test::take(rng::bits(), engine, 1)[0], mcg59[1] >> 32);
  CHECK_EQ(test::take(rng::uniform_bits(), engine, 1)[0], mcg59[2] >> 27);
}

} // namespace

int main() {
  published_answers();
  intels_answers();
  seeds();
  long_skips();
  twister_skips();

  const words philox = philox_model(777, 0, length);
  const words mrg = mrg_model({777, 1, 1}, {1, 1, 1}, length);
  const words mcg31 = mcg31_model(777, length), mcg59 = mcg59_model(777, length);
  host_sequence<rng::philox4x32x10>(philox);
  host_sequence<rng::mrg32k3a>(mrg);
  host_sequence<rng::mcg31m1>(mcg31);
  host_sequence<rng::mcg59>(mcg59);
  leapfrog<rng::mcg31m1>(mcg31);
  leapfrog<rng::mcg59>(mcg59);
  whole_words(philox, mcg59);

  device_sequence<device::philox4x32x10<>>(philox);
  device_sequence<device::philox4x32x10<3>>(philox);
  device_sequence<device::philox4x32x10<16>>(philox);
  device_sequence<device::mrg32k3a<4>>(mrg);
  device_sequence<device::mcg31m1<8>>(mcg31);
  device_sequence<device::mcg59<2>, u64>(mcg59);

  device::philox4x32x10 by_default;
  CHECK_EQ(device::generate(device::bits(), by_default), philox_model(1, 0, 1)[0]);
  device::mrg32k3a deduced({777, 1}, {9, 0});
  CHECK_EQ(device::generate(device::bits(), deduced), mrg[9]);
}
