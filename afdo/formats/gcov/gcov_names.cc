#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/formats/gcov/gcov_sections.h"
#include "afdo/formats/gcov/local_names.h"

namespace afdo::gcov {
namespace {

// Reads strings straight from the input's window, and hands them to `intern`
// in batches, each just before the window moves on.
class StringTableReader {
 public:
  using Intern = absl::FunctionRef<void(absl::Span<Name>, uint32_t* ids)>;

  // With `files`, each string is followed by an index into them.
  StringTableReader(WordCursor& cursor, size_t unit,
                    const std::vector<FileId>* files)
      : cursor_(cursor), input_(cursor.input()), unit_(unit), files_(files) {}

  absl::StatusOr<std::vector<uint32_t>> Read(
      absl::string_view entries, Intern intern,
      SymbolTable* to_reserve = nullptr) {
    const size_t index_size = files_ != nullptr ? 4 : 0;
    const uint32_t count = cursor_.EntryCount(4 + index_size, entries);
    AFDO_RETURN_IF_ERROR(cursor_.status());
    // The count may be damaged, so the file's size bounds what is reserved.
    const uint64_t share = input_.remaining().value_or(0) / 64;
    if (to_reserve != nullptr)
      to_reserve->Reserve(std::min<uint64_t>(count, share));
    // A large file's batches are large enough to share among threads.
    const size_t batch_size = std::min<uint64_t>(share, 4 << 20);
    std::vector<uint32_t> ids;
    const auto flush = [&] {
      ids.resize(ids.size() + batch_.size());
      intern(absl::MakeSpan(batch_), ids.data() + ids.size() - batch_.size());
      batch_.clear();
    };
    const auto fill = [&](size_t size) {
      if (input_.window().size() >= size) return true;
      flush();
      input_.Fill(batch_size);
      return input_.Fill(size);
    };
    for (uint32_t i = 0; i < count; ++i) {
      if (!fill(4)) return input_.Truncated(absl::StrCat("the ", entries));
      const size_t size =
          unit_ * LoadU32(input_.window().data(), cursor_.order());
      if (size > kMaxStringSize) {
        return input_.Error(
            input_.offset(),
            absl::StrCat("a string of ", size, " bytes; the limit is 64 MiB"));
      }
      if (!fill(4 + size + index_size))
        return input_.Truncated(absl::StrCat("the ", entries));
      AFDO_RETURN_IF_ERROR(TakeEntry(size));
      input_.Skip(4 + size + index_size);
    }
    flush();
    return ids;
  }

  bool saw_empty_file() const { return saw_empty_file_; }

 private:
  absl::Status TakeEntry(size_t size) {
    const char* const text = input_.window().data() + 4;
    const size_t length = strnlen(text, size);
    if (length == size && size != 0) {
      return input_.Error(input_.offset(), "a string does not end in a NUL");
    }
    FileId file = kNoFile;
    if (files_ != nullptr) {
      const uint32_t index = LoadU32(text + size, cursor_.order());
      if (index < files_->size()) {
        file = (*files_)[index];
        saw_empty_file_ |= file == kNoFile && length != 0;
      } else if (index != kNoFileIndex) {
        return input_.Error(
            input_.offset() + 4 + size,
            absl::StrCat("file index ", index, " is out of range: there are ",
                         files_->size(), " files"));
      }
    }
    batch_.push_back({{text, length}, file});
    return absl::OkStatus();
  }

  WordCursor& cursor_;
  Input& input_;
  size_t unit_;
  const std::vector<FileId>* files_;
  std::vector<Name> batch_;
  bool saw_empty_file_ = false;
};

}  // namespace

absl::StatusOr<std::vector<SymbolId>> ReadNames(WordCursor& cursor,
                                                const ReadTarget& target) {
  const size_t unit = StringUnit(target.info.format);
  SymbolTable* const symbols = target.symbols;
  const bool has_files = HasFiles(target.info.format);
  std::vector<FileId> files;
  if (has_files) {
    AFDO_ASSIGN_OR_RETURN(
        files, StringTableReader(cursor, unit, nullptr)
                   .Read("source files",
                         [&](absl::Span<const Name> paths, FileId* ids) {
                           if (symbols != nullptr)
                             symbols->InternFiles(paths, ids);
                         }));
  }
  StringTableReader reader(cursor, unit, has_files ? &files : nullptr);
  absl::StatusOr<std::vector<SymbolId>> result = reader.Read(
      "names",
      [&](absl::Span<Name> names, SymbolId* ids) {
        if (symbols == nullptr) return;
        if (has_files && !target.keep_local_suffixes) {
          for (Name& name : names) {
            if (name.scope == kNoFile || !MayHaveLocalSuffix(name.text))
              continue;
            name.text =
                WithoutLocalSuffix(name.text, symbols->LockedPath(name.scope));
          }
        }
        symbols->Intern(names, ids, target.jobs);
      },
      symbols);
  target.info.empty_file_name = symbols != nullptr && reader.saw_empty_file();
  return result;
}

}  // namespace afdo::gcov
