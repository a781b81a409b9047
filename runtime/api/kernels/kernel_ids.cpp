#include "runtime/api/kernels/kernel_ids.hpp"

#include "runtime/api/kernels/launch.hpp"
#include "support/process_wide.hpp"
#include "support/system/kernel_lists.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace sycl {
namespace detail {
namespace {

namespace abi = sheaf::abi;

using generation = sheaf::library_generation;

/// False for what a later Sheaf has made.
bool is_readable(const abi::kernel_descriptor *listed) {
  return listed && listed->version <= abi::descriptor_version;
}

class registry : public sheaf::process_wide<registry> {
public:
  struct entry {
    kernel_id_impl id;
    std::vector<kernel_form> forms;
  };

  /// Calls `action` with the registry up to date and locked.
  template <class Action> static auto use(Action action) {
    registry &only = get();
    for (;;) {
      const generation now = sheaf::current_library_generation();
      std::unique_lock lock(only.m_mutex);
      if (only.m_known != now) {
        // A library's constructor may be about to call this, holding the loader's lock.
        lock.unlock();
        sheaf::await_loading_libraries();
        lock.lock();
        if (only.m_known != now && !only.scan(now)) continue;
      }
      return action(only);
    }
  }

  /// Null unless a library that is still loaded has the kernel.
  const entry *find(abi::identity name) const {
    const auto found = m_entries.find({name.name, name.file});
    return found == m_entries.end() || found->second.forms.empty() ? nullptr : &found->second;
  }

  /// Throws if some kernels had to be left out, so that no answer is silently incomplete.
  void require_complete() const {
    if (m_later_file)
      fail(errc::kernel_not_supported,
           (m_later_file->empty() ? "this program" : "'" + *m_later_file + "'") +
               " holds kernels from a later Sheaf than the libsheaf that it runs with");
  }

  /// In the order of the files.
  std::vector<const kernel_id_impl *> present;

private:
  /// False if `expected` is no longer the generation.
  bool scan(generation expected) {
    m_known = 0;
    present.clear();
    m_later_file.reset();
    for (auto &[key, each] : m_entries) each.forms.clear();
    const bool is_current =
        sheaf::visit_listed_kernels(expected, [&](abi::kernel_descriptor *each, const char *file) {
          if (is_readable(each))
            add(*each);
          else
            m_later_file = file;
          return true;
        });
    if (is_current) m_known = expected;
    return is_current;
  }

  void add(abi::kernel_descriptor &descriptor) {
    entry &owner = m_entries[{descriptor.id.name, descriptor.id.file}];
    if (std::ranges::count(owner.forms, &descriptor, &kernel_form::descriptor) != 0) return;
    if (owner.id.name.empty()) owner.id = {descriptor.id, descriptor.name};
    if (owner.forms.empty()) present.push_back(&owner.id);

    add_edition(owner, descriptor, descriptor);
    for (const abi::kernel_image &image : std::span(descriptor.images, descriptor.image_count)) {
      if (image.format != abi::image_format::nvidia_edition) continue;
      owner.forms.back().next_edition = image.target;
      add_edition(owner, descriptor, *static_cast<const abi::kernel_descriptor *>(image.data));
      owner.forms.back().first_architecture = image.target;
    }
  }

  static void add_edition(entry &owner, abi::kernel_descriptor &main,
                          const abi::kernel_descriptor &descriptor) {
    kernel_form &form = owner.forms.emplace_back();
    form.descriptor = &main;
    // A launch on another thread may be writing `runtime_state`.
    constexpr std::size_t before = offsetof(abi::kernel_descriptor, runtime_state);
    constexpr std::size_t after = before + sizeof descriptor.runtime_state;
    auto *const to = reinterpret_cast<char *>(&form.facts);
    std::memcpy(to, &descriptor, before);
    std::memcpy(to + after, reinterpret_cast<const char *>(&descriptor) + after,
                sizeof descriptor - after);
    form.facts.name = owner.id.name.c_str();
    for (const abi::constant_slot &slot :
         std::span(descriptor.constants, descriptor.constant_count))
      if (!abi::holds_local_bytes(slot)) form.constants.push_back(slot.id);
  }

  std::mutex m_mutex;
  generation m_known = 0;
  /// The loader's name for a file whose kernels cannot be read. The main program's name is empty.
  std::optional<std::string> m_later_file;
  std::map<std::pair<std::uint64_t, std::uint64_t>, entry> m_entries;
};

} // namespace

std::vector<kernel_form> kernel_id_impl::forms() const {
  return registry::use([&](const registry &all) {
    const registry::entry *const found = all.find(identity);
    return found ? found->forms : std::vector<kernel_form>();
  });
}

static std::vector<kernel_form> editions_for(std::vector<kernel_form> all, const device &where) {
  const unsigned architecture = impl_of(where).properties.cuda_architecture;
  std::erase_if(all, [&](const kernel_form &each) {
    return architecture < each.first_architecture || architecture >= each.next_edition;
  });
  return all;
}

std::vector<kernel_form> kernel_id_impl::forms_for(const device &where) const {
  std::vector<kernel_form> result = editions_for(forms(), where);
  std::erase_if(result, [&](const kernel_form &each) {
    return !obstacle_to(each.facts, impl_of(where)).empty();
  });
  return result;
}

std::string kernel_id_impl::obstacle_on(const device &where) const {
  const std::vector<kernel_form> all = editions_for(forms(), where);
  return all.empty() ? "the library of kernel '" + name + "' has been unloaded"
                     : obstacle_to(all.front().facts, impl_of(where));
}

std::vector<const kernel_id_impl *> all_kernels() {
  return registry::use([](const registry &all) {
    all.require_complete();
    return all.present;
  });
}

void visit_kernels(const sheaf::backend::kernel_visitor &visit) {
  const generation complete = sheaf::current_library_generation();
  sheaf::await_loading_libraries();
  sheaf::visit_listed_kernels(complete, [&](const abi::kernel_descriptor *each, const char *) {
    return !is_readable(each) || visit(*each);
  });
}

kernel_id kernel_id_of(abi::identity name) {
  const registry::entry *const found = registry::use([&](const registry &all) {
    const registry::entry *const known = all.find(name);
    if (!known) all.require_complete();
    return known;
  });
  if (!found)
    fail(errc::invalid, "get_kernel_id: no kernel of the program or of its loaded libraries has "
                        "this name. A kernel exists only if some file submits it");
  return impl_access::make<kernel_id>(&found->id);
}

} // namespace detail

const char *kernel_id::get_name() const noexcept { return m_impl->name.c_str(); }

std::vector<kernel_id> get_kernel_ids() {
  std::vector<kernel_id> ids;
  for (const detail::kernel_id_impl *const each : detail::all_kernels())
    ids.push_back(detail::impl_access::make<kernel_id>(each));
  return ids;
}

bool is_compatible(const std::vector<kernel_id> &ids, const device &where) {
  return std::ranges::all_of(
      ids, [&](const kernel_id &id) { return detail::impl_of(id).runs_on(where); });
}

} // namespace sycl
