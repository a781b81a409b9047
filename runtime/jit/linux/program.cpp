#include "runtime/jit/program.hpp"

#include "runtime/backends/interface/error.hpp"
#include "support/settings.hpp"
#include "support/system/linux/file_status.hpp"
#include "support/system/linux/hidden_child.hpp"

#include <sheaf/abi/lowering_socket.hpp>

#include <climits>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sheaf::jit {
namespace {

namespace wire = abi::lowering;
using backend::error;
using backend::failure;

/// The dynamic loader's exit status when it cannot find a library or a symbol.
constexpr int loader_failed = 127;

/// The real path of the file that holds this code.
std::string own_file() {
  std::string path = "/proc/self/exe";
  char buffer[PATH_MAX];
  Dl_info symbol{};
  void *library = nullptr;
  // The library's name may be relative to a directory that the program has left. Its origin is not.
  if (dladdr1(reinterpret_cast<void *>(&own_file), &symbol, &library, RTLD_DL_LINKMAP) != 0) {
    const std::string name = static_cast<const link_map *>(library)->l_name;
    if (!name.empty() && dlinfo(library, RTLD_DI_ORIGIN, buffer) == 0)
      path = buffer + ('/' + name.substr(name.rfind('/') + 1));
  }
  return realpath(path.c_str(), buffer) ? buffer : path;
}

const std::string &program_path() {
  static const auto *const path = [] {
    if (const std::string &chosen = settings::current().lowering_program; !chosen.empty())
      return new std::string(chosen);
    const std::string library = own_file();
    return new std::string(library.substr(0, library.rfind('/')) + "/sheaf/sheaf-lower");
  }();
  return *path;
}

error program_error(failure kind, const std::string &predicate) {
  return {kind, "the lowering program " + program_path() + " " + predicate};
}

error cannot_start(int cause) {
  if (cause == ENOENT) return program_error(failure::kernel_not_supported, "is missing");
  const bool may_pass = cause == EAGAIN || cause == ENOMEM || cause == EMFILE || cause == ENFILE;
  return program_error(may_pass ? failure::build : failure::kernel_not_supported,
                       "cannot be started: " + std::generic_category().message(cause));
}

/// posix_spawn copies no page tables and runs no fork handlers, however large the program is.
hidden_child spawn(const file &input, const file &output, bool low_priority) {
  std::string path = program_path(), option = wire::low_priority_argument;
  char *arguments[] = {path.data(), low_priority ? option.data() : nullptr, nullptr};
  // The rest of the environment, such as a sanitizer in LD_PRELOAD, is not meant for the server.
  std::vector<std::string> variables = settings::current().lowering_environment;
  std::vector<char *> environment;
  environment.reserve(variables.size() + 1);
  for (std::string &variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);

  // The server must not keep the user program's pipes open.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t *)> cleanup(
      &files, posix_spawn_file_actions_destroy);
  posix_spawn_file_actions_adddup2(&files, input.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.number(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  // A process group of its own spares the server a Ctrl-C that the program handles.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  try {
    return hidden_child([&](pid_t &child) {
      return posix_spawn(&child, path.c_str(), &files, &attributes, arguments, environment.data());
    });
  } catch (const std::system_error &problem) {
    throw cannot_start(problem.code().value());
  }
}

class server {
public:
  explicit server(bool low_priority) : m_messages(memfd_create("sheaf-lower", MFD_CLOEXEC)) {
    int ends[2];
    if (!m_messages || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      throw cannot_start(errno);
    m_socket = file(ends[0]);
    const file far_end(ends[1]);
    if (!m_socket || !far_end) throw cannot_start(errno);
    m_inodes = inodes();
    m_process = spawn(far_end, m_messages, low_priority);
  }

  std::optional<wire::fields> ask(const wire::fields &request) const {
    if (!wire::send_message(m_socket.number(), request)) return std::nullopt;
    auto reply = wire::receive_message(m_socket.number());
    return reply && reply->size() >= wire::reply_files ? std::move(reply) : std::nullopt;
  }

  /// False in a forked process, and if the program has closed descriptors that were not its own.
  bool check_ownership() {
    const auto now = inodes();
    if (now.first != m_inodes.first) m_socket.release();
    if (now.second != m_inodes.second) m_messages.release();
    return m_socket && m_messages && m_client == getpid();
  }

  error explain_silence() const {
    // If the program has dropped its privileges, the server cannot be killed, but it exits when the
    // socket shuts down.
    shutdown(m_socket.number(), SHUT_RDWR);
    const int status = m_process.value().end();
    hidden_child::stop_if_exiting();

    constexpr std::size_t most_bytes = 2000;
    std::string said = m_messages.read(most_bytes);
    said.erase(said.find_last_not_of(" \n") + 1);
    if (WIFEXITED(status) && WEXITSTATUS(status) == loader_failed)
      return program_error(failure::kernel_not_supported,
                           "needs LLVM 22's library, libLLVM (Debian: libllvm22), and the "
                           "libraries that it uses: " +
                               said);
    std::string how = "ended without an answer";
    if (WIFSIGNALED(status)) how = "was ended by signal " + std::to_string(WTERMSIG(status));
    return program_error(failure::build, said.empty() ? how : how + ": " + said);
  }

private:
  using inode = std::pair<dev_t, ino_t>;

  std::pair<inode, inode> inodes() const {
    const struct stat socket = status_of(m_socket), messages = status_of(m_messages);
    return {{socket.st_dev, socket.st_ino}, {messages.st_dev, messages.st_ino}};
  }

  file m_messages;
  file m_socket;
  std::pair<inode, inode> m_inodes;
  pid_t m_client = getpid();
  std::optional<hidden_child> m_process;
};

class server_pool {
public:
  explicit server_pool(bool low_priority) : m_low_priority(low_priority) {}

