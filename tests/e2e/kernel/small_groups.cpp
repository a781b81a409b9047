// Many small groups of narrow sub-groups, which a GPU may run several to a block, keep their own
// ids and sub-groups.
#include "check.hpp"

namespace {

constexpr unsigned narrow = 16;

struct seen {
  std::size_t group, local, items, groups, sub_group, sub_groups, leader;
};

template <int Dimensions>
void check_ids(sycl::queue &queue, sycl::range<Dimensions> groups, sycl::range<Dimensions> local) {
  const std::size_t items = local.size(), count = groups.size() * items;
  seen *const all = sycl::malloc_shared<seen>(count, queue);
  queue.memset(all, 0xff, count * sizeof(seen)).wait();
  const auto kernel = [=](sycl::nd_item<Dimensions> item) [[sycl::reqd_sub_group_size(narrow)]] {
    const sycl::sub_group part = item.get_sub_group();
    const std::size_t place = item.get_group_linear_id() * items + item.get_local_linear_id();
    all[place] = {item.get_global_id(Dimensions - 1) / local[Dimensions - 1],
                  item.get_global_id(0) % local[0],
                  item.get_local_range().size(),
                  item.get_group_range().size(),
                  part.get_group_linear_id(),
                  part.get_group_linear_range(),
                  sycl::group_broadcast(part, place)};
  };
  queue.parallel_for(sycl::nd_range<Dimensions>(groups * local, local), kernel).wait();
  for (std::size_t place = 0; place < count; ++place) {
    const std::size_t within = place % items;
    CHECK_EQ(all[place].group, place / items % groups[Dimensions - 1]);
    CHECK_EQ(all[place].local, within / (items / local[0]));
    CHECK(all[place].items == items && all[place].groups == groups.size());
    CHECK_EQ(all[place].sub_group, within / narrow);
    CHECK_EQ(all[place].sub_groups, (items + narrow - 1) / narrow);
    CHECK_EQ(all[place].leader, place - within % narrow);
  }
  sycl::free(all, queue);
}

} // namespace

int main() {
  sycl::queue queue;
  for (const std::size_t groups : {4096, 4098, 4097})
    for (const std::size_t items : {16, 24, 48}) check_ids<1>(queue, groups, items);
  for (const sycl::range<3> local : {sycl::range<3>(1, 1, 16), {1, 2, 16}, {2, 1, 16}})
    check_ids<3>(queue, {2, 3, 1024}, local);
}
