#pragma once

#include "runtime/backends/cpu/pool.hpp"
#include "runtime/backends/cpu/stream.hpp"
#include "runtime/backends/interface/worker_team.hpp"

#include <bit>

namespace sheaf::model {

/// Enqueues a call of `body`, which takes either nothing or the team that can share a loop.
template <class Body> void add_work(backend::stream &line, Body body) {
  line.add_native({[body](backend::native_handle team) {
    if constexpr (std::invocable<Body>)
      body();
    else
      body(*std::bit_cast<backend::worker_team *>(team));
  }});
}

} // namespace sheaf::model
