#include <cstdio>
import sides;

int main() {
  const int found = run([] { return inline_side(); });
  std::printf("kernel %d, host %d\n", found == own_kernel() ? found : -1, inline_side());
}
