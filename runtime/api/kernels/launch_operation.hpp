// What a submitted kernel shares with one whose graph node has been changed.
#pragma once

#include "runtime/core/operation.hpp"

namespace sycl::detail {

/// A derived class owns the closure that `launch` points to.
class launch_operation : public sheaf::core::operation {
public:
  std::string describe() const override { return name; }
  void enqueue(sheaf::backend::stream &stream) override {
    if (has_work_items) stream.launch(launch);
  }
  bool list_work(std::vector<sheaf::backend::graph_work> &work) const override {
    if (has_work_items) work.emplace_back(launch);
    return true;
  }

  sheaf::backend::kernel_launch launch;
  bool has_work_items = false;

protected:
  launch_operation() = default;
  launch_operation(const operation &original, const sheaf::backend::kernel_launch &first)
      : operation(original), launch(first) {}
};

} // namespace sycl::detail
