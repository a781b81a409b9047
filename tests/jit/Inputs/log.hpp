// Lets a test follow its own SHEAF_LOWERING_LOG, which must be the file `log`.
#pragma once

#include <fstream>
#include <string>

/// How many of the kernel's lines hold `text`.
inline int logged(const std::string &kernel, const char *text) {
  std::ifstream log("log");
  int found = 0;
  for (std::string line; std::getline(log, line);)
    found += line.find('\'' + kernel + '\'') != line.npos && line.find(text) != line.npos;
  return found;
}
