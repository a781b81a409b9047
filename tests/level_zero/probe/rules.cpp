// Breaks each rule, and expects the driver to end the process and name it.
#include "tests/level_zero/probe/session.hpp"

#include <span>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace probe {
namespace {

struct rule {
  const char *message;
  void (*offence)(session &);
};

/// A closed list that waits for ever, on a new queue.
struct stuck_queue {
  ze_command_list_handle_t list;
  ze_command_queue_handle_t queue;

  explicit stuck_queue(session &on) : list(on.list = on.ordinary_list()), queue(on.queue()) {
    on.gate();
    zeCommandListClose(list);
    zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr);
  }
};

void execute(ze_command_queue_handle_t queue, ze_command_list_handle_t list,
             ze_fence_handle_t fence = nullptr) {
  zeCommandQueueExecuteCommandLists(queue, 1, &list, fence);
}

ze_command_list_handle_t closed(ze_command_list_handle_t list) {
  ZE(zeCommandListClose(list));
  return list;
}

void copy_region(session &on, std::uint32_t to_x, std::uint32_t to_width) {
  int *const memory = on.device_memory();
  const ze_copy_region_t from{0, 0, 0, 8, 4, 0}, to{to_x, 0, 0, to_width, 4, 0};
  zeCommandListAppendMemoryCopyRegion(on.list, memory, &to, 64, 0, memory, &from, 64, 0, nullptr, 0,
                                      nullptr);
}

void fill_with(session &on, std::size_t pattern_bytes, std::size_t bytes) {
  const char pattern[64] = {};
  zeCommandListAppendMemoryFill(on.list, on.device_memory(), pattern, pattern_bytes, bytes, nullptr,
                                0, nullptr);
}

int *freed(session &on, int *memory) {
  ZE(zeMemFree(on.context, memory));
  return memory;
}

const rule rules[] = {
    {"still refers to the command list",
     [](session &on) {
       on.gate();
       zeCommandListDestroy(on.list);
     }},
    {"still refers to the command list",
     [](session &on) { zeCommandListReset(stuck_queue(on).list); }},
    {"still refers to the command list",
     [](session &on) { execute(on.queue(), stuck_queue(on).list); }},
    {"still refers to the command queue",
     [](session &on) { zeCommandQueueDestroy(stuck_queue(on).queue); }},
    {"still refers to the context",
     [](session &on) {
       on.gate();
       zeContextDestroy(on.context);
     }},
    {"still refers to the event", [](session &on) { zeEventDestroy(on.gate()); }},
    {"still refers to the allocation",
     [](session &on) {
       int *memory = on.device_memory();
       on.gate();
       on.fill(memory, 0);
       freed(on, memory);
     }},
    {"made from the event pool",
     [](session &on) {
       on.event();
       zeEventPoolDestroy(on.pool);
     }},
    {"made from the command queue",
     [](session &on) {
       ze_command_queue_handle_t queue = on.queue();
       session::fence(queue);
       zeCommandQueueDestroy(queue);
     }},
    {"not that of a live command list",
     [](session &on) {
       zeCommandListDestroy(on.list);
       on.barrier();
     }},
    {"context has been destroyed",
     [](session &on) {
       zeContextDestroy(on.context);
       on.barrier();
     }},
    {"refers to a destroyed event",
     [](session &on) {
       on.list = on.ordinary_list();
       zeEventDestroy(on.gate());
       execute(on.queue(), closed(on.list));
     }},
    {"no live allocation", [](session &on) { freed(on, freed(on, on.host_memory())); }},
    {"has been freed", [](session &on) { on.fill(freed(on, on.device_memory()), 0); }},
    {"used memory after it was freed", [](session &on) { *freed(on, on.host_memory()) = 0; }},
    {"beyond their allocation",
     [](session &on) { on.copy(on.device_memory() + 1, on.host_memory()); }},
    {"memory belongs to another context", [](session &on) { on.fill(session().host_memory(), 0); }},
    {"event belongs to another context", [](session &on) { on.barrier(session().event()); }},
    {"belongs to another device",
     [](session &on) {
       std::uint32_t count = 2;
       ze_device_handle_t both[2];
       zeDeviceGet(on.driver, &count, both);
       on.device = both[1];
       on.fill(on.device_memory(), 0);
     }},
    {"only copies can reach pageable",
     [](session &on) {
       int pageable = 0;
       on.fill(&pageable, 0, 4);
     }},
    {"power of two", [](session &on) { fill_with(on, 12, 48); }},
    {"maxMemoryFillPatternSize", [](session &on) { fill_with(on, 32, 64); }},
    {"multiples of the pattern", [](session &on) { fill_with(on, 8, 12); }},
    {"regions overlap", [](session &on) { copy_region(on, 7, 8); }},
    {"regions differ",
     [](session &on) {
       copy_region(on, 8, 8);
       copy_region(on, 8, 9);
     }},
    {"not visible to the host",
     [](session &on) {
       on.use_pool(0);
       zeEventQueryStatus(on.event());
     }},
    {"place in the pool",
     [](session &on) {
       on.event();
       on.events = 0;
       on.event();
     }},
    {"beyond the pool",
     [](session &on) {
       on.events = 1000;
       on.event();
     }},
    {"yet to signal the event",
     [](session &on) {
       ze_event_handle_t end = on.event();
       on.gate();
       on.barrier(end);
       zeEventHostReset(end);
     }},
    {"may not have seen its signal",
     [](session &on) {
       on.gate();
       ze_event_handle_t second = on.gate();
       zeEventHostSignal(second);
       zeEventHostReset(second);
     }},
    {"its own signal",
     [](session &on) {
       ze_event_handle_t both = on.event();
       zeCommandListAppendBarrier(on.list, both, 1, &both);
     }},
    {"keeps no timestamps",
     [](session &on) {
       ze_kernel_timestamp_result_t times;
       zeEventQueryKernelTimestamp(on.event(), &times);
     }},
    {"has not been closed", [](session &on) { execute(on.queue(), on.ordinary_list()); }},
    {"has been closed",
     [](session &on) {
       on.list = closed(on.ordinary_list());
       on.barrier();
     }},
    {"immediate list cannot", [](session &on) { execute(on.queue(), on.list); }},
    {"or queue group",
     [](session &on) { execute(on.queue(session::queue_in(1)), closed(on.ordinary_list())); }},
    {"no such queue group", [](session &on) { on.queue(session::queue_in(2)); }},
    {"another queue's",
     [](session &on) {
       execute(on.queue(), closed(on.ordinary_list()), session::fence(on.queue()));
     }},
    {"stype", [](session &on) { on.queue({}); }},
    {"two threads",
     [](session &on) {
       auto how = session::queue_in(0);
       how.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
       on.list = on.immediate_list(how);
       ze_event_handle_t never = on.event();
       const auto block = [&] { zeCommandListAppendWaitOnEvents(on.list, 1, &never); };
       const std::jthread other(block);
       block();
     }},
};

