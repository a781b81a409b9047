// The bandwidth of the implementation's own copy, counting what is read and what is written.
#include "support/sycl_session.hpp"

#include "limits/stream.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stream_of_words problem(session.size());
  const unsigned *from = session.upload(problem.words);
  auto *to = session.output<unsigned>(problem.n);

  session.measure({2.0 * problem.bytes(), 0}, [&] { session.queue.copy(from, to, problem.n); });
  problem.check_copy(session.download(to, problem.n));
}
