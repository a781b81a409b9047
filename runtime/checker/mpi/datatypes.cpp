#include "runtime/checker/mpi/datatypes.hpp"

#include <algorithm>

namespace sheaf::checker::mpi {
namespace {

enum class combiner {
  named = 0,
  duplicate = 1,
  contiguous = 2,
  vector = 3,
  vector_by_bytes = 5,
  indexed = 6,
  indexed_by_bytes = 8,
  indexed_block = 9,
  structure = 11,
  subarray = 12,
  resized = 17,
  indexed_block_by_bytes = 18
};

/// The arguments from which a type was made.
struct recipe {
  recipe(const dialect &mpi, word type) {
    int number_count = 0, address_count = 0, type_count = 0;
    const auto combiner_of = [&](word subject) {
      return combiner(
          ask<"PMPI_Type_get_envelope">(subject, &number_count, &address_count, &type_count) -
          mpi.first_combiner);
    };
    kind = combiner_of(type);
    if (kind == combiner::named) return;
    numbers.resize(number_count);
    addresses.resize(address_count);
    std::vector<word> handles(type_count);
    call<"PMPI_Type_get_contents">(type, number_count, address_count, type_count, numbers.data(),
                                   addresses.data(), handles.data());
    for (std::size_t at = 0; at < handles.size(); ++at) {
      word part = mpi.handle_at(reinterpret_cast<word>(handles.data()), at);
      parts.emplace_back(mpi, part);
      if (combiner_of(part) != combiner::named) call<"PMPI_Type_free">(&part);
    }
  }

  combiner kind;
  std::vector<int> numbers;
  std::vector<std::int64_t> addresses;
  std::vector<datatype> parts;
};

/// The numbers are the count of axes, the sizes, the sizes of the part, its starts, and the order.
void add_subarray(const recipe &made, bool is_row_major, std::vector<span> &all, int depth = 0,
                  std::int64_t outer_index = 0) {
  const int axes = made.numbers[0], axis = is_row_major ? depth : axes - 1 - depth;
  const int length = made.numbers[1 + axes + axis];
  const std::int64_t start =
      outer_index * made.numbers[1 + axis] + made.numbers[1 + 2 * axes + axis];
  if (depth + 1 == axes) return made.parts[0].add_to(all, start * made.parts[0].extent, length);
  for (int at = 0; at < length; ++at) add_subarray(made, is_row_major, all, depth + 1, start + at);
}

/// False for a constructor that is not understood.
bool add_spans(const dialect &mpi, const recipe &made, std::vector<span> &all) {
  if (made.parts.empty()) return false;
  const std::vector<int> &numbers = made.numbers;
  const std::int64_t unit = made.parts[0].extent;
  const int count = numbers.empty() ? 0 : numbers[0];
  const auto add_blocks = [&](auto offset_of, bool have_own_lengths) {
    for (int at = 0; at < count; ++at)
      made.parts[made.kind == combiner::structure ? at : 0].add_to(
          all, offset_of(at), numbers[have_own_lengths ? 1 + at : 1]);
  };
  const auto listed_address = [&](int at) { return made.addresses[at]; };
  switch (made.kind) {
  case combiner::duplicate:
  case combiner::resized: made.parts[0].add_to(all, 0, 1); break;
  case combiner::contiguous: made.parts[0].add_to(all, 0, count); break;
  case combiner::vector: add_blocks([&](int at) { return unit * at * numbers[2]; }, false); break;
  case combiner::vector_by_bytes:
    add_blocks([&](int at) { return at * made.addresses[0]; }, false);
    break;
  case combiner::indexed:
    add_blocks([&](int at) { return unit * numbers[1 + count + at]; }, true);
    break;
  case combiner::indexed_block:
    add_blocks([&](int at) { return unit * numbers[2 + at]; }, false);
    break;
  case combiner::indexed_by_bytes:
  case combiner::structure: add_blocks(listed_address, true); break;
  case combiner::indexed_block_by_bytes: add_blocks(listed_address, false); break;
  case combiner::subarray: add_subarray(made, numbers.back() == mpi.c_order, all); break;
  default: return false;
  }
  return true;
}

} // namespace

datatype::datatype(const dialect &mpi, word handle) {
  std::int64_t lower_bound = 0, first = 0, reach = 0;
  call<"PMPI_Type_size_x">(handle, &size);
  call<"PMPI_Type_get_extent">(handle, &lower_bound, &extent);
  call<"PMPI_Type_get_true_extent">(handle, &first, &reach);
  if (size <= 0) return;
  if (size != reach) {
    const recipe made(mpi, handle);
    if (add_spans(mpi, made, spans)) {
      is_exact = std::ranges::all_of(made.parts, &datatype::is_exact);
      return;
    }
    // The only gap in a predefined type is the padding of a pair.
    is_exact = made.kind == combiner::named;
  }
  spans = {{word(first), std::size_t(reach)}};
}

void datatype::add_to(std::vector<span> &all, word first, std::int64_t count) const {
  const auto add = [&](word start, std::size_t bytes) {
    if (!all.empty() && all.back().first + all.back().bytes == start)
      all.back().bytes += bytes;
    else
      all.push_back({start, bytes});
  };
  if (count > 0 && spans.size() == 1 && std::int64_t(spans[0].bytes) == extent)
    return add(first + spans[0].first, count * extent);
  for (std::int64_t at = 0; at < count && !spans.empty(); ++at)
    for (const span &each : spans) add(first + at * extent + each.first, each.bytes);
}

} // namespace sheaf::checker::mpi
