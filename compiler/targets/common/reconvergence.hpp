// Makes a sub-group's work-items wait for each other where those that run in step would come
// together again. Neither scalar code nor NVIDIA's threads do so by themselves.
//
//   if (id < n) slots[id] = part[id];
//                                               <- a barrier is added
//   if (id + 1 < n) slots[id] += slots[id + 1];
//   sub_group_barrier();
//
// Code such as Kokkos's reductions leaves that barrier out, and work-item 0 would read its
// neighbour's slot too early. A barrier is safe in any block that runs exactly when the program's
// own barrier does.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace sheaf::targets {

void add_reconvergence(llvm::Function &kernel);

} // namespace sheaf::targets
