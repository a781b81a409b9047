#include "driver/response_files.hpp"

#include "driver/error.hpp"

#include <fstream>
#include <sstream>
#include <utility>

namespace sheaf::driver {
namespace {

constexpr int max_nesting = 64;

void expand(const arguments &given, arguments &result, int depth) {
  for (const std::string &argument : given) {
    std::ifstream file;
    if (argument.starts_with('@')) file.open(argument.substr(1), std::ios::binary);
    if (!file.is_open()) {
      result.push_back(argument);
      continue;
    }
    if (depth == max_nesting)
      throw error("the response file '" + argument.substr(1) + "' includes itself");
    std::ostringstream text;
    text << file.rdbuf();
    expand(split_words(text.view()), result, depth + 1);
  }
}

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
  arguments result;
  expand(given, result, 0);
  return result;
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
