#pragma once

#include "runtime/backends/interface/graph.hpp"

#include <string>

namespace sheaf::core {

class mailbox;
class device;
class queue;

/// What a command does, apart from when. It owns whatever the work needs.
///
/// Both ways of doing it may throw backend::error or std::bad_alloc, which fail the command.
class operation {
public:
  enum class place {
    stream,     ///< `enqueue`
    any_thread, ///< `run`, which is brief and calls no code of the user's
    host_thread ///< `run`
  };

  virtual ~operation() = default;

  /// Starts a message: "kernel 'blur'", "a copy of 400 bytes".
  virtual std::string describe() const = 0;

  virtual void enqueue(backend::stream &) {}
  /// Called once all the command's dependencies are complete.
  virtual void run(queue &) {}
  /// For work that does not run on a stream: a first part that can, or null. A caller that takes it
  /// must enqueue it behind the dependencies, and wait for it before `run`.
  virtual std::unique_ptr<operation> take_stream_part(device &) { return nullptr; }
  /// As `enqueue`, while a hook is attached.
  virtual void enqueue_labelled(backend::stream &stream, const backend::work_label &label) {
    stream.label(label);
    enqueue(stream);
    stream.label({});
  }

  // An operation in a graph is done any number of times, for any queue of its device.
  /// As `enqueue`. What the user's code throws goes to `errors`.
  virtual void replay(backend::stream &stream, const std::shared_ptr<mailbox> & /*errors*/) {
    enqueue(stream);
  }
  /// Appends what `enqueue` would put on a stream. False if that is more than launches, copies and
  /// fills.
  virtual bool list_work(std::vector<backend::graph_work> &) const { return false; }

  /// For traces, and for messages once the operation is gone. The string is never destroyed.
  const char *name = "command";
  /// How many bytes the operation copies or fills, or a library touches.
  std::size_t bytes = 0;
  /// How many bytes the command has allocated.
  std::size_t allocated_bytes = 0;
  place runs_on = place::stream;
  /// The operation may take for ever, as a host task may.
  bool is_up_to_user = false;
  /// The operation's destructor runs the user's code, and must wait until the work is done.
  bool has_user_objects = false;
  /// The operation co-owns the host memory that it copies, so the user may let go of it early.
  bool shares_user_memory = false;
  /// The command has times, whether or not its queue profiles.
  bool is_timed = false;
  /// A library writes memory that neither it nor its accessors describe to the checker.
  bool has_unknown_writes = false;
};

/// Does nothing but order other commands.
class no_operation final : public operation {
public:
  std::string describe() const override { return "an empty command"; }
  bool list_work(std::vector<backend::graph_work> &) const override { return true; }
};

} // namespace sheaf::core
