#include "runtime/core/mailbox.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace sheaf::core {

fault current_fault(const std::string &context) {
  try {
    throw;
  } catch (const backend::error &problem) {
    return std::make_shared<backend::error>(problem.kind(), context + problem.what());
  } catch (const std::bad_alloc &) {
    return std::make_shared<backend::error>(backend::failure::out_of_memory,
                                            context + "the host is out of memory");
  }
}

mailbox::~mailbox() {
  for (const letter &unread : m_letters)
    print_error("an asynchronous error came after its queue was destroyed", unread.error);
}

void mailbox::report(std::exception_ptr thrown) {
  const std::lock_guard lock(m_mutex);
  m_letters.push_back({std::move(thrown), nullptr});
}

void mailbox::report(const fault &cause, const std::string &consequence) {
  const std::lock_guard lock(m_mutex);
  const bool is_lost = cause->kind() == backend::failure::device_lost;
  if (std::ranges::any_of(m_letters, [&](const letter &waiting) {
        return waiting.cause == cause ||
               (is_lost && waiting.cause == m_lost_device && m_lost_device);
      }))
    return;
  if (is_lost) m_lost_device = cause;
  m_letters.push_back(
      {std::make_exception_ptr(backend::error(cause->kind(), consequence + cause->what())), cause});
}

void mailbox::report_lost_device(const fault &cause) {
  if (const std::lock_guard lock(m_mutex); m_lost_device) return;
  report(cause);
}

bool mailbox::holds(const fault &cause) {
  const std::lock_guard lock(m_mutex);
  return std::ranges::find(m_letters, cause, &letter::cause) != m_letters.end();
}

void mailbox::deliver() {
  std::vector<std::exception_ptr> errors;
  {
    const std::lock_guard lock(m_mutex);
    errors.reserve(m_letters.size());
    for (letter &next : m_letters) errors.push_back(std::move(next.error));
    m_letters.clear();
  }
  if (!errors.empty()) m_handler(std::move(errors));
}

void print_error(const char *heading, const std::exception_ptr &error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception &known) {
    std::fprintf(stderr, "sheaf: %s: %s\n", heading, known.what());
  } catch (...) {
    std::fprintf(stderr, "sheaf: %s: an exception that is not a std::exception\n", heading);
  }
}

} // namespace sheaf::core
