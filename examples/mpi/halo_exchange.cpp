// Heat spreads over a grid whose edges wrap round. Each MPI rank holds one tile on a device of its
// own, and trades the tile's edges with its neighbours while a kernel updates the inside.
//
//   OMPI_CXX=sheaf++ mpicxx -fsycl halo_exchange.cpp -o halo && mpirun -n 4 ./halo
#include <sycl/sycl.hpp>

#include <mpi.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

namespace {

constexpr std::array<int, 2> grid_size{250, 331};
constexpr int steps = 40;

/// A rectangle of a tile's cells. Row 0 and column 0 are halo, as are the last of each.
struct region {
  int row, column, rows, columns;
};

/// The cells that go to one neighbour, and those that come from it. MPI sees only host memory.
struct side {
  region edge, halo;
  int neighbour;
  float *outgoing = nullptr, *incoming = nullptr;
};

/// The ranks of one machine share out the devices that are like the default one.
sycl::device device_of_this_rank() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int rank = 0;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  return devices[rank % devices.size()];
}

class tile {
public:
  tile(MPI_Comm ranks, const sycl::device &device)
      : ranks(ranks), compute(device, sycl::property::queue::in_order()),
        transfer(compute.get_context(), device, sycl::property::queue::in_order()) {
    std::array<int, 2> counts{}, wraps{}, place{}, before{}, after{};
    MPI_Cart_get(ranks, 2, counts.data(), wraps.data(), place.data());
    for (const int axis : {0, 1}) {
      first[axis] = grid_size[axis] * place[axis] / counts[axis];
      size[axis] = grid_size[axis] * (place[axis] + 1) / counts[axis] - first[axis];
      MPI_Cart_shift(ranks, axis, 1, &before[axis], &after[axis]);
    }
    const auto [rows, columns] = size;
    // Opposite sides differ in the lowest bit of their index.
    sides = {side{{1, 1, 1, columns}, {0, 1, 1, columns}, before[0]},
             side{{rows, 1, 1, columns}, {rows + 1, 1, 1, columns}, after[0]},
             side{{1, 1, rows, 1}, {1, 0, rows, 1}, before[1]},
             side{{1, columns, rows, 1}, {1, columns + 1, rows, 1}, after[1]}};
    for (side &each : sides) {
      each.outgoing = sycl::malloc_host<float>(cells_in(each.edge), transfer);
      each.incoming = sycl::malloc_host<float>(cells_in(each.halo), transfer);
    }
    pitch = columns + 2;
    now = sycl::malloc_device<float>(pitch * (rows + 2), compute);
    next = sycl::malloc_device<float>(pitch * (rows + 2), compute);
    compute.parallel_for(sycl::range<2>(rows, columns), [to = now + pitch + 1, pitch = pitch,
                                                         first = first](sycl::id<2> at) {
      to[at[0] * pitch + at[1]] = (first[0] + at[0]) * (first[1] + at[1]) % 101;
    });
  }
  tile(const tile &) = delete;
  tile &operator=(const tile &) = delete;
  ~tile() {
    for (const side &each : sides)
      for (float *memory : {each.outgoing, each.incoming}) sycl::free(memory, transfer);
    for (float *memory : {now, next}) sycl::free(memory, compute);
  }

  void step() {
    compute.wait_and_throw();
    update({2, 2, size[0] - 2, size[1] - 2});
    // The inside needs no halo, so its kernel runs during the exchange.
    const sycl::event arrived = exchange_halos();
    for (const side &each : sides) update(each.edge, arrived);
    std::swap(now, next);
  }

  /// Depends on every bit of every cell, and adds up to the same however the grid is divided.
  std::uint64_t checksum() {
    std::vector<float> cells(cells_in({1, 1, size[0], size[1]}));
    compute.wait_and_throw();
    download({1, 1, size[0], size[1]}, cells.data()).wait_and_throw();
    std::uint64_t sum = 0;
    for (int row = 0; row < size[0]; ++row)
      for (int column = 0; column < size[1]; ++column) {
        const std::uint64_t index = (first[0] + row) * grid_size[1] + first[1] + column;
        sum += (2 * index + 1) * sycl::bit_cast<std::uint32_t>(cells[row * size[1] + column]);
      }
    return sum;
  }

private:
  static int cells_in(const region &part) { return part.rows * part.columns; }
  std::size_t offset_of(const region &part) const { return part.row * pitch + part.column; }

  sycl::event download(const region &part, float *to) {
    return transfer.ext_oneapi_copy2d(now + offset_of(part), pitch, to, part.columns, part.columns,
                                      part.rows);
  }

  sycl::event upload(const float *from, const region &part) {
    return transfer.ext_oneapi_copy2d(from, part.columns, now + offset_of(part), pitch,
                                      part.columns, part.rows);
  }

  sycl::event exchange_halos() {
    std::array<MPI_Request, 8> requests{};
    for (int index = 0; index < 4; ++index) {
      const side &each = sides[index];
      MPI_Irecv(each.incoming, cells_in(each.halo), MPI_FLOAT, each.neighbour, index ^ 1, ranks,
                &requests[index]);
      download(each.edge, each.outgoing).wait_and_throw();
      MPI_Isend(each.outgoing, cells_in(each.edge), MPI_FLOAT, each.neighbour, index, ranks,
                &requests[4 + index]);
    }
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
    sycl::event last;
    for (const side &each : sides) last = upload(each.incoming, each.halo);
    return last;
  }

  void update(const region &part, const sycl::event &after = {}) {
    const float *from = now + offset_of(part);
    float *to = next + offset_of(part);
    const std::ptrdiff_t down = pitch;
    compute.parallel_for(sycl::range<2>(part.rows, part.columns), after, [=](sycl::id<2> at) {
      const std::ptrdiff_t i = at[0] * down + at[1];
      to[i] = 0.25F * ((from[i - 1] + from[i + 1]) + (from[i - down] + from[i + down]));
    });
  }

  MPI_Comm ranks;
  sycl::queue compute, transfer;
  std::array<int, 2> first{}, size{};
  std::array<side, 4> sides{};
  std::size_t pitch = 0;
  float *now = nullptr, *next = nullptr;
};

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int count = 0, rank = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::array<int, 2> counts{}, wraps{1, 1};
  MPI_Dims_create(count, 2, counts.data());
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, counts.data(), wraps.data(), 0, &ranks);

  tile own(ranks, device_of_this_rank());
  for (int step = 0; step < steps; ++step) own.step();

  const std::uint64_t part = own.checksum();
  std::uint64_t whole = 0;
  MPI_Reduce(&part, &whole, 1, MPI_UINT64_T, MPI_SUM, 0, ranks);
  if (rank == 0)
    std::printf("%d x %d tiles, checksum %llu\n", counts[0], counts[1],
                static_cast<unsigned long long>(whole));
  MPI_Finalize();
}
