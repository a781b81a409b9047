// Kernel ids, bundles in all their states, and specialisation constants.
// BUILD: -O0 -g
// BUILD: -O2
#include "check.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace {

using sycl::bundle_state;
using sycl::errc;
using sycl::kernel_handler;
namespace specific = sycl::info::kernel_device_specific;

struct alignas(32) filter {
  char tag;
  std::array<float, 3> weights;
  long long shift;
};

constexpr sycl::specialization_id<int> scale(7);
constexpr sycl::specialization_id<bool> flag;
constexpr sycl::specialization_id<filter> taps(filter{'t', {1, 2, 4}, -5});
constexpr sycl::specialization_id<int> unread(1);
namespace other {
constexpr sycl::specialization_id<int> scale(70);
} // namespace other

template <int Which> struct scaler {
  int *out;
  void operator()(kernel_handler given) const {
    out[0] = given.get_specialization_constant<scale>();
    out[1] = given.get_specialization_constant<other::scale>();
  }
};

struct shaped {
  [[sycl::reqd_work_group_size(2, 4), sycl::work_group_size_hint(2, 4)]] void
  operator()(sycl::nd_item<2>) const {}
};

// No device is of two types.
[[sycl::device_has(sycl::aspect::cpu, sycl::aspect::gpu)]] int impossible() { return 1; }

class never_launched;
class calls_impossible;
class too_wide;
class not_a_kernel;

void constants_reach_every_kind_of_kernel(sycl::queue &queue, int *out) {
  const auto run = [&](const auto &launch) {
    queue
        .submit([&](sycl::handler &group) {
          CHECK_EQ(group.get_specialization_constant<scale>(), 7);
          group.set_specialization_constant<scale>(2);
          group.set_specialization_constant<scale>(3);
          group.set_specialization_constant<unread>(9);
          CHECK_EQ(group.get_specialization_constant<scale>(), 3);
          launch(group);
        })
        .wait();
  };

  run([&](sycl::handler &group) { group.single_task(scaler<0>{out}); });
  CHECK(out[0] == 3 && out[1] == 70);
  queue.single_task(scaler<0>{out}).wait();
  CHECK_EQ(out[0], 7);

  run([&](sycl::handler &group) {
    group.parallel_for(3, [=](auto i, auto given) {
      const filter own = given.template get_specialization_constant<taps>();
      out[i] = int(own.weights[i]) * given.template get_specialization_constant<scale>() +
               int(own.shift) + (own.tag - 't') +
               given.template get_specialization_constant<flag>();
    });
  });
  CHECK(out[0] == -2 && out[1] == 1 && out[2] == 7);

  run([&](sycl::handler &group) {
    group.set_specialization_constant<taps>({'u', {5, 6, 7}, 1LL << 40});
    group.parallel_for(sycl::nd_range<1>(3, 1), [=](sycl::nd_item<1> item, kernel_handler given) {
      const filter own = given.get_specialization_constant<taps>();
      out[item.get_global_id(0)] = int(own.weights[item.get_group(0)]) + int(own.shift >> 38);
    });
  });
  CHECK(out[0] == 9 && out[1] == 10 && out[2] == 11);

  run([&](sycl::handler &group) {
    group.parallel_for_work_group(
        sycl::range(1), sycl::range(2), [=](sycl::group<1> whole, kernel_handler given) {
          const int once = given.get_specialization_constant<scale>();
          whole.parallel_for_work_item([&](sycl::h_item<1> item) {
            out[item.get_global_id(0)] = once + given.get_specialization_constant<other::scale>();
          });
        });
  });
  CHECK(out[0] == 73 && out[1] == 73);

  *out = 0;
  run([&](sycl::handler &group) {
    group.parallel_for(100, sycl::reduction(out, sycl::plus<>()),
                       [](sycl::id<1>, auto &sum, kernel_handler given) {
                         sum += given.get_specialization_constant<scale>();
                       });
  });
  CHECK_EQ(*out, 300);
}

template <int Which> auto bundle_with(const sycl::queue &queue, int value) {
  auto input = sycl::get_kernel_bundle<scaler<Which>, bundle_state::input>(queue.get_context());
  input.template set_specialization_constant<scale>(value);
  return input;
}

void bundles_fix_constants(sycl::queue &queue, int *out) {
  const auto run = [&](const auto &bundle, const auto &kernel) {
    queue
        .submit([&](sycl::handler &group) {
          group.use_kernel_bundle(bundle);
          group.single_task(kernel);
        })
        .wait();
    return out[0];
  };

  auto input = bundle_with<0>(queue, 11);
  CHECK(input.contains_specialization_constants() && input.has_specialization_constant<scale>());
  CHECK(!input.has_specialization_constant<unread>());
  const auto object = sycl::compile(input);
  input.set_specialization_constant<scale>(12);
  const auto linked = sycl::link(object), built = sycl::build(input);
  CHECK_EQ(linked.get_specialization_constant<scale>(), 11);
  CHECK_EQ(linked.get_specialization_constant<other::scale>(), 70);
  CHECK_EQ(run(linked, scaler<0>{out}), 11);
  CHECK_EQ(run(built, scaler<0>{out}), 12);
  CHECK(linked != built && linked == sycl::link(object));

  // Each kernel keeps the value that it was compiled with.
  const auto both = sycl::join(std::vector{linked, sycl::build(bundle_with<1>(queue, 13)), linked});
  CHECK_EQ(both.end() - both.begin(), 2);
  CHECK_EQ(run(both, scaler<0>{out}), 11);
  CHECK_EQ(run(both, scaler<1>{out}), 13);

  CHECK_THROWS(errc::kernel_not_supported, "scaler<1>", run(linked, scaler<1>{out}));
  CHECK_THROWS(errc::invalid, "from the bundle", queue.submit([&](sycl::handler &group) {
    group.use_kernel_bundle(linked);
    group.set_specialization_constant<scale>(1);
  }));
  CHECK_THROWS(errc::invalid, "has set", queue.submit([&](sycl::handler &group) {
    group.set_specialization_constant<scale>(1);
    group.use_kernel_bundle(linked);
  }));

  sycl::queue stranger(sycl::context(queue.get_device()), queue.get_device());
  CHECK_THROWS(errc::invalid, "different contexts",
               stranger.submit([&](sycl::handler &group) { group.use_kernel_bundle(linked); }));
  CHECK_THROWS(errc::invalid, "different contexts",
               sycl::join(std::vector{input, bundle_with<0>(stranger, 1)}));
  CHECK_THROWS(errc::invalid, "needs a device", sycl::build(input, std::vector<sycl::device>()));
}

