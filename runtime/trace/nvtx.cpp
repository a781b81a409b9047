// Gives submissions, runs and waits to a profiler such as Nsight, as NVTX ranges in the domain
// "Sheaf". NVTX 3 has no library: the profiler names one of its own, which fills in a table of
// functions that the program lends it.
#include "runtime/core/hooks.hpp"
#include "runtime/trace/trace.hpp"
#include "support/system/libraries.hpp"

#include <cstdio>

namespace sheaf::trace {
namespace {

constexpr std::uint32_t nvtx_version = 3;

using slot = void (*)();

/// NVTX sorts its functions into modules. Module 0 does not exist, and neither does function 0.
constexpr unsigned functions_in_module[] = {0, 16, 9, 15, 7, 16, 7};
constexpr unsigned domain_module = 5;
enum domain_function : unsigned { push_range = 4, pop_range = 5, create_domain = 12 };

struct function_table {
  slot functions[16];
  /// Null at both ends.
  slot *addresses[17];
};
constinit function_table g_modules[std::size(functions_in_module)]{};

int lend_module(unsigned module, slot ***addresses, unsigned *count) {
  if (module == 0 || module >= std::size(g_modules)) return 0;
  function_table &table = g_modules[module];
  for (unsigned at = 1; at < functions_in_module[module]; ++at)
    table.addresses[at] = &table.functions[at];
  if (addresses) *addresses = table.addresses;
  if (count) *count = functions_in_module[module];
  return 1;
}

const void *lend_table(std::uint32_t which) {
  static constexpr struct {
    std::size_t bytes;
    decltype(&lend_module) lend;
  } callbacks{sizeof callbacks, lend_module};
  static constexpr struct {
    std::size_t bytes;
    std::uint32_t version, reserved;
    void (*learn_tool_version)(std::uint32_t);
  } version{sizeof version, nvtx_version, 0, [](std::uint32_t) {}};
  constexpr std::uint32_t callbacks_table = 1, version_table = 3;
  if (which == callbacks_table) return &callbacks;
  return which == version_table ? &version : nullptr;
}

template <class Signature> Signature *function(domain_function which) {
  return reinterpret_cast<Signature *>(g_modules[domain_module].functions[which]);
}

/// nvtxEventAttributes_t, with a message in ASCII and nothing else.
struct range_attributes {
  std::uint16_t version = nvtx_version, bytes = sizeof(range_attributes);
  std::uint32_t category_colour_and_payload[7]{};
  std::int32_t message_type = 1;
  const char *message;
};
static_assert(sizeof(range_attributes) == 48);

class nvtx_ranges final : public core::hook {
public:
  void began(const char *action, const char *name) noexcept override {
    char message[256];
    std::snprintf(message, sizeof message, "%s %s", action, name);
    const range_attributes range{.message = message};
    function<int(void *, const range_attributes *)>(push_range)(m_domain, &range);
  }

  void ended() noexcept override { function<int(void *)>(pop_range)(m_domain); }

private:
  void *const m_domain = function<void *(const char *)>(create_domain)("Sheaf");
};

bool connect(const std::string &tool) {
  void *const library = open_library(tool);
  auto *const start = reinterpret_cast<int (*)(decltype(&lend_table))>(
      library ? find_symbol(library, "InitializeInjectionNvtx2") : nullptr);
  const slot *const filled = g_modules[domain_module].functions;
  return start && start(lend_table) != 0 && filled[create_domain] && filled[push_range] &&
         filled[pop_range];
}

} // namespace

void start_nvtx(const std::string &tool) {
  static bool has_tried = false;
  static nvtx_ranges *started = nullptr;
  if (!std::exchange(has_tried, true) && connect(tool))
    core::hooks::attach(*(started = new nvtx_ranges));
}

} // namespace sheaf::trace
