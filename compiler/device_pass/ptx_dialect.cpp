#include "compiler/device_pass/ptx_dialect.hpp"

#include <sheaf/abi/nvidia.hpp>

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace sheaf::device_pass {
namespace {

struct disguise {
  llvm::StringLiteral ptx, x86, arm;
};

constexpr disguise disguises[] = {
    {"h", "rq", "rw"}, {"f", "rR", "rx"}, {"d", "rQ", "ry"}, {"l", "l", "rwx"}, {"q", "q", "rwy"}};

auto spelling_on(const llvm::Triple &host) {
  return host.isAArch64() ? &disguise::arm : &disguise::x86;
}

/// Empty unless the constraint, apart from its modifiers, is one that `from` lists.
std::string respell(StringRef constraint, llvm::StringLiteral disguise::*from,
                    llvm::StringLiteral disguise::*to) {
  const StringRef letters = constraint.ltrim("=+&");
  for (const disguise &each : disguises)
    if (letters == each.*from) return (constraint.drop_back(letters.size()) + each.*to).str();
  return "";
}

class constraint_watcher {
public:
  explicit constraint_watcher(Preprocessor &preprocessor) : m_preprocessor(preprocessor) {}

  void operator()(const Token &token) {
    if (token.is(tok::kw_asm)) {
      m_is_in_statement = true;
      m_depth = m_colons = 0;
    }
    if (!m_is_in_statement) return;
    m_depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    m_is_in_statement = m_depth > 0 || token.isNot(tok::r_paren);
    if (m_depth != 1) return;
    m_colons += token.is(tok::colon) + 2 * token.is(tok::coloncolon);
    // The token is the one that the parser is about to get.
    if (token.is(tok::string_literal) && (m_colons == 1 || m_colons == 2))
      replace(const_cast<Token &>(token));
  }

private:
  void replace(Token &token) const {
    const std::string spelling = m_preprocessor.getSpelling(token);
    const std::string text = respell(StringRef(spelling).trim('"'), &disguise::ptx,
                                     spelling_on(m_preprocessor.getTargetInfo().getTriple()));
    if (text.empty()) return;
    const bool is_read_again =
        m_preprocessor.isBacktrackEnabled() && m_preprocessor.IsPreviousCachedToken(token);
    m_preprocessor.CreateString('"' + text + '"', token, token.getLocation(), token.getLocation());
    if (is_read_again) m_preprocessor.ReplacePreviousCachedToken(token);
  }

  Preprocessor &m_preprocessor;
  bool m_is_in_statement = false;
  int m_depth = 0, m_colons = 0;
};

/// With a precompiled header, clang would know only the builtins of that header's compilation.
struct builtin_declarer : ASTConsumer {
  void Initialize(ASTContext &context) override {
    if (context.getAuxTargetInfo())
      context.BuiltinInfo.initializeBuiltins(context.Idents, context.getLangOpts());
  }
};

llvm::Intrinsic::ID intrinsic_named(StringRef builtin) {
  return llvm::Intrinsic::getIntrinsicForClangBuiltin("nvvm", builtin);
}

/// For x86, braces and bars in a template choose between dialects, and clang escapes them.
std::string without_dialects(StringRef text) {
  std::string plain;
  for (; !text.empty(); text = text.drop_front()) {
    if (text.size() > 1 && text[0] == '$' && StringRef("$(|)").contains(text[1])) {
      text = text.drop_front();
      plain += text[0] == '$' ? "$$" : text[0] == '(' ? "{" : text[0] == ')' ? "}" : "|";
    } else {
      plain += text[0];
    }
  }
  return plain;
}

void restore_assembly(llvm::CallBase &call) {
  const auto &old = *cast<llvm::InlineAsm>(call.getCalledOperand());
  SmallVector<std::string> constraints;
  for (const StringRef each : llvm::split(old.getConstraintString(), ',')) {
    if (llvm::is_contained({"", "~{dirflag}", "~{fpsr}", "~{flags}"}, each)) continue;
    const std::string ptx =
        respell(each, spelling_on(call.getModule()->getTargetTriple()), &disguise::ptx);
    constraints.push_back(ptx.empty() ? each.str() : ptx);
  }
  call.setCalledOperand(llvm::InlineAsm::get(old.getFunctionType(),
                                             without_dialects(old.getAsmString()),
                                             llvm::join(constraints, ","), old.hasSideEffects()));
  // Any instruction may be one that a warp runs together.
  call.setConvergent();
}

/// The host's calling convention passes a short vector as a number of the same size.
void restore_builtin(llvm::CallInst &call, llvm::Intrinsic::ID id) {
  llvm::Function *intrinsic = llvm::Intrinsic::getOrInsertDeclaration(call.getModule(), id);
  llvm::IRBuilder<> builder(&call);
  const auto convert = [&](llvm::Value *value, llvm::Type *type) {
    return type->isPointerTy() ? builder.CreateAddrSpaceCast(value, type)
                               : builder.CreateBitCast(value, type);
  };
  SmallVector<llvm::Value *> arguments;
  for (const auto [given, wanted] : llvm::zip_equal(call.args(), intrinsic->args()))
    arguments.push_back(convert(given, wanted.getType()));
  llvm::Value *result = builder.CreateCall(intrinsic, arguments);
  if (!call.use_empty()) call.replaceAllUsesWith(convert(result, call.getType()));
  call.eraseFromParent();
}

} // namespace

void add_nvidia_target(CompilerInstance &compiler, unsigned architecture) {
  // A target keeps a reference to its options. Passes run one after another.
  static TargetOptions options;
  options = {};
  options.Triple = "nvptx64-nvidia-cuda";
  options.HostTriple = compiler.getTargetOpts().Triple;
  options.CPU = "sm_" + std::to_string(architecture);
  options.FeaturesAsWritten = {"+ptx" + std::to_string(abi::ptx_isa_for_inline_code(architecture))};
  compiler.setAuxTarget(TargetInfo::CreateTargetInfo(compiler.getDiagnostics(), options));
}

std::unique_ptr<ASTConsumer> accept_ptx(CompilerInstance &compiler) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  // On AArch64, clang would advise on the widths of that processor's registers.
  compiler.getDiagnostics().setSeverityForGroup(diag::Flavor::WarningOrError, "asm-operand-widths",
                                                diag::Severity::Ignored);
  preprocessor.setTokenWatcher(constraint_watcher(preprocessor));
  return std::make_unique<builtin_declarer>();
}

