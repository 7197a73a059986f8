#include "afdo/analysis/function_label.h"

#include <algorithm>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/analysis/name_parts.h"
#include "afdo/base/printable.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace {

// The function of a calling context, which may be demangled.
absl::string_view LastFrame(absl::string_view name) {
  if (!IsContext(name)) return name;
  name = name.substr(1, name.size() - 2);
  const size_t at = name.rfind(" @ ");
  return at == name.npos ? name : name.substr(at + 3);
}

std::string ShortenName(absl::string_view name, size_t size) {
  if (name.size() <= size) return std::string(name);
  constexpr absl::string_view kCallers = "[... @ ";
  if (IsContext(name) && size > 2 * kCallers.size()) {
    return absl::StrCat(
        kCallers, ShortenName(LastFrame(name), size - kCallers.size() - 1),
        "]");
  }
  const NameParts parts(name);
  const std::vector<std::string> scopes = parts.Scopes();
  if (scopes.empty()) return CutMiddle(name, size);
  for (const auto detail :
       {NameParts::kAll, NameParts::kParameters, NameParts::kNeither}) {
    if (std::string text = parts.Spell(detail); text.size() <= size)
      return text;
  }
  std::string text = scopes.back();
  for (size_t i = scopes.size() - 1;
       i > 0 && scopes[i - 1].size() + 2 + text.size() <= size; --i)
    text = absl::StrCat(scopes[i - 1], "::", text);
  return CutMiddle(text, size);
}

}  // namespace

std::string CutMiddle(absl::string_view text, size_t size) {
  if (text.size() <= size) return std::string(text);
  const absl::string_view dots = absl::string_view("...").substr(0, size);
  const auto in_character = [&](size_t at) {
    return at < text.size() && (text[at] & 0xc0) == 0x80;
  };
  size_t head = (size - dots.size() + 1) / 2;
  size_t tail = text.size() - (size - dots.size()) / 2;
  while (head > 0 && in_character(head)) --head;
  while (in_character(tail)) ++tail;
  return absl::StrCat(text.substr(0, head), dots, text.substr(tail));
}

FunctionLabel::FunctionLabel(absl::string_view name, absl::string_view stored,
                             absl::string_view place)
    : name_(Printable(name)),
      stored_(Printable(stored)),
      place_(Printable(place)) {}

std::string FunctionLabel::Whole() const {
  return DescribeSymbol(name_, place_);
}

std::string FunctionLabel::Short(size_t size) const {
  if (std::string whole = Whole(); whole.size() <= size && !has_twin_)
    return whole;
  const std::string tag = absl::StrFormat(
      " #%06x", Md5OfName(DescribeSymbol(stored_, place_)) >> 40);
  if (size <= tag.size()) return CutMiddle(name_, size);
  size -= tag.size();
  std::string file = DescribeSymbol("", place_.substr(place_.rfind('/') + 1));
  if (file.size() > std::max(size / 3, size - std::min(size, name_.size())))
    file.clear();
  return absl::StrCat(ShortenName(name_, size - file.size()), file, tag);
}

std::string FunctionLabel::MethodFirst() const {
  const absl::string_view name = LastFrame(name_);
  std::vector<std::string> scopes = NameParts(name).Scopes();
  if (scopes.empty()) return CutMiddle(name, kShortNameSize);
  if (scopes.size() > 2 && scopes[0] == "std" &&
      absl::StartsWith(scopes[1], "__"))
    scopes.erase(scopes.begin() + 1);  // Such as libc++'s "__1".
  // A lambda is known by the function that it is in.
  const auto is_lambda = [&](size_t back) {
    return scopes.size() > back + 1 &&
           absl::StartsWith(scopes.rbegin()[back], "{");
  };
  if (is_lambda(1) && scopes.back() == "operator()") scopes.pop_back();
  std::string text = scopes.back();
  if (is_lambda(0)) {
    text = absl::StrCat(scopes.rbegin()[1], " ", text);
    scopes.pop_back();
  }
  if (scopes.size() > 1) absl::StrAppend(&text, " in ", scopes.rbegin()[1]);
  return CutMiddle(text, kShortNameSize);
}

bool FunctionLabel::Contains(absl::string_view text) const {
  const std::string wanted = absl::AsciiStrToLower(text);
  return absl::StrContains(absl::AsciiStrToLower(Whole()), wanted) ||
         absl::StrContains(absl::AsciiStrToLower(stored_), wanted);
}

void FunctionLabel::TellApart(absl::Span<FunctionLabel> labels) {
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>,
                      FunctionLabel*>
      first;
  for (FunctionLabel& label : labels) {
    FunctionLabel& other =
        *first.try_emplace({label.name_, label.place_}, &label).first->second;
    if (other.stored_ != label.stored_)
      other.has_twin_ = label.has_twin_ = true;
  }
}

}  // namespace afdo
