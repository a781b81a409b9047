// sycl::stream: its formats, what stays together, and when it appears.
#include "check.hpp"
#include "system.hpp"

#include <set>

namespace {

/// What has reached the descriptor by the time that the command's event is complete.
template <class Command> std::string output_of(sycl::queue &queue, const Command &command) {
  return test::output_during([&] {
    const sycl::event done = queue.submit(command);
    while (done.get_info<sycl::info::event::command_execution_status>() !=
           sycl::info::event_command_status::complete) {
    }
  });
}

void formats(sycl::queue &queue) {
  const std::string text = output_of(queue, [](sycl::handler &command) {
    const sycl::stream out(1024, 256, command);
    command.single_task([=] {
      out << "a string of several pieces " << 'c' << true << ' ' << -5 << ' ' << ~0ULL << ' '
          << static_cast<unsigned char>(200) << sycl::endl;
      out << sycl::hex << 255 << ' ' << sycl::showbase << -255 << ' ' << sycl::oct << 8 << ' '
          << sycl::dec << sycl::showpos << 8 << sycl::noshowpos << sycl::endl;
      out << 0.1F << ' ' << 1e20F << ' ' << sycl::setprecision(2) << sycl::fixed << 3.14159F << ' '
          << sycl::scientific << -1234.0F << ' ' << sycl::hexfloat << 3.0F << ' '
          << sycl::defaultfloat << -INFINITY << sycl::endl;
      out << sycl::setw(12) << 42 << "ten letters" << sycl::endl;
      out << sycl::int3(1, 2, 3) << ' ' << sycl::float2(0.5F, 2).swizzle<1, 0>() << ' '
          << sycl::id(4, 5) << ' ' << sycl::global_ptr<char>() << ' ' << sycl::nd_range<1>(4, 2);
    });
  });
  CHECK_EQ(text, "a string of several pieces ctrue -5 18446744073709551615 200\n"
                 "ff -0xff 010 +8\n"
                 "0.1 1e+20 3.14 -1.23e+03 0x1.8p+1 -inf\n"
                 "          42 ten letters\n"
                 "1, 2, 3 2, 0.5 {4, 5} 0x0 "
                 "nd_range(global_range: {4}, local_range: {2}, offset: {0})");
}

void write_half_a_line(sycl::stream out, int number) { out << number << ' '; }

/// A line is cut by a barrier, and passes through a copy of the stream.
void lines_stay_whole(sycl::queue &queue) {
  constexpr int items = 192;
  std::istringstream text(output_of(queue, [](sycl::handler &command) {
    const sycl::stream out(items * 8, 8, command);
    command.parallel_for(sycl::nd_range<1>(items, 64), [=](sycl::nd_item<1> own) {
      const int number = own.get_global_id(0);
      if (number % 2 != 0) out << sycl::hex;
      write_half_a_line(out, number);
      sycl::group_barrier(own.get_group());
      out << sycl::dec << number << sycl::endl;
    });
  }));
  std::set<int> seen;
  for (std::string first, second; text >> first >> second;) {
    const int number = std::stoi(second);
    CHECK_EQ(std::stoi(first, nullptr, number % 2 != 0 ? 16 : 10), number);
    CHECK(seen.insert(number).second);
  }
  CHECK_EQ(seen.size(), items);
}

void groups_write_once(sycl::queue &queue) {
  const std::string text = output_of(queue, [](sycl::handler &command) {
    const sycl::stream first(64, 8, command);
    const sycl::stream second(3, 8, command);
    CHECK(first != second && first == sycl::stream(first));
    command.parallel_for_work_group(sycl::range(1), sycl::range(4), [=](sycl::group<1> g) {
      first << '<' << sycl::flush;
      g.parallel_for_work_item([&](sycl::h_item<1>) { first << '-' << sycl::flush; });
      first << '>' << sycl::flush;
      for (int i = 0; i < 100; ++i) second << i;
    });
  });
  CHECK_EQ(text, "<---->012");
}

void misuse_is_refused(sycl::queue &queue) {
  std::optional<sycl::stream> stale;
  queue.submit([&](sycl::handler &command) { stale.emplace(16, 16, command); });
  const sycl::stream out = stale.value();
  CHECK_THROWS(sycl::errc::invalid, "only a kernel", out << 1);
  CHECK_THROWS(sycl::errc::kernel_argument, "does not require",
               queue.single_task([=] { out << 1; }));
}

} // namespace

int main() {
  sycl::queue queue;
  formats(queue);
  lines_stay_whole(queue);
  groups_write_once(queue);
  misuse_is_refused(queue);
}
