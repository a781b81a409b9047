#include "runtime/checker/report.hpp"

#include "runtime/checker/suppressions.hpp"
#include "support/process_wide.hpp"
#include "support/settings.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <stdexcept>

#include <unistd.h>

namespace sheaf::checker {
namespace {

using line_set = std::set<std::pair<std::string, std::uint32_t>>;

struct reporter : process_wide<reporter> {
  settings chosen;
  suppressions suppressed;

  std::mutex mutex;
  std::set<std::tuple<fault_kind, site_number, site_number>> worded;
  std::set<std::pair<fault_kind, line_set>> distinct;
  std::vector<finding> findings;
  std::set<std::string> remarks;
  std::atomic<bool> has_findings = false;
};

/// Not through stdio, whose lock a crashed thread may hold.
void print(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    if (written < 0 && errno != EINTR) return;
    if (written > 0) text.remove_prefix(written);
  }
}

std::string line_of(const statement &said, const char *severity) {
  const place &at = said.where;
  const std::string prefix =
      at.file.empty() ? "sheaf"
                      : at.file + ":" + std::to_string(at.line) + ":" + std::to_string(at.column);
  return prefix + ": " + severity + ": " + said.text;
}

/// Writes the whole file each time, so that the file is complete however the process ends.
bool save_sarif(const reporter &self) {
  if (self.chosen.check_sarif.empty()) return true;
  std::ofstream file(self.chosen.check_sarif);
  return bool(file << to_sarif(self.findings) << std::flush);
}

[[noreturn]] void leave(const reporter &self) {
  for (std::FILE *const stream : {stdout, stderr})
    if (ftrylockfile(stream) == 0) fflush_unlocked(stream);
  const std::size_t count = self.findings.size();
  print("sheaf: " + std::to_string(count) + (count == 1 ? " fault" : " faults") + " found\n");
  _exit(status_with_faults);
}

} // namespace

void start_reporting() try {
  reporter &self = reporter::get();
  self.chosen = settings::current();
  if (const std::string &path = self.chosen.check_suppressions; !path.empty())
    self.suppressed = suppressions::read(path);
  if (!save_sarif(self))
    give_up("SHEAF_CHECK_SARIF: cannot write '" + self.chosen.check_sarif +
            "': " + std::strerror(errno));
} catch (const std::invalid_argument &problem) {
  give_up(problem.what());
}

bool report(const finding &found) {
  reporter &self = reporter::get();
  if (self.suppressed.match(found)) return false;

  line_set lines{{found.error.where.file, found.error.where.line}};
  for (std::size_t index = 0; index < found.other_accesses; ++index)
    lines.emplace(found.notes[index].where.file, found.notes[index].where.line);
  const std::lock_guard lock(self.mutex);
  if (!self.distinct.emplace(found.kind, std::move(lines)).second) return true;
  self.findings.push_back(found);
  self.has_findings = true;

  std::string text = line_of(found.error, "error") + " [";
  text.append(fault_names[static_cast<int>(found.kind)]).append("]\n");
  for (const statement &note : found.notes) text += line_of(note, "note") + "\n";
  print(text + line_of({{}, found.fix}, "note") + "\n");
  if (!save_sarif(self)) print("sheaf: warning: cannot write '" + self.chosen.check_sarif + "'\n");
  if (self.chosen.check_halts) leave(self);
  return true;
}

bool is_new(fault_kind kind, site_number one, site_number other) {
  reporter &self = reporter::get();
  const std::lock_guard lock(self.mutex);
  return self.worded.emplace(kind, std::min(one, other), std::max(one, other)).second;
}

bool has_reported() noexcept { return reporter::get().has_findings; }

void remark(const std::string &text) {
  reporter &self = reporter::get();
  const std::lock_guard lock(self.mutex);
  if (self.remarks.insert(text).second) print("sheaf: warning: " + text + "\n");
}

void give_up(const std::string &why) {
  print("sheaf: error: " + why + "\n");
  _exit(EXIT_FAILURE);
}

void finish_reporting() {
  reporter &self = reporter::get();
  if (!self.has_findings) return;
  self.mutex.lock();
  leave(self);
}

} // namespace sheaf::checker
