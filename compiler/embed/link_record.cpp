#include "compiler/embed/link_record.hpp"

#include "compiler/embed/embed.hpp"
#include "compiler/extract/import.hpp"

#include <sheaf/abi/link.hpp>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;
using namespace sheaf::extract;

namespace sheaf::embed {
namespace {

constexpr StringLiteral magic = "SHEAFLNK";
constexpr std::uint64_t record_version = 1;
constexpr std::size_t header_size = 24;
constexpr StringLiteral waiting_metadata = "sheaf.waiting";

} // namespace

void add_link_record(Module &host, StringRef section, const Module &contents) {
  const std::string bitcode = to_bitcode(contents);
  std::string record = magic.str();
  raw_string_ostream out(record);
  support::endian::write<std::uint64_t>(out, {record_version, bitcode.size()}, endianness::little);
  out << bitcode;
  record.resize(alignTo(record.size(), 8));

  GlobalVariable &bytes = add_bytes(host, record, "sheaf.record");
  bytes.setSection(abi::section_name(section, host.getTargetTriple().isOSWindows()));
  appendToUsed(host, &bytes);

  // An undefined symbol without a relocation pulls in an archive member, yet is no error by itself.
  // That leaves the error to the device link, which knows the call chain.
  for (const Function &function : contents)
    if (function.isDeclaration() && function.hasFnAttribute(external_attribute))
      host.appendModuleInlineAsm((".globl \"" + function.getName() + "\"").str());
}

Expected<std::vector<std::unique_ptr<Module>>> read_link_records(StringRef bytes,
                                                                 LLVMContext &context) {
  std::vector<std::unique_ptr<Module>> modules;
  while (!(bytes = bytes.ltrim('\0')).empty()) {
    if (bytes.size() < header_size || !bytes.starts_with(magic))
      return createStringError("an input's device code is damaged");
    const std::uint64_t version = support::endian::read64le(bytes.data() + 8);
    const std::uint64_t size = support::endian::read64le(bytes.data() + 16);
    if (version != record_version)
      return createStringError("an input's device code has format " + Twine(version) +
                               ", but this version of Sheaf reads format " + Twine(record_version));
    bytes = bytes.drop_front(header_size);
    if (size > bytes.size()) return createStringError("an input's device code is cut short");

    auto module = parseBitcodeFile(MemoryBufferRef(bytes.take_front(size), "device code"), context);
    if (!module) return module.takeError();
    modules.push_back(std::move(*module));
    bytes = bytes.drop_front(size);
  }
  return modules;
}

void write_waiting_kernel(Module &kernel, const waiting_kernel &facts) {
  LLVMContext &context = kernel.getContext();
  SmallVector<Metadata *> strings{MDString::get(context, facts.descriptor_symbol)};
  for (const std::string &word : facts.setting_words)
    strings.push_back(MDString::get(context, word));
  kernel.getOrInsertNamedMetadata(waiting_metadata)->addOperand(MDNode::get(context, strings));
}

waiting_kernel read_waiting_kernel(const Module &kernel) {
  const auto strings = kernel.getNamedMetadata(waiting_metadata)->getOperand(0)->operands();
  waiting_kernel facts{cast<MDString>(strings.front())->getString().str(), {}};
  for (const MDOperand &word : strings.drop_front())
    facts.setting_words.push_back(cast<MDString>(word)->getString().str());
  return facts;
}

} // namespace sheaf::embed
