// Small copies and fills of every alignment keep their place among kernels, whether a program waits
// after each or sends hundreds in a row.
#include "check.hpp"

#include <random>

namespace {

using byte = unsigned char;

constexpr std::size_t cells = 1 << 17;

class mirrored_memory {
public:
  explicit mirrored_memory(const sycl::queue &queue) : m_queue(queue) {
    m_queue.memset(m_cells, 0, cells);
  }
  mirrored_memory(const mirrored_memory &) = delete;
  mirrored_memory &operator=(const mirrored_memory &) = delete;
  ~mirrored_memory() {
    sycl::free(m_cells, m_queue);
    sycl::free(m_pinned, m_queue);
  }

  void stir(std::size_t first, std::size_t count) {
    byte *const part = m_cells + first;
    m_queue.parallel_for(count, [=](std::size_t i) { part[i] = byte(part[i] * 5 + i); });
    for (std::size_t i = 0; i < count; ++i)
      m_expected[first + i] = byte(m_expected[first + i] * 5 + i);
  }
  template <std::size_t Size> void fill(std::size_t first, std::size_t count, unsigned seed) {
    std::array<byte, Size> pattern{};
    std::iota(pattern.begin(), pattern.end(), seed);
    m_queue.fill(m_cells + first, pattern, count / Size);
    for (std::size_t i = 0; i < count / Size * Size; ++i) m_expected[first + i] = pattern[i % Size];
  }
  void copy(std::size_t to, std::size_t from, std::size_t count) {
    m_queue.memcpy(m_cells + to, m_cells + from, count);
    std::copy_n(&m_expected[from], count, &m_expected[to]);
  }
  void upload(std::size_t first, std::size_t count, const byte *lasting) {
    m_queue.memcpy(m_cells + first, lasting, count);
    std::copy_n(lasting, count, &m_expected[first]);
  }
  void check(std::size_t first, std::size_t count, bool through_pinned) {
    std::vector<byte> plain(count);
    byte *const seen = through_pinned ? m_pinned + first : plain.data();
    m_queue.memcpy(seen, m_cells + first, count).wait();
    CHECK(std::equal(seen, seen + count, &m_expected[first]));
  }

private:
  sycl::queue m_queue;
  byte *m_cells = sycl::malloc_device<byte>(cells, m_queue);
  byte *m_pinned = sycl::malloc_host<byte>(cells, m_queue);
  std::vector<byte> m_expected = std::vector<byte>(cells);
};

void random_transfers(const sycl::queue &queue, unsigned steps, unsigned between_checks) {
  mirrored_memory memory(queue);
  std::array<byte, 64> text{};
  std::iota(text.begin(), text.end(), 100);
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed): the same program each time
  for (unsigned step = 0; step < steps; ++step) {
    const std::size_t unit = 1U << random() % 5, first = random() % 64 * unit;
    const std::size_t count = (1 + random() % (random() % 50 == 0 ? 3000 : 40)) * unit;
    switch (random() % 9) {
    case 0: memory.fill<1>(first, count, step); break;
    case 1: memory.fill<2>(first, count, step); break;
    case 2: memory.fill<8>(first, count, step); break;
    case 3: memory.fill<16>(first, count, step); break;
    case 4: memory.copy(first + cells / 2, first, count); break;
    case 5: memory.copy(first, first + cells / 2, count); break;
    case 6: memory.upload(first, unit, &text[step % 32]); break;
    default: memory.stir(first, count);
    }
    if (step % between_checks == 0) memory.check(first, count, random() % 2 == 0);
  }
  memory.check(0, cells, false);
}

/// As a search does: each round's launch depends on a word from the round before.
void rounds_that_read_back(sycl::queue &queue) {
  int *const words = sycl::malloc_device<int>(2, queue);
  int value = 1, twice = 0;
  for (int round = 1; round < 600; ++round) {
    queue.memcpy(words, &value, sizeof value);
    queue.single_task([=] { words[1] = 2 * words[0]++; });
    queue.memcpy(&value, words, sizeof value);
    // This upload must read what the download before it wrote.
    queue.memcpy(words, &value, sizeof value);
    queue.memcpy(&twice, words + 1, sizeof twice).wait();
    CHECK_EQ(value, round + 1);
    CHECK_EQ(twice, 2 * round);
  }
  sycl::free(words, queue);
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  rounds_that_read_back(queue);
  random_transfers(queue, 1000, 1);
  random_transfers(queue, 4000, 200);
}
