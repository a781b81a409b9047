// An MPI operation is an actor of its own, like a copy. It follows all that its thread knows when
// it starts, and is known to the thread that sees it complete.
#pragma once

#include "runtime/checker/clock.hpp"
#include "runtime/checker/mpi/buffers.hpp"

#include <memory>

namespace sheaf::checker::mpi {

/// Checks the operation's accesses, and returns its step. `function` is never destroyed.
epoch start_message(const char *function, const footprint &touched, bool blocks);
/// A step on no line stands for an operation that touches nothing.
void complete_message(const epoch &step);

struct request;
using request_list = std::vector<std::shared_ptr<request>>;

void add_request(word handle, const epoch &step);
void add_persistent_request(word handle, const char *function, footprint touched);
/// MPI may give one handle to all operations that are complete at once, so there can be several.
request_list requests_with(word handle);

void start_requests(const request_list &persistent);
void complete_requests(const request_list &done);
/// The program will learn in some other way that the operations are complete.
void free_requests(const request_list &dropped);

} // namespace sheaf::checker::mpi
