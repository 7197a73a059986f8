#include <algorithm>
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/binary_bodies.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/sections.h"
#include "afdo/io/compression.h"
#include "gcov_model/llvm_names.h"

namespace afdo {
namespace llvm {
namespace {

Summary ReadSummary(Cursor& in) {
  Summary summary = {in.Number(), in.Number(), in.Number(), in.Number(),
                     in.Number()};
  for (size_t left = in.EntryCount(); left != 0 && in.ok(); --left) {
    summary.entries.push_back({in.Number32(), {in.Number(), in.Number()}});
  }
  return summary;
}

uint64_t MagicOf(Format format) {
  return format == Format::kLlvmBinary ? kBinaryMagic : kExtBinaryMagic;
}

class BinaryReader {
 public:
  BinaryReader(const Input& input, const ReadTarget& target)
      : input_(input), target_(target), traits_(target.info.llvm) {}

  absl::Status ReadRaw(Cursor in) {
    const auto part = [&](absl::string_view name) {
      return Section(input_, name, input_.window());
    };
    const Summary& summary =
        target_.info.stored_summary.emplace(ReadSummary(in));
    AFDO_RETURN_IF_ERROR(part("summary").Check(in));
    AFDO_RETURN_IF_ERROR(ReadNames(part("name table"), in));
    uint64_t functions = 0;
    uint64_t bodies = 0;
    AFDO_RETURN_IF_ERROR(
        ReadFunctions(part("functions"), in, [&](Function& function) {
          ++functions;
          bodies += std::ranges::count_if(function.records, &Record::is_body);
          return target_.add(function);
        }));
    // Only the summary shows a cut between two functions. Old versions of LLVM
    // counted inlined bodies in it too.
    if (functions < summary.num_functions && bodies != summary.num_functions) {
      return input_.Truncated(absl::StrCat("function ", functions + 1, " of ",
                                           summary.num_functions));
    }
    return absl::OkStatus();
  }

