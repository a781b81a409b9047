#include "compiler/device_pass/closures.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

struct member {
  /// Empty for a base class.
  std::string name;
  QualType type;
  std::uint64_t first_bit, bits;
  SourceLocation place;
  const member *twin = nullptr;

  bool overlaps(const member &other) const {
    return first_bit < other.first_bit + other.bits && other.first_bit < first_bit + bits;
  }
};

std::vector<member> members_of(const CXXRecordDecl &record) {
  const ASTContext &context = record.getASTContext();
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  std::vector<member> members;
  for (const CXXBaseSpecifier &base : record.bases()) {
    const CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
    if (part->isEmpty()) continue;
    const CharUnits offset =
        base.isVirtual() ? layout.getVBaseClassOffset(part) : layout.getBaseClassOffset(part);
    members.push_back({"", base.getType(), static_cast<std::uint64_t>(context.toBits(offset)),
                       context.getTypeSize(base.getType()), base.getBeginLoc()});
  }
  for (const FieldDecl *field : record.fields())
    members.push_back(
        {field->getNameAsString(), field->getType(), layout.getFieldOffset(field->getFieldIndex()),
         field->isBitField() ? field->getBitWidthValue() : context.getTypeSize(field->getType()),
         field->getLocation()});
  if (record.isLambda())
    for (auto [each, capture] : llvm::zip(members, record.captures())) {
      each.name = capture.capturesVariable() ? capture.getCapturedVar()->getName() : "this";
      each.place = capture.getLocation();
    }
  return members;
}

/// Bases, and the elements of a captured pack, share a name and pair up in order.
void pair_by_name(std::vector<member> &host, std::vector<member> &device) {
  llvm::StringMap<SmallVector<member *, 1>> waiting;
  for (member &each : llvm::reverse(device)) waiting[each.name].push_back(&each);
  for (member &each : host)
    if (auto &alike = waiting[each.name]; !alike.empty()) {
      member *other = alike.pop_back_val();
      each.twin = other;
      other->twin = &each;
    }
}

bool is_single(const member &each) { return !each.twin; }

bool has_moved(const member &each) {
  return each.twin && (each.first_bit != each.twin->first_bit || each.bits != each.twin->bits);
}

/// Sheaf's own wrappers round the user's kernel are left out of a member's path.
std::string path_to(const member &each, const CXXRecordDecl &owner, const std::string &path) {
  const bool is_wrapper =
      path.empty() && StringRef(owner.getQualifiedNameAsString()).starts_with("sycl::");
  if (is_wrapper || each.name.empty()) return path;
  return path.empty() ? each.name : path + "." + each.name;
}

void report(const CXXRecordDecl &device, SourceLocation place, const std::string &difference) {
  DiagnosticsEngine &diagnostics = device.getASTContext().getDiagnostics();
  diagnostics.Report(place, diagnostics.getCustomDiagID(
                                DiagnosticsEngine::Error,
                                "a kernel's data must be laid out alike on the host and on "
                                "devices, but %0"))
      << difference;
  if (device.isLambda())
    diagnostics.Report(device.getLocation(),
                       diagnostics.getCustomDiagID(
                           DiagnosticsEngine::Note,
                           "a lambda captures what it uses, in that order; list its captures"));
}

std::string extent_of(const member &each) {
  if (each.first_bit % 8 != 0 || each.bits % 8 != 0)
    return llvm::formatv("{0} bits at bit {1}", each.bits, each.first_bit);
  return llvm::formatv("{0} bytes at offset {1}", each.bits / 8, each.first_bit / 8);
}

QualType body_of(const FunctionDecl &entry) {
  return entry.getTemplateSpecializationArgs()->asArray().back().getAsType();
}

} // namespace

void closure_checker::check(const FunctionDecl &host_entry, const FunctionDecl &device_entry) {
  compare(body_of(host_entry), body_of(device_entry), "");
}

bool closure_checker::compare(QualType host_type, QualType device_type, const std::string &path) {
  const CXXRecordDecl *host = host_type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const CXXRecordDecl *device = device_type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!host || !device || m_alike.contains({host, device})) return true;
  std::vector<member> ours = members_of(*host), theirs = members_of(*device);
  pair_by_name(ours, theirs);
  for (const member &each : ours)
    if (each.twin && !compare(each.type, each.twin->type, path_to(each, *host, path))) return false;

  // A class may give the same bytes another name on devices. A lambda's names are its values.
  const auto is_unfilled = [&](const member &wanted) {
    const auto fills = [&](const member &given) {
      return (is_single(given) || host->isUnion()) && given.overlaps(wanted);
    };
    return is_single(wanted) && (device->isLambda() || llvm::none_of(ours, fills));
  };
  const auto size_of = [](const CXXRecordDecl *record) {
    return record->getASTContext().getASTRecordLayout(record).getSize().getQuantity();
  };
  const auto unfilled = llvm::find_if(theirs, is_unfilled),
             moved = llvm::find_if(theirs, has_moved);
  if (unfilled == theirs.end() && moved == theirs.end() && size_of(host) == size_of(device)) {
    m_alike.insert({host, device});
    return true;
  }

  const auto title = [&](const member &each, const CXXRecordDecl *owner) {
    const std::string own = path_to(each, *owner, path);
    return "'" + (each.name.empty() || own.empty() ? each.type.getAsString() : own) + "'";
  };
  if (unfilled != theirs.end())
    report(*device, unfilled->place, "only devices have " + title(*unfilled, device));
  else if (const auto lost = llvm::find_if(ours, is_single); lost != ours.end())
    report(*device, device->getLocation(), "only the host has " + title(*lost, host));
  else if (moved != theirs.end())
    report(*device, moved->place,
           title(*moved, device) + " is " + extent_of(*moved->twin) + " on the host, and " +
               extent_of(*moved) + " on devices");
  else
    report(*device, device->getLocation(),
           llvm::formatv("'{0}' has {1} bytes on the host, and {2} on devices",
                         path.empty() ? device_type.getAsString() : path, size_of(host),
                         size_of(device)));
  return false;
}

} // namespace sheaf::device_pass
