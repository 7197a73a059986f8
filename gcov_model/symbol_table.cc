#include "gcov_model/symbol_table.h"

#include "absl/strings/str_cat.h"

namespace afdo {

SymbolTable::SymbolTable() { InternFile(""); }

FileId SymbolTable::InternFile(absl::string_view path) {
  FileId id;
  InternFiles({{path}}, &id);
  return id;
}

SymbolId SymbolTable::Intern(absl::string_view name, FileId file) {
  SymbolId id;
  Intern({{name, file}}, &id);
  return id;
}

std::vector<SymbolId> SymbolTable::Import(const SymbolTable& other) {
  std::vector<FileId> files(other.file_count());
  for (FileId id = 0; id < files.size(); ++id)
    files[id] = InternFile(other.path(id));
  std::vector<Name> names(other.size());
  for (SymbolId id = 0; id < names.size(); ++id)
    names[id] = {other.name(id), files[other.file(id)]};
  std::vector<SymbolId> ids(names.size());
  Intern(names, ids.data());
  return ids;
}

std::string DescribeSymbol(absl::string_view name, absl::string_view file) {
  return file.empty() ? std::string(name) : absl::StrCat(name, " (", file, ")");
}

}  // namespace afdo
