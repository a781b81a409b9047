#include "compiler/embed/embed.hpp"

#include "compiler/embed/stored_constants.hpp"
#include "compiler/extract/device_globals.hpp"
#include "compiler/extract/diagnose.hpp"
#include "compiler/extract/identity.hpp"
#include "compiler/extract/import.hpp"
#include "compiler/extract/library_frames.hpp"
#include "compiler/extract/specialization.hpp"
#include "compiler/extract/variables.hpp"
#include "compiler/instrument/kernel.hpp"
#include "compiler/kernel/builtins.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/needs.hpp"
#include "compiler/kernel/subroutines.hpp"

#include <sheaf/abi/cpu.hpp>
#include <sheaf/abi/kernel_list.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;
using namespace sheaf::extract;

namespace sheaf::embed {
namespace {

constexpr const char *remark_name = "sheaf-vectorize";

/// No target has larger work-groups.
constexpr unsigned largest_group = abi::cpu_max_group_size;

// The structures below are written out field by field.
static_assert(sizeof(abi::kernel_descriptor) == 144 && sizeof(abi::kernel_image) == 40 &&
              sizeof(abi::constant_slot) == 32 && sizeof(abi::global_slot) == 24 &&
              sizeof(abi::cpu_image) == 24);

/// While this object lives, only errors reach the user. The remarks and warnings of a lowering's
/// own optimiser would come once for each image, about code that the user did not write.
class errors_only {
public:
  explicit errors_only(LLVMContext &context)
      : context(context), users(context.getDiagnosticHandler()) {
    context.setDiagnosticHandler(std::make_unique<filter>(*users));
  }
  ~errors_only() { context.setDiagnosticHandler(std::move(users)); }

private:
  struct filter : DiagnosticHandler {
    explicit filter(DiagnosticHandler &next) : next(next) {}
    bool handleDiagnostics(const DiagnosticInfo &info) override {
      return info.getSeverity() != DS_Error || next.handleDiagnostics(info);
    }
    DiagnosticHandler &next;
  };

  LLVMContext &context;
  std::unique_ptr<DiagnosticHandler> users;
};

void exempt_from_sanitizers(GlobalVariable &global) {
  GlobalValue::SanitizerMetadata exemption;
  exemption.NoAddress = true;
  exemption.NoHWAddress = true;
  global.setSanitizerMetadata(exemption);
}

GlobalVariable &add_constant(Module &host, Constant *value, const Twine &name) {
  auto *global =
      new GlobalVariable(host, value->getType(), true, GlobalValue::PrivateLinkage, value, name);
  global->setAlignment(Align(8));
  exempt_from_sanitizers(*global);
  return *global;
}

/// A single task gains only in its loops, and only if the machine code is optimised.
bool gains_from_higher_levels(const Function &entry, const settings &how) {
  if (kernel::read_properties(entry).kind != abi::kernel_kind::single_task) return true;
  if (!how.optimises) return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(entry, back_edges);
  return !back_edges.empty() || kernel::with_subroutines(entry).size() > 1;
}

class embedder {
public:
  embedder(GlobalVariable &descriptor, Module &kernel, kernel::closure_hints hints = {})
      : descriptor(descriptor), host(*descriptor.getParent()), context(host.getContext()),
        entry(kernel::entry_of(kernel)), facts(kernel::read_properties(entry)),
        naming(take_kernel_naming(entry)), constants(take_specialization_constants(kernel)),
        globals(take_device_globals(kernel)), hints(std::move(hints)) {}

