// Stands in for MPI's functions, as its profiling interface allows, so calls from libraries that
// are not checked are seen too. Every argument of theirs travels as one word, which lets one
// definition serve all MPI libraries.
#include "runtime/checker/faults.hpp"
#include "runtime/checker/mpi/messages.hpp"
#include "runtime/checker/operations.hpp"
#include "runtime/checker/threads.hpp"

#include <array>
#include <cstdarg>
#include <functional>
#include <tuple>

namespace sheaf::checker::mpi {
namespace {

/// MPI calls its own functions, and the user's reductions on the message's bytes.
class inside_mpi {
public:
  explicit inside_mpi(host_thread &thread) : m_thread(thread) { thread.is_muted = true; }
  inside_mpi(const inside_mpi &) = delete;
  inside_mpi &operator=(const inside_mpi &) = delete;
  ~inside_mpi() { m_thread.is_muted = false; }

private:
  host_thread &m_thread;
  inside_checker m_outside{false};
};

struct invocation {
  int proceed() const {
    const inside_mpi muted(host_thread::current());
    return real();
  }

  int number(std::size_t position) const { return static_cast<int>(arguments[position]); }
  const int *numbers(std::size_t position) const { return array_at<int>(arguments[position]); }

  const dialect &mpi;
  const char *name;
  std::span<const word> arguments;
  const std::function<int()> &real;
};

constexpr int success = 0;

template <form Shape> int blocks(const invocation &now) {
  const epoch step = start_message(now.name, footprint_of(now.mpi, Shape, now.arguments), true);
  const int status = now.proceed();
  complete_message(step);
  return status;
}

/// The last argument points to the request.
template <form Shape> int starts(const invocation &now) {
  const epoch step = start_message(now.name, footprint_of(now.mpi, Shape, now.arguments), false);
  const int status = now.proceed();
  if (status == success)
    add_request(now.mpi.handle_at(now.arguments.back(), 0), step);
  else
    complete_message(step);
  return status;
}

template <form Shape> int prepares(const invocation &now) {
  const int status = now.proceed();
  if (status == success)
    add_persistent_request(now.mpi.handle_at(now.arguments.back(), 0), now.name,
                           footprint_of(now.mpi, Shape, now.arguments));
  return status;
}

/// The first argument points to a request, or counts those that the second points to. They are
/// looked up before the call, after which another thread may be given their handles.
std::vector<request_list> requests_of(const invocation &now, bool is_array) {
  const word first = now.arguments[is_array ? 1 : 0];
  std::vector<request_list> found;
  for (int at = 0; first != 0 && at < (is_array ? now.number(0) : 1); ++at)
    found.push_back(requests_with(now.mpi.handle_at(first, at)));
  return found;
}

template <bool IsArray> int restarts(const invocation &now) {
  std::ranges::for_each(requests_of(now, IsArray), start_requests);
  return now.proceed();
}

/// For MPI_Test and its like, `Flag` is the position of the answer. A failure may leave it unset,
/// and taking the requests for complete invents no fault.
template <bool IsArray, int Flag = 0> int completes_all(const invocation &now) {
  const std::vector<request_list> all = requests_of(now, IsArray);
  const int status = now.proceed();
  if (Flag == 0 || status != success || *now.numbers(Flag) != 0)
    std::ranges::for_each(all, complete_requests);
  return status;
}

/// The third argument gets an index, or else the number of indices that the fourth gets.
template <bool IsList> int completes_some(const invocation &now) {
  const std::vector<request_list> all = requests_of(now, true);
  const int status = now.proceed();
  if (status != success) {
    std::ranges::for_each(all, complete_requests);
    return status;
  }
  for (int at = 0; at < (IsList ? *now.numbers(2) : 1); ++at)
    if (const std::size_t index = now.numbers(IsList ? 3 : 2)[at]; index < all.size())
      complete_requests(all[index]);
  return status;
}

int peeks(const invocation &now) {
  const request_list asked =
      requests_with(now.mpi.handle_at(reinterpret_cast<word>(now.arguments.data()), 0));
  const int status = now.proceed();
  if (status == success && *now.numbers(1) != 0) complete_requests(asked);
  return status;
}

int frees(const invocation &now) {
  std::ranges::for_each(requests_of(now, false), free_requests);
  return now.proceed();
}

/// Once one rank has ended with a fault's status, the launcher kills the others. So each rank
/// reports all that it can before any may end.
void report_all() {
  if (const inside_checker inside; host_thread *const self = host_thread::current_if_any()) {
    self->flush();
    if (!are_commands_under_way()) report_suspects();
  }
}

template <symbol Name, std::size_t Count>
int intercept(int (*handle)(const invocation &), word first, std::va_list rest) {
  std::array<word, Count> arguments{first};
  for (word &each : std::span(arguments).subspan(1)) each = va_arg(rest, word);
  const std::function<int()> real = [&] {
    return std::apply([](auto... words) { return call<Name>(words...); }, arguments);
  };
  if (inside_checker::is_set()) return real();
  const inside_checker inside;
  const dialect *const mpi = host_thread::current().is_muted ? nullptr : find_dialect();
  if (mpi) return handle({*mpi, Name.text, arguments, real});
  const inside_checker outside(false);
  return real();
}

} // namespace
} // namespace sheaf::checker::mpi

