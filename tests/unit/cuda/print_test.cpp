// Kernels' printf. Host threads stand in for work-items, and run the device's own code.
#include "tests/unit/cuda/fixture.hpp"

#include "devicelib/print_record.hpp"

#include <bit>
#include <sstream>
#include <thread>

namespace sheaf::test {
namespace {

void yield(std::uint64_t) { std::this_thread::yield(); }

template <class T> std::uint64_t word_of(T value) {
  if constexpr (std::is_integral_v<T>)
    return value;
  else
    return std::bit_cast<std::uint64_t>(value);
}

template <class... Arguments> void print(const char *format, Arguments... arguments) {
  const std::uint64_t words[] = {word_of(arguments)..., 0};
  printing::record_writer<yield>::write(control().channel, {format, words, sizeof...(arguments)});
}

class cuda_printing : public cuda_test {
protected:
  /// What has been printed when a wait for a kernel that runs `body` returns or throws.
  std::string output_of(const std::function<void()> &body, status outcome = status::success) {
    const auto code = gpu().load(source.descriptor);
    control().run_kernel = [&](const auto &) { return body(), outcome; };
    testing::internal::CaptureStdout();
    stream().launch(launch_of(*code, {1, 1, 1}));
    if (outcome == status::success)
      stream().synchronize();
    else
      EXPECT_THROW(stream().synchronize(), backend::error);
    return testing::internal::GetCapturedStdout();
  }

  template <class... Arguments> void expect_as_in_c(const char *format, Arguments... arguments) {
    char wanted[1024];
    std::snprintf(wanted, sizeof wanted, format, arguments...);
    EXPECT_EQ(output_of([&] { print(format, arguments...); }), wanted);
  }

  const described_kernel source{"k", abi::kernel_kind::range, ptx_with("[8]", 0, abi::ptx_prints)};
};

TEST_F(cuda_printing, formats_as_c_does) {
  expect_as_in_c("%d %5u %-4hhd|%hx %zu %lld %c 100%%", -1, 7, 300, 70000, SIZE_MAX, INT64_MIN,
                 'x');
  expect_as_in_c("%*d|%-*.*f|%.*e %0*d %a %300g", -4, 1, 9, 2, 3.14159, -1, 0.5, 0, 3, 1.0, 2.0);
  const char unterminated[] = {'a', 'b', 'c'};
  expect_as_in_c("%s|%8s|%.3s|%.*s %p", "", "right", unterminated, 2, unterminated, &source);
  EXPECT_EQ(output_of([] { print("%n %d %s %", &errno, 1); }), "%n 1 (null) %");
}

TEST_F(cuda_printing, loses_nothing_however_much_is_printed) {
  constexpr int items = 4, lines = 10'000;
  const std::string vast(2 * sizeof(abi::print_ring), 'x'), padding(200, ' ');
  std::istringstream text(output_of([&] {
    std::vector<std::jthread> all;
    all.reserve(items);
    for (int item = 0; item < items; ++item)
      all.emplace_back([&, item] {
        for (int line = 0; line < lines; ++line)
          print("%d %d%.*s %s\n", item, line, line % 200, padding.c_str(),
                line == 77 ? vast.c_str() : "y");
      });
  }));
  std::vector<int> counts(items);
  std::string word;
  for (int item = 0, line = 0; text >> item >> line >> word;) {
    ASSERT_EQ(line, counts.at(item)++);
    ASSERT_TRUE(word == (line == 77 ? vast : "y"));
  }
  EXPECT_EQ(counts, std::vector(items, lines));
}

TEST_F(cuda_printing, survives_a_fault_that_cuts_another_record_short) {
  expect_idle = false;
  const auto body = [] {
    std::atomic_ref(control().channel.counts->claimed) += 2;
    print("last words\n");
  };
  EXPECT_EQ(output_of(body, status::assert_failed), "last words\n");
}

} // namespace
} // namespace sheaf::test
