#include "tests/stress/model/sequential.hpp"

namespace model {
namespace {

bytes read(const bytes &whole, const window &part) {
  bytes result;
  result.reserve(part.width * part.height);
  for (std::size_t row = 0; row < part.height; ++row)
    result.insert(result.end(), whole.data() + part.at(row, 0),
                  whole.data() + part.at(row, part.width));
  return result;
}

void write(bytes &whole, const step &next, const window &to, const bytes &input) {
  for (std::size_t row = 0; row < to.height; ++row)
    for (std::size_t column = 0; column < to.width; ++column) {
      const std::size_t position = row * to.width + column;
      std::uint8_t &value = whole[to.at(row, column)];
      switch (next.what) {
      case action::create_store: value = first_value(next.salt, position); break;
      case action::copy: value = input[position]; break;
      case action::fill: value = pattern_value(next.salt, column % next.pattern_bytes); break;
      default:
        value = mix(next.overwrites ? 0 : value, input.empty() ? 0 : input[position], next.salt,
                    row, column);
      }
    }
}

} // namespace

void add_expectations(program &subject) {
  std::vector<bytes> contents;
  contents.reserve(subject.stores.size());
  for (const store &each : subject.stores) contents.emplace_back(each.size());

  for (step &next : subject.steps) {
    if (next.what == action::close_accessor) continue;
    const bool is_on_host = !next.is_command() || next.what == action::host_task;
    const bytes input = next.from ? read(contents[next.from->store], *next.from) : bytes();
    if (is_on_host) next.expected_from = input;
    if (!next.to) continue;
    bytes &target = contents[next.to->store];
    if (is_on_host && !next.overwrites) next.expected_to = read(target, *next.to);
    if (next.what != action::release_store) write(target, next, *next.to, input);
  }
}

} // namespace model