void prepare_nvidia_builtins(CompilerInstance &compiler) {
  const llvm::StringMap<bool> &features = compiler.getAuxTarget()->getTargetOpts().FeatureMap;
  for (const auto &each : features) compiler.getTargetOpts().FeatureMap[each.first()] = each.second;

  // Clang finds a builtin's intrinsic only for the main target. Those builtins become plain
  // functions. One that this architecture lacks is left for clang to refuse.
  ASTContext &context = compiler.getASTContext();
  for (Decl *outer : context.getTranslationUnitDecl()->noload_decls())
    if (const auto *block = dyn_cast<LinkageSpecDecl>(outer); block && block->isImplicit())
      for (Decl *inner : block->decls())
        if (auto *function = dyn_cast<FunctionDecl>(inner);
            function && function->getBuiltinID() != 0 && intrinsic_named(function->getName()) &&
            Builtin::evaluateRequiredTargetFeatures(
                context.BuiltinInfo.getRequiredFeatures(function->getBuiltinID()), features))
          for (FunctionDecl *each : function->redecls()) each->dropAttr<BuiltinAttr>();
}

void restore_ptx(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<llvm::CallInst>(&instruction);
      if (!call) continue;
      if (call->isInlineAsm())
        restore_assembly(*call);
      else if (const llvm::Intrinsic::ID id = intrinsic_named(call->getCalledOperand()->getName()))
        restore_builtin(*call, id);
    }
}

bool may_hold_ptx(const llvm::Module &module) {
  const auto is_assembly = [](const llvm::Instruction &instruction) {
    const auto *call = dyn_cast<llvm::CallBase>(&instruction);
    return call && call->isInlineAsm();
  };
  return llvm::any_of(module, [&](const llvm::Function &function) {
    return function.getName().starts_with(abi::libdevice_prefix) ||
           llvm::any_of(instructions(function), is_assembly);
  });
}

} // namespace sheaf::device_pass