ze_kernel_handle_t reaching_kernel(session &on) {
  ze_kernel_handle_t code = session::kernel(on.module());
  ZE(zeKernelSetIndirectAccess(code, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));
  return code;
}

const rule kernel_rules[] = {
    {"made from the module",
     [](session &on) {
       ze_module_handle_t module = on.module();
       session::kernel(module);
       zeModuleDestroy(module);
     }},
    {"still refers to the kernel",
     [](session &on) {
       ze_kernel_handle_t code = reaching_kernel(on);
       on.gate();
       on.add(code, on.device_memory(), on.device_memory());
       zeKernelDestroy(code);
     }},
    {"has not been set",
     [](session &on) {
       const ze_group_count_t one{1, 1, 1};
       zeCommandListAppendLaunchKernel(on.list, reaching_kernel(on), &one, nullptr, 0, nullptr);
     }},
    {"cannot run kernels",
     [](session &on) {
       on.list = on.immediate_list(session::queue_in(1));
       on.add(reaching_kernel(on), nullptr, nullptr);
     }},
    {"zeKernelSetIndirectAccess",
     [](session &on) { on.add(reaching_kernel(on), on.device_memory(), on.host_memory()); }},
    {"no host scope",
     [](session &on) {
       on.add(reaching_kernel(on), on.host_memory(), on.device_memory());
       on.finish(device_scope);
     }},
    {"used memory after it was freed",
     [](session &on) {
       on.add(reaching_kernel(on), on.device_memory(), freed(on, on.device_memory()));
       on.finish();
     }},
};

void expect_caught(const rule &broken) {
  int ends[2];
  CHECK(pipe(ends) == 0);
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    session on;
    broken.offence(on);
    std::_Exit(0);
  }
  close(ends[1]);
  std::string said;
  for (char byte = 0; read(ends[0], &byte, 1) == 1;) said += byte;
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 70 && said.find(broken.message) != said.npos)
    return;
  std::fprintf(stderr, "expected '%s', and got status %#x and: %s\n", broken.message, status,
               said.c_str());
  std::_Exit(1);
}

} // namespace

void check_rules(bool with_kernels) {
  for (const rule &each : with_kernels ? std::span<const rule>(kernel_rules) : rules)
    expect_caught(each);
}

} // namespace probe
