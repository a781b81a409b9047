// A program costs about the memory that it uses, and dense arrays still get huge pages.
// BUILD: -O1
// BACKENDS: native_cpu
// NOT ON x86_64-w64-mingw32: it reads /proc, and Windows has no transparent huge pages
// NOT ON aarch64-linux-gnu: QEMU ignores requests for huge pages
#include "check.hpp"
#include "gate.hpp"

#include <fstream>
#include <thread>

namespace {

constexpr std::size_t mib = 1 << 20;

std::string text_of(const char *path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

long mib_of(const char *path, const std::string &label) {
  const std::string text = text_of(path);
  return std::stol(text.substr(text.find(label) + label.size())) >> 10;
}

long resident() { return mib_of("/proc/self/status", "VmRSS:"); }
long peak() { return mib_of("/proc/self/status", "VmHWM:"); }

void use_temporary(sycl::queue &queue, bool host_writes_first) {
  sycl::buffer<char> temporary(16 * mib);
  if (host_writes_first) {
    const sycl::host_accessor all(temporary);
    std::fill(all.begin(), all.end(), 1);
  }
  queue.submit(
      [&](sycl::handler &group) { group.fill(sycl::accessor(temporary, group), char{2}); });
}

void dead_buffers_do_not_pile_up(sycl::queue &queue) {
  const long before = resident();
  for (int step = 0; step < 64; ++step) use_temporary(queue, step % 2 == 0);
  queue.wait();
  CHECK(peak() < before + 512);

  // No call follows the last kernel, so the memory has to go by itself.
  test::gate start(queue);
  for (int step = 0; step < 6; ++step) use_temporary(queue, true);
  CHECK(resident() > before + 64);
  start.open();
  while (resident() > before + 32) std::this_thread::yield();
}

void sparse_stores_take_small_pages(sycl::queue &queue) {
  constexpr std::size_t stores = 500, gap = 2 * mib;
  const long before = resident();
  char *const table = sycl::malloc_shared<char>(stores * gap, queue);
  queue.parallel_for(stores, [=](sycl::id<1> i) { table[i[0] * gap] = 1; });
  queue.parallel_for(stores * gap / 16, [=](sycl::id<1> i) {
    if (i[0] % (gap / 16) == 0) table[16 * i[0]] = 2;
  });
  queue.ext_oneapi_memset2d(table + gap / 2, gap, 1, 1, stores).wait();
  std::vector<char *> small(100);
  for (char *&each : small) *(each = sycl::malloc_host<char>(2 * gap, queue)) = 1;
  CHECK(resident() < before + 128);
  for (char *const each : small) sycl::free(each, queue);
  sycl::free(table, queue);
}

/// Whether the mapping that holds `address` asks for huge pages. The system need not have any free.
bool wants_huge_pages(const void *address) {
  std::istringstream maps(text_of("/proc/self/smaps"));
  bool is_inside = false;
  for (std::string line; std::getline(maps, line);) {
    if (void *first = nullptr, *last = nullptr;
        std::sscanf(line.c_str(), "%p-%p", &first, &last) == 2)
      is_inside = first <= address && address < last;
    if (is_inside && line.rfind("VmFlags:", 0) == 0) return line.find(" hg") != line.npos;
  }
  return false;
}

void dense_arrays_get_huge_pages(sycl::queue &queue) {
  const std::string choices = text_of("/sys/kernel/mm/transparent_hugepage/enabled");
  if (choices.empty() || choices.find("[never]") != choices.npos) return;
  constexpr std::size_t bytes = 128 * mib;
  char *const filled = sycl::malloc_shared<char>(bytes, queue);
  char *const written = sycl::malloc_shared<char>(bytes, queue);
  CHECK(!wants_huge_pages(filled + bytes / 2));
  queue.memset(filled, 1, bytes).wait();
  CHECK(wants_huge_pages(filled + bytes / 2));

  std::memset(written, 1, bytes / 16);
  while (!wants_huge_pages(written + bytes / 32)) std::this_thread::yield();
  CHECK(!wants_huge_pages(written + bytes * 3 / 4));

  queue.parallel_for(bytes / 32,
                     [first = written + bytes * 3 / 4](sycl::id<1> i) { first[i] = 1; });
  CHECK(wants_huge_pages(written + bytes * 25 / 32));
  queue.wait();
  sycl::free(filled, queue);
  sycl::free(written, queue);
}

} // namespace

int main() {
  if (test::is_checked) {
    std::puts("the checker has an allocator of its own");
    return 77;
  }
  sycl::queue queue(sycl::property::queue::in_order{});
  if (queue.get_backend() != sycl::backend::ext_oneapi_native_cpu) return 77;
  dead_buffers_do_not_pile_up(queue);
  sparse_stores_take_small_pages(queue);
  dense_arrays_get_huge_pages(queue);
}