  void add_images(Module &kernel, const settings &how, const DISubprogram *place,
                  cpu_code_table *earlier, unsigned next_edition, const twin &for_cpu = {}) {
    if (!kernel::emits_debug_info(kernel) &&
        !context.getDiagHandlerPtr()->isAnyRemarkEnabled(remark_name))
      StripDebugInfo(kernel);
    else
      earlier = nullptr; // Debuggers and remarks tell kernels apart, so share no code.
    if (!how.check) hide_library_frames(kernel);
    features = kernel::features_used(entry);
    group_memory = std::min<std::uint64_t>(kernel::group_memory_bytes(entry), UINT32_MAX);
    private_memory = std::min<std::uint64_t>(kernel::private_memory_bytes(entry), UINT32_MAX);
    if (for_cpu.module) {
      has_twin = true;
      is_for_debugger = for_cpu.is_for_debugger;
      earlier = nullptr;
      const std::uint64_t own = kernel::private_memory_bytes(kernel::entry_of(*for_cpu.module));
      private_memory = std::clamp<std::uint64_t>(own, private_memory, UINT32_MAX);
    }

    // Only the shapes of local accessors are worth a guess.
    if (!kernel::calls_to(entry, kernel::builtin::local_memory).empty())
      kernel::write_closure_hints(kernel, hints);
    const std::string bitcode = to_bitcode(kernel);
    // The checker runs on the CPU, so a checked kernel has no other images.
    if (how.check)
      instrument::instrument_kernel(kernel, *how.check);
    else
      add_image(abi::image_format::neutral, 0, bitcode);

    // A kernel that asks for a size that a target lacks gets no image there. Programs often build
    // versions of a kernel that they never launch, so the refusal is left to the launch.
    const auto [x, y, z] = facts.required_group_size;
    if (double(x) * y * z > largest_group) return;
    const bool is_portable = kernel::architecture_of(kernel) == 0;
    const unsigned sub_group_size = facts.sub_group_size();
    if (is_portable && is_contained({8U, 16U, 32U}, sub_group_size))
      add_cpu_images(has_twin ? *for_cpu.module : kernel, how, bitcode, place, earlier);
    if (how.check) return;
    for (const auto &each : how.targets.all)
      for (const std::uint32_t model : each->models_to_embed(kernel))
        if (each->format() == abi::image_format::ptx
                ? model >= kernel::architecture_of(kernel) && model < next_edition
                : is_portable)
          add_lowered_image(*each, model, kernel, place, how.needs_gpu_images);
  }

  void add_edition(GlobalVariable &edition, unsigned architecture) {
    add_image(abi::image_format::nvidia_edition, architecture, &edition,
              sizeof(abi::kernel_descriptor), "");
  }

  void define_descriptor(std::uint32_t flags = 0) {
    if (naming.is_inline) flags |= abi::kernel_is_inline;
    flags |= abi::kernel_has_symbol;
    const std::string names = facts.name + '\0' + descriptor.getName().str() + '\0';
    Constant *null = ConstantPointerNull::get(PointerType::getUnqual(context));
    SmallVector<Constant *> slots;
    for (const specialization_constant &each : constants)
      slots.push_back(
          ConstantStruct::getAnon({u64(each.id.name), u64(each.id.file),
                                   own(add_bytes(host, each.default_value, "sheaf.default")),
                                   u32(each.offset), u32(each.default_value.size())}));
    SmallVector<Constant *> global_slots;
    for (const device_global &each : globals)
      global_slots.push_back(ConstantStruct::getAnon(
          {host_variable(each.symbol), u64(each.size), u32(each.alignment), u32(each.offset)}));
    const auto [x, y, z] = facts.required_group_size;
    const auto &hint = facts.group_size_hint;
    descriptor.replaceInitializer(
        ConstantStruct::getAnon({u32(abi::descriptor_version),
                                 u32(static_cast<unsigned>(facts.kind)),
                                 u32(facts.dimensions),
                                 u32(facts.closure_size),
                                 u32(facts.closure_alignment),
                                 u32(features),
                                 u64(facts.declared_aspects),
                                 u32(x),
                                 u32(y),
                                 u32(z),
                                 u32(facts.required_sub_group_size),
                                 u32(group_memory),
                                 u32(images.size()),
                                 add_table(images, "sheaf.images"),
                                 own(add_bytes(host, names, "sheaf.name")),
                                 null,
                                 u64(naming.id.name),
                                 u64(naming.id.file),
                                 add_table(slots, "sheaf.constants"),
                                 u32(slots.size()),
                                 u32(private_memory),
                                 u32(hint[0]),
                                 u32(hint[1]),
                                 u32(hint[2]),
                                 u32(flags),
                                 add_table(global_slots, "sheaf.globals"),
                                 u64(global_slots.size())}));
    exempt_from_sanitizers(descriptor);
  }

private:
  Constant *u32(std::uint64_t value) { return ConstantInt::get(Type::getInt32Ty(context), value); }
  Constant *u64(std::uint64_t value) { return ConstantInt::get(Type::getInt64Ty(context), value); }

  /// The linker keeps or discards `part` together with the descriptor.
  Constant *own(GlobalObject &part) {
    part.setComdat(descriptor.getComdat());
    return &part;
  }

