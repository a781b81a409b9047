#include "runtime/checker/report.hpp"

#include <cctype>
#include <cstdio>

namespace sheaf::checker {
namespace {

std::string escaped(const char *format, unsigned char byte) {
  char text[8];
  std::snprintf(text, sizeof text, format, byte);
  return text;
}

std::string message_of(const std::string &text) {
  std::string json = R"("message":{"text":")";
  for (const unsigned char each : text)
    if (each < ' ' || each == '"' || each == '\\')
      json += escaped("\\u%04x", each);
    else
      json += char(each);
  return json + "\"}";
}

std::string location_of(const place &where) {
  std::string uri = where.file.starts_with('/') ? "file://" : "";
  for (const unsigned char each : where.file)
    if (each < 0x80 && (std::isalnum(each) || std::string_view("/.-_~").find(each) < 5))
      uri += char(each);
    else
      uri += escaped("%%%02X", each);
  const std::string column =
      where.column != 0 ? R"(,"startColumn":)" + std::to_string(where.column) : "";
  return R"("physicalLocation":{"artifactLocation":{"uri":")" + uri +
         R"("},"region":{"startLine":)" + std::to_string(where.line) + column + "}}";
}

void append_item(std::string &list, const std::string &item) {
  list += (list.empty() ? "" : ",\n") + item;
}

std::string result_of(const finding &found) {
  std::string text = found.error.text + ".", related;
  for (int id = 0; const statement &note : found.notes)
    if (note.where.file.empty())
      text += " Note: " + note.text + ".";
    else
      append_item(related, R"({"id":)" + std::to_string(id++) + "," + location_of(note.where) +
                               "," + message_of(note.text) + "}");
  const place &where = found.error.where;
  return R"({"ruleId":")" + std::string(fault_names[static_cast<int>(found.kind)]) +
         R"(","level":"error",)" + message_of(text + " To fix it, " + found.fix + ".") +
         R"(,"locations":[)" + (where.file.empty() ? "" : "{" + location_of(where) + "}") +
         R"(],"relatedLocations":[)" + related + "]}";
}

} // namespace

std::string to_sarif(std::span<const finding> findings) {
  std::string rules, results;
  for (const std::string_view name : fault_names)
    append_item(rules, R"({"id":")" + std::string(name) + "\"}");
  for (const finding &each : findings) append_item(results, result_of(each));
  return R"({"version":"2.1.0","runs":[{"tool":{"driver":{"name":"Sheaf","version":")" SHEAF_VERSION
         R"(","rules":[)" +
         rules + "]}},\n\"results\":[" + results + "]}]}\n";
}

} // namespace sheaf::checker
