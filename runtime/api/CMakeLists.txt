add_library(sheaf_api OBJECT
  commands/event.cpp commands/handler.cpp commands/host_task.cpp
  commands/interop_handle.cpp commands/task_accessors.cpp commands/library_calls.cpp
  commands/queue.cpp commands/stream.cpp devices/architecture.cpp devices/context.cpp
  devices/device.cpp devices/device_filter.cpp devices/device_info.cpp devices/discovery.cpp
  devices/filter_selector.cpp devices/peer_access.cpp devices/platform.cpp devices/sub_devices.cpp
  devices/matrix_combinations.cpp
  errors.cpp images/copies.cpp images/descriptor.cpp images/handles.cpp images/layout.cpp
  images/memory.cpp images/shortcuts.cpp interop/buffers.cpp interop/contexts.cpp
  interop/events.cpp interop/interop.cpp interop/kernels.cpp kernels/bundle_selection.cpp
  kernels/bundle_steps.cpp kernels/bundles.cpp kernels/constants.cpp kernels/kernel_ids.cpp
  kernels/kernel_info.cpp kernels/launch.cpp kernels/native_kernels.cpp memory/buffer.cpp
  memory/copies.cpp memory/device_globals.cpp memory/pointers.cpp memory/user_mutexes.cpp
  memory/usm.cpp
  graphs/commands.cpp graphs/executable.cpp graphs/expansion.cpp graphs/graph.cpp
  graphs/local_memory.cpp graphs/parameters.cpp graphs/printing.cpp graphs/recording.cpp
  graphs/versions.cpp
  ../../devicelib/plain_images.cpp)
target_sources(sheaf_api PRIVATE commands/weak_events.cpp memory/async_alloc.cpp memory/usm_pool.cpp
  memory/virtual_memory.cpp)
target_link_libraries(sheaf_api PUBLIC sheaf_trace)
