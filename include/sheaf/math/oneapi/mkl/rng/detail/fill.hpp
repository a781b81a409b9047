// How the host API fills an array. A work-item takes its words four at a time, so that a batch of
// results stays in registers and is written by one wide store.
#pragma once

#include <oneapi/mkl/rng/detail/distributions.hpp>
#include <oneapi/mkl/rng/detail/twister.hpp>

#include <optional>

namespace oneapi::mkl::rng::detail {

/// The state stays on the host, and each kernel gets a copy. So a call waits for no earlier one,
/// and an engine may be destroyed while its kernels run.
template <class Core> struct host_state {
  sycl::queue queue;
  Core core;
  /// Where the last draw began, if only the first of its two results was wanted.
  std::optional<Core> half_used;
  std::uint64_t half_used_words;
};

/// A core to a distribution, but it only hands out the words that it was given.
template <class Core> struct replay {
  using word = typename Core::word;
  static constexpr std::uint64_t modulus = Core::modulus;
  static word numerator(word output) { return Core::numerator(output); }

  word next() {
    const word front = words[0];
    words = {words[1], words[2], words[3], front};
    return front;
  }

  std::array<word, 4> words;
};

/// A kernel's way to the batches of words after `start`. `take` gives batch `index`, and a
/// work-item calls it for its run of batches in order, after `seek`.
template <class Core> struct batch_source {
  /// Enough to be worth a skip.
  static constexpr std::uint64_t batches_per_item = Core::words_per_item / 4;

  void seek(std::uint64_t index) { core.skip(4 * index); }
  replay<Core> take(std::uint64_t) {
    return {{core.next(), core.next(), core.next(), core.next()}};
  }

  Core core;
};

template <> struct batch_source<philox_core> {
  static constexpr std::uint64_t batches_per_item = 1;

  void seek(std::uint64_t) {}
  replay<philox_core> take(std::uint64_t index) const { return {core.batch(index)}; }

  philox_core core;
};

template <> struct batch_source<twister_core> {
  static constexpr std::uint64_t batches_per_item = 1;

  void seek(std::uint64_t) {}
  replay<twister_core> take(std::uint64_t index) const {
    return {{words[4 * index], words[4 * index + 1], words[4 * index + 2], words[4 * index + 3]}};
  }

  sycl::accessor<std::uint32_t, 1, sycl::access_mode::read> words;
};

/// `lead` is 1 if the very first result is not wanted, and otherwise 0.
template <class Distribution, class Core, class Output> struct fill_kernel {
  using result = typename Distribution::result_type;
  static constexpr int draws_per_batch = 4 / access::words<Distribution>;
  static constexpr int per_batch = draws_per_batch * (draws_two<Distribution, Core> ? 2 : 1);
  static constexpr std::uint64_t batches_per_item = batch_source<Core>::batches_per_item;
  using batch = sycl::vec<result, per_batch>;

  Distribution distribution;
  batch_source<Core> start;
  Output output;
  std::uint64_t batches, lead, count;

  void operator()(sycl::id<1> item) const {
    result *const first = &output[0];
    const bool is_aligned = lead == 0 && std::uintptr_t(first) % sizeof(batch) == 0;
    batch_source<Core> source = start;
    source.seek(item[0] * batches_per_item);
    for (std::uint64_t i = 0; i < batches_per_item; ++i) {
      const std::uint64_t index = item[0] * batches_per_item + i;
      if (i != 0 && index >= batches) break;
      const batch results = draw(source.take(index));
      if (is_aligned && (index + 1) * per_batch <= count) {
        reinterpret_cast<batch *>(first)[index] = results;
        continue;
      }
#pragma unroll
      for (int k = 0; k < per_batch; ++k)
        // The unwanted first result wraps round to a place that is too large.
        if (const std::uint64_t place = index * per_batch + k - lead; place < count)
          first[place] = results[k];
    }
  }

  batch draw(replay<Core> words) const {
    batch results;
#pragma unroll
    for (int k = 0; k < draws_per_batch; ++k) {
      const auto drawn = access::draw(distribution, words);
      if constexpr (draws_two<Distribution, Core>)
        results[2 * k] = drawn.first, results[2 * k + 1] = drawn.second;
      else
        results[k] = drawn;
    }
    return results;
  }
};

/// `bind` takes the handler, and gives what the kernel writes through.
template <class Distribution, class Core, class Bind>
sycl::event fill(const Distribution &distribution, host_state<Core> &state, std::uint64_t count,
                 Bind bind) {
  using kernel = fill_kernel<Distribution, Core, std::invoke_result_t<Bind, sycl::handler &>>;
  constexpr std::uint64_t words = access::words<Distribution>;
  constexpr std::uint64_t results = draws_two<Distribution, Core> ? 2 : 1;
  const bool resumes = results == 2 && state.half_used && state.half_used_words == words;
  Core core = resumes ? *state.half_used : state.core;
  const std::uint64_t end = count + resumes, whole_draws_words = end / results * words;
  const std::uint64_t batches = (end + kernel::per_batch - 1) / kernel::per_batch;

  const auto launch = [&](auto source_for) {
    return state.queue.submit([&](sycl::handler &group) {
      group.parallel_for(
          sycl::range<1>((batches + kernel::batches_per_item - 1) / kernel::batches_per_item),
          kernel{distribution, {source_for(group)}, bind(group), batches, resumes, count});
    });
  };
  sycl::event done;
  if constexpr (std::is_same_v<Core, twister_core>) {
    sycl::buffer<std::uint32_t> made{sycl::range<1>(4 * batches)};
    {
      const sycl::host_accessor all(made, sycl::write_only, sycl::no_init);
      std::uint32_t *const rest =
          std::generate_n(all.get_pointer(), whole_draws_words, [&] { return core.next(); });
      std::generate(rest, all.get_pointer() + all.size(),
                    [ahead = core]() mutable { return ahead.next(); });
    }
    done = launch([&](sycl::handler &group) { return made.get_access(group, sycl::read_only); });
  } else {
    done = launch([&](sycl::handler &) { return core; });
    core.skip(whole_draws_words);
  }

  state.half_used.reset();
  if (end % results != 0) {
    state.half_used = core;
    state.half_used_words = words;
    core.skip(words);
  }
  state.core = core;
  return done;
}

} // namespace oneapi::mkl::rng::detail
