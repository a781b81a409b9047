// Compiles and runs SPIR-V on Intel's OpenCL runtime for CPUs, which is started on first use.
// None of this needs the driver's lock.
#pragma once

#include "tests/level_zero/driver/spirv.hpp"

#include <cstring>
#include <memory>
#include <mutex>

struct _cl_program;
struct _cl_kernel;

namespace test_ze {

struct argument {
  parameter_kind kind;
  bool is_set = false;
  std::size_t size = 0;
  /// Empty for local memory.
  std::string bytes = {};

  void *pointer(std::size_t offset = 0) const {
    void *address = nullptr;
    std::memcpy(&address, bytes.data() + offset, sizeof address);
    return address;
  }
};

struct launch_shape {
  std::array<std::size_t, 3> groups, group_size;
};

class opencl_program {
public:
  /// Constants are by their ids.
  static std::unique_ptr<opencl_program>
  from_spirv(const std::string &spirv, const std::map<std::uint32_t, std::string> &constants,
             std::string &log);
  static std::unique_ptr<opencl_program> from_binary(const std::string &binary, std::string &log);

  /// Owns `program`, which has been built.
  explicit opencl_program(_cl_program *program) : m_program(program) {}
  opencl_program(const opencl_program &) = delete;
  opencl_program &operator=(const opencl_program &) = delete;
  ~opencl_program();

  std::string binary() const;

private:
  friend class opencl_kernel;
  _cl_program *m_program;
};

class opencl_kernel {
public:
  opencl_kernel(const opencl_program &program, const std::string &name);
  opencl_kernel(const opencl_kernel &) = delete;
  opencl_kernel &operator=(const opencl_kernel &) = delete;
  ~opencl_kernel();

  std::size_t own_local_bytes() const { return m_own_local_bytes; }
  /// False if the value's size is not the parameter's.
  bool accepts(std::uint32_t index, const argument &value);
  /// Returns when the kernel has finished.
  void run(const std::vector<argument> &arguments, const launch_shape &shape);

private:
  int set(std::uint32_t index, const argument &value);

  std::mutex m_mutex;
  _cl_kernel *m_kernel;
  std::uint64_t m_own_local_bytes = 0;
};

/// For `zeInit`, so that at exit the runtime's static objects last as long as a real driver's
/// would.
void load_opencl();

} // namespace test_ze
