#include "afdo/analysis/gcda_names.h"

#include "absl/strings/str_cat.h"

namespace afdo {

std::string GcdaFunctionName(uint64_t number) {
  return absl::StrCat("#", number);
}

std::string GcdaFunctionName(const GcdaFile& file,
                             const GcdaFunction& function) {
  return GcdaFunctionName(file.header.from_clang ? function.lineno_checksum
                                                 : function.ident);
}

std::string Definition::Place() const {
  return absl::StrCat(source, ":", line);
}

void GcdaNames::Add(const std::string& path, const std::string& number,
                    const FunctionNotes& notes) {
  const Definition definition = {notes.name, notes.source, notes.line};
  by_path_[path].emplace(number, definition);
  by_path_[""].emplace(number, definition);
}

const Definition* GcdaNames::Find(absl::string_view path,
                                  absl::string_view number) const {
  const auto file = by_path_.find(path);
  if (file == by_path_.end()) return nullptr;
  const auto found = file->second.find(number);
  return found == file->second.end() ? nullptr : &found->second;
}

}  // namespace afdo
