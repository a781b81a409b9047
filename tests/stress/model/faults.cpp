#include "tests/stress/model/faults.hpp"

#include "tests/stress/model/execute.hpp"

#include <algorithm>

namespace model {
namespace {

using hostile::fault;

bool says(const error_report &error, std::string_view words) {
  return error.message.find(words) != std::string::npos;
}
bool is_consequence(const error_report &error) { return says(error, "an earlier command failed"); }
bool is_of_write_back(const error_report &error) { return says(error, "was not written back"); }
bool is_news_of_loss(const error_report &error) { return says(error, "or a command before it"); }
bool names_command(const error_report &error) {
  return says(error, "kernel '") || says(error, "a copy of") || says(error, "a fill of") ||
         says(error, "an empty command") || says(error, "a host task") || says(error, "a graph") ||
         is_news_of_loss(error);
}

/// Returns what is wrong, or null.
const char *judge(const std::vector<error_report> &errors, fault kind,
                  hostile::failed_call failed) {
  const std::string_view call = failed.name;
  const std::string device = "Hostile device " + std::to_string(failed.device);
  const bool is_lost = kind == fault::device_lost;
  const std::string cause = is_lost              ? device + " is lost"
                            : call == "allocate" ? "no room"
                                                 : device + " is out of memory in " + failed.name;

  // The runtime can do without a marker, and tries to allocate again once it has freed memory.
  if (errors.empty() && !is_lost && call != "mark" && call != "allocate") return "nobody was told";
  for (const error_report &error : errors) {
    if (!says(error, cause)) return "an error does not give the cause";
    if (error.is_out_of_memory == is_lost) return "an error has the wrong code";
    // Making an image's handle copies too, but is no command.
    // Nor is an allocation or a host accessor, which may be the first to learn of a loss.
    const bool needs_name = error.queue || (!is_lost && call != "allocate" && call != "copy_now");
    if (needs_name && !names_command(error) && !is_of_write_back(error))
      return "an error does not name the command";

    // A loss is every queue's own news. Other queues hear of a failure only as a consequence.
    const auto repeats = [&](const error_report &other) {
      if (&other == &error || is_of_write_back(error) || is_of_write_back(other)) return false;
      if (error.queue && other.delivery == error.delivery) return true;
      return is_lost ? error.queue && other.queue == error.queue && is_news_of_loss(error) &&
                           is_news_of_loss(other)
                     : !is_consequence(error) && !is_consequence(other);
    };
    if (std::ranges::any_of(errors, repeats)) return "an error was reported twice";
  }
  return nullptr;
}

} // namespace

bool survives_fault(std::uint64_t seed, fault kind, std::uint64_t calls_before) {
  hostile::reseed(seed);
  hostile::inject(kind, calls_before);
  const std::vector<error_report> errors =
      execute(generate({.seed = seed, .expects_faults = true}));
  const hostile::failed_call failed = hostile::end_injection();
  if (!failed.name) {
    if (!errors.empty()) fail("an error without a fault: " + errors[0].message);
    return false;
  }

  if (const char *const problem = judge(errors, kind, failed)) {
    std::string why = problem + std::string(", after '") + failed.name + "' failed. The errors:";
    for (const error_report &error : errors)
      why += "\n  " + (error.queue ? "queue " + std::to_string(*error.queue) : "thrown") + ": " +
             error.message;
    fail(why);
  }

  request afterwards{seed + calls_before + 1};
  if (kind == fault::device_lost) std::erase(afterwards.devices, failed.device);
  execute(generate(afterwards));
  return true;
}

} // namespace model