using namespace sheaf::checker::mpi;

#define SHEAF_MPI(name, count, ...)                                                                \
  int name(word first, ...) {                                                                      \
    std::va_list rest;                                                                             \
    va_start(rest, first);                                                                         \
    const int status = intercept<#name, count>(__VA_ARGS__, first, rest);                          \
    va_end(rest);                                                                                  \
    return status;                                                                                 \
  }
#define SHEAF_BLOCKS(name, count, shape) SHEAF_MPI(name, count, blocks<form::shape>)
#define SHEAF_STARTS(name, count, shape) SHEAF_MPI(name, count, starts<form::shape>)
#define SHEAF_PREPARES(name, count, shape) SHEAF_MPI(name, count, prepares<form::shape>)
#define SHEAF_COLLECTIVE(blocking, starting, count, shape)                                         \
  SHEAF_BLOCKS(blocking, count, shape) SHEAF_STARTS(starting, (count) + 1, shape)
#define SHEAF_FILE(action, count, shape)                                                           \
  SHEAF_BLOCKS(MPI_File_##action, count, shape) SHEAF_STARTS(MPI_File_i##action, count, shape)

#pragma GCC visibility push(default)
extern "C" {

SHEAF_BLOCKS(MPI_Send, 6, send)
SHEAF_BLOCKS(MPI_Bsend, 6, send)
SHEAF_BLOCKS(MPI_Ssend, 6, send)
SHEAF_BLOCKS(MPI_Rsend, 6, send)
SHEAF_BLOCKS(MPI_Recv, 7, receive)
SHEAF_BLOCKS(MPI_Mrecv, 5, matched_receive)
SHEAF_BLOCKS(MPI_Sendrecv, 12, send_and_receive)
SHEAF_BLOCKS(MPI_Sendrecv_replace, 9, send_and_replace)
SHEAF_STARTS(MPI_Isend, 7, send)
SHEAF_STARTS(MPI_Ibsend, 7, send)
SHEAF_STARTS(MPI_Issend, 7, send)
SHEAF_STARTS(MPI_Irsend, 7, send)
SHEAF_STARTS(MPI_Irecv, 7, receive)
SHEAF_STARTS(MPI_Imrecv, 5, matched_receive)
SHEAF_PREPARES(MPI_Send_init, 7, send)
SHEAF_PREPARES(MPI_Bsend_init, 7, send)
SHEAF_PREPARES(MPI_Ssend_init, 7, send)
SHEAF_PREPARES(MPI_Rsend_init, 7, send)
SHEAF_PREPARES(MPI_Recv_init, 7, receive)

SHEAF_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, 1, no_buffer)
SHEAF_COLLECTIVE(MPI_Bcast, MPI_Ibcast, 5, broadcast)
SHEAF_COLLECTIVE(MPI_Gather, MPI_Igather, 8, gather)
SHEAF_COLLECTIVE(MPI_Gatherv, MPI_Igatherv, 9, gather_varied)
SHEAF_COLLECTIVE(MPI_Scatter, MPI_Iscatter, 8, scatter)
SHEAF_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, 9, scatter_varied)
SHEAF_COLLECTIVE(MPI_Allgather, MPI_Iallgather, 7, gather_to_all)
SHEAF_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, 8, gather_to_all_varied)
SHEAF_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, 7, all_to_all)
SHEAF_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, 9, all_to_all_varied)
SHEAF_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, 9, all_to_all_typed)
SHEAF_COLLECTIVE(MPI_Reduce, MPI_Ireduce, 7, reduce)
SHEAF_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, 6, reduce_to_all)
SHEAF_COLLECTIVE(MPI_Scan, MPI_Iscan, 6, reduce_to_all)
SHEAF_COLLECTIVE(MPI_Exscan, MPI_Iexscan, 6, exclusive_scan)
SHEAF_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, 6, reduce_and_scatter)
SHEAF_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, 6, reduce_and_scatter_varied)
SHEAF_COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, 7, neighbour_gather)
SHEAF_COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, 8, neighbour_gather_varied)
SHEAF_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, 7, neighbour_exchange)
SHEAF_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, 9, neighbour_exchange_varied)
SHEAF_COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, 9, neighbour_exchange_typed)

