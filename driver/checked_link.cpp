#include "driver/checked_link.hpp"

#include "driver/link_inputs.hpp"
#include "driver/linked_file.hpp"
#include "support/text.hpp"

#include <sheaf/abi/check.hpp>

#include <llvm/Object/Archive.h>

#include <algorithm>
#include <cstdio>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view mpi_libraries[] = {"libmpi",      "libmpi_cxx",  "libmpicxx",
                                              "libmpich",    "libmpichcxx", "libmpifort",
                                              "libopen-pal", "libopen-rte"};

bool holds_code(const fs::path &file) {
  return file.extension() == ".o" || file.extension() == ".a" ||
         file.filename().string().find(".so") != std::string::npos;
}

/// The system's libraries do not synchronise the user's threads behind the checker's back, and the
/// checker notices if they start any threads. It knows what MPI does, wherever that is installed.
bool is_users(const fs::path &file) {
  std::error_code ignored;
  const std::string path = fs::weakly_canonical(file, ignored);
  const std::string name = file.filename();
  const bool is_mpi = is_one_of(name.substr(0, name.find(".so")), mpi_libraries);
  return !path.starts_with("/usr/lib") && !path.starts_with("/lib") &&
         !name.starts_with("libsheaf") && !is_mpi;
}

/// Searches for the section's name, which appears in bitcode too.
bool is_checked_object(std::string_view bytes) {
  return bytes.find(abi::checked_section) != std::string_view::npos;
}

bool is_checked(const fs::path &file) {
  const auto content = llvm::MemoryBuffer::getFile(file.string(), false, false);
  if (!content) return false;
  const auto archive = expectedToOptional(llvm::object::Archive::create(**content));
  if (!archive) return is_checked_object((*content)->getBuffer());

  llvm::Error damage = llvm::Error::success();
  bool all_are = true;
  for (const auto &member : (*archive)->children(damage)) {
    const llvm::StringRef bytes = expectedToOptional(member.getBuffer()).value_or("");
    if (bytes.starts_with("\177ELF") && !is_checked_object(bytes)) all_are = false;
  }
  return !errorToBool(std::move(damage)) && all_are;
}

} // namespace

void add_checker(arguments &command, const fs::path &libraries, bool is_asked_for) {
  if (!is_asked_for && std::ranges::none_of(command, [](const std::string &word) {
        return word.ends_with(".o") && has_section(word, abi::checked_section);
      }))
    return;

  arguments added{"--push-state", "--no-as-needed", libraries / "libsheaf-check.so", "--pop-state"};
  std::string unchecked;
  for (const fs::path &input : link_inputs(command))
    if (holds_code(input) && is_users(input) && !is_checked(input))
      unchecked += (unchecked.empty() ? "'" : ", '") + input.string() + "'";
  if (!unchecked.empty()) {
    std::fprintf(stderr,
                 "sheaf++: warning: the checker cannot see into %s: not all of it was "
                 "built with -fsanitize=sycl\n",
                 unchecked.c_str());
    const std::string symbol = abi::unchecked_parts_symbol;
    added.insert(added.end(), {"--defsym=" + symbol + "=1", "--export-dynamic-symbol=" + symbol});
  }
  // The checker goes ahead of every library, since it replaces `free`.
  command.insert(std::ranges::find(command, "-o"), added.begin(), added.end());
}

} // namespace sheaf::driver
