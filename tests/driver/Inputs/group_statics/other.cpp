#include "shared.hpp"

work_group_static<int> common;
static work_group_static<int> hidden;

void store_elsewhere() {
  common = 1;
  of_the_program() = 2;
  of_this_file() = -1;
  hidden = -1;
}
