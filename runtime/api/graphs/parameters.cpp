// Dynamic parameters, and new ranges.
//
// DPC++ takes a closure apart, so that `set_arg` can number its captures. Here a closure is opaque
// bytes. A program gives its parameter the value that the kernel captures, so the parameter is
// found by that value. Its index decides only where the value occurs more than once.
#include "runtime/api/commands/closure.hpp"
#include "runtime/api/graphs/commands.hpp"
#include "runtime/api/kernels/bundles.hpp"
#include "runtime/api/kernels/launch_operation.hpp"
#include "support/rounding.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace sycl::detail {
namespace {

namespace abi = sheaf::abi;
using sheaf::backend::kernel_launch;
using sheaf::backend::native_argument;
using passing = native_argument::passing;
using bytes_view = std::span<const std::byte>;

/// A kernel with a closure and a range of its own.
class changed_kernel final : public launch_operation {
public:
  changed_kernel(std::shared_ptr<operation> original, const kernel_launch &first)
      : launch_operation(*original, first), m_original(std::move(original)),
        m_body(first.code->descriptor->closure_size, first.code->descriptor->closure_alignment) {
    launch.closure = std::memcpy(body(), first.closure, first.code->descriptor->closure_size);
  }

  std::byte *body() const { return static_cast<std::byte *>(m_body.get()); }

private:
  /// Owns whatever the closure's bytes refer to.
  const std::shared_ptr<operation> m_original;
  const closure m_body;
};

graph_group &explicit_group(handler &group, const char *what) {
  graph_group *const found = handler_impl::of(group).for_graph.state.get();
  if (!found || !found->result)
    fail(errc::invalid, what + std::string(": only a command group that is given to "
                                           "command_graph::add can use a dynamic_parameter"));
  return *found;
}

/// Null if the parameter is no accessor, or a default-constructed one.
std::shared_ptr<buffer_impl> buffer_of(const parameter_impl &subject) {
  return subject.value.access.buffer ? graph_buffer{subject.buffer, 0, {}}.lock() : nullptr;
}

/// The value as a closure of `group` holds it. The group must require an accessor.
std::vector<std::byte> as_captured(handler_impl &group, const parameter_impl &subject) {
  std::vector<std::byte> captured = subject.bytes;
  if (!subject.value.copy_accessor) return captured;
  group.begin_closure();
  subject.value.copy_accessor(captured.data(), subject.bytes.data());
  group.end_closure(true);
  return captured;
}

template <class Matches>
std::vector<std::size_t> find_all(bytes_view closure, const parameter_value &value,
                                  const Matches &matches) {
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at + value.bytes <= closure.size(); at += value.alignment)
    if (matches(closure.subspan(at, value.bytes))) found.push_back(at);
  return found;
}

/// An accessor has padding, so its copies are known by the words that hold its identity and its
/// address.
std::vector<std::size_t> find_accessor(handler_impl &group, bytes_view closure,
                                       const parameter_impl &subject) {
  const handler_impl::requirement *const required = group.find(subject.value.access.identity);
  if (!required) return {};
  const std::vector<std::byte> captured = as_captured(group, subject);
  const auto word = [](bytes_view all, std::size_t at) {
    std::uint64_t value = 0;
    std::memcpy(&value, &all[at], sizeof value);
    return value;
  };
  const auto first = reinterpret_cast<std::uintptr_t>(required->memory.first);
  return find_all(closure, subject.value, [&](bytes_view candidate) {
    for (std::size_t at = 0; at < captured.size(); at += sizeof(std::uint64_t)) {
      const std::uint64_t own = word(captured, at);
      const bool is_telling = own == required->identity || own - first <= required->buffer->bytes;
      if (is_telling && word(candidate, at) != own) return false;
    }
    return true;
  });
}

/// Where a binding lies if `set_arg` has named every capture before it.
std::optional<std::size_t> offset_by_index(const handler_impl &group,
                                           std::span<const parameter_binding> all,
                                           const parameter_binding &wanted) {
  std::size_t offset = 0;
  for (unsigned index = 0; index < wanted.index; ++index) {
    if (const auto other = std::ranges::find(all, index, &parameter_binding::index);
        other != all.end()) {
      const parameter_value &value = other->parameter->value;
      offset = sheaf::round_up(offset, value.alignment) + value.bytes;
      continue;
    }
    if (!group.settings) return std::nullopt;
    const auto &arguments = group.settings->arguments;
    const auto given = std::ranges::find(arguments, index, &native_argument::index);
    if (given == arguments.end() || given->by == passing::local) return std::nullopt;
    const std::size_t bytes = given->by == passing::pointer ? sizeof(void *) : given->value.size();
    offset = sheaf::round_up(offset, std::min(bytes & -bytes, sizeof(void *))) + bytes;
  }
  return sheaf::round_up(offset, wanted.parameter->value.alignment);
}

