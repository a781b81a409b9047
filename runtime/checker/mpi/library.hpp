// The MPI library that the program has loaded. The checker is built without MPI's header, so it
// knows the few constants that it needs for the two families of binary interfaces.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace sheaf::checker::mpi {

/// Any argument of an MPI function. The high half of one that is an `int` has no meaning.
using word = std::uintptr_t;

template <class Element> const Element *array_at(word address) {
  return std::bit_cast<const Element *>(address);
}

struct dialect {
  /// Handles are pointers in Open MPI, and `int`s in MPICH and its descendants.
  std::size_t handle_bytes;
  word world, in_place;
  int no_process, root, c_order, cartesian, graph;
  /// The number of MPI_COMBINER_NAMED. The others follow it in the same order in both.
  int first_combiner;

  word handle_at(word array, std::size_t index) const {
    return handle_bytes == sizeof(word) ? array_at<word>(array)[index]
                                        : array_at<std::uint32_t>(array)[index];
  }
};

/// Null, after a warning, if the library belongs to neither family. MPI must be initialised.
const dialect *find_dialect();

/// The function that the program would have called without the checker: another tool's, or MPI's.
void *next_function(const char *name);

/// A name as a template's argument.
template <std::size_t Size> struct symbol {
  consteval symbol(const char (&name)[Size]) { __builtin_memcpy(text, name, Size); }
  char text[Size];
};

/// Calls the function `Name`, which follows the checker in the search order.
template <symbol Name, class... Arguments> int call(Arguments... arguments) {
  static auto *const function = reinterpret_cast<int (*)(Arguments...)>(next_function(Name.text));
  return function(arguments...);
}

/// The `int` that the function `Name` stores through its last argument.
template <symbol Name, class... Arguments> int ask(Arguments... arguments) {
  int answer = 0;
  call<Name>(arguments..., &answer);
  return answer;
}

} // namespace sheaf::checker::mpi
