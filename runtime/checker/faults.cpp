#include "runtime/checker/faults.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/report.hpp"
#include "support/process_wide.hpp"
#include "support/text.hpp"

#include <mutex>
#include <set>
#include <utility>

namespace sheaf::checker {
namespace {

using std::to_string;

struct suspect_list : process_wide<suspect_list> {
  std::mutex mutex;
  std::vector<std::pair<site_number, finding>> waiting;
  std::set<site_number> racing;
};

/// Code in a library's header stands for the call that brought the command about.
site_number site_of(const touch &use) {
  return use.site == unknown_site && use.by.command ? use.by.command->described : use.site;
}

std::string signed_text(std::uint64_t value) { return to_string(std::int64_t(value)); }

std::string id_text(const command_facts &kernel, std::uint64_t item) {
  const abi::launch_geometry &shape = kernel.geometry;
  const std::uint64_t group_size =
      kernel.has_groups ? shape.local_size[0] * shape.local_size[1] * shape.local_size[2] : 1;
  std::uint64_t group = item / group_size, local = item % group_size;
  std::string text;
  for (unsigned axis = 0; axis < kernel.dimensions; ++axis) {
    const std::uint64_t width = kernel.has_groups ? shape.local_size[axis] : 1;
    const std::uint64_t groups = shape.global_size[axis] / width;
    const std::uint64_t id = shape.global_offset[axis] + group % groups * width + local % width;
    text.insert(0, to_string(id) + (axis != 0 ? ", " : ""));
    group /= groups;
    local /= width;
  }
  return "{" + text + "}";
}

std::string title_of(const actor &who) {
  if (!who.command) return "the host";
  const std::string_view name = who.command->name;
  return (name.starts_with("kernel ") || who.is_message() ? "" : "the ") + std::string(name);
}

std::string subject_of(const touch &use) {
  const command_facts *const command = use.by.command.get();
  if (!command || command->dimensions == 0) return title_of(use.by);
  return "work-item " + id_text(*command, use.item) + " of " + title_of(use.by);
}

std::string sentence_of(const touch &use, const std::string &object) {
  constexpr const char *verbs[] = {" reads ", " writes ", " frees ", " asks to copy or fill "};
  return subject_of(use) + verbs[static_cast<int>(use.how)] + object;
}

std::string name_of(const allocation &subject) {
  const std::string size = " of " + to_string(subject.bytes) + " bytes";
  if (!subject.usm_kind) return "a buffer or image" + size;
  return (subject.is_device_memory()                       ? "a device allocation"
          : subject.usm_kind == backend::memory_kind::host ? "a host allocation"
                                                           : "a shared allocation") +
         size;
}

std::string text_of(const byte_range &range) {
  if (!range.owner && !range.is_local)
    return to_string(range.bytes) + " bytes of host memory at " + hex_text(range.first);
  const std::uint64_t first = range.first - (range.owner ? range.owner->first : 0);
  return "bytes " + signed_text(first) + " to " + signed_text(first + range.bytes - 1) + " of " +
         (range.owner ? name_of(*range.owner) : "a local array");
}

finding start(fault_kind kind, const touch &use, const std::string &text, std::string fix) {
  return {kind, {place_of(site_of(use)), text}, {}, 0, std::move(fix)};
}

void add_other_access(finding &found, site_number site, const std::string &text) {
  found.notes.push_back({place_of(site), text});
  ++found.other_accesses;
}

finding with_origins(finding found, std::initializer_list<const touch *> uses,
                     const allocation *owner = nullptr) {
  for (const command_facts *named = nullptr; const touch *use : uses)
    if (use->by.command && !use->by.is_message() &&
        std::exchange(named, use->by.command.get()) != use->by.command.get())
      found.notes.push_back(
          {place_of(use->by.command->submitted), title_of(use->by) + " was submitted here"});
  if (owner && owner->usm_kind)
    found.notes.push_back({place_of(owner->allocated), "the memory was allocated here"});
  return found;
}

/// For a fault that involves no other access.
bool report_alone(fault_kind kind, const touch &use, const std::string &text, std::string fix,
                  const allocation *owner = nullptr) {
  return report(with_origins(start(kind, use, text, std::move(fix)), {&use}, owner));
}

std::string fix_for_items(const touch &a, const touch &b, const byte_range &bytes) {
  const command_facts &kernel = *a.by.command;
  const auto &local = kernel.geometry.local_size;
  const std::uint64_t group_size = kernel.has_groups ? local[0] * local[1] * local[2] : 1;
  const bool both_write = a.how == verb::writes && b.how == verb::writes;
  if (!bytes.is_local && a.item / group_size != b.item / group_size)
    return both_write ? "give each work-item its own element, or use sycl::atomic_ref"
                      : "use sycl::atomic_ref or a second array, or split the kernel in two";
  return both_write && a.site == b.site
             ? "let one work-item write it, or use sycl::atomic_ref"
             : "put a sycl::group_barrier between the two, or use sycl::atomic_ref";
}

std::string fix_for_message(const command_facts &message) {
  return "let " + std::string(message.name) + " complete first, through MPI_Wait or MPI_Test" +
         (message.is_from_host_task ? ", and wait for its host task" : "");
}

} // namespace

void report_race(const touch &one, const touch &other, const byte_range &bytes) {
  // The error stands at the access that should have waited, however the two happened to run.
  const auto rank = [](const touch &use) {
    return std::tuple(use.how == verb::frees, !use.by.command,
                      use.by.command ? use.by.command->sequence : 0, place_of(site_of(use)).line,
                      use.how == verb::writes);
  };
  const bool is_within_kernel = one.by.command == other.by.command;
  const auto is_command = [](const touch &use) { return use.by.command && !use.by.is_message(); };
  const fault_kind kind = one.how == verb::frees || other.how == verb::frees
                              ? fault_kind::free_in_use
                          : is_within_kernel                     ? fault_kind::item_race
                          : is_command(one) && is_command(other) ? fault_kind::command_race
                                                                 : fault_kind::host_race;
  if (!is_new(kind, site_of(one), site_of(other))) return;
  const bool is_swapped = rank(other) < rank(one);
  const touch &earlier = is_swapped ? other : one;
  const touch &later = is_swapped ? one : other;

  const std::string first = title_of(earlier.by);
  const std::string fix =
      kind == fault_kind::item_race ? fix_for_items(earlier, later, bytes)
      : kind == fault_kind::command_race
          ? "pass the event of " + first + " to " + title_of(later.by) +
                ", or submit both to one in-order queue"
      : earlier.by.is_message()
          ? fix_for_message(*earlier.by.command)
          : "wait for " + first + " first, through its event, its queue or a host accessor";
  finding found = start(kind, later, sentence_of(later, text_of(bytes)), fix);
  add_other_access(found, site_of(earlier),
                   sentence_of(earlier, "them here, and nothing orders the two"));
  report(with_origins(std::move(found), {&earlier, &later}, bytes.owner));

  suspect_list &suspects = suspect_list::get();
  const std::lock_guard lock(suspects.mutex);
  suspects.racing.insert({site_of(one), site_of(other)});
}

void report_freed_memory(const touch &use, const clock &knows, const byte_range &bytes) {
  const allocation &subject = *bytes.owner;
  const bool is_same_thread =
      use.by.is_host() && use.by.thread.line == subject.freed_by.thread.line;
  if (use.by.command && subject.freed_by.is_host() && !is_same_thread &&
      !subject.freed_by.is_known_to(knows))
    return report_race(use, {subject.freed_by, subject.freed, verb::frees}, bytes);

  if (!is_new(fault_kind::use_after_free, site_of(use), subject.freed)) return;
  finding found = start(fault_kind::use_after_free, use,
                        sentence_of(use, text_of(bytes) + ", which has been freed"),
                        "free the memory after its last use");
  if (subject.freed_by.is_host()) add_other_access(found, subject.freed, "it was freed here");
  report(with_origins(std::move(found), {&use}, &subject));
}

void report_outside_allocation(const touch &use, const byte_range &bytes) {
  if (!is_new(fault_kind::out_of_bounds, site_of(use), 0)) return;
  report_alone(fault_kind::out_of_bounds, use,
               sentence_of(use, text_of(bytes) + ", which is out of bounds"),
               "test the index against the size, or allocate more", bytes.owner);
}

void report_outside_memory(const touch &use, const char *what, std::uint64_t offset,
                           std::uint64_t bytes) {
  if (!is_new(fault_kind::out_of_bounds, site_of(use), 0)) return;
  report_alone(fault_kind::out_of_bounds, use,
               sentence_of(use, "at byte " + signed_text(offset) + " of " + what + " of " +
                                    to_string(bytes) + " bytes, which is out of bounds"),
               "test the index against the size");
}

void report_outside_array(const touch &use, abi::checked_array kind, std::uint32_t dimension,
                          std::uint64_t index, std::uint64_t extent) {
  constexpr const char *names[] = {"an accessor", "a local accessor", "a local array",
                                   "a private array", "a constant array"};
  const char *const name = names[static_cast<int>(kind)];
  if (kind > abi::checked_array::local_accessor)
    return report_outside_memory(use, name, index, extent);
  if (!is_new(fault_kind::out_of_bounds, site_of(use), 0)) return;
  report_alone(fault_kind::out_of_bounds, use,
               subject_of(use) + " uses index " + signed_text(index) + " of " + name +
                   " whose range is " + to_string(extent) + " in dimension " + to_string(dimension),
               "test the index against the range. It does not include an offset");
}

void report_host_touching_device(const touch &use, const byte_range &bytes) {
  if (!is_new(fault_kind::host_touches_device, site_of(use), 0)) return;
  report_alone(fault_kind::host_touches_device, use,
               sentence_of(use, text_of(bytes) + ", which would crash with a GPU"),
               "copy it with queue::memcpy, or allocate it with sycl::malloc_shared", bytes.owner);
}

bool report_kernel_touching_host(const touch &use, const byte_range &bytes) {
  return report_alone(
      fault_kind::kernel_touches_host, use,
      sentence_of(use, text_of(bytes) + ", which is not in USM or in one of its buffers"),
      "allocate it with sycl::malloc_shared or sycl::malloc_host, or use a buffer");
}

void report_divergence(const touch &first_there, bool is_sub_group, std::size_t arrived,
                       std::size_t expected, site_number other) {
  if (!is_new(fault_kind::divergent_barrier, site_of(first_there), other)) return;
  const std::string group = is_sub_group ? "sub-group" : "work-group";
  finding found =
      start(fault_kind::divergent_barrier, first_there,
            "only " + to_string(arrived) + " of the " + to_string(expected) + " work-items of a " +
                group + " reach this barrier or collective, among them " + subject_of(first_there),
            "let the whole " + group + " reach it: no early return, and no condition that differs");
  if (other != 0) add_other_access(found, other, "others reach this one instead");
  report(with_origins(std::move(found), {&first_there}));
}

bool report_double_free(const touch &again, const allocation &subject) {
  finding found =
      start(fault_kind::bad_free, again,
            sentence_of(again, name_of(subject) + " for the second time"), "free it only once");
  add_other_access(found, subject.freed, "it was first freed here");
  return report(with_origins(std::move(found), {&again}, &subject));
}

bool report_free_of_no_allocation(const touch &attempt, const byte_range &bytes) {
  const std::string what = bytes.owner
                               ? "from byte " + signed_text(bytes.first - bytes.owner->first) +
                                     " of " + name_of(*bytes.owner)
                               : "memory that is not a USM allocation";
  return report_alone(fault_kind::bad_free, attempt, sentence_of(attempt, what),
                      "give sycl::free the pointer that the allocation returned", bytes.owner);
}

void report_free_in_wrong_context(const touch &attempt, const allocation &subject) {
  report_alone(fault_kind::bad_free, attempt,
               sentence_of(attempt, name_of(subject) + " in the wrong context"),
               "give sycl::free the queue or the context that allocated it", &subject);
}

void suspect_unwritten_read(const touch &use, const byte_range &bytes) {
  if (!is_new(fault_kind::unwritten_read, site_of(use), 0)) return;
  finding found = with_origins(
      start(fault_kind::unwritten_read, use,
            sentence_of(use, text_of(bytes) + ", which nothing has written"),
            bytes.is_local ? "write it first: local memory starts with no value"
                           : "fill it, or copy to it, first: device memory starts with no value"),
      {&use}, bytes.owner);
  suspect_list &suspects = suspect_list::get();
  const std::lock_guard lock(suspects.mutex);
  suspects.waiting.emplace_back(site_of(use), std::move(found));
}

void report_suspects() {
  suspect_list &suspects = suspect_list::get();
  const std::lock_guard lock(suspects.mutex);
  for (const auto &[site, found] : std::exchange(suspects.waiting, {}))
    if (!suspects.racing.contains(site) && !writes_are_unseen()) report(found);
}

void before_fork() {
  suspect_list::get().mutex.lock();
  lock_reports();
}

void after_fork(bool is_child) {
  unlock_reports(is_child);
  suspect_list &suspects = suspect_list::get();
  if (is_child) suspects.waiting.clear();
  suspects.mutex.unlock();
}

} // namespace sheaf::checker
