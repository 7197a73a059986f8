#include "afdo/symbolize/program_set.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/binary/debug_file.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"

namespace afdo {
namespace {

std::string DescribeId(absl::string_view id) {
  return id.empty() ? "no build ID" : "build ID " + absl::BytesToHexString(id);
}

std::string ListBinaries(const Recording& recording) {
  constexpr size_t kMostListed = 8;
  std::vector<const RecordedBinary*> binaries;
  binaries.reserve(recording.binaries.size());
  for (const RecordedBinary& binary : recording.binaries)
    binaries.push_back(&binary);
  std::ranges::stable_sort(binaries, std::greater(), &RecordedBinary::samples);
  const size_t listed = std::min(binaries.size(), kMostListed);
  if (listed == 0) return "it has no samples in any binary";
  return absl::StrCat(
      "it has samples of ",
      absl::StrJoin(binaries.begin(), binaries.begin() + listed, ", ",
                    [](std::string* out, const RecordedBinary* binary) {
                      absl::StrAppend(out, binary->path, " (",
                                      Grouped(binary->samples), ")");
                    }),
      listed == binaries.size()
          ? ""
          : absl::StrCat(" and ", binaries.size() - listed, " more"));
}

// Turns places into addresses. Returns how many of those that ran are no code.
size_t Relocate(const Program& program, std::optional<uint64_t> anchor,
                const Hits& from, Hits& to) {
  const auto address_of = [&](uint64_t place) {
    if (place == kElsewhere) return kElsewhere;
    if (!anchor)
      return program.code().CodeAddressOf(place).value_or(kElsewhere);
    return program.code().IsCode(*anchor + place) ? *anchor + place
                                                  : kElsewhere;
  };
  size_t strays = 0;
  const auto is_code = [&](uint64_t address) {
    strays += address == kElsewhere;
    return address != kElsewhere;
  };
  to.addresses.reserve(from.addresses.size());
  for (const auto& [place, samples] : from.addresses) {
    if (const uint64_t at = address_of(place); is_code(at))
      to.addresses[at].Add(samples);
  }
  for (const auto& [range, count] : from.ranges) {
    if (const uint64_t first = address_of(range.first); is_code(first))
      to.ranges[{first, address_of(range.second)}] += count;
  }
  for (const auto& [branch, count] : from.branches) {
    if (const uint64_t target = address_of(branch.second); target != kElsewhere)
      to.branches[{address_of(branch.first), target}] += count;
  }
  return strays;
}

// Whether a few of the addresses, spread evenly over them, start instructions.
bool SomeFit(const Program& program, std::vector<uint64_t>& addresses) {
  constexpr size_t kFew = 32;
  std::ranges::sort(addresses);
  std::vector<uint64_t> few;
  for (size_t i = 0; i < addresses.size(); i += addresses.size() / kFew + 1)
    few.push_back(addresses[i]);
  return program.CountMisfits(few) == 0;
}

// The code itself must show that it is what ran. A build ID leaves less doubt,
// but perf takes it from the file that has the path when it stops.
absl::Status CheckBuild(const Program& program, const Hits& hits, size_t strays,
                        bool has_build_id) {
  std::vector<uint64_t> addresses;
  addresses.reserve(hits.addresses.size() + hits.ranges.size());
  for (const auto& [address, samples] : hits.addresses)
    addresses.push_back(address);
  for (const auto& [range, count] : hits.ranges)
    addresses.push_back(range.first);
  if (has_build_id && SomeFit(program, addresses)) return absl::OkStatus();
  if (has_build_id) strays = 0;
  const size_t misfits = strays + program.CountMisfits(addresses);
  const size_t all = strays + addresses.size();
  // Assembly code may have data among its instructions, and a kernel patches
  // its own.
  if (misfits <= all / (has_build_id ? 10 : 100)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "it is of another build than ", program.path(), ": ", Grouped(misfits),
      " of its ", Grouped(all), " addresses are not at an instruction there",
      has_build_id ? ", so that was replaced while perf ran; record with "
                     "--buildid-mmap"
                   : ""));
}

// A file that is still the one that ran has the ID that perf did not store.
void RecoverBuildIds(Recording& recording, const Provenance& provenance) {
  for (RecordedBinary& binary : recording.binaries) {
    if (!binary.build_id.empty() || !provenance.files.contains(binary.path))
      continue;
    const absl::StatusOr<ElfFile> file = ElfFile::Open(binary.path);
    if (file.ok() && provenance.Compare(binary.path, *file) == Sameness::kSame)
      binary.build_id = TrimBuildId(file->build_id());
  }
}

// For a binary without a build ID. Only the user can vouch for a copy.
absl::Status CheckProvenance(const Program& program,
                             const RecordedBinary& binary,
                             const Provenance& provenance, bool is_named,
                             std::vector<std::string>& warnings) {
  const std::string& path = program.path();
  const Sameness sameness = provenance.Compare(binary.path, program.code());
  if (sameness == Sameness::kSame) return absl::OkStatus();
  if (sameness == Sameness::kOtherSize) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it is of another build than ", path, ", whose code has another size"));
  }
  // Unless a distribution has configured it to, GCC gives a program no ID.
  const absl::string_view remedy =
      program.code().build_id().empty()
          ? "link with -Wl,--build-id and record again"
          : "record again with --buildid-mmap";
  if (sameness == Sameness::kNewer) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it has no build ID, and ", path, " was written after it; ", remedy,
        ", or if that is a copy of the build that ran, touch the recording"));
  }
  if (sameness == Sameness::kOtherFile && !is_named) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it has no build ID, and ", path, " is not the file that ran; ", remedy,
        ", or name a copy of the build that ran with --program"));
  }
  warnings.push_back(absl::StrCat(
      "a recording has no build ID, so it may be of another build than ", path,
      binary.path.empty() ? "" : absl::StrCat("; ", remedy)));
  return absl::OkStatus();
}

