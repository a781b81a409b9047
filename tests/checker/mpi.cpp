// The checker knows the exact bytes of each MPI call, and reports a missing wait at the call's
// line.
// REQUIRES: mpicxx.openmpi
// RUN: env OMPI_CXX=sheaf++ mpicxx.openmpi -fsycl -fsanitize=sycl -O0 -DOMPI_SKIP_MPICXX %s -o %t
// RUN: %mpirun -n 2 %t fixed 2>&1 | count 0
// RUN: rm -f %t.sarif* && not env SHEAF_CHECK_SARIF=%t.sarif %mpirun -n 2 %t faulty 2> %t.log
// RUN: %python %S/Inputs/judge_mpi.py %s %t.log
// RUN: grep -q 'rank 0: MPI_Gather writes' %t.sarif && grep -q 'rank 1: MPI_Scatter writes' %t.sarif.rank1
#include <sycl/sycl.hpp>

#include <mpi.h>

#include <array>
#include <functional>
#include <string>

namespace {

constexpr int cells = 64;
bool is_fixed;
int rank, other;

sycl::queue &queue() {
  static sycl::queue only;
  return only;
}

template <class Use> void with_arrays(const Use &use) {
  int *const in = sycl::malloc_device<int>(cells, queue());
  int *const out = sycl::malloc_device<int>(cells, queue());
  queue().fill(in, 1, cells).wait();
  use(in, out);
  queue().wait();
  for (int *each : {in, out}) sycl::free(each, queue());
}

/// `call` sends from its first array and receives in its second.
void try_call(const std::function<void(int *, int *)> &call) {
  if (!is_fixed)
    return with_arrays([&](int *in, int *out) {
      queue().fill(in, 1, cells);
      queue().fill(out, 1, cells);
      call(in, out);
    });

  // MPI itself shows which cells it writes. A kernel may write the others meanwhile, and may read
  // these afterwards.
  std::array<int, cells> ones{}, got{};
  ones.fill(1);
  call(ones.data(), got.data());
  with_arrays([&](int *in, int *out) {
    const auto for_cells = [&](bool received) {
      queue().parallel_for(cells, [=](std::size_t at) {
        if ((got[at] != 0) == received) out[at] = received ? out[at] + 1 : 0;
      });
    };
    for_cells(false);
    call(in, out);
    for_cells(true);
  });
}

// `reads` and `writes` say what the checker must report at that line, in one rank or another.
#define TRY(...) try_call([&]([[maybe_unused]] int *in, [[maybe_unused]] int *out) { __VA_ARGS__; })
#define WORLD MPI_COMM_WORLD
#define ALL MPI_STATUSES_IGNORE

// clang-format off
void collectives() {
  const int counts[] = {2, 2}, places[] = {9, 3}, bytes[] = {36, 12};
  const MPI_Datatype types[] = {MPI_INT, MPI_INT};
  MPI_Request request = MPI_REQUEST_NULL;
  TRY(MPI_Bcast(rank == 0 ? in : out, 3, MPI_INT, 0, WORLD)); // reads writes
  TRY(MPI_Gather(in, 2, MPI_INT, out, 2, rank == 0 ? MPI_INT : MPI_DATATYPE_NULL, 0, WORLD)); // reads writes
  TRY(MPI_Gather(rank == 0 ? MPI_IN_PLACE : in, 2, MPI_INT, out, 2, MPI_INT, 0, WORLD)); // reads writes
  TRY(MPI_Gatherv(in, 2, MPI_INT, out, rank == 1 ? counts : nullptr, places, MPI_INT, 1, WORLD)); // reads writes
  TRY(MPI_Scatter(in, 2, MPI_INT, out, 2, MPI_INT, 0, WORLD)); // reads writes
  TRY(MPI_Scatterv(in, counts, places, MPI_INT, out, 2, MPI_INT, 1, WORLD)); // reads writes
  TRY(MPI_Allgather(in, 2, MPI_INT, out, 2, MPI_INT, WORLD)); // reads writes
  TRY(MPI_Allgatherv(in, 2, MPI_INT, out, counts, places, MPI_INT, WORLD)); // reads writes
  TRY(MPI_Alltoall(in, 2, MPI_INT, out, 2, MPI_INT, WORLD)); // reads writes
  TRY(MPI_Alltoallv(in, counts, places, MPI_INT, out, counts, places, MPI_INT, WORLD)); // reads writes
  TRY(MPI_Alltoallw(in, counts, bytes, types, out, counts, bytes, types, WORLD)); // reads writes
  TRY(MPI_Reduce(in, out, 3, MPI_INT, MPI_SUM, 1, WORLD)); // reads writes
  TRY(MPI_Allreduce(in, out, 3, MPI_INT, MPI_SUM, WORLD)); // reads writes
  TRY(MPI_Allreduce(MPI_IN_PLACE, in, 3, MPI_INT, MPI_SUM, WORLD)); // reads
  TRY(MPI_Scan(in, out, 3, MPI_INT, MPI_SUM, WORLD)); // reads writes
  TRY(MPI_Exscan(in, out, 3, MPI_INT, MPI_SUM, WORLD)); // reads writes
  TRY(MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, WORLD)); // reads writes
  TRY(MPI_Reduce_scatter_block(in, out, 2, MPI_INT, MPI_SUM, WORLD)); // reads writes
  TRY(MPI_Iallreduce(in, out, 3, MPI_INT, MPI_SUM, WORLD, &request); MPI_Waitall(1, &request, ALL)); // reads writes

