#include "afdo/formats/llvm/sections.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/io/codecs.h"
#include "afdo/io/compression.h"

namespace afdo::llvm {
namespace {

constexpr size_t kTableEntrySize = 32;  // Type, flags, offset and size.

struct KnownSection {
  uint64_t type;
  const char* name;
  uint64_t flags;
  bool may_repeat = false;
};

constexpr std::array<KnownSection, 7> kKnownSections = {{
    {kSummarySection, "summary",
     kSummaryPartial | kSummaryContexts | kSummaryFlowSensitive |
         kSummaryPreInlined | kSummaryVtables},
    {kNamesSection, "name table",
     kNamesHashed | kNamesFixedSize | kNamesUniqueSuffixes},
    {kSymbolListSection, "symbol list", 0},
    {kOffsetsSection, "offset table", kOffsetsOrdered, true},
    {kMetadataSection, "metadata", kMetadataChecksums | kMetadataAttributes},
    {kContextsSection, "context table", 0},
    {kFunctionsSection, "function section", 0, true},
}};

struct TableEntry {
  uint64_t type;
  uint64_t flags;
  uint64_t offset;
  uint64_t size;
};

// Anything else would be data that is lost, or read twice.
absl::Status CheckCoverage(const Input& input, uint64_t header_size,
                           std::vector<TableEntry> entries) {
  std::ranges::sort(entries, {}, &TableEntry::offset);
  const uint64_t file_size = input.window().size();
  uint64_t next = header_size;
  for (const TableEntry& entry : entries) {
    if (entry.size == 0) continue;
    if (entry.offset != next) {
      return input.Error(next, "the sections overlap or leave a gap");
    }
    if (entry.size > file_size - next) return input.Truncated("a section");
    next += entry.size;
  }
  if (next == file_size) return absl::OkStatus();
  return input.Error(next, "unexpected data after the end of the profile");
}

// A compressed section is its two sizes and a zlib stream.
void CompressSection(OutputSection& section) {
  section.flags |= kCompressed;
  const std::string plain =
      absl::StrJoin(std::exchange(section.pieces, {}), "");
  if (plain.empty()) return;
  std::string packed = PackZlib(plain, /*level=*/6);
  AppendVarints(section.pieces.emplace_back(), {plain.size(), packed.size()});
  section.pieces.push_back(std::move(packed));
}

}  // namespace

absl::StatusOr<Cursor> Section::Open() {
  Cursor cursor(stored_);
  if (!has(kCompressed) || empty()) return cursor;
  const uint64_t size = cursor.Number();
  const uint64_t packed_size = cursor.Number();
  if (!cursor.ok() || packed_size != cursor.remaining()) {
    return Error("its compressed size is wrong");
  }
  if (!IsPlausibleExpansion(packed_size, size) || size > Input::kMaxWindow) {
    return Error(absl::StrCat(packed_size, " bytes claim to expand to ", size,
                              ", which is more than is accepted"));
  }
  expanded_.resize(size);
  if (!UnpackZlib({cursor.place(), packed_size}, absl::MakeSpan(expanded_))) {
    return Error("its compressed data is damaged");
  }
  return Cursor({expanded_.data(), expanded_.size()});
}

absl::Status Section::Check(const Cursor& cursor) const {
  if (cursor.ok()) return absl::OkStatus();
  if (has(kCompressed)) return Error(cursor.fault());
  if (cursor.fault() == Cursor::kEnded && type_ == 0) {
    return input_->Truncated(absl::StrCat("the ", name_));
  }
  return input_->Error(cursor.place() - input_->window().data(),
                       absl::StrCat("in the ", name_, ": ", cursor.fault()));
}

absl::Status Section::CheckEnd(Cursor cursor) const {
  if (cursor.remaining() != 0) cursor.Fail("unexpected data at its end");
  return Check(cursor);
}

absl::Status Section::Error(absl::string_view cause) const {
  return input_->Error(stored_.data() - input_->window().data(),
                       absl::StrCat("in the ", name_, ": ", cause));
}

absl::StatusOr<std::vector<Section>> ReadSections(const Input& input,
                                                  Cursor cursor) {
  const absl::string_view file = input.window();
  const uint64_t count = cursor.Fixed64();
  if (!cursor.ok() || count > cursor.remaining() / kTableEntrySize) {
    return input.Truncated("the section table");
  }
  uint64_t place = cursor.place() - file.data();
  std::vector<TableEntry> entries(count);
  for (TableEntry& entry : entries) {
    entry = {cursor.Fixed64(), cursor.Fixed64(), cursor.Fixed64(),
             cursor.Fixed64()};
  }
  AFDO_RETURN_IF_ERROR(
      CheckCoverage(input, cursor.place() - file.data(), entries));

  std::vector<Section> sections;
  std::array<bool, kKnownSections.size()> seen = {};
  for (const TableEntry& entry : entries) {
    const uint64_t here = std::exchange(place, place + kTableEntrySize);
    const auto known =
        std::ranges::find(kKnownSections, entry.type, &KnownSection::type);
    if (known == kKnownSections.end()) {
      if (entry.size == 0) continue;
      return input.Error(
          here, absl::StrCat("a section has the unknown type ", entry.type,
                             ", and a merge would have to drop it"));
    }
    if (const uint64_t unknown =
            entry.flags & ~(known->flags | kCompressed | kWithoutInlining)) {
      return input.Error(
          here, absl::StrFormat("the %s has the unknown flags %#x, which a "
                                "merge would have to drop",
                                known->name, unknown));
    }
    if (std::exchange(seen[known - kKnownSections.begin()], true) &&
        !known->may_repeat) {
      return input.Error(here, absl::StrCat("a second ", known->name));
    }
    sections.emplace_back(
        input, known->name,
        file.substr(entry.size == 0 ? here : entry.offset, entry.size),
        entry.type, entry.flags);
  }
  return sections;
}

absl::Status OutputSection::WriteTo(ByteSink& sink) const {
  for (const std::string& piece : pieces) {
    AFDO_RETURN_IF_ERROR(sink.Write(piece));
  }
  return absl::OkStatus();
}

absl::Status WriteSections(std::vector<OutputSection> sections,
                           const WriteOptions& options, ByteSink& sink) {
  if (options.compress_sections) {
    ParallelFor(sections.size(), options.jobs,
                [&](size_t index, int) { CompressSection(sections[index]); });
  }
  std::string header;
  AppendVarints(header, {kExtBinaryMagic, kVersion});
  AppendFixed64(header, sections.size());
  uint64_t offset = header.size() + sections.size() * kTableEntrySize;
  for (const OutputSection& section : sections) {
    uint64_t size = 0;
    for (const std::string& piece : section.pieces) size += piece.size();
    for (const uint64_t field : {section.type, section.flags, offset, size}) {
      AppendFixed64(header, field);
    }
    offset += size;
  }
  AFDO_RETURN_IF_ERROR(sink.Write(header));
  for (const OutputSection& section : sections) {
    AFDO_RETURN_IF_ERROR(section.WriteTo(sink));
  }
  return absl::OkStatus();
}

}  // namespace afdo::llvm