bool IsLibrary(const RecordedBinary& binary) {
  return !binary.is_command && binary.path.starts_with("/") &&
         !binary.path.starts_with("//") && !binary.path.starts_with("/memfd:");
}

bool IsOfSystem(const RecordedBinary& binary) {
  return binary.path.starts_with("/lib") || binary.path.starts_with("/usr/lib");
}

WideCount SamplesOf(const Attribution& attribution) {
  WideCount samples = 0;
  for (const Attribution::Part& part : attribution.parts)
    samples += part.samples;
  return samples;
}

std::string DescribeLeftOut(const RecordedBinary& library,
                            const Recording& recording) {
  return absl::StrFormat("%.1f%% of the samples are in %s",
                         100 * Share(library.samples, recording.samples),
                         library.path);
}

}  // namespace

absl::StatusOr<ProgramSet::File> ProgramSet::Describe(const std::string& path,
                                                      bool is_named) {
  AFDO_ASSIGN_OR_RETURN(const ElfFile elf, ElfFile::Open(path));
  if (!is_named && !elf.is_linked()) return elf.Error("an object file");
  return File{path,           RealPath(path),    TrimBuildId(elf.build_id()),
              elf.has_code(), HasLineTable(elf), is_named};
}

absl::Status ProgramSet::AddDirectory(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> names, ListFiles(path));
  const size_t old_size = files_.size();
  for (const std::string& name : names) {
    absl::StatusOr<File> file = Describe(JoinPath(path, name), false);
    if (file.ok()) {
      files_.push_back(*std::move(file));
    } else if (!absl::IsInvalidArgument(file.status()) &&
               !absl::IsNotFound(file.status())) {
      // Neither another sort of file nor a link to nothing, so it may be one.
      unopened_.emplace_back(file.status().message());
    }
  }
  if (files_.size() != old_size) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(path, ": the directory holds no ELF program or library",
                   unopened_.empty() ? "" : "; ", DescribeUnopened()));
}

std::string ProgramSet::DescribeUnopened() const {
  if (unopened_.empty()) return "";
  return absl::StrCat(
      "left out ", unopened_[0],
      unopened_.size() == 1
          ? ""
          : absl::StrCat(", and ", Plural(unopened_.size() - 1, "more file"),
                         " that cannot be opened"));
}

