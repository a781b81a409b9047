#include "check.hpp"
#include "shared.hpp"

#include <dlfcn.h>

namespace {

using sycl::bundle_state;

// The other file uses both names too.
constexpr sycl::specialization_id<int> own(100);
class local;

void constants_stay_distinct(sycl::queue &queue, int *out) {
  const auto run = [&](const input_bundle &bundle) {
    queue
        .submit([&](sycl::handler &group) {
          group.use_kernel_bundle(sycl::build(bundle));
          group.single_task<local>([=](sycl::kernel_handler given) {
            out[0] = given.get_specialization_constant<own>();
            out[1] = read_in_other_file(given);
          });
        })
        .wait();
  };
  input_bundle bundle = sycl::get_kernel_bundle<local, bundle_state::input>(queue.get_context());
  CHECK(bundle.has_specialization_constant<everywhere>());
  bundle.set_specialization_constant<own>(5);
  run(bundle);
  CHECK(out[0] == 5 && out[1] == 201);
  set_in_other_file(bundle, 30);
  bundle.set_specialization_constant<everywhere>(4);
  run(bundle);
  CHECK(out[0] == 5 && out[1] == 34);

  CHECK_EQ(run_inline_kernel(queue, out), 22);
  CHECK_EQ(run_inline_kernel_in_other_file(queue, out), 22);
}

void a_plugin_comes_and_goes(sycl::queue &queue, int *out) {
  const std::size_t before = sycl::get_kernel_ids().size();
  CHECK_THROWS(sycl::errc::invalid, "no kernel", sycl::get_kernel_id<in_plugin>());
  void *const plugin = dlopen("./libplugin.so", RTLD_NOW);
  CHECK(plugin != nullptr);
  CHECK_EQ(sycl::get_kernel_ids().size(), before + 1);

  const sycl::kernel_id id = sycl::get_kernel_id<in_plugin>();
  input_bundle bundle = sycl::get_kernel_bundle<bundle_state::input>(queue.get_context(), {id});
  bundle.set_specialization_constant<everywhere>(8);
  queue
      .submit([&](sycl::handler &group) {
        group.use_kernel_bundle(sycl::build(bundle));
        reinterpret_cast<void (*)(sycl::handler &, int *)>(dlsym(plugin, "submit"))(group, out);
      })
      .wait();
  CHECK_EQ(*out, 8);

  dlclose(plugin);
  CHECK_EQ(sycl::get_kernel_ids().size(), before);
  CHECK_EQ(std::string(id.get_name()), "in_plugin");
  CHECK(!sycl::is_compatible({id}, queue.get_device()) && sycl::build(bundle).empty());
  CHECK_THROWS(sycl::errc::invalid, "unloaded",
               sycl::get_kernel_bundle<bundle_state::executable>(queue.get_context(), {id}));
}

} // namespace

int main() {
  CHECK_EQ(sycl::get_kernel_ids().size(), 4U);
  CHECK_EQ(std::string(sycl::get_kernel_id<in_other_file>().get_name()), "in_other_file");
  CHECK(sycl::get_kernel_id<local>() != local_kernel_of_other_file());

  sycl::queue queue;
  int *const out = sycl::malloc_shared<int>(2, queue);
  constants_stay_distinct(queue, out);
  a_plugin_comes_and_goes(queue, out);
  a_plugin_comes_and_goes(queue, out);
  sycl::free(out, queue);
}