  Constant *host_variable(StringRef symbol) {
    if (GlobalValue *known = host.getNamedValue(symbol)) return known;
    return host.getOrInsertGlobal(symbol, Type::getInt8Ty(context));
  }

  Constant *add_table(ArrayRef<Constant *> rows, StringRef name) {
    if (rows.empty()) return ConstantPointerNull::get(PointerType::getUnqual(context));
    auto *type = ArrayType::get(rows.front()->getType(), rows.size());
    return own(add_constant(host, ConstantArray::get(type, rows), name));
  }

  void add_image(abi::image_format format, unsigned target, Constant *data, std::uint64_t size,
                 StringRef content) {
    const XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(content));
    images.push_back(ConstantStruct::getAnon({u32(static_cast<unsigned>(format)), u32(target), data,
                                              u64(size), u64(hash.low64), u64(hash.high64)}));
  }

  void add_image(abi::image_format format, unsigned target, StringRef bytes) {
    add_image(format, target, own(add_bytes(host, bytes, "sheaf.image")), bytes.size(), bytes);
  }

  void add_lowered_image(const targets::target &target, std::uint32_t model, Module &kernel,
                         const DISubprogram *place, bool is_needed) {
    const TimeTraceScope timer("SheafLower", facts.name + " " + target.destination());
    targets::outside_needs needs;
    Expected<std::string> image = (errors_only(context), target.lower(kernel, model, needs));
    if (!image && !is_needed) return consumeError(image.takeError());
    if (!image)
      return report(entry, place,
                    "cannot compile the kernel '" + facts.name + "' " + target.destination() +
                        ": " + toString(image.takeError()));
    for (const std::string &text : needs.remarks)
      context.diagnose(OptimizationRemarkMissed("sheaf-machine-code", "Absent", DebugLoc(),
                                                &entry.getEntryBlock())
                       << "kernel '" + facts.name + "': " + text);
    add_image(target.format(), model, *image);
  }

  void add_cpu_images(const Module &kernel, const settings &how, const std::string &bitcode,
                      const DISubprogram *place, cpu_code_table *earlier) {
    cpu_code unshared;
    cpu_code &code = earlier ? earlier->by_kernel[fingerprint_of(kernel)] : unshared;
    if (code.records.empty()) {
      const unsigned top = gains_from_higher_levels(entry, how) && !is_for_debugger
                               ? *how.targets.host->levels.rbegin()
                               : 1;
      const bool is_deferred = top > 1 && earlier && earlier->crowd.defers(kernel, how);
      for (const unsigned level : how.targets.host->levels) {
        if (level > 1 && is_deferred) break;
        if (level > top) {
          code.records.push_back(code.records.back());
          code.records.back().level = level;
          continue;
        }
        targets::cpu::image image = lower_for_cpu(kernel, how, level, {}, is_deferred);
        if (level == top) remark(image, place);
        add_cpu_record(image, level, abi::image_format::cpu, code);
        if (wants_column_image(image, how))
          add_cpu_record(lower_for_cpu(kernel, how, level, {.items = 1}), level,
                         abi::image_format::cpu_column, code);
      }
      for (GlobalObject *part : code.parts) own(*part);
    } else {
      // The code must outlive its first descriptor, which the linker may discard.
      for (GlobalObject *part : code.parts) part->setComdat(nullptr);
    }
    for (const cpu_code::record &each : code.records)
      add_image(each.format, each.level, each.address, sizeof(abi::cpu_image),
                bitcode + utostr(each.level) + "," + utostr(each.lanes));
  }

  /// A range of N x 1 leaves all lanes but one idle, unless something lowers the kernel again.
  bool wants_column_image(const targets::cpu::image &general, const settings &how) const {
    return !how.has_lowering_program && !how.check && !has_twin &&
           facts.kind != abi::kernel_kind::nd_range && facts.dimensions > 1 &&
           (general.flags & abi::cpu_follows_range_rows) != 0;
  }

  targets::cpu::image lower_for_cpu(const Module &kernel, const settings &how, unsigned level,
                                    targets::cpu::narrow_rows rows = {}, bool is_stand_in = false) {
    const TimeTraceScope timer("SheafLowerCpu", facts.name);
    const errors_only quiet(context);
    targets::cpu::options options = how.targets.host->how;
    options.level = level;
    options.rows = rows;
    options.is_stand_in = is_stand_in;
    options.for_debugger = is_for_debugger;
    options.entry_name = targets::cpu::symbol_of(facts.name, level);
    // Checking a batch costs little more than checking one work-item.
    if (how.check && options.vectorise == targets::cpu::vectorise_mode::by_cost)
      options.vectorise = targets::cpu::vectorise_mode::always;
    targets::cpu::image image = targets::cpu::lower(kernel, options);
    if (how.check) image.flags |= abi::cpu_checked;
    if (has_twin) image.flags |= abi::cpu_for_debugger;
    return image;
  }

