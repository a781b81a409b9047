// Saves a host engine's state, and makes an engine from a saved one.
#pragma once

#include <oneapi/mkl/rng/detail/fill.hpp>

#include <fstream>

namespace oneapi::mkl::rng {
namespace detail {

/// A stored format. The engine's core follows, and then its `half_used` one, or the same again.
struct saved_header {
  static constexpr std::uint32_t sheaf_magic = 0x474E5253, latest_version = 1; // "SRNG"

  std::uint32_t magic, version;
  /// The engine's second word for the seed 7, which tells the kinds of engine apart.
  std::uint32_t kind;
  /// 0 if no draw is half used.
  std::uint32_t half_used_words;
  /// FNV-1a, of the two cores.
  std::uint64_t checksum;
};

template <class Engine>
using core_of = decltype(std::decay_t<decltype(access::state_of(std::declval<Engine &>()))>::core);

template <class Core> std::uint32_t kind_of() {
  Core sample({7});
  sample.next();
  return std::uint32_t(sample.next());
}

template <class Core> std::uint64_t checksum_of(const std::uint8_t *cores) {
  static_assert(std::is_trivially_copyable_v<Core>);
  std::uint64_t sum = 0xCBF29CE484222325;
  for (std::size_t i = 0; i < 2 * sizeof(Core); ++i) sum = (sum ^ cores[i]) * 0x100000001B3;
  return sum;
}

template <class Engine>
inline constexpr std::size_t saved_bytes = sizeof(saved_header) + 2 * sizeof(core_of<Engine>);

} // namespace detail

template <class Engine> std::int64_t get_state_size(Engine &) {
  return detail::saved_bytes<Engine>;
}

template <class Engine> void save_state(Engine &engine, std::uint8_t *mem) {
  if (!mem) detail::refuse("save_state", "mem is a null pointer");
  const auto &state = detail::access::state_of(engine);
  const std::array cores{state.core, state.half_used.value_or(state.core)};
  std::uint8_t *const body = mem + sizeof(detail::saved_header);
  std::memcpy(body, cores.data(), sizeof cores);
  using core = detail::core_of<Engine>;
  const detail::saved_header header{detail::saved_header::sheaf_magic,
                                    detail::saved_header::latest_version, detail::kind_of<core>(),
                                    std::uint32_t(state.half_used ? state.half_used_words : 0),
                                    detail::checksum_of<core>(body)};
  std::memcpy(mem, &header, sizeof header);
}

template <class Engine> Engine load_state(const sycl::queue &queue, const std::uint8_t *mem) {
  using core = detail::core_of<Engine>;
  const auto require = [](bool holds, const char *cause) {
    if (!holds) detail::refuse("load_state", cause);
  };
  require(mem, "mem is a null pointer");
  detail::saved_header found{};
  std::memcpy(&found, mem, sizeof found);
  require(found.magic == found.sheaf_magic, "the state was not saved by Sheaf");
  require(found.version == found.latest_version, "the state was saved by a later Sheaf");
  require(found.kind == detail::kind_of<core>(), "the state is that of another kind of engine");
  const std::uint8_t *const body = mem + sizeof found;
  require(found.checksum == detail::checksum_of<core>(body), "the state is damaged");

  Engine engine(queue);
  auto &state = detail::access::state_of(engine);
  std::memcpy(static_cast<void *>(&state.core), body, sizeof(core));
  state.half_used_words = found.half_used_words;
  if (found.half_used_words != 0)
    std::memcpy(static_cast<void *>(&state.half_used.emplace(state.core)), body + sizeof(core),
                sizeof(core));
  return engine;
}

template <class Engine> void save_state(Engine &engine, const std::string &filename) {
  std::array<std::uint8_t, detail::saved_bytes<Engine>> bytes;
  save_state(engine, bytes.data());
  std::ofstream file(filename, std::ios::binary);
  file.write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  file.close();
  if (!file) detail::refuse("save_state", filename + " cannot be written");
}

template <class Engine> Engine load_state(const sycl::queue &queue, const std::string &filename) {
  std::array<std::uint8_t, detail::saved_bytes<Engine>> bytes{};
  std::ifstream file(filename, std::ios::binary);
  if (!file) detail::refuse("load_state", filename + " cannot be read");
  // A short file fails the checks of its header or of its sum.
  file.read(reinterpret_cast<char *>(bytes.data()), bytes.size());
  return load_state<Engine>(queue, bytes.data());
}

} // namespace oneapi::mkl::rng
