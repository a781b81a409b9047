#include "side.hpp"

int main() {
  std::printf("kernel %d, host %d\n", in_kernel([] { return side(); }), side());
}