void kernels_are_listed(sycl::queue &queue) {
  const sycl::context context = queue.get_context();
  const sycl::kernel_id id = sycl::get_kernel_id<never_launched>();
  CHECK_EQ(std::string(id.get_name()), "never_launched");
  constexpr bool is_wanted = false;
  if (is_wanted) queue.single_task<never_launched>([] {});

  const std::vector<sycl::kernel_id> all = sycl::get_kernel_ids();
  CHECK_EQ(std::count(all.begin(), all.end(), id), 1);
  CHECK_EQ(std::unordered_set(all.begin(), all.end()).size(), all.size());
  CHECK_THROWS(errc::invalid, "no kernel", sycl::get_kernel_id<not_a_kernel>());

  const auto chosen = sycl::get_kernel_bundle<bundle_state::executable>(
      context, [&](const auto &image) { return image.has_kernel(id); });
  CHECK(chosen.get_kernel_ids() == std::vector{id});
  CHECK(chosen.has_kernel<never_launched>() && !chosen.has_kernel<not_a_kernel>());
  CHECK(!chosen.contains_specialization_constants());
  CHECK_THROWS(errc::invalid, "shaped", chosen.get_kernel<shaped>());

  const sycl::kernel kernel = chosen.get_kernel(id);
  CHECK(kernel == chosen.get_kernel<never_launched>() && kernel.get_kernel_bundle() == chosen);
  CHECK_THROWS(errc::invalid, "is a SYCL kernel", queue.single_task(kernel));
  CHECK_THROWS(errc::invalid, "is a SYCL kernel", queue.parallel_for(4, kernel));
  CHECK_THROWS(errc::invalid, "is a SYCL kernel",
               queue.parallel_for(sycl::nd_range<1>(4, 4), kernel));
}

void kernels_describe_themselves(sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  queue.parallel_for(sycl::nd_range<2>({2, 4}, {2, 4}), shaped()).wait();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<shaped, bundle_state::executable>(queue.get_context())
          .get_kernel<shaped>();
  CHECK_EQ(kernel.get_info<sycl::info::kernel::attributes>(),
           "reqd_work_group_size(2,4) work_group_size_hint(2,4)");
  CHECK(kernel.get_info<specific::compile_work_group_size>(device) == sycl::range(2, 4, 1));
  CHECK_EQ(kernel.get_info<specific::work_group_size>(device), 8U);
  CHECK_EQ(kernel.get_info<specific::compile_sub_group_size>(device), 0U);
  CHECK_THROWS(errc::invalid, "num_args", kernel.get_info<sycl::info::kernel::num_args>());
}

void unsupported_kernels_are_left_out(sycl::queue &queue, int *out) {
  const sycl::context context = queue.get_context();
  CHECK_THROWS(errc::kernel_not_supported,
               "aspect::", queue.single_task<calls_impossible>([=] { *out = impossible(); }));
  const auto wide = [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(SIZE_MAX)]] {};
  CHECK_THROWS(errc::kernel_not_supported, "work-groups",
               queue.parallel_for<too_wide>(sycl::nd_range<1>(1, 1), wide));

  const sycl::kernel_id id = sycl::get_kernel_id<calls_impossible>();
  CHECK(sycl::is_compatible<shaped>(queue.get_device()));
  CHECK(!sycl::is_compatible<too_wide>(queue.get_device()));
  CHECK(!sycl::has_kernel_bundle<bundle_state::object>(context, {id}));
  CHECK(!sycl::get_kernel_bundle<bundle_state::executable>(context).has_kernel(id));
  CHECK_THROWS(errc::invalid,
               "aspect::", sycl::get_kernel_bundle<bundle_state::input>(context, {id}));
}

struct copied_by_hand {
  copied_by_hand(const copied_by_hand &) {}
};
static_assert(!sycl::is_device_copyable_v<const std::string[2]>);

} // namespace

template <> struct sycl::is_device_copyable<copied_by_hand> : std::true_type {};
static_assert(sycl::is_device_copyable_v<const volatile copied_by_hand[2][3]>);
static_assert(sycl::is_device_copyable_v<std::pair<const copied_by_hand, int>[2]>);

int main() {
  sycl::queue queue;
  int *const out = sycl::malloc_shared<int>(3, queue);
  constants_reach_every_kind_of_kernel(queue, out);
  bundles_fix_constants(queue, out);
  kernels_are_listed(queue);
  kernels_describe_themselves(queue);
  unsupported_kernels_are_left_out(queue, out);
  sycl::free(out, queue);
}
