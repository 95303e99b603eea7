// The declarations of a CSPM script.

#include "csp/formats/cspm_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "csp/formats/cspm_parser.hpp"
#include "csp/model/builtins.hpp"

namespace microtome::csp {
namespace {

CspmParser parser_of(Script& script, const Source& source) {
  return {script, source, {0, source.text().size()}};
}

/// The words inside ":[ ]", which may be joined by blanks or hyphens.
std::string property_words(CspmParser& in) {
  std::string words;
  while (in.peek().kind == CspmToken::Kind::Name) {
    words += (words.empty() ? "" : " ") + std::string(in.take().text);
    in.accept("-");
  }
  return words;
}

void read_property(CspmParser& in, Assertion& assertion) {
  const std::size_t start = in.position();
  const std::string words = property_words(in);
  if (words == "deadlock free") {
    assertion.kind = Assertion::Kind::DeadlockFree;
  } else if (words == "divergence free" || words == "livelock free") {
    assertion.kind = Assertion::Kind::DivergenceFree;
  } else if (words == "deterministic") {
    assertion.kind = Assertion::Kind::Deterministic;
  } else if (words == "has trace") {
    assertion.kind = Assertion::Kind::HasTrace;
  } else {
    in.place_from(start).fail(fmt::format("the property '{}' is not supported", words),
                              "the properties are deadlock free, divergence free, deterministic and has trace");
  }
  if (in.accept("[")) {
    const bool allowed = in.at("FD") || (in.at("F") && assertion.kind != Assertion::Kind::DivergenceFree) ||
                         (in.at("T") && assertion.kind == Assertion::Kind::HasTrace);
    if (!allowed)
      in.fail(fmt::format("'{}' cannot be checked in the model '{}'", words, in.peek().text), "use [FD]");
    if (!in.at("FD")) assertion.model = in.at("T") ? SemanticModel::Traces : SemanticModel::Failures;
    in.take();
    in.expect("]");
  }
  in.expect("]");
  if (assertion.kind != Assertion::Kind::HasTrace) return;
  in.expect(":", "write P :[has trace]: <a, b>");
  assertion.claim = in.expression();
}

/// Partial-order and symmetry reduction change no verdict, so a request for them can be passed over.
void skip_assertion_options(CspmParser& in) {
  while (in.accept(":[")) {
    const std::size_t start = in.position();
    const std::string words = property_words(in);
    const bool is_symmetry = words.starts_with("symmetry reduce");
    if (!is_symmetry && !words.starts_with("partial order reduce")) {
      in.place_from(start).fail(fmt::format("the option '{}' is not supported", words));
    }
    if (in.accept("[")) {
      in.name("a kind of reduction");
      in.expect("]");
    }
    in.expect("]");
    // The symmetric types follow on the same line, if they are named.
    if (!is_symmetry || !in.accept(":") || in.at_end() || in.peek().starts_line) continue;
    do in.expression();
    while (in.accept(","));
  }
}

Assertion read_assertion(CspmParser& in) {
  const std::size_t start = in.position();
  Assertion assertion{.negated = in.accept("not")};
  assertion.subject = in.expression();
  if (in.at("[T=") || in.at("[F=") || in.at("[FD=")) {
    if (!in.at("[FD=")) assertion.model = in.at("[T=") ? SemanticModel::Traces : SemanticModel::Failures;
    in.take();
    assertion.claim = std::exchange(assertion.subject, in.expression());
  } else if (in.accept(":[")) {
    read_property(in, assertion);
  } else if (in.accept("|=")) {
    if (in.at("CTL")) in.fail("CTL assertions are not supported");
    in.expect("LTL");
    in.accept(":");
    if (in.peek().kind != CspmToken::Kind::Text) in.fail_expected("a formula in double quotes");
    assertion.kind = Assertion::Kind::Ltl;
    assertion.claim = in.expression();
    if (assertion.claim->form != Form::Text) assertion.claim->place.fail("expected one formula in double quotes");
  } else {
    assertion.kind = Assertion::Kind::Boolean;
    // Here 'not' is the operator, which binds more tightly than 'and'.
    if (std::exchange(assertion.negated, false)) {
      in.rewind(start);
      assertion.subject = in.expression();
    }
  }
  assertion.text = in.text_from(start);
  assertion.place = in.place_from(start);
  skip_assertion_options(in);
  return assertion;
}

class ScriptReader {
 public:
  ScriptReader(Script& script, const FileReader& read_included) : script_(script), read_included_(read_included) {}

