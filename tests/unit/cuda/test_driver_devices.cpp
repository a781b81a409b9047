// The test driver's entry points for devices, contexts, streams and events.
#include "tests/unit/cuda/test_driver_state.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace test_driver;

namespace {

int attribute_of(int capability, device_attribute attribute) {
  switch (attribute) {
    using enum device_attribute;
  case max_threads_per_block:
  case max_block_x:
  case max_block_y: return 1024;
  case max_block_z: return 64;
  case max_registers_per_block: return 65536;
  case clock_khz: return 1'500'000;
  case device_attribute::multiprocessors: return test_driver::multiprocessors;
  case memory_clock_khz: return 2'000'000;
  case memory_bus_bits: return 256;
  case threads_per_multiprocessor: return 2048;
  case blocks_per_multiprocessor: return 32;
  case l2_cache_bytes: return 4 << 20;
  case capability_major: return capability / 10;
  case capability_minor: return capability % 10;
  case managed_memory: return 1;
  case concurrent_managed_access: return control().has_concurrent_managed_access;
  case max_shared_memory_opt_in: return shared_bytes_per_block;
  case shared_memory_per_multiprocessor: return shared_bytes_per_block + 1024;
  case reserved_shared_memory_per_block: return 1024;
  case texture_alignment: return 256;
  case texture_pitch_alignment: return 32;
  case max_texture_pitch: return 1 << 20;
  case pci_model_and_vendor: return 0x233010de;
  case pci_domain: return 1;
  case pci_bus: return 0x3a;
  case pci_device: return 2;
  case ecc_enabled: return 0;
  default:
    return attribute >= texture_2d_width && attribute <= mipmap_2d_height ? max_image_side : 0;
  }
}

const char *name_of(status result) {
  switch (result) {
  case status::out_of_memory: return "CUDA_ERROR_OUT_OF_MEMORY";
  case status::no_device: return "CUDA_ERROR_NO_DEVICE";
  case status::illegal_address: return "CUDA_ERROR_ILLEGAL_ADDRESS";
  default: return nullptr;
  }
}

/// Each query that finds work pending lets one command run, so that polling ends.
status poll(stream_handle stream, std::uint64_t position) {
  if (stream->finished >= position) return status::success;
  run_until(stream, stream->finished + 1);
  return stream->owner->fault == status::success ? status::not_ready : stream->owner->fault;
}

status finish(stream_handle stream, std::uint64_t position) {
  run_until(stream, position);
  return stream->owner->fault;
}

} // namespace

