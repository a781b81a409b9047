#include "compiler/frontend/attributes.hpp"

#include <sheaf/abi/annotations.hpp>

#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstring>

using namespace clang;

namespace sheaf::frontend {
namespace {

constexpr const char *spellings[] = {"sycl::reqd_sub_group_size",
                                     "sycl::reqd_work_group_size",
                                     "sycl::work_group_size_hint",
                                     "sycl::vec_type_hint",
                                     "sycl::device_has",
                                     "sycl::sheaf_grf_size",
                                     "intel::reqd_sub_group_size",
                                     "intel::reqd_work_group_size",
                                     "intel::kernel_args_restrict",
                                     "cl::reqd_work_group_size"};

/// Hints that no lowering uses, and whose arguments are not numbers.
constexpr llvm::StringLiteral dropped_hints[] = {"vec_type_hint", "kernel_args_restrict"};

/// Keeps clang quiet in every position, and makes `__has_cpp_attribute` true. That operator asks a
/// plugin for the name without its scope, so the attributes work without a scope too.
struct known_attributes : ParsedAttrInfo {
  known_attributes() : ParsedAttrInfo(AttributeCommonInfo::IgnoredAttribute) {
    for (const char *name : spellings) {
      all.push_back({AttributeCommonInfo::AS_CXX11, name});
      all.push_back({AttributeCommonInfo::AS_CXX11, std::strrchr(name, ':') + 1});
    }
    Spellings = all;
  }
  std::vector<Spelling> all;
};

const ParsedAttrInfoRegistry::Add<known_attributes> registration("sheaf", "SYCL's attributes");

// The preprocessor has room for one token watcher, and coverage mapping may have taken it. Sharing
// the watcher needs two private members, which C++ lets an explicit instantiation name.
using token_watcher = llvm::unique_function<void(const Token &)>;
token_watcher &watcher_of(Preprocessor &preprocessor);
bool is_for_the_parser(const Preprocessor &preprocessor);

template <auto Watcher, auto Depth> struct private_members {
  friend token_watcher &watcher_of(Preprocessor &preprocessor) { return preprocessor.*Watcher; }
  friend bool is_for_the_parser(const Preprocessor &preprocessor) {
    return preprocessor.*Depth == 0;
  }
};
template struct private_members<&Preprocessor::OnToken, &Preprocessor::LexLevel>;

int nesting_change(const Token &token) {
  return token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
         token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
}

class translator : public PPCallbacks {
public:
  translator(Preprocessor &preprocessor, bool is_preprocessed)
      : preprocessor(preprocessor), is_preprocessed(is_preprocessed),
        swallower(preprocessor.getIdentifierInfo("__sheaf_attribute_arguments")) {}

  void see(const Token &token) {
    if (in_specifier) return see_in_specifier(token);
    if (token.is(tok::l_square) && previous.is(tok::l_square)) {
      in_specifier = true;
      specifier_depth = 0;
      default_scope = nullptr;
      follows_parameters = followed_parameters;
    } else {
      followed_parameters = follows_parameters;
      see_outside(token);
    }
    remember(token);
  }

  /// Takes an attribute's arguments, which the expansion removes from the parser's sight.
  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *arguments) override {
    if (name.getIdentifierInfo() != swallower || !arguments) return;
    for (const Token *token = arguments->getUnexpArgument(0); token->isNot(tok::eof); ++token)
      current.back().arguments.push_back(*token);
    if (is_preprocessed) preprocessor.SetMacroExpansionOnlyInDirectives();
  }

private:
  struct attribute {
    Token name;
    std::vector<Token> arguments;
  };

  /// An annotation that waits for the `{` of a function's body.
  struct waiting_attribute {
    attribute what;
    std::size_t depth;
  };

  struct open_parenthesis {
    bool holds_parameters;
    bool is_transparent;
    bool followed_parameters;
  };

  void remember(const Token &token) { before_previous = std::exchange(previous, token); }

