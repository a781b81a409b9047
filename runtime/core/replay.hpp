// Runs the nodes of a command graph as one command, so that the scheduler does nothing per node.
//
// The nodes are sorted into stages. A stage puts its device work on a stream, runs its host work
// meanwhile, and ends when both are done. A graph without host work is one stage, and is issued as
// a kernel is. Where the driver has graphs, each run of work that they accept becomes one.
#pragma once

#include "runtime/core/queue.hpp"

namespace sheaf::core {

struct replay_step {
  std::shared_ptr<operation> work;
  /// Indices of earlier steps.
  std::vector<std::uint32_t> after;
};

/// One version of a graph. It never changes, so an update leaves submissions under way alone.
class replay_plan {
public:
  /// Takes over the driver's graphs from `earlier`, which may be null. The caller must order every
  /// submission of either plan after the one before.
  replay_plan(device &where, std::vector<replay_step> steps, const replay_plan *earlier);

  /// Makes the driver's graphs now. Otherwise the second submission does, since a graph that runs
  /// only once would not repay them.
  void prepare() const;

  /// The operation of one submission.
  static std::unique_ptr<operation> submission(std::shared_ptr<const replay_plan> plan,
                                               const queue &owner);

private:
  class replay_operation;
  struct resources;

  /// Steps that follow each other on the stream.
  struct batch {
    std::vector<operation *> steps;
    /// The same work for a driver's graph. Empty if that does not accept it.
    std::vector<backend::graph_node> nodes;
    /// Which of the driver's graphs is this batch's.
    std::size_t slot = 0;
  };
  struct stage {
    std::vector<batch> on_stream;
    std::vector<operation *> on_host;
  };

  std::vector<batch> make_batches(std::span<const std::uint32_t> members);
  void load_graphs() const;
  void begin_submission() const;
  void enqueue(const stage &, backend::stream &, const std::shared_ptr<mailbox> &errors,
               const backend::work_label &) const;
  void run(queue &owner) const;

  device &m_where;
  const std::vector<replay_step> m_steps;
  const std::shared_ptr<resources> m_resources;
  const std::uint64_t m_version;
  std::vector<stage> m_stages;
  std::size_t m_slots = 0;
  std::size_t m_bytes = 0;
  bool m_needs_host = false;
  bool m_is_up_to_user = false;
  bool m_has_user_objects = false;
};

} // namespace sheaf::core
