#include "afdo/formats/source.h"

#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/runs.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"
#include "afdo/io/tree_journal.h"

namespace afdo {

Source Source::Of(std::string path, SourceContext& context,
                  DirectoryListing* others) {
  Source source;
  source.path_ = std::move(path);
  source.context_ = &context;
  source.fault_ = source.Look(others);
  source.Release();
  return source;
}

absl::Status Source::Look(DirectoryListing* others) {
  const bool standard = path_ == kStandardStream;
  struct stat status;
  if ((standard ? fstat(STDIN_FILENO, &status)
                : stat(path_.c_str(), &status)) != 0)
    return FileError(path_, "open");
  identity_ = IdentityOf(status);
  size_ = status.st_size;
  is_directory_ = !standard && S_ISDIR(status.st_mode);
  if (is_directory_) return List(others);
  is_pipe_ = standard || !S_ISREG(status.st_mode);
  // What a killed program leaves has only its name to go by.
  if (!is_pipe_ && size_ == 0 && IsGcdaName(path_)) format_ = Format::kGcda;
  return is_pipe_ || format_ ? absl::OkStatus() : Identify(kSignatureSize);
}

absl::Status Source::List(DirectoryListing* others) {
  AFDO_ASSIGN_OR_RETURN(DirectoryListing listing, ListDirectory(path_));
  const std::vector<std::string> paths = std::exchange(listing.files, {});
  std::string in_output;
  if (std::error_code unknown; IsDirectory(context_->output))
    in_output =
        std::filesystem::relative(context_->output, path_, unknown) / "";
  std::vector<Name> names;
  for (const std::string& path : paths) {
    if (!in_output.empty() && absl::StartsWith(path, in_output)) continue;
    if (IsGcdaName(path)) {
      names.push_back({path});
    } else if (absl::EndsWith(path, kJournalName)) {
      const std::string tree = DirectoryOf(JoinPath(path_, path));
      return absl::FailedPreconditionError(
          absl::StrCat(tree,
                       ": a merge into it is under way or was cut off; the "
                       "next merge with -o ",
                       tree, " puts it right"));
    } else {
      listing.files.push_back(path);
    }
  }
  is_build_directory_ = !names.empty() && IsBuildDirectory(paths);
  files_.resize(names.size());
  context_->paths.Intern(names, files_.data());
  // A running total may start as an empty directory.
  if (!files_.empty() || in_output == "./") format_ = Format::kGcdaTree;
  // Part of a tree is no input.
  for (const auto& [path, error] : listing.unlisted) {
    if ((format_ || others == nullptr) && !IsHidden(path)) return error;
  }
  if (others != nullptr) *others = std::move(listing);
  return absl::OkStatus();
}

absl::Status Source::Open(size_t piece_size, bool digest) {
  open_ = std::make_unique<Opened>();
  const bool locks =
      !is_pipe_ && (format_ ? format_ == Format::kGcda : IsGcdaName(path_));
  AFDO_ASSIGN_OR_RETURN(
      open_->input,
      (locks ? OpenGcda : Input::Open)(
          path_, digest && context_->digests ? &open_->digest : nullptr,
          piece_size));
  return absl::OkStatus();
}

absl::Status Source::Identify(size_t piece_size) {
  AFDO_RETURN_IF_ERROR(Open(piece_size, is_pipe_));
  is_compressed_ = open_->input->is_compressed();
  is_empty_ = !open_->input->Fill(1) && open_->input->Finish().ok();
  AFDO_ASSIGN_OR_RETURN(format_, afdo::Identify(*open_->input, &is_foreign_));
  return absl::OkStatus();
}

void Source::IdentifyPipe() {
  if (!is_pipe_ || format_ || !fault_.ok()) return;
  fault_ = Identify(Input::kPieceSize);
  if (!fault_.ok()) Release();
}

std::optional<Kind> Source::kind() const {
  return format_ ? std::optional(KindOf(*format_)) : std::nullopt;
}

absl::Status Source::Expect(Kind wanted) {
  IdentifyPipe();
  AFDO_RETURN_IF_ERROR(fault_);
  if (kind() == wanted) return absl::OkStatus();
  if (kind()) return MixingError(NameOfInput(path_), *kind(), wanted);
  return absl::NotFoundError(
      absl::StrCat(path_, ": the directory holds no ",
                   FactsOf(wanted).has_trees ? ".gcda files" : "profiles"));
}

absl::Status Source::Read(absl::FunctionRef<absl::Status(Input&)> read) {
  IdentifyPipe();
  AFDO_RETURN_IF_ERROR(fault_);
  if (open_ != nullptr && open_->held) {
    Input again =
        Input::FromBytes(open_->input->name(), open_->input->window());
    return read(again);
  }
  const absl::Cleanup close = [&] {
    if (open_ != nullptr && !open_->held) Release();
  };
  if (open_ == nullptr)
    AFDO_RETURN_IF_ERROR(Open(Input::kPieceSize, sha256_.empty()));
  AFDO_RETURN_IF_ERROR(read(*open_->input));
  if (context_->digests && sha256_.empty()) {
    size_ = open_->digest.size();
    sha256_ = open_->digest.Sha256Hex();
  }
  return absl::OkStatus();
}

absl::Status Source::ReadFunctions(const ReadTarget& target) {
  return Read([&](Input& input) {
    return afdo::ReadFunctions(input, target, format_);
  });
}

absl::StatusOr<Recording> Source::ReadRecording(const SampleChoice& choice) {
  absl::StatusOr<Recording> recording;
  AFDO_RETURN_IF_ERROR(Read([&](Input& input) {
    return (recording = afdo::ReadRecording(input, *format_, choice)).status();
  }));
  return recording;
}

absl::StatusOr<absl::string_view> Source::Hold() {
  AFDO_RETURN_IF_ERROR(Read([&](Input& input) {
    AFDO_RETURN_IF_ERROR(input.ReadAll().status());
    open_->held = true;
    return absl::OkStatus();
  }));
  return open_->input->window();
}

std::vector<Source> Source::IntoRuns(int jobs) && {
  std::vector<std::string> roots;
  if (files_.size() > 1 && fault_.ok() && !is_build_directory_ &&
      identity_ != IdentityOf(context_->output)) {
    std::vector<absl::string_view> paths;
    paths.reserve(files_.size());
    for (const uint32_t id : files_)
      paths.push_back(context_->paths.LockedText(id));
    absl::StatusOr<std::vector<std::string>> found = FindRuns(path_, paths);
    fault_ = found.status();
    if (found.ok()) roots = *std::move(found);
  }
  std::vector<Source> runs(roots.size());
  ParallelFor(runs.size(), jobs, [&](size_t i, int) {
    runs[i] = Of(JoinPath(path_, roots[i]), *context_);
    runs[i].run_of_ = path_;
  });
  if (runs.empty()) runs.push_back(std::move(*this));
  return runs;
}

absl::StatusOr<GcdaTree> Source::LoadTree(
    std::vector<std::string>* empty_files) {
  AFDO_RETURN_IF_ERROR(Expect(Kind::kGcda));
  GcdaTree tree;
  for (const uint32_t id : files_) {
    const std::string file(context_->paths.LockedText(id));
    AFDO_ASSIGN_OR_RETURN(const bool has_counts,
                          LoadGcda(JoinPath(path_, file), tree[file]));
    if (has_counts) continue;
    tree.erase(file);
    if (empty_files != nullptr) empty_files->push_back(JoinPath(path_, file));
  }
  if (!files_.empty() && tree.empty())
    return absl::NotFoundError(path_ +
                               ": each .gcda file in the directory is empty");
  if (is_directory_) return tree;
  AFDO_RETURN_IF_ERROR(Read([&](Input& input) {
    if (format_ == Format::kGcda) return ReadGcda(input, tree[""]);
    AFDO_ASSIGN_OR_RETURN(tree, LoadGcdaStream(input));
    return absl::OkStatus();
  }));
  return tree;
}

}  // namespace afdo
