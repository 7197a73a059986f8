#include "afdo/merge/symbol_list_sum.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_split.h"

namespace afdo {

void SymbolListSum::Add(absl::string_view list) {
  std::vector<Name> names;
  for (const absl::string_view name :
       absl::StrSplit(list, '\0', absl::SkipEmpty())) {
    names.push_back({name});
  }
  std::vector<uint32_t> ids(names.size());
  names_.Intern(names, ids.data());
}

std::shared_ptr<const std::string> SymbolListSum::Finish() const {
  if (names_.size() == 0) return nullptr;
  std::vector<absl::string_view> sorted(names_.size());
  for (uint32_t id = 0; id < sorted.size(); ++id) sorted[id] = names_[id].text;
  std::ranges::sort(sorted);
  auto list = std::make_shared<std::string>();
  for (const absl::string_view name : sorted) {
    list->append(name.data(), name.size()).push_back('\0');
  }
  return list;
}

}  // namespace afdo