  wire::fields ask(const wire::fields &request) {
    // An idle server may have ended, so only a new server's silence is the request's fault.
    while (std::optional<server> idle = take_idle())
      if (auto reply = idle->ask(request)) return keep(std::move(*idle), std::move(*reply));
    try {
      server fresh(m_low_priority);
      if (auto reply = fresh.ask(request)) return keep(std::move(fresh), std::move(*reply));
      throw fresh.explain_silence();
    } catch (const error &problem) {
      const std::lock_guard lock(m_mutex);
      if (problem.kind() == failure::kernel_not_supported) m_not_installed = problem.what();
      throw;
    }
  }

private:
  std::optional<server> take_idle() {
    const std::lock_guard lock(m_mutex);
    if (!m_not_installed.empty()) throw error(failure::kernel_not_supported, m_not_installed);
    while (!m_idle.empty()) {
      server newest = std::move(m_idle.back());
      m_idle.pop_back();
      if (newest.check_ownership()) return newest;
    }
    return std::nullopt;
  }

  wire::fields keep(server idle, wire::fields reply) {
    const std::lock_guard lock(m_mutex);
    m_idle.push_back(std::move(idle));
    return reply;
  }

  const bool m_low_priority;
  std::mutex m_mutex;
  std::vector<server> m_idle;
  /// Remembered, so that thousands of kernels that can do without lowering do not each try again.
  std::string m_not_installed;
};

} // namespace

const cache::digest &program_identity() {
  static const cache::digest identity = [] {
    // The linker puts its hash of the whole file on the first page.
    constexpr std::size_t first_page = 4096;
    const file program(program_path(), file::mode::read);
    if (!program) throw cannot_start(errno);
    return cache::digest_of(program.read(first_page) + std::to_string(program.facts().bytes));
  }();
  return identity;
}

wire::fields ask_program(const wire::fields &request, bool can_wait) {
  static auto *const urgent = new server_pool(false), *const patient = new server_pool(true);
  return (can_wait ? patient : urgent)->ask(request);
}

} // namespace sheaf::jit
