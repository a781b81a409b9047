#include "runtime/checker/mpi/buffers.hpp"

#include <numeric>
#include <optional>

namespace sheaf::checker::mpi {
namespace {

enum class use { none, reads, writes };

/// How a buffer is divided into a block for each process.
enum class division {
  /// The buffer is followed by one count and a type.
  even,
  /// By counts, displacements and a type.
  varied,
  /// By counts, displacements in bytes and types.
  typed,
  /// The same, with displacements of MPI_Aint.
  typed_wide
};

/// The number of arguments that describe such a buffer.
constexpr int width_of(division kind) { return kind == division::even ? 3 : 4; }

struct neighbours {
  /// A Cartesian grid has MPI_PROC_NULL beyond its edges.
  std::vector<bool> sources, destinations;
};

/// Its functions name arguments by their positions.
class reader {
public:
  reader(const dialect &mpi, std::span<const word> arguments)
      : m_mpi(mpi), m_arguments(arguments) {}

  footprint run(form shape) && {
    using enum division;
    switch (shape) {
    case form::no_buffer: break;
    case form::send: point_to_point(use::reads, 0); break;
    case form::receive: point_to_point(use::writes, 0); break;
    case form::matched_receive: whole(use::writes, 0); break;
    case form::send_and_receive:
      point_to_point(use::reads, 0);
      point_to_point(use::writes, 5);
      break;
    case form::send_and_replace:
      point_to_point(use::reads, 0);
      if (number(5) != m_mpi.no_process) whole(use::writes, 0);
      break;
    case form::broadcast:
      whole(is_root(3) ? use::reads : is_leaf(3) ? use::writes : use::none, 0);
      break;
    case form::gather: gather(even); break;
    case form::gather_varied: gather(varied); break;
    case form::scatter: scatter(even); break;
    case form::scatter_varied: scatter(varied); break;
    case form::gather_to_all: gather_to_all(even); break;
    case form::gather_to_all_varied: gather_to_all(varied); break;
    case form::all_to_all: all_to_all(even); break;
    case form::all_to_all_varied: all_to_all(varied); break;
    case form::all_to_all_typed: all_to_all(typed); break;
    case form::neighbour_gather: neighbour_gather(even); break;
    case form::neighbour_gather_varied: neighbour_gather(varied); break;
    case form::neighbour_exchange: neighbour_exchange(even); break;
    case form::neighbour_exchange_varied: neighbour_exchange(varied); break;
    case form::neighbour_exchange_typed: neighbour_exchange(typed_wide); break;
    case form::reduce: reduce(is_leaf(5), is_root(5)); break;
    case form::reduce_to_all: reduce(true, true); break;
    case form::exclusive_scan: reduce(true, rank(5) != 0); break;
    case form::reduce_and_scatter:
      reduce_and_scatter(std::int64_t{number(2)} * own_group_size(5), number(2));
      break;
    case form::reduce_and_scatter_varied:
      reduce_and_scatter(std::reduce(numbers(2), numbers(2) + own_group_size(5), std::int64_t{0}),
                         numbers(2)[rank(5)]);
      break;
    // With MPI_NO_OP, the origin's buffer is insignificant.
    case form::fetch_and_accumulate: point_to_point(use::writes, 3); break;
    case form::fetch_and_operate: add(use::writes, at(1), 1, at(2)); break;
    case form::compare_and_swap: add(use::writes, at(2), 1, at(3)); break;
    case form::create_window: m_found.defines.push_back({at(0), at(1)}); break;
    case form::attach_to_window: m_found.defines.push_back({at(1), at(2)}); break;
    case form::read_file: whole(use::writes, 1); break;
    case form::read_file_at: whole(use::writes, 2); break;
    case form::write_file: whole(use::reads, 1); break;
    case form::write_file_at: whole(use::reads, 2); break;
    case form::pack: repack(use::reads, 0, m_found.writes, at(3) + *numbers(5)); break;
    case form::unpack: repack(use::writes, 3, m_found.reads, at(0) + *numbers(2)); break;
    }
    return std::move(m_found);
  }

private:
  word at(int position) const { return m_arguments[position]; }
  int number(int position) const { return static_cast<int>(at(position)); }
  const int *numbers(int position) const { return array_at<int>(at(position)); }
  bool is_in_place(int buffer) const { return at(buffer) == m_mpi.in_place; }

  int rank(int group) const { return ask<"PMPI_Comm_rank">(at(group)); }
  int own_group_size(int group) const { return ask<"PMPI_Comm_size">(at(group)); }
  bool joins_two_groups(int group) const { return ask<"PMPI_Comm_test_inter">(at(group)) != 0; }
  int peers(int group) const {
    return joins_two_groups(group) ? ask<"PMPI_Comm_remote_size">(at(group))
                                   : own_group_size(group);
  }

  /// The communicator follows the root. Within one group, the root is a leaf too.
  bool is_root(int root) const {
    return number(root) == (joins_two_groups(root + 1) ? m_mpi.root : rank(root + 1));
  }
  bool is_leaf(int root) const { return number(root) >= 0; }

  void add(use how, word first, std::int64_t count, const datatype &type) {
    if (how == use::reads && type.is_exact) type.add_to(m_found.reads, first, count);
    if (how == use::writes)
      type.add_to(type.is_exact ? m_found.writes : m_found.defines, first, count);
  }

