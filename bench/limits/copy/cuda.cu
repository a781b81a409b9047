// The bandwidth of the implementation's own copy, counting what is read and what is written.
#include "support/cuda_session.cuh"

#include "limits/stream.hpp"

int main(int argc, char **argv) {
  bench::session session(argc, argv);
  const stream_of_words problem(session.size());
  const unsigned *from = session.upload(problem.words);
  auto *to = session.output<unsigned>(problem.n);

  session.measure({2.0 * problem.bytes(), 0}, [&] {
    cudaMemcpyAsync(to, from, problem.n * sizeof(unsigned), cudaMemcpyDeviceToDevice,
                    session.stream);
  });
  problem.check_copy(session.download(to, problem.n));
}
