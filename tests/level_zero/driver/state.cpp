#include "tests/level_zero/driver/state.hpp"

#include "tests/level_zero/driver/engine.hpp"

#include <bit>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <unordered_map>
#include <utility>
#include <vector>

namespace test_ze {
namespace {

thread_local const char *current_call = "the device";

std::uint64_t seed() {
  static const std::uint64_t value = number_from_environment(
      "TEST_ZE_SEED", std::chrono::steady_clock::now().time_since_epoch().count() % 1000003);
  return value;
}

struct plan {
  std::string name;
  std::uint64_t calls_to_spare;
  bool repeats;
  ze_result_t result;
  bool is_spent = false;
};

ze_result_t result_named(const std::string &word) {
  if (word == "lost") return ZE_RESULT_ERROR_DEVICE_LOST;
  if (word == "device_memory") return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  if (word == "host_memory") return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  if (word == "build") return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  if (word == "uninitialized") return ZE_RESULT_ERROR_UNINITIALIZED;
  violate("TEST_ZE_FAIL names an unknown result, '" + word + "'");
}

std::vector<plan> parse_plans(const char *text) {
  std::vector<plan> plans;
  std::istringstream terms(text ? text : "");
  for (std::string term; std::getline(terms, term, ',');) {
    const std::size_t at = term.find('@');
    const std::uint64_t ordinal = at == term.npos ? 1 : std::strtoull(&term[at + 1], nullptr, 10);
    plans.push_back({term.substr(0, term.find_first_of("@=")), ordinal - 1,
                     term.find("+=") != term.npos, result_named(term.substr(term.find('=') + 1))});
  }
  return plans;
}

std::vector<plan> &plans() {
  static auto *const all = new std::vector(parse_plans(std::getenv("TEST_ZE_FAIL")));
  return *all;
}

std::unordered_map<const void *, std::shared_ptr<object>> &objects() {
  static auto *const all = new std::unordered_map<const void *, std::shared_ptr<object>>;
  return *all;
}

} // namespace

void violate(const std::string &rule) {
  std::fprintf(stderr, "Level Zero test driver: %s: %s (TEST_ZE_SEED=%lu)\n", current_call,
               rule.c_str(), seed());
  std::_Exit(70);
}

void *find_extension(const void *next, ze_structure_type_t type) {
  auto *link = static_cast<ze_base_properties_t *>(const_cast<void *>(next));
  while (link && link->stype != type) link = static_cast<ze_base_properties_t *>(link->pNext);
  return link;
}

std::mutex &driver_mutex() {
  static auto *const mutex = new std::mutex;
  return *mutex;
}

stress::random &dice() {
  static stress::random numbers(seed());
  return numbers;
}

void announce_seed() {
  [[maybe_unused]] static const bool is_known =
      std::getenv("TEST_ZE_SEED") || std::fprintf(stderr, "TEST_ZE_SEED=%lu\n", seed()) > 0;
}

std::uint64_t number_from_environment(const char *name, std::uint64_t otherwise) {
  const char *text = std::getenv(name);
  return text ? std::strtoull(text, nullptr, 10) : otherwise;
}

ze_result_t planned_failure(const char *name) {
  for (plan &each : plans()) {
    if (each.is_spent || each.name != name) continue;
    if (each.calls_to_spare != 0) {
      --each.calls_to_spare;
      continue;
    }
    each.is_spent = !each.repeats;
    if (each.result == ZE_RESULT_ERROR_DEVICE_LOST) engine::get().lose_device();
    return each.result;
  }
  return ZE_RESULT_SUCCESS;
}

call::call(const char *name, after_loss behaviour) : lock(driver_mutex()) {
  current_call = name;
  failure = behaviour == fails && engine::get().is_lost() ? ZE_RESULT_ERROR_DEVICE_LOST
                                                          : planned_failure(name);
}

void add_object(const std::shared_ptr<object> &made) {
  // No address, so that it cannot be mistaken for one.
  static std::uintptr_t next_handle = 0x7e57000000000000;
  made->handle = std::bit_cast<void *>(next_handle += 16);
  if (made->parent) ++made->parent->children;
  objects().emplace(made->handle, made);
}

std::shared_ptr<object> find_object(const void *handle, const char *kind) {
  const auto found = objects().find(handle);
  if (found == objects().end() || std::strcmp(found->second->kind, kind) != 0)
    violate(std::string("the handle is not that of a live ") + kind);
  if (found->second->home && found->second->home->is_destroyed)
    violate(std::string("the ") + kind + "'s context has been destroyed");
  return found->second;
}

void destroy_object(object &dying) {
  if (dying.uses != 0 && !engine::get().is_lost())
    violate(std::string("the device still refers to the ") + dying.kind);
  if (dying.children != 0)
    violate(std::string("what was made from the ") + dying.kind + " must be destroyed first");
  if (dying.parent) --dying.parent->children;
  dying.is_destroyed = true;
  objects().erase(dying.handle);
}

sole_use::sole_use(call &current, std::shared_ptr<object> used) : m_used(std::move(used)) {
  if (std::exchange(m_used->is_in_call, true))
    violate(std::string("two threads are using the ") + m_used->kind + " at once");
  // The driver's lock would hide the race.
  current.lock.unlock();
  current.lock.lock();
}

} // namespace test_ze

/// Replaces TEST_ZE_FAIL from now on. Tests find it with dlsym.
extern "C" ZE_DLLEXPORT void test_ze_fail(const char *failures) {
  const std::lock_guard lock(test_ze::driver_mutex());
  test_ze::plans() = test_ze::parse_plans(failures);
}
