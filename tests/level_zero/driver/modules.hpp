// Modules, their build logs, and their kernels.
#pragma once

#include "tests/level_zero/driver/opencl.hpp"
#include "tests/level_zero/driver/state.hpp"

namespace test_ze {

struct module : object {
  static constexpr const char *name = "module";
  module() :object(name) {}

  std::shared_ptr<device> where;
  std::string spirv;
  spirv_facts facts;
  std::unique_ptr<opencl_program> program;
};

struct kernel : object {
  static constexpr const char *name = "kernel";
  kernel() : object(name) {}

  const module &source() const { return static_cast<const module &>(*parent); }
  const entry_point &entry() const { return source().facts.entries.at(entry_name); }

  std::string entry_name;
  std::unique_ptr<opencl_kernel> compiled;
  std::vector<argument> arguments;
  std::array<std::size_t, 3> group_size{1, 1, 1};
  ze_kernel_indirect_access_flags_t indirect_access = 0;
};

} // namespace test_ze
