#include "runtime/backends/cpu/virtual_memory.hpp"

#include "runtime/backends/interface/error.hpp"
#include "support/system/address_space.hpp"

#include <system_error>

namespace sheaf::backend::cpu {
namespace {

template <class Call> auto checked(Call call) try {
  return call();
} catch (const std::system_error &problem) {
  throw error(problem.code() == std::errc::not_enough_memory ? failure::out_of_memory
                                                             : failure::runtime,
              problem.what());
}

class host_pages final : public virtual_memory {
public:
  std::size_t granularity(bool) override { return address_space::granularity(); }

  std::byte *reserve(std::byte *wish, std::size_t bytes) override {
    return checked([&] { return address_space::reserve(wish, bytes); });
  }
  void unreserve(std::byte *first, std::size_t bytes) override {
    checked([&] { address_space::unreserve(first, bytes); });
  }

  block create(std::size_t bytes) override {
    return checked([&] { return address_space::create(bytes); });
  }
  void destroy(block pages, std::size_t bytes) noexcept override {
    address_space::destroy(pages, bytes);
  }

  void map(std::byte *first, std::size_t bytes, block pages, std::size_t offset) override {
    checked([&] { address_space::map(first, bytes, pages, offset); });
  }
  void unmap(std::byte *first, std::size_t bytes) override {
    checked([&] { address_space::unmap(first, bytes); });
  }
  void protect(std::byte *first, std::size_t bytes, page_access access) override {
    checked([&] {
      address_space::protect(first, bytes, access != page_access::none,
                             access == page_access::read_write);
    });
  }
};

} // namespace

virtual_memory &process_address_space() {
  static constinit host_pages instance;
  return instance;
}

} // namespace sheaf::backend::cpu