  /// Tracks whether an attribute at this point would belong to a function's type.
  void see_outside(const Token &token) {
    switch (token.getKind()) {
    case tok::l_paren:
      parentheses.push_back({!previous.isOneOf(tok::kw_operator, tok::kw_requires),
                             previous.isOneOf(tok::kw___attribute, tok::kw_alignas),
                             before_keyword});
      follows_parameters = false;
      return;
    case tok::r_paren:
      if (!parentheses.empty()) {
        const open_parenthesis opened = parentheses.pop_back_val();
        follows_parameters =
            opened.is_transparent ? opened.followed_parameters : opened.holds_parameters;
      }
      return;
    case tok::kw_const:
    case tok::kw_volatile:
    case tok::kw_constexpr:
    case tok::kw_static:
    case tok::amp:
    case tok::ampamp: return;
    case tok::kw_mutable:
    case tok::kw_noexcept: follows_parameters = true; return;
    case tok::l_brace:
    case tok::semi:
      if (!waiting.empty()) end_declarator(token);
      break;
    default: break;
    }
    before_keyword = std::exchange(follows_parameters, false);
  }

  void see_in_specifier(const Token &token) {
    specifier_depth += nesting_change(token);
    if (specifier_depth == 0 && token.is(tok::identifier)) see_name(token);
    remember(token);
    if (specifier_depth > -2) return;

    in_specifier = false;
    for (attribute &each : std::exchange(current, {})) {
      if (llvm::is_contained(dropped_hints, each.name.getIdentifierInfo()->getName())) continue;
      if (follows_parameters)
        waiting.push_back({std::move(each), parentheses.size()});
      else
        append_annotation(each);
    }
    insert_output();
  }

  void see_name(const Token &name) {
    if (previous.is(tok::kw_using)) default_scope = name.getIdentifierInfo();
    const bool is_scoped = previous.is(tok::coloncolon) && before_previous.is(tok::identifier);
    const IdentifierInfo *scope = is_scoped ? before_previous.getIdentifierInfo() : default_scope;
    const auto matches = [&](StringRef spelling) {
      const auto [known_scope, known_name] = spelling.split("::");
      return known_name == name.getIdentifierInfo()->getName() &&
             (!scope || known_scope == scope->getName());
    };
    if (llvm::none_of(spellings, matches)) return;

    current.push_back({name, {}});
    if (name.getIdentifierInfo()->isStr("kernel_args_restrict")) return;
    define_swallower(name.getLocation());
    if (is_preprocessed) preprocessor.SetEnableMacroExpansion();
    append(swallower->getName(), name.getLocation());
    insert_output();
  }

  /// `#define __sheaf_attribute_arguments(...)`
  void define_swallower(SourceLocation place) {
    if (swallower->hasMacroDefinition()) return;
    MacroInfo *macro = preprocessor.AllocateMacroInfo(place);
    macro->setIsFunctionLike();
    macro->setIsC99Varargs();
    macro->setParameterList(preprocessor.getIdentifierInfo("__VA_ARGS__"),
                            preprocessor.getPreprocessorAllocator());
    preprocessor.appendDefMacroDirective(swallower, macro);
  }

  void end_declarator(const Token &end) {
    for (; !waiting.empty() && waiting.back().depth >= parentheses.size(); waiting.pop_back()) {
      const attribute &each = waiting.back().what;
      if (end.is(tok::l_brace)) {
        append_marker(each);
        continue;
      }
      DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
      diagnostics.Report(each.name.getLocation(),
                         diagnostics.getCustomDiagID(
                             DiagnosticsEngine::Error,
                             "%0 can follow the parameters only in a definition; put it at the "
                             "start of this declaration"))
          << each.name.getIdentifierInfo();
    }
    insert_output();
  }

