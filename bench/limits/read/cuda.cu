// The bandwidth of reading alone, from several places at once.
#include "support/cuda_session.cuh"

#include "limits/stream.hpp"

__global__ void search(const unsigned *__restrict__ words, int part, unsigned *match) {
  stream_of_words::search(words, part, blockIdx.x * blockDim.x + threadIdx.x, match);
}

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stream_of_words problem(session.size());
  const int part = problem.n / stream_of_words::parts;
  const unsigned *words = session.upload(problem.words);
  unsigned *match = session.upload(std::vector<unsigned>{0});

  session.measure({problem.bytes(), 0},
                  [&] { search<<<part / 256, 256, 0, session.stream>>>(words, part, match); });
  stream_of_words::check_match(session.download(match, 1));
}
