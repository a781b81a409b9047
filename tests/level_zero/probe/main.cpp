// level_zero_probe PART [SPIRV]: tests the test driver, as a plain Level Zero program.
#include "tests/level_zero/probe/session.hpp"

#include <fstream>
#include <iterator>

int main(int argc, char **argv) {
  const std::string part = argc > 1 ? argv[1] : "";
  if (argc > 2) {
    std::ifstream file(argv[2], std::ios::binary);
    probe::spirv.assign(std::istreambuf_iterator<char>(file), {});
  }
  if (part == "rules")
    probe::check_rules(argc > 2);
  else if (part == "behaviour")
    argc > 2 ? probe::check_kernels() : probe::check_behaviour();
  else if (part == "failures")
    probe::check_failures();
  else
    ZE(zeInit(0));
}
