#pragma once

#include "check.hpp"

#include <future>

namespace test {

/// A host task that holds back whatever depends on it, until it is opened.
class gate {
public:
  explicit gate(sycl::queue &queue)
      : event(queue.submit([opened = m_open.get_future().share()](sycl::handler &group) {
          group.host_task([opened] { opened.wait(); });
        })) {}

  void open() { m_open.set_value(); }

private:
  std::promise<void> m_open;

public:
  const sycl::event event;
};

inline bool is_complete(const sycl::event &subject) {
  return subject.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

} // namespace test