std::vector<std::size_t> locate(handler_impl &group, bytes_view closure,
                                std::span<const parameter_binding> all,
                                const parameter_binding &wanted) {
  const parameter_impl &subject = *wanted.parameter;
  const auto refuse = [&](const char *why) {
    fail(errc::feature_not_supported, "set_arg: dynamic_parameter " + std::to_string(wanted.index) +
                                          " of " + group.work->describe() + why);
  };
  std::vector<std::size_t> found =
      subject.value.copy_accessor ? find_accessor(group, closure, subject)
                                  : find_all(closure, subject.value, [&](bytes_view candidate) {
                                      return std::ranges::equal(candidate, subject.bytes);
                                    });
  if (found.empty())
    refuse(
        " is found by its value, and the kernel captures no such value. Let it capture the value "
        "that the parameter has now");
  if (found.size() == 1 || subject.value.copy_accessor) return found;
  const std::size_t expected = offset_by_index(group, all, wanted).value_or(closure.size());
  if (std::ranges::count(found, expected) == 0)
    refuse(" is found by its value, which occurs more than once among the kernel's captures. Start "
           "with another value, or pass every earlier capture to set_arg as well");
  return {expected};
}

native_argument as_argument(handler_impl &group, const parameter_binding &binding) {
  const parameter_impl &subject = *binding.parameter;
  native_argument argument{binding.index, passing::pointer};
  if (subject.value.copy_accessor) {
    if (const handler_impl::requirement *const found = group.find(subject.value.access.identity))
      argument.address = found->memory.first;
  } else if (subject.value.is_pointer) {
    std::memcpy(static_cast<void *>(&argument.address), subject.bytes.data(), sizeof(void *));
  } else {
    argument.by = passing::value;
    argument.value = subject.bytes;
  }
  return argument;
}

std::shared_ptr<core::operation> change_work(const described_command &subject, handler_impl &group,
                                             core::checked_group &checked) {
  const std::shared_ptr<core::operation> &original = subject.original->work;
  const kernel_launch *const first = launch_of(*original);
  if (!first) {
    std::vector<native_argument> arguments;
    arguments.reserve(subject.bindings.size());
    for (const parameter_binding &each : subject.bindings)
      arguments.push_back(as_argument(group, each));
    for (const local_memory_binding &each : subject.local_memory)
      for (const unsigned index : each.indices)
        arguments.push_back({index, passing::local, {}, nullptr, size_of(*each.memory)});
    return change_native_launch(*original, subject.new_shape, arguments, group.owner.where);
  }

  auto work = std::make_shared<changed_kernel>(original, *first);
  handler_impl::with_handler(group.owner, [&](handler &placing) {
    handler_impl &layout = handler_impl::of(placing);
    layout.local_bytes = first->local_bytes;
    layout.make_checked() = checked;
    for (const local_memory_binding &each : subject.local_memory)
      place_local_memory(each, placing, work->body());
    work->launch.local_bytes = layout.local_bytes;
    checked = *layout.checked;
  });
  if (subject.new_shape) work->launch.geometry = subject.new_shape->geometry;
  work->has_work_items = check_launch(work->launch, group.owner.where);
  for (const parameter_binding &each : subject.bindings) {
    const std::vector<std::byte> captured = as_captured(group, *each.parameter);
    for (const std::size_t offset : each.offsets)
      std::ranges::copy(captured, work->body() + offset);
  }
  return work;
}

[[noreturn]] void refuse_wrapped(const char *what) {
  fail(errc::feature_not_supported,
       what + std::string(": a kernel with a sycl::stream, or with a buffer that has a mutex, can "
                          "be changed only by a whole-graph update or a dynamic_command_group"));
}

/// A kernel over an nd_range keeps as much of its work-group size as divides the new range.
void keep_groups(abi::launch_geometry &wanted, const kernel_launch &first) {
  const auto &required = first.code->descriptor->required_group_size;
  for (int axis = 0; axis < 3; ++axis)
    wanted.local_size[axis] =
        required[axis] != 0 ? required[axis]
                            : std::gcd(wanted.global_size[axis], first.geometry.local_size[axis]);
}

} // namespace

std::shared_ptr<parameter_impl> make_parameter(const parameter_value &value) {
  auto made = std::make_shared<parameter_impl>();
  set_parameter(*made, value);
  return made;
}

