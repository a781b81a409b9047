// print_graph, in Graphviz's DOT language.
#include "runtime/api/graphs/graph.hpp"

#include <cstring>
#include <fstream>
#include <sstream>

namespace sycl {
namespace detail {
namespace {

void print_range(std::ostream &text, const char *title, const std::uint64_t (&by_axis)[3],
                 unsigned dimensions) {
  text << '\n' << title << " {";
  for (unsigned axis = dimensions; axis-- != 0;) text << by_axis[axis] << (axis != 0 ? ", " : "}");
}

void print_details(std::ostream &text, const graph_command &command) {
  std::vector<sheaf::backend::graph_work> work;
  command.work->list_work(work);
  for (const sheaf::backend::graph_work &each : work)
    if (const auto *const launch = std::get_if<sheaf::backend::kernel_launch>(&each)) {
      const sheaf::abi::kernel_descriptor &kernel = *launch->code->descriptor;
      if ((kernel.flags & sheaf::abi::kernel_has_symbol) != 0)
        text << '\n' << std::strchr(kernel.name, '\0') + 1;
      print_range(text, "range", launch->geometry.global_size, kernel.dimensions);
      if (kernel.kind == sheaf::abi::kernel_kind::nd_range)
        print_range(text, "work-group", launch->geometry.local_size, kernel.dimensions);
      text << '\n' << kernel.closure_size << " bytes of captures";
    } else if (const auto *const copy = std::get_if<sheaf::backend::strided_copy>(&each)) {
      text << "\nfrom " << static_cast<const void *>(copy->source.first) << " to "
           << static_cast<const void *>(copy->destination.first);
    } else if (const auto *const fill = std::get_if<sheaf::backend::pattern_fill>(&each)) {
      text << "\nto " << static_cast<const void *>(fill->destination.first);
    }
  for (const graph_buffer &each : command.buffers)
    text << (each.use.writes ? "\nwrites" : "\nreads") << " buffer "
         << static_cast<const void *>(each.use.storage);
}

std::string label_of(std::uint32_t index, const graph_command &command, bool verbose) {
  std::ostringstream text;
  text << index << ": " << name_of(command.type);
  if (command.steps)
    text << '\n' << command.steps->size() << " nodes";
  else if (command.type == node_type::kernel || command.work->bytes != 0)
    text << '\n' << command.work->describe();
  if (verbose) print_details(text, command);

  std::string quoted = "\"";
  for (const char letter : text.str()) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + '"';
}

} // namespace
} // namespace detail

void detail::modifiable_graph::print_graph(const std::string &path, bool verbose) const {
  using namespace sycl::detail;
  if (!path.ends_with(".dot"))
    fail(errc::invalid, "print_graph writes only DOT, so '" + path + "' must end in .dot");
  std::ostringstream text;
  text << "digraph dot {\n";
  {
    const auto lock = lock_graphs();
    for (const node_impl &each : m_impl->list->nodes) {
      const graph_step step = m_impl->list->snapshot(each.index);
      text << "  n" << each.index << " [label=" << label_of(each.index, *step.command, verbose)
           << "];\n";
      for (const std::uint32_t before : step.after)
        text << "  n" << before << " -> n" << each.index << ";\n";
    }
  }
  std::ofstream file(path);
  file << text.str() << "}\n";
  file.close();
  if (!file) fail(errc::invalid, "print_graph cannot write '" + path + "'");
}

} // namespace sycl