  void append_annotation(const attribute &what, StringRef array = "") {
    const StringRef name = what.name.getIdentifierInfo()->getName();
    const SourceLocation place = what.name.getLocation();
    append(("[[clang::annotate(\"sheaf." + name + "\"").str(), place);
    // The pass plugin cannot see enumerators, and must know which aspects are optional features.
    if (name == "device_has")
      append(", ::sycl::aspect::fp16, ::sycl::aspect::fp64, ::sycl::aspect::atomic64", place);
    if (!array.empty()) {
      append(llvm::formatv(", {0}[0], {0}[1], {0}[2], {0}[3]", array).str(), place);
    } else if (!what.arguments.empty()) {
      append(",", place);
      llvm::append_range(output, what.arguments);
    }
    append(")]]", place);
  }

  /// In a lambda, `annotate` would demand the capture of a local constant that it is given. So
  /// sizes pass through an array, which is padded to be one element longer than any valid list.
  void append_marker(const attribute &what) {
    const SourceLocation place = what.name.getLocation();
    const std::string marker = "sheaf_attribute_" + std::to_string(markers++);
    std::string array;
    if (!what.name.getIdentifierInfo()->isStr("device_has") && !what.arguments.empty()) {
      array = marker + "_sizes";
      append("constexpr __int128_t " + array + "[] = {", place);
      llvm::append_range(output, what.arguments);
      append(llvm::formatv(", {0}, {0}, {0}, {0}", abi::attribute_padding).str() + "};", place);
    }
    append_annotation(what, array);
    append("[[maybe_unused]] const char " + marker + "{};", place);
  }

  /// The tokens of `text`, as if a macro at `place` had expanded to them.
  void append(StringRef text, SourceLocation place) {
    Token stored;
    stored.startToken();
    stored.setKind(tok::string_literal);
    preprocessor.CreateString(text, stored, place, place);
    const char *start = stored.getLiteralData();
    SourceManager &sources = preprocessor.getSourceManager();
    const SourceLocation spelling = sources.getSpellingLoc(stored.getLocation());

    Lexer lexer(spelling, preprocessor.getLangOpts(), start, start, start + text.size());
    for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
      if (token.is(tok::raw_identifier)) preprocessor.LookUpIdentifierInfo(token);
      const auto offset = static_cast<int>(sources.getCharacterData(token.getLocation()) - start);
      token.setLocation(stored.getLocation().getLocWithOffset(offset));
      token.clearFlag(Token::StartOfLine);
      output.push_back(token);
    }
  }

  /// Makes the output tokens the next to be read. They pass through `see` like any others.
  void insert_output() {
    if (output.empty()) return;
    auto tokens = std::make_unique<Token[]>(output.size());
    llvm::copy(output, tokens.get());
    preprocessor.EnterTokenStream(std::move(tokens), output.size(), false, false);
    output.clear();
  }

  Preprocessor &preprocessor;
  /// Clang expands no macros in preprocessed input, so they are switched on for the swallower
  /// alone.
  bool is_preprocessed;
  IdentifierInfo *swallower;
  Token previous{}, before_previous{};

  llvm::SmallVector<open_parenthesis, 16> parentheses;
  bool follows_parameters = false;
  /// `follows_parameters` as it was before the last token, and before the last ordinary token.
  bool followed_parameters = false, before_keyword = false;

  // Whether the current token is between `[[` and `]]`.
  bool in_specifier = false;
  int specifier_depth = 0;
  const IdentifierInfo *default_scope = nullptr;
  std::vector<attribute> current;

  std::vector<waiting_attribute> waiting;
  std::vector<Token> output;
  unsigned markers = 0;
};

} // namespace

void translate_kernel_attributes(Preprocessor &preprocessor, bool is_preprocessed) {
  auto owner = std::make_unique<translator>(preprocessor, is_preprocessed);
  preprocessor.setTokenWatcher(
      [&preprocessor, ours = owner.get(),
       other = std::move(watcher_of(preprocessor))](const Token &token) mutable {
        if (other) other(token);
        if (is_for_the_parser(preprocessor)) ours->see(token);
      });
  preprocessor.addPPCallbacks(std::move(owner));
}

} // namespace sheaf::frontend
