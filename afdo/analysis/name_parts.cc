#include "afdo/analysis/name_parts.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace afdo {
namespace {

using Pieces = std::vector<absl::string_view>;

constexpr absl::string_view kOpening = "<({[";
constexpr absl::string_view kClosing = ">)}]";
constexpr absl::string_view kAnonymous = "(anonymous namespace)";

bool IsLetter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// The length of the word, operator or sign that `text` starts with.
size_t TokenSize(absl::string_view text, bool outermost) {
  if (absl::StartsWith(text, "::") || absl::StartsWith(text, "->")) return 2;
  const size_t word = std::ranges::find_if_not(text, IsLetter) - text.begin();
  if (text.substr(0, word) != "operator") return std::max<size_t>(word, 1);
  const absl::string_view rest = text.substr(word);
  // Such as "operator new" and "operator unsigned int".
  if (outermost && absl::StartsWith(rest, " "))
    return std::min(text.size(), text.find_first_of("(<"));
  for (const absl::string_view sign : {"()", "[]", "<=>", "<<=", ">>=", "<<",
                                       ">>", "<=", ">=", "->", "<", ">"}) {
    if (absl::StartsWith(rest, sign))
      return word + sign.size() +
             absl::StartsWith(rest.substr(sign.size()), " <");
  }
  return word;
}

// Nothing if the brackets do not pair up.
Pieces Split(absl::string_view name) {
  Pieces pieces;
  std::string awaited;
  size_t start = 0;
  for (size_t at = 0; at < name.size();) {
    const char c = name[at];
    // Expressions among template arguments read "(a)<(b)" and "(a)<<(b)".
    const bool compares =
        c == '<' && !awaited.empty() &&
        (name[at - 1] == ')' || absl::EndsWith(name.substr(0, at), ")<")) &&
        !absl::EndsWith(name.substr(0, at), "operator()");
    if (const size_t kind = kOpening.find(c);
        kind != kOpening.npos && !compares) {
      awaited += kClosing[kind];
    } else if (c != '>' && absl::StrContains(kClosing, c)) {
      while (awaited.ends_with('>')) awaited.pop_back();
      if (!awaited.ends_with(c)) return {};
      awaited.pop_back();
    } else if (awaited.ends_with(c)) {
      awaited.pop_back();
    }
    at += TokenSize(name.substr(at), awaited.empty());
    if (!awaited.empty()) continue;
    pieces.push_back(name.substr(start, at - start));
    start = at;
  }
  return awaited.empty() ? pieces : Pieces();
}

bool IsParameters(absl::string_view piece) {
  return piece[0] == '(' && piece != kAnonymous;
}

// Where the name starts after its return type.
size_t AfterReturnType(const Pieces& pieces) {
  bool has_parameters = false;
  for (size_t i = pieces.size(); i-- > 1;) {
    const absl::string_view piece = pieces[i];
    has_parameters |= IsParameters(piece);
    if (!has_parameters || pieces[i - 1] != " " || piece == "const" ||
        piece == "volatile" || piece == "&")
      continue;
    // As in "non-virtual thunk to".
    return i > 1 && (pieces[i - 2] == "to" || pieces[i - 2] == "for") ? 0 : i;
  }
  return 0;
}

absl::string_view Inside(absl::string_view group) {
  return group.substr(1, group.size() - 2);
}

std::string SpellPiece(absl::string_view piece, NameParts::Detail detail) {
  if (detail == NameParts::kAll || piece.size() <= 5) return std::string(piece);
  if (piece[0] == '<') return "<...>";
  if (detail == NameParts::kParameters) return std::string(piece);
  if (IsParameters(piece)) return "(...)";
  if (absl::StartsWith(piece, "{lambda(") && absl::StrContains(piece, '#'))
    return absl::StrCat("{lambda", piece.substr(piece.rfind('#')));
  return std::string(piece);
}

void AddScopes(const Pieces& pieces, std::vector<std::string>& scopes) {
  bool is_open = false;
  bool has_ended = false;  // What follows parameters only qualifies them.
  for (const absl::string_view piece : pieces) {
    if (piece == "as") break;  // Rust's "Type as Trait".
    if (piece == "::") {
      is_open = has_ended = false;
    } else if (IsParameters(piece)) {
      has_ended = true;
    } else if (!has_ended && piece[0] != '<' && piece[0] != '[') {
      if (!std::exchange(is_open, true)) scopes.emplace_back();
      scopes.back() += SpellPiece(piece, NameParts::kNeither);
    }
  }
  for (std::string& scope : scopes) absl::StripAsciiWhitespace(&scope);
  std::erase(scopes, "");
}

}  // namespace

NameParts::NameParts(absl::string_view name) {
  Pieces all = Split(name);
  for (size_t i = AfterReturnType(all); i < all.size(); ++i) {
    if (absl::StartsWith(all[i], "[clone .__uniq.")) {
      if (!pieces_.empty() && pieces_.back() == " ") pieces_.pop_back();
    } else if (!absl::StartsWith(all[i], "[abi:")) {
      pieces_.push_back(all[i]);
    }
  }
}

std::string NameParts::Spell(Detail detail) const {
  std::string text;
  for (const absl::string_view piece : pieces_) {
    if (!text.empty() || piece[0] != '<') {
      text += SpellPiece(piece, detail);
      continue;
    }
    // In Rust, these brackets hold the class.
    text += '<';
    for (const absl::string_view inner : Split(Inside(piece)))
      text += SpellPiece(inner, detail);
    text += '>';
  }
  return text;
}

std::vector<std::string> NameParts::Scopes() const {
  std::vector<std::string> scopes;
  if (!pieces_.empty() && pieces_[0][0] == '<')
    AddScopes(Split(Inside(pieces_[0])), scopes);
  AddScopes(pieces_, scopes);
  return scopes;
}

}  // namespace afdo
