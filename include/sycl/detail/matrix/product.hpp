// D = A * B + C on fragments: by tensor cores where they take the types, and otherwise by shuffles.
#pragma once

#include <sycl/detail/matrix/fragment.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/matrix/matrix-unified-utils.hpp>

#include <optional>

namespace sycl::detail::matrix {

using ext::oneapi::experimental::matrix::precision::tf32;
using sheaf::abi::tile_kind;

/// The element types that a program names in a product.
template <class Ta, class Tb, class Tc, class Td> struct product_types {
  template <class A, class B = A>
  static constexpr bool are = std::is_same_v<Ta, A> && std::is_same_v<Tb, B>;
  template <class T>
  static constexpr bool has = std::is_same_v<Ta, T> || std::is_same_v<Tb, T> ||
                              std::is_same_v<Tc, T> || std::is_same_v<Td, T>;

  static constexpr bool is_integer = std::is_integral_v<Tc>;
  /// Programs older than the class bfloat16 hold its bits in integers.
  static constexpr bool has_raw_bfloat16 = are<std::uint16_t> && !is_integer;
  static_assert(std::is_integral_v<Td> == is_integer &&
                    (has_raw_bfloat16 || (std::is_integral_v<Ta> == is_integer &&
                                          std::is_integral_v<Tb> == is_integer)),
                "joint_matrix_mad cannot mix integer and floating-point matrices");

  /// Unsigned, so that sums wrap as tensor cores' do.
  using integer_sum = std::conditional_t<sizeof(Td) == 8, std::uint64_t, std::uint32_t>;
  using sum =
      std::conditional_t<is_integer, integer_sum, std::conditional_t<has<double>, double, float>>;

  template <class Named, class Stored> static sum widen(Stored value) {
    if constexpr (has_raw_bfloat16)
      return sycl::bit_cast<ext::oneapi::bfloat16>(value);
    else if constexpr (std::is_same_v<Named, tf32>)
      return sycl::bit_cast<float>(sycl::bit_cast<std::uint32_t>(value) & 0xffffe000);
    else
      return static_cast<sum>(value);
  }

  static constexpr std::optional<tile_kind> kind() {
    if (sizeof(sum) == 8) return are<double> ? std::optional(tile_kind::f64) : std::nullopt;
    if (are<half>)
      return std::is_same_v<Tc, half> && std::is_same_v<Td, half> ? tile_kind::f16_into_f16
                                                                  : tile_kind::f16;
    if (are<ext::oneapi::bfloat16> || has_raw_bfloat16) return tile_kind::bf16;
    if (are<tf32>) return tile_kind::tf32;
    if (are<std::int8_t>) return tile_kind::s8_s8;
    if (are<std::int8_t, std::uint8_t>) return tile_kind::s8_u8;
    if (are<std::uint8_t, std::int8_t>) return tile_kind::u8_s8;
    if (are<std::uint8_t>) return tile_kind::u8_u8;
    return std::nullopt;
  }
};

/// All three hold the type of the sums.
template <class A, class B, class Sums>
void multiply_by_shuffles(const A &a, const B &b, Sums &sums) {
  const spread of_a = A::layout(), of_b = B::layout(), own = Sums::layout();
  const std::uint32_t lane = __sheaf_sub_group_local_id();
  constexpr std::uint32_t depth = A::columns, most_columns = Sums::most_slots_per_line;
  const std::uint32_t columns = own.slots_per_line();
  // What the work-items want at one time is always in the same slot, so the first one's will do.
  typename Sums::element own_b[depth][most_columns];
  for (std::uint32_t k = 0; k < depth; ++k)
    for (std::uint32_t j = 0; j < columns; ++j) {
      own_b[k][j] = b.slots[of_b.slot_of({k, own.position_of(j, 0).column})];
      if (own.down > 1)
        own_b[k][j] =
            detail::shuffle(own_b[k][j], of_b.lane_of({k, own.position_of(j, lane).column}));
    }
  // One row at a time, because a CPU has registers for no more.
  for (std::uint32_t first = 0; first < own.slots(); first += columns) {
    typename Sums::element row[most_columns];
    for (std::uint32_t j = 0; j < columns; ++j) row[j] = sums.slots[first + j];
    for (std::uint32_t k = 0; k < depth; ++k) {
      const auto factor = detail::shuffle(a.slots[of_a.slot_of({own.position_of(first, 0).row, k})],
                                          of_a.lane_of({own.position_of(first, lane).row, k}));
      for (std::uint32_t j = 0; j < columns; ++j) row[j] += factor * own_b[k][j];
    }
    for (std::uint32_t j = 0; j < columns; ++j) sums.slots[first + j] = row[j];
  }
}

/// Adds `Depth` blocks' worth, from `block` on, to the 16 x 8 sums at this line and run.
template <tile_kind Kind, std::uint32_t Depth, class A, class B, class Sums>
void multiply_tile(const A &a, const B &b, Sums &sums, std::uint32_t line, std::uint32_t run,
                   std::uint32_t block) {
  using word = std::conditional_t<Kind == tile_kind::f64, double, std::uint32_t>;
  constexpr spread of_a = A::in_blocks, of_b = B::in_blocks, own = Sums::in_blocks;
  const std::uint32_t halves = line + 1 < own.own_lines() ? 2 : 1;
  const std::uint32_t upper = line * own.slots_per_line() + run * own.run;
  word a_words[2 * Depth] = {}, b_words[Depth];
  alignas(8) unsigned char tile[2][2 * sizeof(typename Sums::element)] = {};
  for_each_index<Depth>([&](std::uint32_t i) {
    const std::uint32_t slot = line * of_a.slots_per_line() + (block + i) * of_a.run;
    a.read_run(slot, a_words + 2 * i);
    if (halves == 2) a.read_run(slot + of_a.slots_per_line(), a_words + 2 * i + 1);
    b.read_run(run * of_b.slots_per_line() + (block + i) * of_b.run, b_words + i);
  });
  sums.read_run(upper, tile[0]);
  if (halves == 2) sums.read_run(upper + own.slots_per_line(), tile[1]);
  __sheaf_multiply_tiles(a_words, b_words, tile, Kind, Depth);
  sums.write_run(upper, tile[0]);
  if (halves == 2) sums.write_run(upper + own.slots_per_line(), tile[1]);
}

template <tile_kind Kind, class A, class B, class Sums>
void multiply_by_tiles(const A &a, const B &b, Sums &sums) {
  constexpr std::uint32_t blocks = A::in_blocks.runs_per_line(), depth = 2 - blocks % 2;
  for (std::uint32_t block = 0; block < blocks; block += depth) {
    for (std::uint32_t line = 0; line < Sums::in_blocks.own_lines(); line += 2) {
      for (std::uint32_t run = 0; run < Sums::in_blocks.runs_per_line(); ++run)
        multiply_tile<Kind, depth>(a, b, sums, line, run, block);
    }
  }
}

/// Unlike `assign`, this takes the padding as it is, and so costs nothing where types agree.
template <class From, class To, class Convert>
void convert_slots(const From &from, To &to, Convert convert) {
  for (std::uint32_t slot = 0; slot < From::layout().slots(); ++slot)
    to.slots[slot] = static_cast<typename To::element>(convert(from.slots[slot]));
}

template <class Ta, class Tb, class D, class A, class B, class C>
void multiply_add(D &d, const A &a, const B &b, const C &c) {
  using types = product_types<Ta, Tb, typename C::element, typename D::element>;
  using sum = typename types::sum;
  constexpr std::optional<tile_kind> kind = types::kind();
  if constexpr (kind == tile_kind::f16_into_f16)
    if (has_tensor_cores()) {
      for (std::uint32_t slot = 0; slot < C::in_blocks.slots(); slot += 2) {
        std::uint32_t word = 0;
        c.read_run(slot, &word);
        d.write_run(slot, &word);
      }
      return multiply_by_tiles<*kind>(a, b, d);
    }

  const auto same = [](auto value) { return value; };
  typename C::template with<sum> sums;
  convert_slots(c, sums, same);
  bool is_done = false;
  if constexpr (kind && kind != tile_kind::f16_into_f16) {
    constexpr tile_kind named = *kind;
    is_done = __sheaf_has_tensor_cores(named);
    if (is_done) multiply_by_tiles<named>(a, b, sums);
  }
  if (!is_done) {
    typename A::template with<sum> wide_a;
    typename B::template with<sum> wide_b;
    convert_slots(a, wide_a, [](auto value) { return types::template widen<Ta>(value); });
    convert_slots(b, wide_b, [](auto value) { return types::template widen<Tb>(value); });
    multiply_by_shuffles(wide_a, wide_b, sums);
  }
  convert_slots(sums, d, same);
}

} // namespace sycl::detail::matrix