  void add_cpu_record(const targets::cpu::image &image, unsigned level, abi::image_format format,
                      cpu_code &code) {
    Function *start = image.module->getFunction(targets::cpu::symbol_of(facts.name, level));
    adopt(*image.module, code.parts);
    GlobalVariable &record =
        add_constant(host,
                     ConstantStruct::getAnon(
                         {start, u32(image.lanes), u32(image.flags), u64(image.frame_bytes)}),
                     "sheaf.cpu_image");
    code.parts.push_back(&record);
    code.records.push_back({&record, image.lanes, level, format});
  }

  void remark(const targets::cpu::image &image, const DISubprogram *place) {
    DebugLoc start = users_place(image.obstacle.get());
    if (place && (!start || start.getLine() == 0))
      start = DILocation::get(context, place->getLine(), 1, const_cast<DISubprogram *>(place));
    const std::string text = "kernel '" + facts.name + "': " + image.remark;
    const BasicBlock *block = &entry.getEntryBlock();
    if (image.lanes > 1)
      context.diagnose(OptimizationRemark(remark_name, "Vectorised", start, block) << text);
    else
      context.diagnose(OptimizationRemarkMissed(remark_name, "Scalar", start, block) << text);
  }

  /// Moves a CPU image's contents into the host module. The two modules share a context, so this
  /// costs far less than linking would, and no module flags can clash.
  void adopt(Module &image, std::vector<GlobalObject *> &parts) {
    if (kernel::emits_debug_info(host)) {
      DebugInfoFinder finder;
      finder.processModule(image);
      for (DISubprogram *subprogram : finder.subprograms())
        if (subprogram->isDefinition()) subprogram->replaceUnit(*host.debug_compile_units_begin());
    } else {
      StripDebugInfo(image);
    }

    for (GlobalVariable &constant : make_early_inc_range(image.globals())) {
      if (constant.isDeclaration()) {
        constant.replaceAllUsesWith(
            host.getOrInsertGlobal(constant.getName(), constant.getValueType()));
        continue;
      }
      constant.removeFromParent();
      host.insertGlobalVariable(&constant);
      exempt_from_sanitizers(constant);
      parts.push_back(&constant);
    }
    for (Function &function : make_early_inc_range(image)) {
      Function *known = function.isDeclaration() ? host.getFunction(function.getName()) : nullptr;
      if (known && known->hasLocalLinkage()) {
        known->setName(known->getName() + ".local");
      } else if (known) {
        function.replaceAllUsesWith(known);
        continue;
      }
      function.removeFromParent();
      host.getFunctionList().push_back(&function);
      if (function.isDeclaration()) continue;
      settle_in_host(function);
      restore_variable_types(function, host);
      parts.push_back(&function);
    }
  }

  static void settle_in_host(Function &function) {
    function.setLinkage(GlobalValue::InternalLinkage);
    function.setUWTableKind(UWTableKind::Default);
    function.addFnAttr(Attribute::DisableSanitizerInstrumentation);
    function.addFnAttr(Attribute::NoSanitizeCoverage);
    function.addFnAttr(Attribute::NoProfile);
  }

  GlobalVariable &descriptor;
  Module &host;
  LLVMContext &context;
  Function &entry;
  kernel::properties facts;
  kernel_naming naming;
  std::vector<specialization_constant> constants;
  std::vector<device_global> globals;
  kernel::closure_hints hints;
  std::uint32_t features = 0;
  std::uint32_t group_memory = 0;
  std::uint32_t private_memory = 0;
  bool has_twin = false;
  bool is_for_debugger = false;
  SmallVector<Constant *> images;
};

void add_list_of_pointers(Module &host, ArrayRef<GlobalVariable *> descriptors) {
  IntegerType *word = Type::getInt32Ty(host.getContext());
  SmallVector<Constant *> fields{ConstantInt::get(word, abi::kernel_list_type),
                                 ConstantInt::get(word, descriptors.size())};
  append_range(fields, descriptors);
  GlobalVariable &list = add_constant(host, ConstantStruct::getAnon(fields), "sheaf.kernel_list");
  list.setSection(abi::kernel_list_pe_section);
  appendToCompilerUsed(host, &list);
}

} // namespace

