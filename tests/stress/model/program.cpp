#include "tests/stress/model/program.hpp"

#include <sstream>

namespace model {
namespace {

constexpr const char *memory_names[] = {"pageable", "host USM", "shared USM",         "device USM",
                                        "image",    "buffer",   "buffer on host data"};
constexpr const char *action_names[] = {"copy",
                                        "fill",
                                        "kernel",
                                        "host task",
                                        "barrier",
                                        "create",
                                        "release",
                                        "create queue",
                                        "drop queue",
                                        "wait for event",
                                        "poll event",
                                        "wait",
                                        "poll",
                                        "touch on host",
                                        "open host accessor",
                                        "close host accessor"};

void print(std::ostream &out, const char *label, const program &subject, const window &part) {
  const store &whole = subject.stores[part.store];
  out << label << "store " << part.store << " (" << memory_names[static_cast<int>(whole.kind)];
  if (whole.kind != memory::pageable && !whole.is_buffer()) out << " of device " << whole.device;
  if (whole.is_buffer() && part.rows != whole.rows)
    out << ", rows " << part.first_row << " to " << part.first_row + part.rows - 1;
  out << ") " << part.width << 'x' << part.height << " at " << part.offset;
}

void print(std::ostream &out, const char *label, const std::vector<std::size_t> &steps) {
  if (!steps.empty()) out << label;
  for (const std::size_t number : steps) out << ' ' << number;
}

} // namespace

std::string describe(const program &subject, std::size_t step_number) {
  const step &next = subject.steps[step_number];
  std::ostringstream out;
  out << "step " << step_number << ", thread " << next.thread << ": "
      << action_names[static_cast<int>(next.what)];
  if (next.queue) {
    const queue_plan &queue = subject.queues[*next.queue];
    out << " on queue " << *next.queue << " (device " << queue.device
        << (queue.is_in_order ? ", in order)" : ")");
  }
  if (next.to) print(out, next.overwrites ? ", overwrites " : ", updates ", subject, *next.to);
  if (next.from) print(out, ", reads ", subject, *next.from);
  print(out, ", events", next.events);
  print(out, ", after steps", next.turns);
  return out.str();
}

} // namespace model
