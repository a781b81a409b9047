#include "driver/preamble.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

namespace sheaf::driver {
namespace {

namespace fs = std::filesystem;
using std::string_view;

// Flags that have no bearing on a header's text. The three lists hold flags with a value, exact
// flags and prefixes.
constexpr string_view unrelated_with_value[] = {"-o", "-MF", "-MT", "-MQ", "-L", "-l", "-Xlinker"};
constexpr string_view unrelated[] = {"-c",  "-S",      "-MD",       "-MMD",
                                     "-MP", "-shared", "-rdynamic", "-fsyntax-only"};
constexpr string_view unrelated_prefixes[] = {"-Wl,", "-fuse-ld=", "-Rpass", "-fdiagnostics-color",
                                              "-fcolor-diagnostics"};

// Flags that the header is precompiled with.
constexpr string_view folder_flags[] = {"-I", "-isystem", "-idirafter", "-iquote"};
constexpr string_view macro_flags[] = {"-D", "-U"};
constexpr string_view related[] = {"-w",    "-pedantic", "-pthread",    "-fPIC",         "-fpic",
                                   "-fPIE", "-fpie",     "-ffast-math", "-fno-fast-math"};
constexpr string_view related_prefixes[] = {"-O",
                                            "-g",
                                            "-W",
                                            "-std=",
                                            "-march=",
                                            "-mtune=",
                                            "-mavx",
                                            "-mfma",
                                            "-ffp-",
                                            "-fopenmp",
                                            "-fvisibility",
                                            "-funroll-loops",
                                            "-fno-omit-frame-pointer",
                                            "--gcc-install-dir=",
                                            "--target="};
// Flags with those prefixes that read or report the header's text, or that pass other flags on.
constexpr string_view exceptions[] = {"-Wp,", "-Wa,",   "-Wsystem-headers",
                                      "-g3",  "-ggdb3", "-gmodules"};

constexpr string_view sources[] = {".cpp", ".cc", ".cxx"};
constexpr string_view linker_inputs[] = {".o", ".a", ".so"};

constexpr string_view c_headers[] = {"assert.h", "float.h",  "limits.h", "math.h",
                                     "stddef.h", "stdint.h", "stdio.h",  "stdlib.h",
                                     "string.h", "time.h",   "unistd.h", "sys/time.h"};

/// No preamble is longer, licence included.
constexpr std::size_t most_bytes = 16384;

/// The entry of `list` that `word` starts with, or an empty string.
string_view prefix_of(string_view word, std::span<const string_view> list) {
  const auto found =
      std::ranges::find_if(list, [&](string_view each) { return word.starts_with(each); });
  return found == list.end() ? string_view() : *found;
}

bool skip(string_view &text, string_view word, string_view blanks = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

std::optional<string_view> take_until(string_view &text, string_view end) {
  const std::size_t length = text.find(end);
  if (length == string_view::npos) return std::nullopt;
  const string_view taken = text.substr(0, length);
  text.remove_prefix(length + end.size());
  return taken;
}

/// The standard lets its headers be included in any order.
bool is_standard_header(string_view name, const arguments &folders) {
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == string_view::npos;
  std::error_code ignored;
  return (is_plain || is_one_of(name, c_headers)) &&
         std::ranges::none_of(folders, [&](const fs::path &folder) {
           return fs::is_regular_file(folder / name, ignored);
         });
}

bool begins_with_sycl(const std::string &source, const arguments &folders) {
  // Reading a pipe would take its text away from clang.
  if (std::error_code ignored; !fs::is_regular_file(source, ignored)) return false;
  std::string start(most_bytes, '\0');
  start.resize(std::ifstream(source).read(start.data(), most_bytes).gcount());

  for (string_view text = start;;) {
    if (const bool is_line = skip(text, "//", " \t\r\n"); is_line || skip(text, "/*")) {
      // A backslash can move a comment's end.
      const auto comment = take_until(text, is_line ? "\n" : "*/");
      if (!comment || comment->find('\\') != string_view::npos) return false;
      continue;
    }
    if (!skip(text, "#") || !skip(text, "include") || !skip(text, "<")) return false;
    const string_view name = take_until(text, ">").value_or("?");
    if (name == "sycl/sycl.hpp" || name == "CL/sycl.hpp") return true;
    if (!is_standard_header(name, folders)) return false;
  }
}

} // namespace

std::optional<preamble> find_preamble(const arguments &for_clang) {
  preamble found;
  arguments files;
  for (auto next = for_clang.begin(); next != for_clang.end();) {
    const string_view word = *next++;
    const auto value_of = [&](string_view flag) {
      return word == flag && next != for_clang.end() ? *next++
                                                     : std::string(word.substr(flag.size()));
    };
    if (!word.starts_with('-')) {
      const std::string ending = fs::path(word).extension();
      if (is_one_of(ending, sources))
        files.emplace_back(word);
      else if (!is_one_of(ending, linker_inputs))
        return std::nullopt;
    } else if (const string_view flag = prefix_of(word, folder_flags); !flag.empty()) {
      found.folders.push_back(value_of(flag));
      found.flags.insert(found.flags.end(), {std::string(flag), found.folders.back()});
    } else if (const string_view flag = prefix_of(word, macro_flags); !flag.empty()) {
      found.flags.push_back(std::string(flag) + value_of(flag));
    } else if (const string_view flag = prefix_of(word, unrelated_with_value); !flag.empty()) {
      value_of(flag);
    } else if (!is_one_of(word, unrelated) && prefix_of(word, unrelated_prefixes).empty()) {
      const bool is_known = is_one_of(word, related) || !prefix_of(word, related_prefixes).empty();
      // Machines that share a cache need not share a processor.
      if (!is_known || !prefix_of(word, exceptions).empty() || word.ends_with("=native"))
        return std::nullopt;
      found.flags.emplace_back(word);
    }
  }
  const auto qualifies = [&](const std::string &file) {
    return begins_with_sycl(file, found.folders);
  };
  if (files.empty() || !std::ranges::all_of(files, qualifies)) return std::nullopt;
  return found;
}

} // namespace sheaf::driver
