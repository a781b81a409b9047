#include "libraries/math/sparse/host_matrix.hpp"

#include "libraries/math/sparse/equation.hpp"

#include <numeric>

namespace sheaf::math::sparse {
namespace {

using std::int64_t;

/// Calls `visit(row, column, place)` for what a stored entry puts in the view, before its `op`.
template <class Visit>
void see(const view &seen, int64_t row, int64_t column, int64_t place, const Visit &visit) {
  if (row == column) {
    if (seen.diagonal == diag::nonunit) visit(row, column, place);
    return;
  }
  if (seen.part == matrix_descr::diagonal) return;
  if (seen.part != matrix_descr::general && (column < row) != (seen.triangle == uplo::lower))
    return;
  visit(row, column, place);
  if (seen.part == matrix_descr::symmetric) visit(column, row, place);
  if (seen.part == matrix_descr::hermitian) visit(column, row, ~place);
}

void set_index(void *indices, bool is_wide, int64_t place, int64_t value) {
  if (is_wide)
    static_cast<int64_t *>(indices)[place] = value;
  else
    static_cast<std::int32_t *>(indices)[place] = static_cast<std::int32_t>(value);
}

} // namespace

matrix_arguments::matrix_arguments(call &command, const shape &size, const arrays &data,
                                   array_uses uses)
    : name(command.name), size(size),
      m_arrays{{{size.form == format::csr ? "row_ptr" : "row_ind", index_bytes(size), uses.rows},
                {"col_ind", index_bytes(size), uses.columns},
                {"values", bytes_of(size.type), uses.values}}} {
  const std::array given{&data.rows, &data.columns, &data.values};
  for (std::size_t which = 0; which < given.size(); ++which) {
    array &each = m_arrays[which];
    if (!each.how) continue;
    const operand &source = *given[which];
    each.usm = source.first;
    each.length = which == 0 && size.form == format::csr ? size.rows + 1 : size.count;
    if (!each.length && source.buffer) each.length = source.buffer->size() / each.element_bytes;
    if (!each.length) {
      if (each.how != use::read) command.writes_through_pointers();
      continue;
    }
    const footprint touched = footprint(each.element_bytes).repeated(*each.length, 1);
    // A staged command may fail, or fill less than it was given room for.
    const bool keeps_rest = each.how == use::update || !command.is_on_cpu();
    each.declared.index =
        each.how == use::read ? command.reads<std::byte>(each.what, source, touched).index
        : keeps_rest          ? command.updates<std::byte>(each.what, source, touched).index
                              : command.writes<std::byte>(each.what, source, touched).index;
  }
}

std::array<void *, 3> matrix_arguments::on(const cuda_run &run) const {
  std::array<void *, 3> found{};
  for (std::size_t which = 0; which < found.size(); ++which) {
    const array &each = m_arrays[which];
    found[which] = each.length ? run[each.declared] : each.usm;
  }
  return found;
}

void matrix_arguments::check_room(int64_t count) const {
  for (const array &each : std::span(m_arrays).subspan(1)) {
    if (!each.how || count == 0) continue;
    if (!each.length && !each.usm) name.refuse(each.what + std::string(" is null"));
    if (count > each.length.value_or(count))
      name.refuse(each.what + (" needs " + std::to_string(count)) + " elements, and has " +
                  std::to_string(each.length.value()));
  }
}

void *matrix_arguments::reach(const host_run &run, std::size_t which, int64_t length) const {
  const array &wanted = m_arrays.at(which);
  if (!wanted.how || length == 0) return nullptr;
  if (wanted.length) return run[wanted.declared];
  return run.reach(wanted.usm, footprint(wanted.element_bytes).repeated(length, 1), *wanted.how);
}

int64_t matrix_arguments::count(const host_run &run) const {
  if (size.form == format::coo) return size.count.value();
  const void *const starts = reach(run, 0, size.rows + 1);
  const auto base = static_cast<int64_t>(size.base);
  int64_t last = index_at(starts, size.has_wide_indices, 0);
  name.require(last == base, "row_ptr does not start with the index base");
  for (int64_t row = 1; row <= size.rows; ++row) {
    const int64_t next = index_at(starts, size.has_wide_indices, row);
    if (next < last) name.refuse("row_ptr falls at element " + std::to_string(row));
    last = next;
  }
  check_room(last - base);
  return last - base;
}

pattern matrix_arguments::index(const host_run &run, const view &seen) const {
  const int64_t entries = count(run);
  const bool is_csr = size.form == format::csr, is_wide = size.has_wide_indices;
  const void *const rows = reach(run, 0, is_csr ? size.rows + 1 : entries);
  const void *const columns = reach(run, 1, entries);
  const auto base = static_cast<int64_t>(size.base);

  const auto for_each_entry = [&](const auto &visit) {
    const auto oriented = [&](int64_t down, int64_t across, int64_t place) {
      seen.op == transpose::nontrans ? visit(down, across, place) : visit(across, down, place);
    };
    for (int64_t place = 0, row = 0; place < entries; ++place) {
      if (is_csr)
        while (index_at(rows, is_wide, row + 1) - base <= place) ++row;
      else
        row = index_at(rows, is_wide, place) - base;
      const int64_t column = index_at(columns, is_wide, place) - base;
      if (row < 0 || row >= size.rows || column < 0 || column >= size.columns)
        name.refuse("entry " + std::to_string(place) + " is outside the matrix, at row " +
                    std::to_string(row + base) + " and column " + std::to_string(column + base));
      see(seen, row, column, place, oriented);
    }
  };

  pattern result;
  result.starts.resize(size_after(seen.op, size).first + 1);
  for_each_entry([&](int64_t row, int64_t, int64_t) { ++result.starts[row + 1]; });
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.columns.resize(result.starts.back());
  result.places.resize(result.starts.back());
  std::vector<int64_t> next = result.starts;
  for_each_entry([&](int64_t row, int64_t column, int64_t place) {
    result.columns[next[row]] = column;
    result.places[next[row]++] = place;
  });
  return result;
}

owned_matrix matrix_arguments::load(const host_run &run, transpose op) const {
  pattern found = index(run, {op});
  owned_matrix result{std::move(found.starts), std::move(found.columns), {}};
  if (const void *const stored = values(run, result.starts.back())) {
    result.values.reserve(found.places.size());
    with_type(size.type, [&]<class T>(T) {
      for (const int64_t place : found.places)
        result.values.emplace_back(
            conjugate_if(op == transpose::conjtrans, static_cast<const T *>(stored)[place]));
    });
  }
  return result;
}

void matrix_arguments::store(const host_run &run, const owned_matrix &matrix) const {
  const int64_t entries = matrix.starts.back();
  const auto base = static_cast<int64_t>(size.base);
  const bool is_csr = size.form == format::csr, is_wide = size.has_wide_indices;
  name.require(is_wide || entries + base <= INT32_MAX,
               "the result has too many entries for 32-bit indices");
  if (!is_csr && size.count != entries)
    name.refuse("the result has " + std::to_string(entries) + " entries, but its handle's nnz is " +
                std::to_string(size.count.value()));
  check_room(entries);

  if (void *const rows = reach(run, 0, is_csr ? size.rows + 1 : entries)) {
    for (int64_t row = 0; is_csr && row <= size.rows; ++row)
      set_index(rows, is_wide, row, matrix.starts[row] + base);
    for (int64_t row = 0; !is_csr && row < size.rows; ++row)
      for (int64_t place = matrix.starts[row]; place < matrix.starts[row + 1]; ++place)
        set_index(rows, is_wide, place, row + base);
  }
  if (void *const columns = reach(run, 1, entries))
    for (int64_t place = 0; place < entries; ++place)
      set_index(columns, is_wide, place, matrix.columns[place] + base);
  if (void *const stored = values(run, entries))
    with_type(size.type, [&]<class T>(T) {
      std::ranges::transform(matrix.values, static_cast<T *>(stored), narrowed<T>);
    });
}

void sort_rows(owned_matrix &matrix) {
  struct entry {
    int64_t column, place;
    std::complex<double> value;
  };
  std::vector<entry> entries;
  const bool has_values = !matrix.values.empty();
  for (std::size_t row = 0; row + 1 < matrix.starts.size(); ++row) {
    const int64_t first = matrix.starts[row], end = matrix.starts[row + 1];
    if (std::is_sorted(matrix.columns.begin() + first, matrix.columns.begin() + end)) continue;
    entries.clear();
    for (int64_t place = first; place < end; ++place)
      entries.push_back({matrix.columns[place], place, has_values ? matrix.values[place] : 0});
    std::ranges::sort(entries, {}, [](const entry &e) { return std::pair(e.column, e.place); });
    for (int64_t place = first; place < end; ++place) {
      matrix.columns[place] = entries[place - first].column;
      if (has_values) matrix.values[place] = entries[place - first].value;
    }
  }
}

} // namespace sheaf::math::sparse
