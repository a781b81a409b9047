// What targets rewrite to keep a work-item's data in registers or to move it in wide pieces: short
// arrays with variable indices, copies of records, loops of a few trips, and switches. The host
// runs the same functions.
// BUILD: -O2
// BUILD: -O2 -fsheaf-vectorize=always
#include "check.hpp"

#include <cstring>

namespace {

constexpr unsigned items = 200;

unsigned next(unsigned &state) { return (state = state * 1664525 + 1013904223) >> 16; }

template <class T, unsigned Length> unsigned tally(unsigned state) {
  T counts[Length] = {};
  for (unsigned step = 0; step < 20 + state % 3; ++step)
    counts[next(state) % Length] += T(step % 5);
  unsigned sum = 0;
  for (const T count : counts) sum = sum * 7 + unsigned(count);
  return sum + unsigned(counts[next(state) % Length]);
}

unsigned swap_rows(unsigned state) {
  struct {
    char tag;
    int cells[2];
  } rows[3] = {{1, {2, 3}}, {4, {5, 6}}, {7, {8, 9}}};
  for (unsigned step = 0; step < 9 + state % 2; ++step) {
    auto &one = rows[next(state) % 3], &other = (rows + 2)[-int(next(state) % 3)];
    std::swap(one.cells[1], other.cells[0]);
    one.tag = char(other.tag + 1);
  }
  return rows[0].cells[0] + 10 * rows[1].cells[1] + 100 * rows[2].cells[0] + 1000 * rows[1].tag;
}

unsigned swap_arrays(unsigned state) {
  unsigned one[5] = {1, 2, 3, 4, 5}, other[6] = {}, *before = one, *after = other;
  for (unsigned step = 0; step < 6 + state % 3; ++step) {
    for (unsigned at = 0; at < 5; ++at) after[at] = before[at] * 3 + before[(at + step) % 5];
    std::swap(before, after);
  }
  const auto field = [&](unsigned which) -> const unsigned & {
    switch (which) {
    case 0: return one[1];
    case 1: return other[5];
    default: return other[2];
    }
  };
  return before[state % 5] + field(next(state) % 3);
}

unsigned mixed_members(unsigned state) {
  struct {
    std::uint64_t wide;
    unsigned word;
    unsigned short half;
    unsigned char byte;
    bool is_on;
  } entries[20] = {};
  const unsigned count = 12 + state % 8;
  for (unsigned at = 0; at < count; ++at)
    entries[at] = {std::uint64_t{next(state)} << 30, next(state),
                   static_cast<unsigned short>(at * 999), static_cast<unsigned char>(at),
                   at % 3 != 0};
  auto *best = entries;
  for (auto *each = entries; each != entries + count; ++each)
    if (each->is_on && each->word > best->word) best = each;
  const auto &any = entries[next(state) % 20];
  return unsigned(best - entries) + unsigned(any.wide >> 31) + any.half + any.byte * 3 + best->half;
}

unsigned words_as_bytes(unsigned state) {
  unsigned words[90] = {}, copy[90];
  auto *const bytes = reinterpret_cast<unsigned char *>(words);
  for (unsigned at = 0; at < 40 + state % 3; ++at) bytes[next(state) % sizeof words] = at;
  const unsigned count = 70 + state % 20;
  std::memcpy(copy, words, count * sizeof(unsigned));
  std::memset(bytes + 1, int(state), state % 7);
  unsigned sum = words[0] ^ words[1];
  for (unsigned at = 0; at < count; ++at) sum = sum * 31 + copy[at];
  return sum;
}

unsigned complement(unsigned state) {
  unsigned word = 0;
  for (int letter = 0; letter < 4; ++letter) {
    unsigned pair = 0, weight = 1;
    switch ('A' + next(state) % 21) {
    case 'A': pair = 'T'; break;
    case 'C':
    case 'D': pair = 'G', weight = word; break;
    case 'G': break;
    case 'T': pair = 'A', weight = 3; break;
    default: pair = 'N';
    }
    word = word * 131 + pair * weight;
  }
  return word;
}

struct hit {
  float distance;
  unsigned normal[3];
};
struct pair {
  unsigned short low, middle;
  int high;
};

pair stirred(pair given, unsigned step) {
  const pair other{given.middle, static_cast<unsigned short>(given.high + step), given.low - 9};
  return step % 3 == 0 ? given : other;
}

unsigned choose_records(unsigned state) {
  static constexpr hit table[2] = {{3, {1, 2, 3}}, {90, {4, 5, 6}}};
  hit best{50, {}}, second = best;
  pair carried{1, 2, -3};
  for (unsigned step = 0; step < 9 + state % 4; ++step) {
    const hit found{float(next(state) % 100), {step, state, 7}};
    second = step == 4 ? table[next(state) % 2] : found.distance > second.distance ? found : second;
    best = found.distance < best.distance ? found : best;
    (step % 2 == 0 ? best : second) = step == 7 ? found : second;
    carried = stirred(carried, next(state));
  }
  return best.normal[0] + best.normal[1] * 3 + second.normal[1] * 5 + second.normal[2] +
         carried.low * 11 + carried.middle * 13 + carried.high;
}

template <unsigned Function(unsigned)> void agrees_with_host(sycl::queue &queue) {
  auto *const results = sycl::malloc_shared<unsigned>(items, queue);
  queue.parallel_for(items, [=](std::size_t i) { results[i] = Function(i); }).wait();
  for (unsigned i = 0; i < items; ++i) CHECK_EQ(results[i], Function(i));
  sycl::free(results, queue);
}

/// `change` is given a work-item's own words and its number.
template <class Word, class Change> void changes_alike(sycl::queue &queue, Change change) {
  constexpr std::size_t each = 400;
  std::vector<Word> expected(items * each);
  unsigned state = 1;
  for (Word &word : expected) word = Word(next(state));
  Word *const words = sycl::malloc_shared<Word>(expected.size(), queue);
  std::copy(expected.begin(), expected.end(), words);
  queue.parallel_for(items, [=](std::size_t i) { change(words + i * each, unsigned(i)); }).wait();
  for (unsigned i = 0; i < items; ++i) change(&expected[i * each], i);
  CHECK(std::equal(expected.begin(), expected.end(), words));
  sycl::free(words, queue);
}

template <class Word, std::size_t Length> void move_records(Word *own, unsigned item) {
  using record = std::array<Word, Length>;
  auto *const records = reinterpret_cast<record *>(own);
  records[0] = records[1];
  record copy = records[2];
  ++copy[item % Length];
  records[1] = copy;
  std::memmove(own + item % 3, own + 1, sizeof(record));
  if (item % 2 == 0) records[2] = {};
}

template <class Word> void copies(sycl::queue &queue) {
  changes_alike<Word>(queue, [](Word *own, unsigned item) {
    move_records<Word, 3>(own + 380, item);
    move_records<Word, 17>(own + 320, item);
    move_records<Word, 101>(own, item);
  });
  changes_alike<Word>(queue, [](Word *own, unsigned item) {
    std::copy(own + 1, own + 1 + item, own);
    std::copy_backward(own, own + item, own + item + 2);
    __builtin_memcpy(own + 200, own, item * sizeof(Word) * 2 / 3);
    __builtin_memset(own + 100, int(item), item / 2);
  });
}

/// C++ does not allow this, so the host is no judge of it.
void members_as_array(sycl::queue &queue) {
  struct point {
    float x, y, z;
  };
  auto *const results = sycl::malloc_shared<float>(items, queue);
  queue
      .parallel_for(items,
                    [=](std::size_t i) {
                      const point place{float(i), float(i + 1), float(i + 2)};
                      results[i] = (&place.x)[i % 3];
                    })
      .wait();
  for (unsigned i = 0; i < items; ++i) CHECK_EQ(results[i], i + i % 3);
  sycl::free(results, queue);
}

void short_loops(sycl::queue &queue) {
  changes_alike<unsigned>(queue, [](unsigned *own, unsigned item) {
    unsigned sum = item, last = 0;
    for (unsigned at = 0; at < item % 23; ++at) sum = sum * 3 + (last = own[at]);
    for (unsigned at = 0; at < std::min(item % 9, 5U); ++at) own[at + 1] += own[at] ^ sum;
    own[30] = last;
  });
}

} // namespace

int main() {
  sycl::queue queue;
  agrees_with_host<tally<unsigned, 4>>(queue);
  agrees_with_host<tally<float, 3>>(queue);
  agrees_with_host<tally<unsigned char, 7>>(queue);
  agrees_with_host<tally<std::uint64_t, 2>>(queue);
  agrees_with_host<swap_rows>(queue);
  agrees_with_host<choose_records>(queue);
  agrees_with_host<swap_arrays>(queue);
  agrees_with_host<mixed_members>(queue);
  agrees_with_host<words_as_bytes>(queue);
  agrees_with_host<complement>(queue);
  copies<std::uint8_t>(queue);
  copies<std::uint32_t>(queue);
  copies<std::uint64_t>(queue);
  short_loops(queue);
  members_as_array(queue);
}
