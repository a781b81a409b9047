#include "runtime/checker/mpi/library.hpp"

#include "runtime/checker/blind_spots.hpp"
#include "runtime/checker/report.hpp"

#include <optional>

#include <dlfcn.h>
#include <link.h>

namespace sheaf::checker::mpi {
namespace {

/// A plugin may have brought MPI along, outside the search order.
void *find_in_any_library(const char *name) {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *library, std::size_t, void *list) {
        static_cast<std::vector<std::string> *>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string &path : paths)
    if (void *const library =
            path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      if (void *const found = dlsym(library, name)) return found;
      dlclose(library);
    }
  return nullptr;
}

void *find(const char *name) {
  void *const found = dlsym(RTLD_DEFAULT, name);
  return found ? found : find_in_any_library(name);
}

std::optional<dialect> recognise() {
  if (void *const world = find("ompi_mpi_comm_world"))
    return dialect{.handle_bytes = sizeof(word),
                   .world = reinterpret_cast<word>(world),
                   .in_place = 1,
                   .no_process = -2,
                   .root = -4,
                   .c_order = 0,
                   .cartesian = 1,
                   .graph = 2,
                   .first_combiner = 0};
  // MPICH's header makes this function's name stand for MPI_DUP_FN.
  if (find("MPIR_Dup_fn"))
    return dialect{.handle_bytes = sizeof(int),
                   .world = 0x44000000,
                   .in_place = ~word{0},
                   .no_process = -1,
                   .root = -3,
                   .c_order = 56,
                   .cartesian = 2,
                   .graph = 1,
                   .first_combiner = 1};
  return std::nullopt;
}

} // namespace

const dialect *find_dialect() {
  static const std::optional<dialect> known = [] {
    const std::optional<dialect> found = recognise();
    if (found)
      set_rank(ask<"PMPI_Comm_rank">(found->world));
    else
      lose_sight_of_writes("the program's MPI library is like neither Open MPI nor MPICH");
    return found;
  }();
  return known ? &*known : nullptr;
}

void *next_function(const char *name) {
  if (void *const next = dlsym(RTLD_NEXT, name)) return next;
  const std::string profiled = name[0] == 'P' ? name : 'P' + std::string(name);
  if (void *const own = find(profiled.c_str())) return own;
  give_up("the program calls " + std::string(name) +
          ", and no shared library has it. With -fsanitize=sycl, link MPI's shared library");
}

} // namespace sheaf::checker::mpi
