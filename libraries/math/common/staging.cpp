#include "libraries/math/common/staging.hpp"

namespace sheaf::math {

void staging::expect(const void *usm, const footprint &touched) {
  m_blocks[{usm, touched.span_bytes()}];
}

void staging::copy(std::byte *to, const std::byte *from, const footprint &touched) {
  touched.for_each_box([&](const byte_box &box) {
    m_queue.ext_oneapi_memcpy2d(to + box.offset, box.pitch_bytes, from + box.offset,
                                box.pitch_bytes, box.row_bytes, box.rows);
  });
  m_queue.wait_and_throw();
}

void *staging::fetch(const void *usm, const footprint &touched, use how) {
  auto *const first = static_cast<std::byte *>(const_cast<void *>(usm));
  if (touched.span_bytes() == 0 ||
      sycl::get_pointer_type(usm, m_queue.get_context()) == sycl::usm::alloc::host)
    return first;
  expect(usm, touched);
  auto &[key, block] = *std::prev(m_blocks.upper_bound({usm, SIZE_MAX}));
  if (!block) block = std::make_unique_for_overwrite<std::byte[]>(key.second);
  if (how != use::write) copy(block.get(), first, touched);
  if (how != use::read) m_results.push_back({first, block.get(), touched});
  return block.get();
}

void staging::store() {
  for (const auto &[usm, host, touched] : m_results) copy(usm, host, touched);
}

} // namespace sheaf::math
