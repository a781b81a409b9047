#include "driver/process.hpp"

#include "driver/error.hpp"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sheaf::driver {
namespace {

/// Well below the kernel's limit on arguments and environment together.
constexpr std::size_t max_command_bytes = std::size_t{100} << 10;

[[noreturn]] void cannot_run(const std::string &program, int cause) {
  throw error("cannot run '" + program + "': " + std::strerror(cause));
}

/// Moves a long command's arguments to a response file in memory, which nobody has to delete.
void shorten(arguments &command) {
  const std::string text = quote_words({command.begin() + 1, command.end()});
  if (text.size() <= max_command_bytes) return;
  const int file = memfd_create("arguments", 0);
  if (file < 0 || write(file, text.data(), text.size()) != static_cast<ssize_t>(text.size()))
    cannot_run(command.front(), errno);
  command = {command.front(), "@/proc/self/fd/" + std::to_string(file)};
}

std::vector<char *> prepare(arguments &command) {
  shorten(command);
  std::vector<char *> pointers;
  for (std::string &word : command) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

std::filesystem::path own_directory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

void become(arguments command) {
  const std::vector<char *> words = prepare(command);
  execvp(words.front(), words.data());
  cannot_run(command.front(), errno);
}

int run(arguments command, messages output) {
  const std::vector<char *> words = prepare(command);
  pid_t child = 0;
  posix_spawn_file_actions_t setup;
  posix_spawn_file_actions_init(&setup);
  if (output == messages::discard)
    posix_spawn_file_actions_addopen(&setup, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int cause = posix_spawnp(&child, words[0], &setup, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&setup);
  if (cause != 0) cannot_run(command.front(), cause);
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) cannot_run(command.front(), errno);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace sheaf::driver
