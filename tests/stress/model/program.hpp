// A random program without races, as data, with the bytes that it must see.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace model {

using bytes = std::vector<std::uint8_t>;

/// Devices 0 and 1 are the ones under test, and share a context.
inline constexpr unsigned cpu_device = 2;

enum class memory {
  pageable,
  host_usm,
  shared_usm,
  device_usm,
  image,
  buffer,
  buffer_on_host_data
};

/// An allocation, buffer or image: a grid of bytes.
struct store {
  memory kind;
  unsigned device;
  std::size_t rows;
  std::size_t row_bytes;

  std::size_t size() const { return rows * row_bytes; }
  bool is_buffer() const { return kind >= memory::buffer; }
  bool is_pointer() const { return kind < memory::image; }
};

struct window {
  std::size_t store;
  std::size_t offset, pitch, width, height;
  /// The sub-buffer that it is reached through.
  std::size_t first_row = 0, rows = 0;

  std::size_t at(std::size_t row, std::size_t column) const {
    return offset + row * pitch + column;
  }
};

struct queue_plan {
  unsigned device;
  bool is_in_order;
  bool has_profiling;
};

enum class action {
  // Commands.
  copy,
  fill,
  kernel,
  host_task,
  barrier,
  // Done by the thread itself.
  create_store,
  release_store,
  create_queue,
  drop_queue,
  wait_for_event,
  poll_event,
  wait_for_queue,
  poll_queue,
  touch,
  open_accessor,
  close_accessor
};

struct step {
  action what;
  unsigned thread = 0;
  std::optional<std::size_t> queue = {};
  std::optional<window> to = {}, from = {};
  /// It does not read `to` before writing it.
  bool overwrites = false;
  /// Varies the data, and chooses among equivalent calls.
  std::uint8_t salt = 0;
  std::size_t pattern_bytes = 1;

  /// Steps of other threads that must have returned first.
  std::vector<std::size_t> turns = {};
  /// The commands that it depends on, or the one that it waits for.
  std::vector<std::size_t> events = {};
  /// Other commands that are complete once a wait has returned.
  std::vector<std::size_t> implied = {};
  bool keeps_event = false;

  /// The windows' contents before the step, row after row. Empty unless the host can check them.
  bytes expected_to = {}, expected_from = {};

  bool is_command() const { return what <= action::barrier; }
};

struct program {
  std::uint64_t seed = 0;
  unsigned threads = 1;
  bool expects_faults = false;
  std::vector<store> stores;
  std::vector<queue_plan> queues;
  /// In an order that has the same results as every order that the program allows.
  std::vector<step> steps;
  /// How many dependencies, barriers and waits it takes to keep it free of races.
  std::size_t needed_orderings = 0;
  /// The steps that race, if the request had one of those left out.
  std::optional<std::pair<std::size_t, std::size_t>> race = {};
};

struct request {
  std::uint64_t seed;
  std::vector<unsigned> devices = {0, 1, cpu_device};
  /// Then the program has one thread, and keeps what it needs to hear of every error.
  bool expects_faults = false;
  /// Then it leans on nothing that Sheaf allows beyond SYCL.
  bool is_portable = false;
  /// Leaves out that needed ordering, or the first after it whose absence makes a race. Threads
  /// then take turns, so that their timing cannot supply it.
  std::optional<std::size_t> omission = {};
};

program generate(const request &wanted);
std::string describe(const program &subject, std::size_t step_number);

// What the steps compute.

constexpr std::uint8_t first_value(std::uint8_t salt, std::size_t position) {
  return salt + position * 37 + position / 251;
}
constexpr std::uint8_t pattern_value(std::uint8_t salt, std::size_t position) {
  return salt + position * 11;
}
/// Depends on each input, and on the order in which steps apply it.
constexpr std::uint8_t mix(std::uint8_t old, std::uint8_t input, std::uint8_t salt, std::size_t row,
                           std::size_t column) {
  return old * 5 + input * 3 + salt + row * 7 + column;
}

} // namespace model
