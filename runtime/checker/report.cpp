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

#include <sys/syscall.h>
#include <unistd.h>

/// The manual tells users to put a breakpoint here.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void
sheaf_check_on_report(const char *text) noexcept {
  asm volatile("" : : "r"(text) : "memory");
}

namespace sheaf::checker {
namespace {

using line_set = std::set<std::pair<std::string, std::uint32_t>>;

struct reporter : process_wide<reporter> {
  settings chosen;
  suppressions suppressed;
  bool is_forked = false;

  std::mutex mutex;
  std::set<std::tuple<fault_kind, site_number, site_number>> worded;
  std::set<std::pair<fault_kind, line_set>> distinct;
  std::vector<finding> findings;
  std::set<std::string> remarks;
  std::optional<unsigned> rank;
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

/// No process of a job overwrites another's file.
std::string sarif_path(const reporter &self) {
  std::string path = self.chosen.check_sarif;
  const std::string process = std::to_string(getpid());
  if (const std::size_t at = path.find("%p"); at != std::string::npos)
    return path.replace(at, 2, process);
  if (const unsigned rank = self.chosen.mpi_rank.value_or(0))
    path += ".rank" + std::to_string(rank);
  return self.is_forked ? path + '.' + process : path;
}

/// Writes the whole file each time, so that the file is complete however the process ends.
bool save_sarif(const reporter &self) {
  if (self.chosen.check_sarif.empty()) return true;
  std::ofstream file(sarif_path(self));
  return bool(file << to_sarif(self.findings) << std::flush);
}

[[noreturn]] void leave(const reporter &self) {
  for (std::FILE *const stream : {stdout, stderr})
    if (ftrylockfile(stream) == 0) fflush_unlocked(stream);
  const std::size_t count = self.findings.size();
  print("sheaf: " + std::to_string(count) + (count == 1 ? " fault" : " faults") + " found" +
        (self.rank ? " in rank " + std::to_string(*self.rank) : "") + "\n");
  exit_now(status_with_faults);
}

} // namespace

void start_reporting() try {
  reporter &self = reporter::get();
  self.chosen = settings::current();
  self.rank = self.chosen.mpi_rank;
  if (const std::string &path = self.chosen.check_suppressions; !path.empty())
    self.suppressed = suppressions::read(path);
  if (!save_sarif(self))
    give_up("SHEAF_CHECK_SARIF: cannot write '" + sarif_path(self) + "': " + std::strerror(errno));
} catch (const std::invalid_argument &problem) {
  give_up(problem.what());
}

void set_rank(unsigned rank) {
  reporter &self = reporter::get();
  const std::lock_guard lock(self.mutex);
  self.rank = rank;
}

void lock_reports() { reporter::get().mutex.lock(); }

void unlock_reports(bool is_new_process) {
  reporter &self = reporter::get();
  if (is_new_process) {
    self.is_forked = true;
    self.has_findings = false;
    self.findings.clear();
    self.distinct.clear();
    self.worded.clear();
  }
  self.mutex.unlock();
}

void exit_now(int status) noexcept {
  for (;;) syscall(SYS_exit_group, status);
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
  statement &error = self.findings.back().error;
  if (self.rank) error.text.insert(0, "rank " + std::to_string(*self.rank) + ": ");

  std::string text = line_of(error, "error") + " [";
  text.append(fault_names[static_cast<int>(found.kind)]).append("]\n");
  for (const statement &note : found.notes) text += line_of(note, "note") + "\n";
  print(text += line_of({{}, found.fix}, "note") + "\n");
  if (!save_sarif(self)) print("sheaf: warning: cannot write '" + sarif_path(self) + "'\n");
  sheaf_check_on_report(text.c_str());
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
  exit_now(EXIT_FAILURE);
}

void finish_reporting() {
  reporter &self = reporter::get();
  if (!self.has_findings) return;
  self.mutex.lock();
  leave(self);
}

} // namespace sheaf::checker
