// search list
// search SCENARIO random EXECUTIONS [OFFSET=relaxed | OFFSET=acq_rel]...
// search SCENARIO every PREEMPTIONS [the same]...
//
// Runs a scenario under random schedules, or under every schedule with at most so many preemptions.
// The same command always makes the same executions. The status is 1 for a fault.
// LINT: alone
#include "tests/memory_order/model/relacy.hpp"

#include <cinttypes>
#include <string_view>

namespace sheaf::model {
namespace {

constexpr unsigned most_steps = 200'000;

const scenario *chosen = nullptr;

struct suite : rl::test_suite<suite, 1> {
  static constexpr rl::thread_id_t dynamic_thread_count = most_threads - 1;

  void thread(unsigned) { execute(chosen->body); }
};

// Relacy takes its scheduler as a template argument, so these classes hide what they replace.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)

/// Relacy's own random schedules switch at every step, so that no thread ever falls far behind.
/// Here each execution has its own usual length of turn.
class random_turns : public rl::random_scheduler<most_threads> {
public:
  using random_scheduler::random_scheduler;

  rl::thread_id_t iteration_begin(rl::iteration_t number) {
    m_turn_length = 2U << number % 7;
    return random_scheduler::iteration_begin(number);
  }

  unsigned rand(unsigned limit, rl::sched_type = rl::sched_type_sched) { return m_bits() % limit; }

  rl::thread_id_t schedule(rl::unpark_reason &, unsigned yields) {
    if (yields != 0 || thread_->state_ != rl::thread_state_running || rand(m_turn_length) == 0)
      thread_ = &threads_[running_threads[rand(running_threads_count)]];
    return thread_->index_;
  }

private:
  std::mt19937 m_bits;
  unsigned m_turn_length = 1;
};

class every_schedule : public rl::context_bound_scheduler<most_threads> {
public:
  using context_bound_scheduler::context_bound_scheduler;

  rl::thread_id_t schedule(rl::unpark_reason &reason, unsigned yields) {
    if (!is_ending()) return context_bound_scheduler::schedule(reason, yields);
    thread_ = &threads_[running_threads[0]];
    return thread_->index_;
  }
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

int refuse(const char *problem) {
  std::fprintf(stderr, "search: %s\n", problem);
  return 2;
}

int search(std::span<char *const> words) {
  if (words.size() == 1 && words[0] == std::string_view("list")) {
    for (const scenario *each = first_scenario(); each; each = each->next) std::puts(each->name);
    return 0;
  }
  if (words.size() < 3) return refuse("give a scenario, a kind of search and its size");
  for (const scenario *each = first_scenario(); each; each = each->next)
    if (each->name == std::string_view(words[0])) chosen = each;
  if (!chosen) return refuse("there is no such scenario");
  const std::string_view kind = words[1];
  const unsigned long size = std::strtoul(words[2], nullptr, 10);
  if (kind == "random" ? size == 0 : kind != "every") return refuse("there is no such search");
  for (char *const word : words.subspan(3)) {
    char *end = nullptr;
    const std::uintptr_t offset = std::strtoull(word, &end, 16);
    const std::string_view limit = end;
    if (limit != "=relaxed" && limit != "=acq_rel") return refuse("there is no such order");
    weaken(offset, limit == "=relaxed" ? std::memory_order::relaxed : std::memory_order::acq_rel);
  }

  save_subject();
  std::ostream unheard(nullptr);
  rl::test_params settings;
  settings.output_stream = settings.progress_stream = &unheard;
  settings.execution_depth_limit = most_steps;
  settings.iteration_count = settings.context_bound = size;
  settings.search_type = kind == "random" ? rl::sched_random : rl::sched_bound;
  const rl::test_result_e result =
      kind == "random" ? rl::run_test<suite, random_turns>(settings, unheard, false)
                       : rl::run_test<suite, every_schedule>(settings, unheard, false);
  if (result != rl::test_result_success) fail(rl::test_result_str(result));
  print_sites();
  std::printf("%" PRIu64 " executions\n", executions());
  return 0;
}

} // namespace
} // namespace sheaf::model

int main(int count, char **words) {
  const int status = sheaf::model::search({words + 1, words + count});
  std::fflush(stdout);
  // The subject's destructors would find it in the middle of an execution.
  std::_Exit(status);
}
