// What each MPI function reads and writes. An argument that the standard calls insignificant, such
// as a leaf's receive buffer in MPI_Gather, may be garbage and is never looked at.
#pragma once

#include "runtime/checker/mpi/datatypes.hpp"

#include <span>

namespace sheaf::checker::mpi {

struct footprint {
  std::vector<span> reads, writes;
  /// These bytes get values, but when, or exactly which of them, cannot be told.
  std::vector<span> defines;
};

/// Functions of one form have their first arguments in common.
enum class form {
  no_buffer,
  send,
  receive,
  matched_receive,
  send_and_receive,
  send_and_replace,
  broadcast,
  gather,
  gather_varied,
  scatter,
  scatter_varied,
  gather_to_all,
  gather_to_all_varied,
  all_to_all,
  all_to_all_varied,
  all_to_all_typed,
  neighbour_gather,
  neighbour_gather_varied,
  neighbour_exchange,
  neighbour_exchange_varied,
  neighbour_exchange_typed,
  reduce,
  reduce_to_all,
  exclusive_scan,
  reduce_and_scatter,
  reduce_and_scatter_varied,
  fetch_and_accumulate,
  fetch_and_operate,
  compare_and_swap,
  create_window,
  attach_to_window,
  read_file,
  read_file_at,
  write_file,
  write_file_at,
  pack,
  unpack
};

footprint footprint_of(const dialect &mpi, form shape, std::span<const word> arguments);

} // namespace sheaf::checker::mpi