extern "C" {

status cuDriverGetVersion(int *version) {
  return entry(__func__, needs::nothing, [&] { *version = control().version; });
}

status cuInit(unsigned) {
  return entry(__func__, needs::nothing, [] {
    the_state().initialised_by = getpid();
    std::atexit([] { the_state().has_shut_down = true; });
  });
}

status cuGetErrorName(status result, const char **name) {
  *name = name_of(result);
  return *name ? status::success : status::invalid_value;
}

status cuGetErrorString(status result, const char **text) {
  *text = name_of(result) ? "an injected failure" : nullptr;
  return *text ? status::success : status::invalid_value;
}

status cuDeviceGetCount(int *count) {
  return entry(__func__, needs::init, [&] { *count = static_cast<int>(control().cards.size()); });
}

status cuDeviceGet(int *device, int ordinal) {
  return entry(__func__, needs::init, [&] { *device = ordinal; });
}

status cuDeviceGetName(char *name, int bytes, int device) {
  return entry(__func__, needs::init, [&] { std::snprintf(name, bytes, "Test GPU %d", device); });
}

status cuDeviceGetUuid(unsigned char *uuid, int device) {
  return entry(__func__, needs::init, [&] { std::fill_n(uuid, 16, device + 1); });
}

status cuMemGetInfo_v2(std::size_t *available, std::size_t *total) {
  return entry(__func__, needs::context, [&] {
    *available = memory_bytes - the_state().device_bytes;
    *total = memory_bytes;
  });
}

status cuDeviceTotalMem_v2(std::size_t *bytes, int) {
  return entry(__func__, needs::init, [&] { *bytes = memory_bytes; });
}

status cuDeviceGetAttribute(int *value, device_attribute attribute, int device) {
  return entry(__func__, needs::init,
               [&] { *value = attribute_of(control().cards.at(device), attribute); });
}

status cuDevicePrimaryCtxRetain(context_handle *context, int device) {
  return entry(__func__, needs::init, [&] {
    *context = &the_state().contexts[device];
    (*context)->card = device;
  });
}

status cuCtxGetCurrent(context_handle *context) {
  *context = current_context();
  return status::success;
}

status cuCtxGetDevice(int *card) {
  return entry(__func__, needs::context, [&] { *card = current_context()->card; });
}

status cuCtxSetCurrent(context_handle context) {
  return entry(__func__, needs::init, [&] { current_context() = context; });
}

status cuStreamCreate(stream_handle *stream, unsigned flags) {
  return entry(__func__, needs::context, [&] {
    if (flags != stream_non_blocking) violate("the stream would wait for the default stream");
    the_state().streams.push_back({current_context()});
    *stream = &the_state().streams.back();
  });
}

status cuCtxGetStreamPriorityRange(int *lowest, int *highest) {
  return entry(__func__, needs::context, [&] {
    *lowest = 0;
    *highest = -5;
  });
}

status cuStreamCreateWithPriority(stream_handle *stream, unsigned flags, int priority) {
  const status result =
      entry(__func__, needs::context, [&] { control().priorities.push_back(priority); });
  return result == status::success ? cuStreamCreate(stream, flags) : result;
}

/// Cards of one kind reach each other, without atomics.
status cuDeviceGetP2PAttribute(int *value, peer_attribute attribute, int own, int peer) {
  return entry(__func__, needs::init, [&] {
    *value =
        attribute == peer_attribute::access && control().cards.at(own) == control().cards.at(peer);
  });
}

status cuCtxEnablePeerAccess(context_handle peer, unsigned) {
  return entry(__func__, needs::context, [&] {
    return control().peers.emplace(current_context()->card, peer->card).second
               ? status::success
               : status::peer_access_already_enabled;
  });
}

status cuCtxDisablePeerAccess(context_handle peer) {
  return entry(__func__, needs::context, [&] {
    return control().peers.erase({current_context()->card, peer->card}) != 0
               ? status::success
               : status::peer_access_not_enabled;
  });
}

status cuStreamDestroy_v2(stream_handle stream) {
  return entry(__func__, needs::context, [&] {
    if (stream->destroyed) violate("the stream is destroyed twice");
    if (!stream->pending.empty()) violate("the stream is not idle");
    stream->destroyed = true;
  });
}

status cuStreamGetCtx(stream_handle stream, context_handle *context) {
  return entry(__func__, needs::init, [&] {
    *context = stream ? stream->owner : current_context();
    return *context ? status::success : status::invalid_context;
  });
}

status cuStreamQuery(stream_handle stream) {
  return entry(__func__, needs::context, [&] { return poll(stream, end_of(stream)); });
}

status cuStreamSynchronize(stream_handle stream) {
  return entry(__func__, needs::context, [&] { return finish(stream, end_of(stream)); });
}

status cuStreamWaitEvent(stream_handle stream, event_handle event, unsigned) {
  return entry(__func__, needs::context, [&] {
    if (!event->stream) return violate("the event was never recorded");
    return enqueue(stream, [then = *event] { run_until(then.stream, then.position); });
  });
}

status cuEventCreate(event_handle *event, unsigned flags) {
  return entry(__func__, needs::context, [&] {
    the_state().events.push_back({current_context(), (flags & event_untimed) == 0});
    *event = &the_state().events.back();
  });
}

status cuEventRecord(event_handle event, stream_handle stream) {
  return entry(__func__, needs::context, [&] {
    if (event->owner != current_context()) return violate("the event is another context's");
    const status result = enqueue(stream, [event] {
      const auto now = std::chrono::steady_clock::now().time_since_epoch();
      event->time_ns = std::chrono::nanoseconds(now).count();
    });
    event->stream = stream;
    event->position = end_of(stream);
    return result;
  });
}

status cuEventQuery(event_handle event) {
  return entry(__func__, needs::context, [&] { return poll(event->stream, event->position); });
}

status cuEventSynchronize(event_handle event) {
  return entry(__func__, needs::context, [&] { return finish(event->stream, event->position); });
}

status cuEventElapsedTime(float *milliseconds, event_handle start, event_handle end) {
  return entry(__func__, needs::context, [&] {
    for (const event_handle event : {start, end}) {
      if (!event->timed) return violate("the event is untimed", status::invalid_handle);
      if (event->stream->finished < event->position)
        return violate("the event has not been reached", status::not_ready);
    }
    *milliseconds =
        static_cast<float>(static_cast<std::int64_t>(end->time_ns - start->time_ns) / 1e6);
    return status::success;
  });
}

} // extern "C"
