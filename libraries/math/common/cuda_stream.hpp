// What NVIDIA's libraries keep for each stream.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <typeindex>

struct CUctx_st;
struct CUstream_st;

namespace sheaf::math {

class vendor_library;
/// Throws if NVIDIA's driver is missing.
const vendor_library &cuda_driver();

/// Only the command that is being put on the stream uses it, so it needs no lock. Never destroyed.
class cuda_stream {
public:
  static cuda_stream &of(CUctx_st *context, CUstream_st *handle);
  cuda_stream(CUctx_st *context, CUstream_st *handle) : context(context), handle(handle) {}

  /// The stream's own `State`, such as a library's handle. Made as `State(*this)` on first use.
  template <class State> State &own() {
    if (m_last_type != &typeid(State)) {
      std::shared_ptr<void> &kept = m_states[typeid(State)];
      if (!kept) kept = std::make_shared<State>(*this);
      m_last_type = &typeid(State), m_last_state = kept.get();
    }
    return *static_cast<State *>(m_last_state);
  }

  /// Device memory for the current command, aligned to 256 bytes. Each call gives other memory.
  void *workspace(std::size_t bytes);
  /// Lets the next command use the workspaces again.
  void end_command() noexcept;

  // Copies in stream order, between any kinds of memory. A pageable source is read at once, and a
  // pageable destination makes the call wait.
  void copy(void *to, const void *from, std::size_t bytes);
  void clear(void *first, std::size_t bytes);
  /// Blocks the queue, so it is only for a library call that cannot be made otherwise.
  void wait();

  CUctx_st *const context;
  CUstream_st *const handle;

private:
  std::map<std::type_index, std::shared_ptr<void>> m_states;
  /// Spares a chain of calls the search, which compares names.
  const std::type_info *m_last_type = nullptr;
  void *m_last_state = nullptr;
  std::byte *m_block = nullptr;
  std::size_t m_block_bytes = 0, m_used_bytes = 0;
  /// What the current command has taken beyond the block.
  std::map<void *, std::size_t> m_overflow;
};

} // namespace sheaf::math