  void add(use how, word first, std::int64_t count, word type) {
    if (how != use::none && count > 0 && first != m_mpi.in_place)
      add(how, first, count, datatype(m_mpi, type));
  }

  /// The buffer is followed by a count and a type.
  void whole(use how, int buffer) { add(how, at(buffer), number(buffer + 1), at(buffer + 2)); }

  void point_to_point(use how, int buffer) {
    if (number(buffer + 3) != m_mpi.no_process) whole(how, buffer);
  }

  template <class Use> void blocks(division kind, int buffer, int count, const Use &use_of) {
    std::optional<datatype> type;
    for (int block = 0; block < count && !is_in_place(buffer); ++block) {
      const use how = use_of(block);
      const int length = kind == division::even ? number(buffer + 1) : numbers(buffer + 1)[block];
      if (how == use::none || length <= 0) continue;
      if (kind == division::typed || kind == division::typed_wide) {
        const std::int64_t offset = kind == division::typed
                                        ? numbers(buffer + 2)[block]
                                        : array_at<std::int64_t>(at(buffer + 2))[block];
        add(how, at(buffer) + offset, length, m_mpi.handle_at(at(buffer + 3), block));
        continue;
      }
      if (!type) type.emplace(m_mpi, at(buffer + width_of(kind) - 1));
      const std::int64_t start =
          kind == division::even ? std::int64_t{length} * block : numbers(buffer + 2)[block];
      add(how, at(buffer) + start * type->extent, length, *type);
    }
  }

  /// The block of this process is `own` if the buffer at `other` is MPI_IN_PLACE.
  void blocks_of_peers(division kind, int buffer, int group, use how, int other, use own) {
    const int in_place = is_in_place(other) ? rank(group) : -1;
    blocks(kind, buffer, peers(group), [&](int block) { return block == in_place ? own : how; });
  }

  void gather(division kind) {
    const int root = 3 + width_of(kind);
    if (is_leaf(root)) whole(use::reads, 0);
    if (is_root(root)) blocks_of_peers(kind, 3, root + 1, use::writes, 0, use::none);
  }

  void scatter(division kind) {
    const int received = width_of(kind), root = received + 3;
    if (is_root(root)) blocks_of_peers(kind, 0, root + 1, use::reads, received, use::none);
    if (is_leaf(root)) whole(use::writes, received);
  }

  void gather_to_all(division kind) {
    whole(use::reads, 0);
    blocks_of_peers(kind, 3, 3 + width_of(kind), use::writes, 0, use::reads);
  }

  void all_to_all(division kind) {
    const int count = peers(2 * width_of(kind));
    blocks(kind, 0, count, [](int) { return use::reads; });
    blocks(kind, width_of(kind), count, [](int) { return use::writes; });
  }

  neighbours neighbours_in(word group) const {
    const int topology = ask<"PMPI_Topo_test">(group);
    std::vector<bool> present;
    if (topology == m_mpi.cartesian) {
      for (int axis = 0, axes = ask<"PMPI_Cartdim_get">(group); axis < axes; ++axis) {
        int before = 0;
        const int after = ask<"PMPI_Cart_shift">(group, axis, 1, &before);
        present.insert(present.end(), {before != m_mpi.no_process, after != m_mpi.no_process});
      }
    } else if (topology == m_mpi.graph) {
      present.assign(ask<"PMPI_Graph_neighbors_count">(group, ask<"PMPI_Comm_rank">(group)), true);
    } else {
      int sources = 0, destinations = 0;
      ask<"PMPI_Dist_graph_neighbors_count">(group, &sources, &destinations);
      return {std::vector(sources, true), std::vector(destinations, true)};
    }
    return {present, present};
  }

  void blocks_of(const std::vector<bool> &present, division kind, int buffer, use how) {
    blocks(kind, buffer, static_cast<int>(present.size()),
           [&](int block) { return present[block] ? how : use::none; });
  }

  void neighbour_gather(division kind) {
    whole(use::reads, 0);
    blocks_of(neighbours_in(at(3 + width_of(kind))).sources, kind, 3, use::writes);
  }

  void neighbour_exchange(division kind) {
    const auto [sources, destinations] = neighbours_in(at(2 * width_of(kind)));
    blocks_of(destinations, kind, 0, use::reads);
    blocks_of(sources, kind, width_of(kind), use::writes);
  }

  void reduce(bool gives, bool gets) {
    if (gives) add(use::reads, at(is_in_place(0) ? 1 : 0), number(2), at(3));
    if (gets) add(use::writes, at(1), number(2), at(3));
  }

  void reduce_and_scatter(std::int64_t total, int own) {
    add(use::reads, at(is_in_place(0) ? 1 : 0), total, at(3));
    add(use::writes, at(1), own, at(3));
  }

  void repack(use how, int buffer, std::vector<span> &packed, word first_packed) {
    if (number(buffer + 1) <= 0) return;
    const datatype type(m_mpi, at(buffer + 2));
    add(how, at(buffer), number(buffer + 1), type);
    packed.push_back({first_packed, std::size_t(type.size * number(buffer + 1))});
  }

  const dialect &m_mpi;
  std::span<const word> m_arguments;
  footprint m_found;
};

} // namespace

footprint footprint_of(const dialect &mpi, form shape, std::span<const word> arguments) {
  return reader(mpi, arguments).run(shape);
}

} // namespace sheaf::checker::mpi
