// The bandwidth of reading alone, from several places at once.
#include "support/sycl_session.hpp"

#include "limits/stream.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stream_of_words problem(session.size());
  const int part = problem.n / stream_of_words::parts;
  const unsigned *words = session.upload(problem.words);
  unsigned *match = session.upload(std::vector<unsigned>{0});

  session.measure({problem.bytes(), 0}, [&] {
    session.queue.parallel_for(bench::covering(part, 256), [=](sycl::nd_item<1> item) {
      stream_of_words::search(words, part, item.get_global_id(0), match);
    });
  });
  stream_of_words::check_match(session.download(match, 1));
}