GlobalVariable &declare_descriptor(Module &host, const Twine &symbol) {
  Type *bytes = ArrayType::get(Type::getInt8Ty(host.getContext()), sizeof(abi::kernel_descriptor));
  auto *descriptor =
      new GlobalVariable(host, bytes, false, GlobalValue::ExternalLinkage, nullptr, symbol);
  descriptor->setVisibility(GlobalValue::HiddenVisibility);
  descriptor->setAlignment(Align(alignof(abi::kernel_descriptor)));
  return *descriptor;
}

void embed_images(GlobalVariable &descriptor, const editions &kernel, const settings &how,
                  const DISubprogram *place, cpu_code_table *earlier, const twin &for_cpu) {
  const auto architecture = [&](std::size_t index) {
    return index < kernel.size() ? kernel::architecture_of(*kernel[index]) : UINT_MAX;
  };
  // Without a portable edition, the descriptor only repeats the facts of another.
  const bool is_portable = architecture(0) == 0;
  const std::unique_ptr<Module> stand_in = is_portable ? nullptr : CloneModule(*kernel.front());
  const kernel::closure_hints hints = find_stored_constants(descriptor);
  embedder main(descriptor, is_portable ? *kernel.front() : *stand_in, hints);
  if (is_portable) main.add_images(*kernel.front(), how, place, earlier, architecture(1), for_cpu);

  for (std::size_t index = is_portable ? 1 : 0; index < kernel.size(); ++index) {
    GlobalVariable &own = declare_descriptor(*descriptor.getParent(), "sheaf.edition");
    own.setLinkage(GlobalValue::PrivateLinkage);
    own.setComdat(descriptor.getComdat());
    embedder writer(own, *kernel[index], hints);
    writer.add_images(*kernel[index], how, place, nullptr, architecture(index + 1));
    writer.define_descriptor();
    main.add_edition(own, architecture(index));
  }
  main.define_descriptor(is_portable ? 0 : std::uint32_t{abi::kernel_is_nvidia_only});
}

void embed_placeholder(GlobalVariable &descriptor, Module &kernel, std::uint32_t flags) {
  embedder(descriptor, kernel).define_descriptor(flags);
}

void embed_kernel_list(Module &host, ArrayRef<GlobalVariable *> descriptors) {
  if (descriptors.empty()) return;
  if (host.getTargetTriple().isOSWindows()) return add_list_of_pointers(host, descriptors);
  LLVMContext &context = host.getContext();
  IntegerType *word = Type::getInt32Ty(context), *distance = Type::getInt64Ty(context);
  std::string owner = abi::kernel_list_owner;
  owner.resize(alignTo(sizeof abi::kernel_list_owner, 4));

  GlobalVariable &note = add_constant(host, ConstantInt::get(word, 0), "sheaf.kernel_list");
  SmallVector<Constant *> fields{ConstantInt::get(word, sizeof abi::kernel_list_owner),
                                 ConstantInt::get(word, 8 * descriptors.size()),
                                 ConstantInt::get(word, abi::kernel_list_type),
                                 ConstantDataArray::getString(context, owner, false)};
  // The linker works the distances out, so they cost nothing when the program starts.
  for (GlobalVariable *descriptor : descriptors)
    fields.push_back(ConstantExpr::getSub(ConstantExpr::getPtrToInt(descriptor, distance),
                                          ConstantExpr::getPtrToInt(&note, distance)));
  note.replaceInitializer(ConstantStruct::getAnon(fields, true));
  note.setSection(abi::kernel_list_section);
  note.setAlignment(Align(4));
  appendToCompilerUsed(host, &note);
}

GlobalVariable &add_bytes(Module &host, StringRef bytes, const Twine &name) {
  return add_constant(host, ConstantDataArray::getString(host.getContext(), bytes, false), name);
}

std::string to_bitcode(const Module &module) {
  // Unlike WriteBitcodeToFile, this leaves out the symbol table, which only linkers read.
  SmallVector<char, 0> buffer;
  {
    BitcodeWriter writer(buffer);
    writer.writeModule(module);
    writer.writeStrtab();
  }
  return {buffer.begin(), buffer.end()};
}

} // namespace sheaf::embed
