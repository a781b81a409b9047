// Finds the exact bytes of a message. A halo's column lies between cells that a kernel is writing,
// so its first and last byte would not do.
#pragma once

#include "runtime/checker/mpi/library.hpp"

#include <vector>

namespace sheaf::checker::mpi {

struct span {
  /// An address, or an offset that may have wrapped below zero.
  word first;
  std::size_t bytes;
};

struct datatype {
  datatype(const dialect &mpi, word handle);

  /// Adds the bytes of `count` elements that start at `first`.
  void add_to(std::vector<span> &all, word first, std::int64_t count) const;

  /// Of one element, from its start.
  std::vector<span> spans;
  /// From one element to the next.
  std::int64_t extent = 0;
  /// The bytes that hold data.
  std::int64_t size = 0;
  /// False if `spans` has gaps filled in, for want of knowledge of the type's constructor.
  bool is_exact = true;
};

} // namespace sheaf::checker::mpi