void set_parameter(parameter_impl &subject, const parameter_value &value) {
  const auto lock = lock_graphs();
  const auto *const first = static_cast<const std::byte *>(value.first);
  subject.bytes.assign(first, first + value.bytes);
  subject.value = value;
  subject.value.first = subject.bytes.data();
  if (value.access.buffer) subject.buffer = value.access.buffer->weak_from_this();
}

void require_parameter(handler &group, const parameter_impl &subject) {
  explicit_group(group, "require");
  const auto lock = lock_graphs();
  if (buffer_of(subject)) handler_impl::of(group).require(subject.value.access);
}

void pass_parameter(handler &group, int index, const std::shared_ptr<parameter_impl> &subject) {
  graph_group &state = explicit_group(group, "set_arg");
  if (index < 0) fail(errc::kernel_argument, "set_arg: an index cannot be negative");
  require_parameter(group, *subject);
  state.bindings.push_back({subject, static_cast<unsigned>(index)});
}

void locate_parameters(handler_impl &group, described_command &subject) {
  if (!subject.is_changeable()) return;
  std::vector<parameter_binding> &bindings = subject.bindings;
  if (group.kind != node_type::kernel)
    fail(errc::invalid, "set_arg: only a kernel can use a dynamic_parameter, and this group has " +
                            group.work->describe());
  if (group.wrap_work || std::ranges::any_of(group.requirements, [](const auto &each) {
        return each.buffer->users_mutex != nullptr;
      }))
    refuse_wrapped("set_arg");

  const auto lock = lock_graphs();
  const kernel_launch *const launch = launch_of(*group.work);
  for (parameter_binding &each : bindings) {
    each.first_identity = each.parameter->value.access.identity;
    if (launch)
      each.offsets = locate(
          group,
          {static_cast<const std::byte *>(launch->closure), launch->code->descriptor->closure_size},
          bindings, each);
  }
}

std::shared_ptr<const graph_command> apply_changes(const described_command &subject,
                                                   queue_impl &owner) {
  auto changed = std::make_shared<graph_command>(*subject.original);
  handler_impl group(owner);
  for (const parameter_binding &each : subject.bindings) {
    std::erase_if(changed->buffers,
                  [&](const graph_buffer &old) { return old.identity == each.first_identity; });
    const std::shared_ptr<buffer_impl> buffer = buffer_of(*each.parameter);
    if (!buffer) continue;
    check_buffer_for_graph(*buffer);
    if (buffer->users_mutex) refuse_wrapped("dynamic_parameter");
    group.require(each.parameter->value.access);
  }
  for (const handler_impl::requirement &each : group.requirements)
    changed->buffers.push_back(
        {each.buffer, each.identity, each.buffer->use(each.space, each.flags)});
  changed->work = change_work(subject, group, changed->checked);
  return changed;
}

void set_shape(described_command &subject, launch_shape wanted, queue_impl &owner) {
  const char *const what = wanted.has_groups ? "update_nd_range" : "update_range";
  const core::operation &work = *subject.original->work;
  if (subject.original->type != node_type::kernel)
    fail(errc::invalid, what + std::string(" needs a kernel, and this node's type is ") +
                            name_of(subject.original->type));
  const kernel_launch *const first = launch_of(work);
  const std::optional<launch_shape> native = native_shape_of(work);
  if (!first && !native) refuse_wrapped(what);
  if (first && first->scratch_bytes != 0)
    fail(errc::feature_not_supported,
         what + std::string(": the range of a reduction can be changed only by a whole-graph "
                            "update or a dynamic_command_group"));
  if (const unsigned dimensions = native ? native->dimensions : first->code->descriptor->dimensions;
      dimensions != wanted.dimensions)
    fail(errc::invalid, what + (": the new range has " + std::to_string(wanted.dimensions)) +
                            " dimensions, and " + work.describe() + " has " +
                            std::to_string(dimensions));

  if (native) {
    change_native_launch(work, wanted, {}, owner.where);
  } else {
    const abi::kernel_kind kind = first->code->descriptor->kind;
    if (kind == abi::kernel_kind::single_task && wanted.geometry.global_size[0] != 1)
      fail(errc::invalid, what + std::string(": a single_task has exactly one work-item"));
    if (kind != abi::kernel_kind::nd_range)
      std::ranges::copy(wanted.geometry.global_size, wanted.geometry.local_size);
    else if (!wanted.has_groups)
      keep_groups(wanted.geometry, *first);
    kernel_launch trial = *first;
    trial.geometry = wanted.geometry;
    check_launch(trial, owner.where);
  }
  subject.new_shape = wanted;
}

} // namespace sycl::detail
