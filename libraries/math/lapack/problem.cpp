// Reads and checks a call's arguments.
#include "libraries/math/lapack/problem.hpp"

#include <oneapi/mkl/lapack/exceptions.hpp>

#include <algorithm>

namespace sheaf::math::lapack {
namespace {

using std::string_view;

constexpr std::pair<string_view, int problem::*> sizes[] = {{"m", &problem::m},
                                                            {"n", &problem::n},
                                                            {"k", &problem::k},
                                                            {"nrhs", &problem::nrhs},
                                                            {"itype", &problem::itype}};

struct choice {
  char problem::*field;
  /// By the enumerator's value.
  string_view letters;
};
constexpr std::pair<string_view, choice> choices[] = {
    {"trans", {&problem::trans, "NT C"}}, {"uplo", {&problem::uplo, "UL"}},
    {"diag", {&problem::diag, "NU"}},     {"side", {&problem::side, "LR"}},
    {"jobz", {&problem::jobz, "NV"}},     {"jobu", {&problem::jobu, "NAOS"}},
    {"jobvt", {&problem::jobvt, "NAOS"}}, {"gen", {&problem::gen, "QP"}}};

constexpr std::pair<string_view, role> roles[] = {
    {"a", a},       {"b", b}, {"c", b}, {"ainv", b}, {"ipiv", ipiv}, {"tau", tau}, {"tauq", tau},
    {"taup", taup}, {"w", w}, {"s", w}, {"d", w},    {"e", e},       {"u", u},     {"vt", vt}};

template <class Value, std::size_t Count>
const Value *look_up(const std::pair<string_view, Value> (&table)[Count], string_view name) {
  for (const auto &[key, value] : table)
    if (key == name) return &value;
  return nullptr;
}

/// The array of an argument such as lda, whose `prefix` is ld.
array_shape *array_after(problem &task, string_view prefix, string_view name) {
  return name.starts_with(prefix) ? &task.arrays[*look_up(roles, name.substr(prefix.size()))]
                                  : nullptr;
}

routine name_of(const request &wanted) {
  const known_routine &known = routine_named(wanted.name);
  return {"lapack", wanted.shape == form::single ? known.name : known.batch_name};
}

const named *find(const request &wanted, string_view name) {
  const named *const found = std::ranges::find(wanted.arguments, name, &named::name);
  return found == wanted.arguments.end() ? nullptr : found;
}

class group_reader {
public:
  group_reader(const request &wanted, const routine &name, std::int64_t group)
      : m_wanted(wanted), m_name(name), m_group(group) {}

  problem read() const {
    problem task{&routine_named(m_wanted.name), m_wanted.type};
    for (const named &each : m_wanted.arguments) take(task, each);
    if (!find(m_wanted, "m")) task.m = task.n;
    if (task.trans == 'C') task.trans = task.adjoint();
    if (const char *const odd = shape_arrays(task))
      reject(*find(m_wanted, odd), "does not suit the routine and its other arguments");
    for (const named &each : m_wanted.arguments) take_spacing(task, each);
    return task;
  }

private:
  std::int64_t value_of(const named &argument) const {
    if (argument.value_bytes == 0) return argument.value;
    if (!argument.memory.first) refuse(m_wanted, argument, "is null");
    return argument.value_bytes == 1
               ? static_cast<const std::uint8_t *>(argument.memory.first)[m_group]
               : static_cast<const std::int64_t *>(argument.memory.first)[m_group];
  }

  [[noreturn]] void reject(const named &argument, const std::string &reason) const {
    const std::string place =
        argument.value_bytes ? "of group " + std::to_string(m_group) + " " : "";
    refuse(m_wanted, argument,
           place + "is " + std::to_string(value_of(argument)) + ", which " + reason);
  }

  std::int64_t at_least(std::int64_t least, const named &argument) const {
    const std::int64_t value = value_of(argument);
    if (value < least) reject(argument, "is less than " + std::to_string(least));
    return value;
  }

  void take(problem &task, const named &argument) const {
    const string_view name = argument.name;
    if (const auto *const size = look_up(sizes, name)) {
      task.**size = m_name.narrow(at_least(0, argument), argument.name);
    } else if (const choice *const chosen = look_up(choices, name)) {
      const auto value = static_cast<std::size_t>(value_of(argument));
      if (value >= chosen->letters.size() || chosen->letters[value] == ' ')
        reject(argument, "this routine does not take");
      task.*chosen->field = chosen->letters[value];
    } else if (const role *const part = look_up(roles, name)) {
      task.arrays[*part].is_written = argument.is_written;
      task.arrays[*part].element_bytes = *part == ipiv              ? sizeof(std::int64_t)
                                         : *part == w || *part == e ? task.real_bytes()
                                                                    : task.element_bytes();
    } else if (name == "batch_size" || name == "group_sizes") {
      task.count = m_name.narrow(at_least(0, argument), argument.name);
    }
  }

  /// An array's leading dimension comes before its stride.
  void take_spacing(problem &task, const named &argument) const {
    if (const role *const part = look_up(roles, argument.name)) {
      task.arrays[*part].leading = std::max(task.arrays[*part].rows, 1);
    } else if (array_shape *const matrix = array_after(task, "ld", argument.name)) {
      matrix->leading = std::max(m_name.narrow(at_least(matrix->rows, argument), argument.name), 1);
    } else if (array_shape *const array = array_after(task, "stride_", argument.name)) {
      // Problems may share what they only read.
      const bool must_be_apart = task.count > 1 && array->is_written && !array->is_empty();
      const std::int64_t span = std::int64_t{array->leading} * (array->columns - 1) + array->rows;
      array->stride = at_least(must_be_apart ? span : 0, argument);
    }
  }

  const request &m_wanted;
  const routine &m_name;
  std::int64_t m_group;
};

} // namespace

void refuse(const request &wanted, const named &argument, const std::string &problem) {
  throw oneapi::mkl::lapack::invalid_argument(name_of(wanted).name, argument.name + (" " + problem),
                                              wanted.arguments.begin() - &argument - 1);
}

const named *array_in(const request &wanted, role part) {
  for (const named &each : wanted.arguments)
    if (const role *const its = look_up(roles, each.name); its && *its == part) return &each;
  return nullptr;
}

batch check(const request &wanted) {
  batch all{name_of(wanted), wanted.shape};
  const named *const groups = find(wanted, "group_count");
  for (const named *const count : {groups, find(wanted, "scratchpad_size")})
    if (count && count->value < 0) refuse(wanted, *count, "is negative");
  for (std::int64_t group = 0; group < (groups ? groups->value : 1); ++group) {
    problem task = group_reader(wanted, all.name, group).read();
    task.first = std::exchange(all.count, all.count + task.count);
    const auto has_results = [](const array_shape &each) {
      return each.is_written && !each.is_empty();
    };
    if (task.count != 0 && std::ranges::any_of(task.arrays, has_results))
      all.groups.push_back(task);
  }
  return all;
}

} // namespace sheaf::math::lapack