  MPI_Comm line = MPI_COMM_NULL, bridge = MPI_COMM_NULL;
  const int length = 2, wraps = 0;
  MPI_Cart_create(WORLD, 1, &length, &wraps, 0, &line);
  TRY(MPI_Neighbor_allgather(in, 2, MPI_INT, out, 2, MPI_INT, line)); // reads writes
  TRY(MPI_Neighbor_alltoallv(in, counts, places, MPI_INT, out, counts, places, MPI_INT, line)); // reads writes
  MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, other, 0, &bridge);
  TRY(MPI_Gather(in, 2, MPI_INT, out, 2, MPI_INT, rank == 0 ? MPI_ROOT : 0, bridge)); // reads writes
}

void point_to_point() {
  TRY(MPI_Sendrecv(in, 4, MPI_INT, MPI_PROC_NULL, 0, out, 4, MPI_INT, MPI_PROC_NULL, 0, WORLD, ALL));
  TRY(rank == 0 ? MPI_Send(in, 4, MPI_INT, 1, 0, WORLD) : MPI_Recv(out, 4, MPI_INT, 0, 0, WORLD, ALL)); // reads writes
  std::array<MPI_Request, 2> both{};
  int done = 0;
  std::array<int, 2> which{};
  const std::function<void()> ways_to_complete[] = {
      [&] { for (MPI_Request &each : both) MPI_Wait(&each, ALL); },
      [&] { do MPI_Testall(2, both.data(), &done, ALL); while (!done); },
      [&] { do MPI_Waitany(2, both.data(), &done, ALL); while (done != MPI_UNDEFINED); },
      [&] { do MPI_Testsome(2, both.data(), &done, which.data(), ALL); while (done != MPI_UNDEFINED); }};
  for (const auto &complete : ways_to_complete)
    try_call([&](int *in, int *out) {
      MPI_Irecv(out, 4, MPI_INT, other, 0, WORLD, &both[0]); // writes
      MPI_Isend(in, 4, MPI_INT, other, 0, WORLD, &both[1]); // reads
      complete();
    });
  try_call([&](int *in, int *out) {
    MPI_Recv_init(out, 4, MPI_INT, other, 0, WORLD, &both[0]);
    MPI_Send_init(in, 4, MPI_INT, other, 0, WORLD, &both[1]);
    MPI_Startall(2, both.data()); // reads writes
    MPI_Waitall(2, both.data(), ALL);
    for (MPI_Request &each : both) MPI_Request_free(&each);
  });
}

void datatypes() {
  const int lengths[] = {1, 2}, places[] = {7, 2}, sizes[] = {4, 3, 5}, part[] = {2, 2, 3}, from[] = {1, 0, 1};
  const MPI_Aint bytes[] = {40, 4};
  std::array<MPI_Datatype, 10> made{};
  MPI_Type_vector(3, 2, 5, MPI_INT, &made[0]);
  MPI_Type_create_hvector(2, 1, 64, made[0], &made[1]);
  MPI_Type_indexed(2, lengths, places, MPI_INT, &made[2]);
  MPI_Type_create_hindexed(2, lengths, bytes, MPI_INT, &made[3]);
  MPI_Type_create_indexed_block(2, 2, places, MPI_INT, &made[4]);
  MPI_Type_create_subarray(3, sizes, part, from, MPI_ORDER_C, MPI_INT, &made[5]);
  MPI_Type_create_subarray(3, sizes, part, from, MPI_ORDER_FORTRAN, MPI_INT, &made[6]);
  MPI_Type_create_resized(MPI_INT, 0, 12, &made[7]);
  MPI_Type_contiguous(4, made[7], &made[8]);
  const MPI_Datatype members[] = {made[2], MPI_INT};
  MPI_Type_create_struct(2, lengths, bytes, members, &made[9]);
  for (MPI_Datatype &type : made) {
    MPI_Type_commit(&type);
    TRY(MPI_Sendrecv(in, 1, type, other, 0, out, 1, type, other, 0, WORLD, ALL)); // reads writes
  }
}

void other_faults() {
  MPI_Request request = MPI_REQUEST_NULL;
  with_arrays([&](int *in, int *out) {
    MPI_Irecv(out, 4, MPI_INT, other, 0, WORLD, &request);
    MPI_Send(in, 4, MPI_INT, other, 0, WORLD);
    if (is_fixed) MPI_Wait(&request, ALL);
    queue().single_task([=] { in[9] = out[3]; }).wait(); // reads
    MPI_Wait(&request, ALL);
  });
  with_arrays([&](int *in, int *) {
    std::vector<int> staged(cells), total(cells);
    sycl::event copied = queue().copy(in, staged.data(), cells);
    if (is_fixed) copied.wait();
    MPI_Allreduce(staged.data(), total.data(), cells, MPI_INT, MPI_SUM, WORLD); // reads
    copied.wait();
  });
  with_arrays([&](int *in, int *out) {
    const sycl::event filled = queue().fill(in, 2, cells);
    queue().submit([&](sycl::handler &group) {
      if (is_fixed) group.depends_on(filled);
      group.host_task([=] { MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, WORLD); }); // reads
    });
  });
  with_arrays([&](int *in, int *out) {
    MPI_Allreduce(in + cells - (is_fixed ? 2 : 1), out, 2, MPI_INT, MPI_MAX, WORLD); // overruns
  });
}
// clang-format on

} // namespace

int main(int count, char **arguments) {
  int level = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_SERIALIZED, &level);
  is_fixed = std::string(arguments[1]) == "fixed";
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  collectives();
  point_to_point();
  datatypes();
  other_faults();
  MPI_Finalize();
}
