#ifndef GCOV_MODEL_SYMBOL_TABLE_H_
#define GCOV_MODEL_SYMBOL_TABLE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gcov_model/name_pool.h"

namespace afdo {

using SymbolId = uint32_t;
using FileId = uint32_t;

// The file whose name is empty.
inline constexpr FileId kNoFile = 0;

// "name", or "name (file)".
std::string DescribeSymbol(absl::string_view name, absl::string_view file);

// A profile's symbols. A symbol is a name and a source file. Threads may call
// the Intern functions together, but nothing else meanwhile.
class SymbolTable {
 public:
  SymbolTable();

  void InternFiles(absl::Span<const Name> paths, FileId* ids) {
    files_->Intern(paths, ids);
  }
  // Each name's scope is its FileId.
  void Intern(absl::Span<const Name> names, SymbolId* ids, int jobs = 1) {
    names_->Intern(names, ids, jobs);
  }
  void Reserve(size_t symbols) { names_->Reserve(symbols); }
  FileId InternFile(absl::string_view path);
  SymbolId Intern(absl::string_view name, FileId file = kNoFile);

  // As name() and path(), but safe beside the Intern functions.
  absl::string_view LockedName(SymbolId id) const {
    return names_->LockedText(id);
  }
  absl::string_view LockedPath(FileId id) const {
    return files_->LockedText(id);
  }

  uint32_t size() const { return names_->size(); }
  absl::string_view name(SymbolId id) const { return (*names_)[id].text; }
  FileId file(SymbolId id) const { return (*names_)[id].scope; }

  uint32_t file_count() const { return files_->size(); }
  absl::string_view path(FileId id) const { return (*files_)[id].text; }

  // The canonical order: by name, then by file.
  bool Less(SymbolId a, SymbolId b) const {
    const int order = name(a).compare(name(b));
    return order != 0 ? order < 0 : path(file(a)) < path(file(b));
  }

  std::string Describe(SymbolId id) const {
    return DescribeSymbol(name(id), path(file(id)));
  }

  // Interns all of another table's symbols, and returns their ids here.
  std::vector<SymbolId> Import(const SymbolTable& other);

  // Keeps only `ids`, which become 0, 1, 2...
  void Renumber(absl::Span<const SymbolId> ids) { names_->Renumber(ids); }

 private:
  std::unique_ptr<NamePool> names_ = std::make_unique<NamePool>();
  std::unique_ptr<NamePool> files_ = std::make_unique<NamePool>();
};

}  // namespace afdo

#endif  // GCOV_MODEL_SYMBOL_TABLE_H_
