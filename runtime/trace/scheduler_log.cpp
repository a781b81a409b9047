// SHEAF_SCHEDULER_LOG: a line for each of the scheduler's decisions, as it is made.
#include "runtime/core/hooks.hpp"
#include "runtime/core/queue.hpp"
#include "runtime/trace/trace.hpp"
#include "support/system/file.hpp"

namespace sheaf::trace {
namespace {

using core::command;

std::string title(std::uint64_t number, const char *name) {
  return "#" + std::to_string(number) + " " + name;
}

/// A command with no number marks the end of a timeline's earlier work.
std::string title(const command &subject) {
  return subject.stamp.number == 0 ? "earlier work"
                                   : title(subject.stamp.number, subject.stamp.name);
}

std::string place(const core::timeline &home, std::uint64_t position) {
  return "stream " + std::to_string(home.number) + " at " + std::to_string(position);
}

std::string place(const command &subject) {
  return place(*subject.end.on(), subject.end.position());
}

class scheduler_log final : public core::hook {
public:
  explicit scheduler_log(file lines) : m_file(std::move(lines)) {}

  void admitted(const command &subject, const core::queue *by, std::size_t,
                const core::dependency_list &dependencies) noexcept override {
    std::string line = title(subject) + (by ? " of queue " + std::to_string(by->number) : "");
    line += subject.has(command::issued) ? ": issued to " + place(subject) : ": held";
    const char *separator = ", after ";
    for (const core::dependency &earlier : dependencies)
      line += std::exchange(separator, " and ") + title(*earlier.on);
    write(line);
  }

  void issued(const command &subject) noexcept override {
    write(title(subject) + ": issued to " + place(subject));
  }

  void ran(const backend::work_label &label, std::uint64_t, std::uint64_t) noexcept override {
    write(title(label.command, label.name) + ": ran");
  }

  void failed(const command &subject) noexcept override {
    write(title(subject) + ": failed: " + subject.own_failure->what());
  }

  void reached(const core::timeline &home, std::uint64_t position) noexcept override {
    write(place(home, position) + ": complete");
  }

private:
  void write(const std::string &line) { m_file.write(line + '\n'); }

  const file m_file;
};

} // namespace

void start_scheduler_log(const std::string &path) {
  static scheduler_log *started = nullptr;
  if (started) return;
  file lines(path, file::mode::append);
  if (!lines)
    throw std::invalid_argument("SHEAF_SCHEDULER_LOG names '" + path +
                                "', which cannot be opened: " + last_system_error().message());
  core::hooks::attach(*(started = new scheduler_log(std::move(lines))));
}

} // namespace sheaf::trace
