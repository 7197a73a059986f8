#include <algorithm>
#include <atomic>
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/inline_depth.h"
#include "afdo/formats/llvm/binary_bodies.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/sections.h"
#include "afdo/formats/llvm/trailing_zeros.h"
#include "afdo/formats/relay.h"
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
      : input_(input),
        target_(target),
        traits_(target.info.llvm),
        zeros_(input) {}

  absl::Status ReadRaw(Cursor in) {
    const auto part = [&](absl::string_view name) {
      return Section(input_, name, input_.window());
    };
    const Summary& summary =
        target_.info.stored_summary.emplace(ReadSummary(in));
    AFDO_RETURN_IF_ERROR(part("summary").Check(in));
    AFDO_RETURN_IF_ERROR(ReadNames(part("name table"), in));
    const auto read = [&](AddFunction add) {
      return ReadRawFunctions(part("functions"), in, summary, add);
    };
    return Relay(target_.jobs, read, target_.add);
  }

  absl::Status ReadRawFunctions(const Section& section, Cursor in,
                                const Summary& summary, AddFunction add) {
    Piece piece(*this);
    uint64_t bodies = 0;
    for (bool has_first_name = false; in.remaining() != 0;) {
      // Zeros spell an empty function with the first name.
      if (zeros_.Before(in.place() + 1) != 0 &&
          (has_first_name || piece.functions >= summary.num_functions)) {
        return zeros_.Refuse("they spell a function too many");
      }
      AFDO_ASSIGN_OR_RETURN(const size_t root,
                            ReadFunction(section, in, piece));
      has_first_name |= root == 0;
      for (const Record& record : piece.function.records)
        bodies += record.is_body();
      AFDO_RETURN_IF_ERROR(add(piece.function));
    }
    const uint64_t functions = piece.functions;
    samples_ = piece.samples;
    // Only the summary shows a cut between two functions. Old versions of LLVM
    // counted inlined bodies in it too.
    if (functions < summary.num_functions && bodies != summary.num_functions) {
      return input_.Truncated(absl::StrCat("function ", functions + 1, " of ",
                                           summary.num_functions));
    }
    return CheckSamples();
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
    if (metadata_.size() > functions_) {
      return input_.Error(0, "the metadata has a function that the file lacks");
    }
    return CheckSamples();
  }

 private:
  // An entry of an offset table.
  struct Start {
    uint64_t offset;
    uint64_t root;
  };

  // What one thread needs to read consecutive functions, and what it has read.
  struct Piece {
    explicit Piece(const BinaryReader& reader)
        : decoder(reader.symbols_, reader.traits_.vtables) {}

    BodyDecoder decoder;
    Function function;
    uint64_t functions = 0;
    Count samples = 0;
  };

  absl::Status ReadSection(const Section& section, Cursor& in) {
    switch (section.type()) {
      case kSummarySection:
        traits_.vtables = section.has(kSummaryVtables);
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
        return zeros_.CheckLastNumber(in.place());
      case kSymbolListSection:
        traits_.symbol_list =
            std::make_shared<std::string>(in.place(), in.remaining());
        while (in.remaining() != 0) in.String();
        return zeros_.Before(in.place()) > 1
                   ? zeros_.Refuse("the symbol list ends in an empty name")
                   : absl::OkStatus();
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
    target_.symbols->Intern(names, ids.data() + ids.size() - names.size(),
                            target_.jobs);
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
    std::vector<Start> starts;
    for (size_t left = in.EntryCount(); left != 0 && in.ok(); --left) {
      const uint64_t root = in.Number();
      starts.push_back({in.Number(), root});
    }
    std::ranges::sort(starts, {}, &Start::offset);
    if (!starts.empty()) offset_tables_.push_back(std::move(starts));
  }

  // Each section of functions has a table of where they start.
  absl::Status ReadInPieces(const Section& section, Cursor& in) {
    const absl::string_view bytes(in.place(), in.remaining());
    in = Cursor({});
    std::vector<Start> starts;
    if (!offset_tables_.empty()) {
      starts = std::move(offset_tables_.front());
      offset_tables_.pop_front();
    }
    struct Cut {
      uint64_t offset;
      size_t start;
    };
    std::vector<Cut> cuts = {{0, 0}};
    for (size_t i = 0; i < starts.size() && starts[i].offset < bytes.size();
         ++i) {
      if (starts[i].offset >= cuts.back().offset + Input::kPieceSize)
        cuts.push_back({starts[i].offset, i});
    }
    cuts.push_back({bytes.size(), starts.size()});
    return TryParallelFor(cuts.size() - 1, target_.jobs, [&](size_t i, int) {
      const auto [offset, start] = cuts[i];
      return ReadPiece(
          section, bytes.data(),
          Cursor(bytes.substr(offset, cuts[i + 1].offset - offset)),
          absl::MakeSpan(starts).subspan(start, cuts[i + 1].start - start));
    });
  }

  // The compiler finds functions by `starts`, so they must be right, if any.
  absl::Status ReadPiece(const Section& section, const char* origin, Cursor in,
                         absl::Span<const Start> starts) {
    constexpr const char* kMismatch =
        "the functions are not where the offset table has them";
    Piece piece(*this);
    while (in.remaining() != 0) {
      const uint64_t offset = in.place() - origin;
      const size_t index = piece.functions;
      AFDO_ASSIGN_OR_RETURN(const size_t root,
                            ReadFunction(section, in, piece));
      if (!starts.empty() &&
          (index == starts.size() || starts[index].offset != offset ||
           starts[index].root != root)) {
        in.Fail(kMismatch);
        return section.Check(in);
      }
      AFDO_RETURN_IF_ERROR(target_.add(piece.function));
    }
    if (piece.functions < starts.size()) in.Fail(kMismatch);
    functions_ += piece.functions;
    samples_ += piece.samples;
    return section.Check(in);
  }

  // Returns its index in roots().
  absl::StatusOr<size_t> ReadFunction(const Section& section, Cursor& in,
                                      Piece& piece) {
    Function& function = piece.function;
    function.head_count = in.Number();
    function.timestamp = 0;
    const size_t root = StartFunction(in, function);
    piece.samples += piece.decoder.ReadCounts(in, function);
    ++piece.functions;
    const auto entry = metadata_.find(root);
    if (entry == metadata_.end() && !metadata_.empty())
      in.Fail("a function has no metadata");
    AFDO_RETURN_IF_ERROR(section.Check(in));
    if (in.remaining() == 0) {
      AFDO_RETURN_IF_ERROR(zeros_.CheckLastNumber(in.place()));
      if (zeros_.HoldLastCount(in.place(), traits_.vtables)) {
        may_lack_samples_ = true;
        AFDO_RETURN_IF_ERROR(zeros_.CheckLastRecord(function, in.place()));
      }
    }
    if (entry != metadata_.end()) {
      Cursor metadata = entry->second;
      piece.decoder.ReadMetadata(metadata, fields_, function);
    }
    AFDO_RETURN_IF_ERROR(CheckDepth(input_, function));
    return root;
  }

  // Unless zeros could have replaced counts, a wrong summary is only stale.
  absl::Status CheckSamples() const {
    const std::optional<Summary>& summary = target_.info.stored_summary;
    if (!may_lack_samples_ || !summary || summary->total <= samples_ ||
        summary->total == kMaxCount) {
      return absl::OkStatus();
    }
    return zeros_.Refuse(absl::StrCat("the functions have ", samples_.load(),
                                      " of the summary's ", summary->total,
                                      " samples"));
  }

  const Input& input_;
  const ReadTarget& target_;
  LlvmTraits& traits_;
  const TrailingZeros zeros_;

  std::vector<Name> names_;
  std::deque<absl::AlphaNum> spelled_hashes_;
  std::vector<SymbolId> symbols_;
  std::vector<SymbolId> contexts_;
  MetadataFields fields_;
  absl::flat_hash_map<size_t, Cursor> metadata_;

  std::deque<std::vector<Start>> offset_tables_;

  std::atomic<uint64_t> functions_ = 0;
  std::atomic<Count> samples_ = 0;  // Modulo 2^64, as LLVM sums them.
  std::atomic<bool> may_lack_samples_ = false;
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
