#include "driver/response_files.hpp"

#include "driver/error.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iconv.h>
#include <utility>

namespace sheaf::driver {
namespace {

constexpr int max_nesting = 64;
constexpr std::size_t max_files = 10'000, max_mebibytes = 64;

[[noreturn]] void refuse(const std::string &file, const std::string &predicate) {
  throw error("the response file '" + file + "' " + predicate);
}

/// Clang takes UTF-16 too, if it starts with a byte-order mark.
std::string as_utf8(const std::string &name, std::string bytes) {
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text(2 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  std::size_t left = bytes.size(), room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left != 0) refuse(name, "is not valid UTF-16");
  text.resize(text.size() - room);
  return text;
}

class expander {
public:
  void expand(const arguments &given, int depth) {
    for (const std::string &argument : given) {
      std::ifstream file;
      if (argument.starts_with('@')) file.open(argument.substr(1), std::ios::binary);
      if (!file.is_open()) {
        result.push_back(argument);
        continue;
      }
      const std::string name = argument.substr(1);
      if (depth == max_nesting) refuse(name, "includes itself");
      if (++files > max_files)
        refuse(name, "is one too many: a command may have " + std::to_string(max_files));
      expand(split_words(read(name, file)), depth + 1);
    }
  }

  arguments result;

private:
  /// In pieces, since a pipe has no size.
  std::string read(const std::string &name, std::ifstream &file) {
    std::string text;
    for (char piece[4096]; file.read(piece, sizeof piece).gcount() != 0;) {
      text.append(piece, file.gcount());
      bytes += file.gcount();
      if (bytes > max_mebibytes << 20)
        refuse(name,
               "takes the command beyond its limit of " + std::to_string(max_mebibytes) + " MiB");
    }
    if (file.bad()) refuse(name, std::string("cannot be read: ") + std::strerror(errno));
    text = as_utf8(name, std::move(text));
    if (text.find('\0') != std::string::npos) refuse(name, "is not text");
    return text;
  }

  std::size_t files = 0, bytes = 0;
};

} // namespace

arguments split_words(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF", blanks = " \t\r\n";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  arguments words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!quote && blanks.find(c) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\' && at + 1 < text.size())
      words.back() += text[++at];
    else if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? '\0' : c;
    else
      words.back() += c;
  }
  return words;
}

arguments expand_response_files(const arguments &given) {
  expander all;
  all.expand(given, 0);
  return std::move(all.result);
}

std::string quote_words(const arguments &words) {
  std::string text;
  for (const std::string &word : words) {
    text += '"';
    for (const char c : word) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += "\"\n";
  }
  return text;
}

} // namespace sheaf::driver