absl::StatusOr<std::unique_ptr<ProgramSet>> ProgramSet::Of(
    const std::vector<std::string>& paths) {
  std::unique_ptr<ProgramSet> set(new ProgramSet);
  std::vector<File>& files = set->files_;
  set->uses_commands_ = paths.empty();
  for (const std::string& path : paths) {
    if (IsDirectory(path)) {
      AFDO_RETURN_IF_ERROR(set->AddDirectory(path));
    } else {
      AFDO_ASSIGN_OR_RETURN(files.emplace_back(), Describe(path, true));
    }
  }
  std::ranges::sort(files, {}, [](const File& file) {
    return std::tuple(!file.has_code, !file.is_named, !file.has_lines,
                      absl::string_view(file.path));
  });
  for (const File& file : files) {
    if (file.has_lines) set->debug_files_.emplace(file.build_id, file.path);
  }
  for (const File& file : files) {
    const bool serves_another =
        !file.has_code &&
        std::ranges::find(files, file.build_id, &File::build_id)->has_code;
    if (file.is_named && !serves_another)
      AFDO_RETURN_IF_ERROR(set->Open(file).status());
  }
  std::erase_if(files, [](const File& file) { return !file.has_code; });
  return set;
}

absl::StatusOr<const Program*> ProgramSet::Open(const File& file) {
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = opened_.try_emplace(file.real_path);
  if (is_new) {
    std::vector<std::string> debug_files;
    for (auto [one, end] = debug_files_.equal_range(file.build_id); one != end;
         ++one)
      debug_files.push_back(one->second);
    found->second = Program::Open(file.path, debug_files);
  }
  AFDO_RETURN_IF_ERROR(found->second.status());
  return found->second->get();
}

absl::StatusOr<const ProgramSet::File*> ProgramSet::Match(
    const RecordedBinary& binary) const {
  const auto first = [&](const auto& wanted, std::string File::* field) {
    const auto found = std::ranges::find(files_, wanted, field);
    return found == files_.end() ? nullptr : &*found;
  };
  if (!binary.build_id.empty()) return first(binary.build_id, &File::build_id);
  // The hosts may have the program in another directory.
  const File* match = first(binary.path, &File::real_path);
  const bool is_exact = match != nullptr;
  for (const File& file : files_) {
    const absl::string_view name =
        binary.anchor.empty() ? FileName(binary.path) : "vmlinux";
    if (is_exact || (!name.empty() && name != FileName(file.path) &&
                     name != FileName(file.real_path)))
      continue;
    if (match == nullptr) match = &file;
    if (match->real_path == file.real_path ||
        (!file.build_id.empty() && match->build_id == file.build_id))
      continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "it has no build ID to tell whether it is of ", match->path, " or of ",
        file.path, "; name only one of them"));
  }
  // Copies of one build are one program.
  return match == nullptr || match->build_id.empty()
             ? match
             : first(match->build_id, &File::build_id);
}

absl::Status ProgramSet::AddPart(const File& file, RecordedBinary& binary,
                                 const Provenance& provenance,
                                 Attribution& result) {
  if (binary.is_ambiguous) {
    return absl::FailedPreconditionError(absl::StrCat(
        "several files had the path ", binary.path,
        " while it was made, so it may be of another build; record with "
        "--buildid-mmap"));
  }
  AFDO_ASSIGN_OR_RETURN(const Program* program, Open(file));
  const bool is_kernel = !binary.anchor.empty();
  const std::optional<uint64_t> anchor =
      is_kernel ? program->AddressOfSymbol(binary.anchor) : std::nullopt;
  if (is_kernel && !anchor)
    return program->code().Error("it lacks the kernel's symbol " +
                                 binary.anchor);
  Attribution::Part part = {program, {}, binary.samples};
  const size_t strays =
      Relocate(*program, anchor, std::exchange(binary.hits, {}), part.hits);
  const bool has_build_id = !binary.build_id.empty();
  AFDO_RETURN_IF_ERROR(CheckBuild(*program, part.hits, strays, has_build_id));
  if (!has_build_id) {
    AFDO_RETURN_IF_ERROR(CheckProvenance(*program, binary, provenance,
                                         !uses_commands_, result.warnings));
  }
  if (!part.hits.empty()) result.parts.push_back(std::move(part));
  return absl::OkStatus();
}

// A shell or a launcher may come first, but takes hardly any time.
absl::Status ProgramSet::AttributeToCommand(Recording& recording,
                                            const Provenance& provenance,
                                            Attribution& result) {
  constexpr double kClearShare = 0.9;
  RecordedBinary* command = nullptr;
  WideCount all = 0;
  for (RecordedBinary& binary : recording.binaries) {
    if (binary.path.empty())
      return absl::InvalidArgumentError(
          "say with --program which program it is of");
    if (!binary.is_command) continue;
    all += binary.samples;
    if (command == nullptr || binary.samples > command->samples)
      command = &binary;
  }
  const auto refuse = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(
        absl::StrCat(cause, "; say with --program which program to use: ",
                     ListBinaries(recording)));
  };
  if (command == nullptr || Share(command->samples, all) < kClearShare)
    return refuse("it is not of one command");
  const absl::StatusOr<File> file = Describe(command->path, true);
  if (!file.ok()) return refuse(file.status().message());
  if (!command->build_id.empty() && command->build_id != file->build_id)
    return refuse(command->path + " has been rebuilt since");
  AFDO_RETURN_IF_ERROR(AddPart(*file, *command, provenance, result));
  return AddLibraries(recording, provenance, result);
}

