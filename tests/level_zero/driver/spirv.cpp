#include "tests/level_zero/driver/spirv.hpp"

namespace test_ze {
namespace {

constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;

enum opcode : std::uint32_t {
  op_ext_inst = 12,
  op_entry_point = 15,
  op_execution_mode = 16,
  op_type_bool = 20,
  op_type_int = 21,
  op_type_float = 22,
  op_type_pointer = 32,
  op_spec_constant_true = 48,
  op_spec_constant_false = 49,
  op_spec_constant = 50,
  op_function = 54,
  op_function_parameter = 55,
  op_load = 61,
  op_decorate = 71,
  op_convert_to_pointer = 120
};
constexpr std::uint32_t mode_local_size = 17, mode_sub_group_size = 35;
constexpr std::uint32_t storage_workgroup = 4, storage_function = 7;
constexpr std::uint32_t decoration_spec_id = 1;
constexpr std::uint32_t opencl_printf = 184;

/// All maps are by result id.
struct reader {
  std::map<std::uint32_t, std::string> entry_names;
  std::map<std::uint32_t, entry_point> functions;
  std::map<std::uint32_t, parameter_kind> type_kinds;
  std::map<std::uint32_t, std::size_t> type_bytes;
  std::map<std::uint32_t, std::uint32_t> constant_ids;
  std::uint32_t function = 0;
  spirv_facts facts;

  void read(std::uint32_t code, const std::uint32_t *operand) {
    switch (code) {
    case op_entry_point:
      entry_names[operand[1]] = reinterpret_cast<const char *>(operand + 2);
      break;
    case op_execution_mode:
      if (operand[1] == mode_local_size)
        functions[operand[0]].group_size = {operand[2], operand[3], operand[4]};
      if (operand[1] == mode_sub_group_size) functions[operand[0]].sub_group_size = operand[2];
      break;
    case op_decorate:
      if (operand[1] == decoration_spec_id) constant_ids[operand[0]] = operand[2];
      break;
    case op_type_bool: type_bytes[operand[0]] = 1; break;
    case op_type_int:
    case op_type_float: type_bytes[operand[0]] = operand[1] / 8; break;
    case op_type_pointer:
      // A structure that is passed by value has a pointer in the function's storage.
      if (operand[1] != storage_function)
        type_kinds[operand[0]] =
            operand[1] == storage_workgroup ? parameter_kind::local : parameter_kind::pointer;
      break;
    case op_spec_constant_true:
    case op_spec_constant_false:
    case op_spec_constant:
      if (constant_ids.contains(operand[1]))
        facts.constant_bytes[constant_ids[operand[1]]] = type_bytes[operand[0]];
      break;
    case op_ext_inst: facts.prints |= operand[3] == opencl_printf; break;
    case op_load: facts.finds_pointers |= type_kinds[operand[0]] == parameter_kind::pointer; break;
    case op_convert_to_pointer: facts.finds_pointers = true; break;
    case op_function: function = operand[1]; break;
    case op_function_parameter: functions[function].parameters.push_back(type_kinds[operand[0]]);
    default: break;
    }
  }
};

} // namespace

spirv_facts read_spirv(const std::string &bytes) {
  // The zeros behind the module keep a short last instruction, or an endless name, in bounds.
  const std::size_t count = bytes.size() / 4;
  std::vector<std::uint32_t> words(count + 8);
  bytes.copy(reinterpret_cast<char *>(words.data()), count * 4);
  if (bytes.size() % 4 != 0 || count < header_words || words[0] != magic) return {};

  reader module;
  for (std::size_t at = header_words, length = 0; at < count; at += length) {
    length = words[at] >> 16;
    if (length == 0 || length > count - at) return {};
    module.read(words[at] & 0xffff, &words[at + 1]);
  }
  module.facts.version = words[1];
  for (const auto &[id, name] : module.entry_names)
    module.facts.entries[name] = module.functions[id];
  return module.facts;
}

} // namespace test_ze
