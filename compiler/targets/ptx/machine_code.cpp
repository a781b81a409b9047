#include "compiler/targets/ptx/machine_code.hpp"

#include "compiler/kernel/closure_hints.hpp"
#include "compiler/targets/ptx/toolkit.hpp"
#include "support/early_start.hpp"

#include <sheaf/abi/ptx.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace sheaf::targets::ptx {
namespace {

class temporary_file {
public:
  explicit temporary_file(StringRef suffix)
      : problem(sys::fs::createTemporaryFile("sheaf", suffix, path)), remover(path, !problem) {}

  Expected<std::string> read() const {
    const auto bytes = MemoryBuffer::getFile(path);
    if (!bytes) return createFileError(path, bytes.getError());
    return (*bytes)->getBuffer().str();
  }

  SmallString<128> path;
  const std::error_code problem;

private:
  FileRemover remover;
};

Expected<std::string> assemble(StringRef text, unsigned card, const options &how) {
  const std::optional<std::string> ptxas = find_ptxas(how.toolkit);
  if (!ptxas) return createStringError("the CUDA toolkit's ptxas was not found");
  const temporary_file source("ptx"), code("cubin"), messages("txt");
  for (const temporary_file *file : {&source, &code, &messages})
    if (file->problem) return createFileError(file->path, file->problem);
  if (const std::error_code problem = sys::writeFileWithEncoding(source.path, text))
    return createFileError(source.path, problem);

  const std::string architecture = "-arch=sm_" + utostr(card);
  SmallVector<StringRef> command{*ptxas, architecture, source.path, "-o", code.path};
  if (how.line_tables) command.push_back("-lineinfo");
  if (sys::ExecuteAndWait(*ptxas, command, std::nullopt, {"", messages.path, messages.path}) == 0)
    return code.read();
  Expected<std::string> said = messages.read();
  if (!said) return said;
  return createStringError("'" + *ptxas + "' failed: " + StringRef(*said).trim());
}

void append_number(std::string &appendix, std::uint64_t number) {
  appendix.append(reinterpret_cast<const char *>(&number), sizeof number);
}

/// Empty unless every stride has one.
std::vector<std::uint64_t> likely_values(const Module &kernel, const std::vector<stride> &strides) {
  const kernel::closure_hints hints = kernel::read_closure_hints(kernel);
  std::vector<std::uint64_t> values;
  for (const stride &each : strides) {
    const auto value = hints.value_at(each.offset, each.bytes);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

} // namespace

std::string make_appendix(const Module &kernel, std::string narrow, unsigned flags,
                          const std::vector<stride> &strides, const options &how) {
  const std::vector<std::uint64_t> likely = likely_values(kernel, strides);
  // From the last, so that the other slots do not move.
  for (std::size_t index = likely.size(); index-- > 0;)
    narrow.replace(strides[index].slot_start, strides[index].slot_length, utostr(likely[index]));

  std::string records;
  for (const unsigned card : how.cards) {
    const bool is_early =
        (flags & abi::ptx_may_start_early) != 0 && card >= first_card_with_early_starts;
    Expected<std::string> code = assemble(is_early ? with_early_start(narrow) : narrow, card, how);
    if (!code) {
      how.remarks->push_back("no machine code for sm_" + utostr(card) + ": " +
                             toString(code.takeError()));
      continue;
    }
    append_number(records, card);
    append_number(records, code->size());
    records += *code;
  }
  if (likely.empty() && records.empty()) return "";

  std::string appendix;
  append_number(appendix, likely.size());
  for (const std::uint64_t value : likely) append_number(appendix, value);
  return appendix + records;
}

} // namespace sheaf::targets::ptx