  void read(const Source& source) {
    std::error_code unknown;
    files_.insert(std::filesystem::weakly_canonical(source.name(), unknown));
    CspmParser in = parser_of(script_, source);
    while (!in.at_end()) declaration(in, source);
  }

 private:
  void declaration(CspmParser& in, const Source& source) {
    if (in.accept("channel")) return channels(in);
    if (in.accept("datatype")) return datatype(in);
    if (in.accept("nametype") || in.accept("subtype")) return named_type(in);
    if (in.accept("transparent") || in.accept("external")) return imported_functions(in);
    if (in.accept("include")) return include(in, source);
    if (in.accept("assert")) return script_.assertions.push_back(read_assertion(in));
    if (in.accept("print")) {
      in.expression();
    } else {
      in.clause(script_.clauses);
    }
  }

  void channels(CspmParser& in) {
    const std::size_t first = script_.symbols.size();
    do {
      const Expr* name = in.name("the name of a channel");
      script_.symbols.push_back({name->name, name->place, true});
    } while (in.accept(","));
    Expr* type = in.accept(":") ? in.expression() : nullptr;
    for (std::size_t i = first; i < script_.symbols.size(); ++i) script_.symbols[i].type = type;
  }

  void datatype(CspmParser& in) {
    Expr* name = in.name("the name of a datatype");
    in.expect("=");
    Expr* type = script_.add(Form::DataType, name->place);
    do {
      Expr* constructor = in.name("the name of a constructor");
      type->operands.push_back(constructor);
      script_.symbols.push_back(
          {constructor->name, constructor->place, false, in.accept(".") ? in.expression() : nullptr});
    } while (in.accept("|"));
    script_.clauses.push_back({name, type});
  }

  void named_type(CspmParser& in) {
    Expr* name = in.name("the name of a type");
    in.expect("=");
    Expr* type = script_.add(Form::Type, name->place);
    do type->operands.push_back(in.expression());
    while (in.accept("|"));
    script_.clauses.push_back({name, type});
  }

  /// Libraries declare more functions than a script uses, so an unsupported one is refused where it is used.
  static void imported_functions(CspmParser& in) {
    do {
      const Expr* name = in.name("the name of a function");
      if (std::ranges::count(builtin_names, name->name, &BuiltinName::name) == 0 &&
          std::ranges::count(unsupported_names, name->name) == 0) {
        name->place.fail(fmt::format("there is no built-in function '{}'", name->name));
      }
    } while (in.accept(","));
  }

  void include(CspmParser& in, const Source& source) {
    if (in.peek().kind != CspmToken::Kind::Text) in.fail_expected("a file name in double quotes");
    const std::string_view quoted = in.peek().text;
    const auto path = std::filesystem::path(source.name()).parent_path() / quoted.substr(1, quoted.size() - 2);
    const std::optional<Source> included = read_included_(path);
    if (!included) in.fail(fmt::format("there is no file '{}'", path.string()));
    in.take();
    std::error_code unknown;
    if (!files_.contains(std::filesystem::weakly_canonical(path, unknown))) read(*included);
  }

  Script& script_;
  const FileReader& read_included_;
  std::set<std::filesystem::path> files_;
};

const Expr& finished(Script& script, CspmParser& in, Expr* expr) {
  if (!in.at_end()) in.fail_expected("the end of the expression");
  resolve_names(script, *expr);
  return *expr;
}

}  // namespace

Script read_cspm(const Source& source, Warnings& warnings, const FileReader& read_included) {
  Script script;
  ScriptReader(script, read_included).read(source);
  std::ranges::move(std::exchange(script.warnings, {}), std::back_inserter(warnings));
  resolve_names(script, warnings);
  return script;
}

const Expr& read_cspm_expression(Script& script, const Source& source) {
  CspmParser in = parser_of(script, source);
  return finished(script, in, in.expression());
}

const Expr& read_cspm_renaming(Script& script, const Source& source) {
  CspmParser in = parser_of(script, source);
  return finished(script, in, in.pairs("<-"));
}

Assertion read_cspm_assertion(Script& script, const Source& source) {
  CspmParser in = parser_of(script, source);
  in.accept("assert");
  Assertion assertion = read_assertion(in);
  finished(script, in, assertion.subject);
  if (assertion.claim != nullptr) resolve_names(script, *assertion.claim);
  return assertion;
}

}  // namespace microtome::csp
