// Carries the messages of <sheaf/abi/lowering.hpp> over a socket. For Linux only.
#pragma once

#include <sheaf/abi/lowering.hpp>

#include <cerrno>
#include <optional>

#include <sys/socket.h>

namespace sheaf::abi::lowering {

/// False if the other side has gone. Raises no SIGPIPE.
inline bool send_message(int socket, const fields &message) {
  std::string bytes;
  append_field(bytes, pack(message));
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

/// Nothing if the other side has gone, or has sent something that is not a message.
inline std::optional<fields> receive_message(int socket) {
  constexpr std::uint64_t longest = std::uint64_t{1} << 32;
  const auto fill = [&](void *first, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t count = recv(socket, static_cast<char *>(first) + done, size - done, 0);
      if (count == 0 || (count < 0 && errno != EINTR)) return false;
      if (count > 0) done += count;
    }
    return true;
  };
  std::uint64_t size = 0;
  if (!fill(&size, sizeof size) || size > longest) return std::nullopt;
  std::string bytes(size, '\0');
  if (!fill(bytes.data(), size)) return std::nullopt;
  return unpack(bytes);
}

} // namespace sheaf::abi::lowering