// The system's libraries are not the user's to rebuild, even if their debug
// files are installed. One that has its own line table was not packaged.
absl::Status ProgramSet::AddLibraries(Recording& recording,
                                      const Provenance& provenance,
                                      Attribution& result) {
  constexpr double kNotableShare = 0.05;
  WideCount lost = 0;
  std::string causes;
  for (RecordedBinary& library : recording.binaries) {
    if (!IsLibrary(library)) continue;
    const absl::StatusOr<File> file = Describe(library.path, true);
    if (IsOfSystem(library) && !(file.ok() && file->has_lines)) continue;
    absl::Status status = file.status();
    if (status.ok() && !library.build_id.empty() &&
        library.build_id != file->build_id)
      status = absl::FailedPreconditionError("it has been rebuilt since");
    if (status.ok()) status = AddPart(*file, library, provenance, result);
    if (status.ok()) continue;
    lost += library.samples;
    if (Share(library.samples, recording.samples) < kNotableShare) continue;
    const std::string cause =
        absl::StrCat(DescribeLeftOut(library, recording),
                     ", which cannot be used: ", status.message());
    absl::StrAppend(&causes, "; ", cause);
    result.warnings.push_back(cause);
  }
  if (lost <= SamplesOf(result)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("its libraries would lose more samples than are kept",
                   causes, "; say with --program which files to use"));
}

absl::Status ProgramSet::Absence(const Recording& recording,
                                 Attribution& result) const {
  for (const RecordedBinary& binary : recording.binaries) {
    for (const File& file : files_) {
      if (FileName(binary.path) != FileName(file.path) ||
          binary.build_id.empty() || binary.build_id == file.build_id)
        continue;
      return absl::FailedPreconditionError(absl::StrCat(
          "it is of another build: ", file.path, " has ",
          DescribeId(file.build_id), ", and ", binary.path, " had ",
          DescribeId(binary.build_id), "; ", ListBinaries(recording)));
    }
  }
  result.absence = absl::NotFoundError(
      absl::StrCat("no sample is in ",
                   files_.size() == 1 ? files_[0].path : "any of the programs",
                   "; ", ListBinaries(recording), unopened_.empty() ? "" : "; ",
                   DescribeUnopened()));
  return absl::OkStatus();
}

absl::StatusOr<Attribution> ProgramSet::Attribute(
    Recording& recording, const Provenance& provenance) {
  Attribution result;
  RecoverBuildIds(recording, provenance);
  if (uses_commands_)
    AFDO_RETURN_IF_ERROR(AttributeToCommand(recording, provenance, result));
  if (!unopened_.empty()) result.warnings.push_back(DescribeUnopened());
  absl::Status unusable;
  std::vector<const RecordedBinary*> unnamed;
  for (RecordedBinary& binary : recording.binaries) {
    AFDO_ASSIGN_OR_RETURN(const File* file, Match(binary));
    if (file == nullptr) {
      if (!uses_commands_ && IsLibrary(binary) && !IsOfSystem(binary))
        unnamed.push_back(&binary);
      continue;
    }
    // A directory may hold others' libraries too.
    if (const absl::Status status = Open(*file).status(); !status.ok()) {
      unusable.Update(status);
      result.warnings.push_back(
          absl::StrCat("left out the samples of ", status.message()));
      continue;
    }
    AFDO_RETURN_IF_ERROR(AddPart(*file, binary, provenance, result));
  }
  for (const RecordedBinary* library : unnamed) {
    if (result.parts.empty() || library->samples <= SamplesOf(result)) continue;
    result.warnings.push_back(DescribeLeftOut(*library, recording) +
                              "; to use them, name it with another --program");
  }
  if (!result.parts.empty()) return result;
  AFDO_RETURN_IF_ERROR(unusable);
  AFDO_RETURN_IF_ERROR(Absence(recording, result));
  return result;
}

}  // namespace afdo
