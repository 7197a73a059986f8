#include "afdo/formats/gcda/build.h"

#include <algorithm>
#include <filesystem>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcno_reader.h"
#include "afdo/io/directory.h"
#include "gcov_model/gcda/function_match.h"
#include "gcov_model/gcda/object_path.h"

namespace afdo {
namespace {

bool IsGcnoName(absl::string_view name) {
  return absl::EndsWith(name, ".gcno");
}

// "a/b", and then "b".
std::vector<absl::string_view> EndsOf(absl::string_view path) {
  std::vector<absl::string_view> ends = {path};
  for (size_t slash = 0; (slash = path.find('/', slash + 1)) < path.size();)
    ends.push_back(path.substr(slash + 1));
  return ends;
}

}  // namespace

std::string NotesPathOf(absl::string_view gcda_path) {
  return absl::StrCat(absl::StripSuffix(gcda_path, ".gcda"), ".gcno");
}

std::string DataPathOf(absl::string_view gcno_path) {
  return absl::StrCat(absl::StripSuffix(gcno_path, ".gcno"), ".gcda");
}

absl::StatusOr<ObjectNotes> LoadNotes(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(path));
  if (IsGcnoName(path)) return ReadGcno(input);
  GcdaFile file;
  AFDO_RETURN_IF_ERROR(ReadGcda(input, file));
  return NotesOf(file);
}

absl::StatusOr<GcdaBuild> GcdaBuild::Open(const std::string& directory,
                                          bool need_notes) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                        ListFiles(directory));
  GcdaBuild build;
  build.directory_ = directory;
  // The .gcda files beside notes may be left from an earlier build.
  const bool by_notes = need_notes || std::ranges::any_of(paths, IsGcnoName);
  for (const std::string& path : paths) {
    if (!(by_notes ? IsGcnoName(path) : IsGcdaName(path))) continue;
    // An empty file tells nothing of its object.
    if (std::error_code unknown;
        std::filesystem::is_empty(JoinPath(directory, path), unknown))
      continue;
    Object& object = build.entries_.emplace_back().object;
    object.path = by_notes ? DataPathOf(path) : path;
    object.file = JoinPath(directory, path);
    const std::string unfolded = Unfolded(object.path);
    for (const absl::string_view end : EndsOf(unfolded))
      build.by_end_[end].push_back(build.entries_.size() - 1);
  }
  if (!build.entries_.empty()) return build;
  return absl::NotFoundError(absl::StrCat(
      directory, ": the directory holds no .gcno",
      need_notes ? "" : " or .gcda",
      " files; the compiler writes .gcno files under -ftest-coverage"));
}

absl::StatusOr<const GcdaBuild::Object*> GcdaBuild::Load(size_t index) const {
  Entry& entry = entries_[index];
  std::call_once(entry.read, [&] {
    absl::StatusOr<ObjectNotes> notes = LoadNotes(entry.object.file);
    entry.status = notes.status();
    if (notes.ok()) entry.object.notes = *std::move(notes);
  });
  AFDO_RETURN_IF_ERROR(entry.status);
  return &entry.object;
}

absl::StatusOr<const GcdaBuild::Object*> GcdaBuild::Find(
    absl::string_view path, const ObjectNotes& file) const {
  const std::string unfolded = Unfolded(path);
  const Object* best = nullptr;
  const Object* rival = nullptr;
  double best_likeness = 0;
  absl::flat_hash_set<size_t> tried;
  for (const absl::string_view end : EndsOf(unfolded)) {
    const auto candidates = by_end_.find(end);
    if (candidates == by_end_.end()) continue;
    const Object* const best_of_longer = best;
    for (const size_t index : candidates->second) {
      if (!tried.insert(index).second) continue;
      AFDO_ASSIGN_OR_RETURN(const Object* object, Load(index));
      const GcdaHeader& header = object->notes.header;
      if (header.version != file.header.version) {
        return absl::FailedPreconditionError(absl::StrCat(
            "the file is of ", file.header.Compiler(), ", but ", object->file,
            " is of ", header.Compiler(), ", which would ignore it"));
      }
      // Among objects of the same code, the very same one is the best.
      const double likeness = ShareWithSameFlow(file, object->notes) +
                              IsSameObject(file, object->notes);
      if (likeness < 0.5 && object->path != path) continue;
      if (best == nullptr || likeness > best_likeness) {
        best = object;
        best_likeness = likeness;
        rival = nullptr;
      } else if (likeness == best_likeness && best != best_of_longer) {
        rival = object;
      }
    }
    if (best_likeness >= 1) break;
  }
  if (rival == nullptr) return best;
  return absl::FailedPreconditionError(
      absl::StrCat("the file fits both ", best->file, " and ", rival->file,
                   "; name the directory of just one build"));
}

}  // namespace afdo