  absl::Status ReadExtensible(Cursor table) {
    AFDO_ASSIGN_OR_RETURN(std::vector<Section> sections,
                          ReadSections(input_, table));
    // Each may need the ones before it.
    for (const uint64_t type :
         {kSummarySection, kNamesSection, kContextsSection, kMetadataSection,
          kSymbolListSection, kOffsetsSection, kFunctionsSection}) {
      for (Section& section : sections) {
        if (section.type() != type || section.empty()) continue;
        AFDO_ASSIGN_OR_RETURN(Cursor in, section.Open());
        AFDO_RETURN_IF_ERROR(ReadSection(section, in));
        AFDO_RETURN_IF_ERROR(section.CheckEnd(in));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadSection(const Section& section, Cursor& in) {
    switch (section.type()) {
      case kSummarySection:
        if (section.has(kSummaryVtables)) return section.Error(kVtablesRefusal);
        traits_.partial = section.has(kSummaryPartial);
        traits_.context_sensitive = section.has(kSummaryContexts);
        traits_.flow_sensitive_discriminators =
            section.has(kSummaryFlowSensitive);
        traits_.pre_inlined = section.has(kSummaryPreInlined);
        target_.info.stored_summary = ReadSummary(in);
        return absl::OkStatus();
      case kNamesSection:
        traits_.unique_suffixes = section.has(kNamesUniqueSuffixes);
        return ReadNames(section, in);
      case kContextsSection:
        return ReadContexts(section, in);
      case kMetadataSection:
        IndexMetadata(section, in);
        return absl::OkStatus();
      case kSymbolListSection:
        traits_.symbol_list =
            std::make_shared<std::string>(in.place(), in.remaining());
        while (in.remaining() != 0) in.String();
        return absl::OkStatus();
      case kOffsetsSection:
        ReadOffsets(in);
        return absl::OkStatus();
      default:
        return ReadInPieces(section, in);
    }
  }

  void Intern(absl::Span<const Name> names, std::vector<SymbolId>& ids) const {
    ids.resize(ids.size() + names.size());
    if (target_.symbols == nullptr) return;
    target_.symbols->Intern(names, ids.data() + ids.size() - names.size());
  }

  absl::Status ReadNames(const Section& section, Cursor& in) {
    const bool fixed = section.has(kNamesFixedSize);
    const bool hashed = fixed || section.has(kNamesHashed);
    for (size_t left = in.EntryCount(); left != 0 && in.ok(); --left) {
      const absl::string_view name =
          hashed
              ? spelled_hashes_.emplace_back(fixed ? in.Fixed64() : in.Number())
                    .Piece()
              : in.String();
      traits_.hashed_names |= hashed || IsHashedName(name);
      names_.push_back({name});
    }
    AFDO_RETURN_IF_ERROR(section.Check(in));
    Intern(names_, symbols_);
    return absl::OkStatus();
  }

  absl::Status ReadContexts(const Section& section, Cursor& in) {
    uint64_t spelled_size = 0;
    uint64_t stored_size = in.remaining();
    for (const Name& name : names_) stored_size += name.text.size();
    std::vector<Frame> frames;
    for (size_t left = in.EntryCount(); left != 0; --left) {
      frames.clear();
      for (size_t depth = in.EntryCount(); depth != 0 && in.ok(); --depth) {
        frames.push_back({in.Entry<Name>(names_).text, in.CallLocation()});
        spelled_size += frames.back().function.size();
      }
      if (frames.empty()) in.Fail("a context has no frames");
      if (!IsPlausibleExpansion(stored_size, spelled_size)) {
        in.Fail("its contexts repeat long names more than is accepted");
      }
      AFDO_RETURN_IF_ERROR(section.Check(in));
      frames.back().location = 0;
      const std::string name = ContextName(frames);
      if (FramesOf(name) != frames) {
        in.Fail("a name in a context is empty or looks like a frame");
      }
      Intern({{name}}, contexts_);
    }
    return absl::OkStatus();
  }

  // Functions are contexts or names, and are known by their index as either.
  const std::vector<SymbolId>& roots() const {
    return traits_.context_sensitive ? contexts_ : symbols_;
  }

  // Reads a function's index, and makes `function` its bare body.
  size_t StartFunction(Cursor& in, Function& function) const {
    const size_t root =
        in.NumberBelow(roots().size(), "a name index is out of range");
    function.records.assign(1, Record::Body(0, 0, in.ok() ? roots()[root] : 0));
    function.extras.clear();
    return root;
  }

  // Checks the section, and notes where each function's entry is.
  void IndexMetadata(const Section& section, Cursor& in) {
    traits_.probe_based = section.has(kMetadataChecksums);
    fields_ = {.checksums = traits_.probe_based,
               .attributes = section.has(kMetadataAttributes),
               .inlined_bodies = !traits_.context_sensitive};
    BodyDecoder decoder(symbols_);
    for (Function function; in.remaining() != 0;) {
      const size_t root = StartFunction(in, function);
      if (!metadata_.emplace(root, in).second)
        in.Fail("a function is repeated");
      decoder.ReadMetadata(in, fields_, function);
    }
  }

  void ReadOffsets(Cursor& in) {
    std::vector<uint64_t> offsets(in.Number() == 0 ? 0 : 1);
    while (in.remaining() != 0) {
      in.Number();
      offsets.push_back(in.Number());
    }
    std::ranges::sort(offsets);
    if (!offsets.empty()) offset_tables_.push_back(std::move(offsets));
  }

  // Each section of functions has a table of where they start.
  absl::Status ReadInPieces(const Section& section, Cursor& in) {
    std::vector<uint64_t> cuts = {0};
    if (!offset_tables_.empty()) {
      for (const uint64_t offset : offset_tables_.front()) {
        if (offset >= cuts.back() + Input::kPieceSize &&
            offset < in.remaining())
          cuts.push_back(offset);
      }
      offset_tables_.pop_front();
    }
    cuts.push_back(in.remaining());
    const char* const start = std::exchange(in, Cursor({})).place();
    return TryParallelFor(cuts.size() - 1, target_.jobs, [&](size_t i, int) {
      return ReadFunctions(section,
                           Cursor({start + cuts[i], cuts[i + 1] - cuts[i]}),
                           target_.add);
    });
  }

  absl::Status ReadFunctions(const Section& section, Cursor in,
                             decltype(ReadTarget::add) add) const {
    BodyDecoder decoder(symbols_);
    for (Function function; in.remaining() != 0;) {
      function.head_count = in.Number();
      function.timestamp = 0;
      const size_t root = StartFunction(in, function);
      decoder.ReadCounts(in, function);
      AFDO_RETURN_IF_ERROR(section.Check(in));
      if (const auto entry = metadata_.find(root); entry != metadata_.end()) {
        Cursor metadata = entry->second;
        decoder.ReadMetadata(metadata, fields_, function);
      }
      AFDO_RETURN_IF_ERROR(add(function));
    }
    return absl::OkStatus();
  }

  const Input& input_;
  const ReadTarget& target_;
  LlvmTraits& traits_;

  std::vector<Name> names_;
  std::deque<absl::AlphaNum> spelled_hashes_;
  std::vector<SymbolId> symbols_;
  std::vector<SymbolId> contexts_;
  MetadataFields fields_;
  absl::flat_hash_map<size_t, Cursor> metadata_;

  std::deque<std::vector<uint64_t>> offset_tables_;
};

}  // namespace
}  // namespace llvm

bool IsLlvmBinary(Input& input, Format format) {
  return llvm::Cursor(input.window()).Number() == llvm::MagicOf(format);
}

absl::Status ReadLlvmBinary(Input& input, const ReadTarget& target) {
  AFDO_ASSIGN_OR_RETURN(const absl::string_view file, input.ReadAll());
  llvm::Cursor in(file);
  const Format format = target.info.format;
  if (in.Number() != llvm::MagicOf(format))
    return input.Error(0, "the file has changed");
  const uint64_t place = in.place() - file.data();
  const uint64_t version = in.Number();
  if (!in.ok()) return input.Truncated("the header");
  if (version != llvm::kVersion) {
    return input.Error(
        place, absl::StrCat("unknown LLVM sample profile version ", version));
  }
  llvm::BinaryReader reader(input, target);
  return format == Format::kLlvmBinary ? reader.ReadRaw(in)
                                       : reader.ReadExtensible(in);
}

}  // namespace afdo