// A one-sided operation without a request counts as complete at once.
SHEAF_BLOCKS(MPI_Put, 8, send)
SHEAF_BLOCKS(MPI_Accumulate, 9, send)
SHEAF_BLOCKS(MPI_Get, 8, receive)
SHEAF_BLOCKS(MPI_Get_accumulate, 12, fetch_and_accumulate)
SHEAF_BLOCKS(MPI_Fetch_and_op, 7, fetch_and_operate)
SHEAF_BLOCKS(MPI_Compare_and_swap, 7, compare_and_swap)
SHEAF_STARTS(MPI_Rput, 9, send)
SHEAF_STARTS(MPI_Raccumulate, 10, send)
SHEAF_STARTS(MPI_Rget, 9, receive)
SHEAF_STARTS(MPI_Rget_accumulate, 13, fetch_and_accumulate)
SHEAF_BLOCKS(MPI_Win_create, 6, create_window)
SHEAF_BLOCKS(MPI_Win_attach, 3, attach_to_window)

SHEAF_FILE(read, 5, read_file)
SHEAF_FILE(read_all, 5, read_file)
SHEAF_FILE(read_shared, 5, read_file)
SHEAF_BLOCKS(MPI_File_read_ordered, 5, read_file)
SHEAF_FILE(read_at, 6, read_file_at)
SHEAF_FILE(read_at_all, 6, read_file_at)
SHEAF_FILE(write, 5, write_file)
SHEAF_FILE(write_all, 5, write_file)
SHEAF_FILE(write_shared, 5, write_file)
SHEAF_BLOCKS(MPI_File_write_ordered, 5, write_file)
SHEAF_FILE(write_at, 6, write_file_at)
SHEAF_FILE(write_at_all, 6, write_file_at)

SHEAF_BLOCKS(MPI_Pack, 7, pack)
SHEAF_BLOCKS(MPI_Unpack, 7, unpack)
SHEAF_BLOCKS(MPI_Reduce_local, 5, reduce_to_all)

SHEAF_MPI(MPI_Start, 1, restarts<false>)
SHEAF_MPI(MPI_Startall, 2, restarts<true>)
SHEAF_MPI(MPI_Wait, 2, completes_all<false>)
SHEAF_MPI(MPI_Waitall, 3, completes_all<true>)
SHEAF_MPI(MPI_Test, 3, completes_all<false, 1>)
SHEAF_MPI(MPI_Testall, 4, completes_all<true, 2>)
SHEAF_MPI(MPI_Waitany, 4, completes_some<false>)
SHEAF_MPI(MPI_Testany, 5, completes_some<false>)
SHEAF_MPI(MPI_Waitsome, 5, completes_some<true>)
SHEAF_MPI(MPI_Testsome, 5, completes_some<true>)
SHEAF_MPI(MPI_Request_get_status, 3, peeks)
SHEAF_MPI(MPI_Request_free, 1, frees)

int MPI_Finalize() {
  report_all();
  return call<"MPI_Finalize">();
}

int MPI_Abort(word group, int status) {
  report_all();
  return call<"MPI_Abort">(group, status);
}

} // extern "C"
#pragma GCC visibility pop
