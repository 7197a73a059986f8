#include "afdo/formats/llvm/binary_reader.h"

#include <algorithm>
#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/binary_bodies.h"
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
    AFDO_RETURN_IF_ERROR(ReadFunctions(part("functions"), in));
    // Only the summary shows a cut between two functions. Old versions of LLVM
    // counted inlined bodies in it too.
    if (functions_ < summary.num_functions &&
        bodies_ != summary.num_functions) {
      return input_.Truncated(absl::StrCat("function ", functions_ + 1, " of ",
                                           summary.num_functions));
    }
    return absl::OkStatus();
  }

  absl::Status ReadExtensible(Cursor table) {
    AFDO_ASSIGN_OR_RETURN(std::vector<Section> sections,
                          ReadSections(input_, table));
    // Each may need the ones before it. The offset table adds nothing.
    for (const uint64_t type :
         {kSummarySection, kNamesSection, kContextsSection, kMetadataSection,
          kSymbolListSection, kFunctionsSection}) {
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
      default:
        return ReadFunctions(section, in);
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

  // Reads a function's index, and makes `function_` its bare body.
  size_t StartFunction(Cursor& in) {
    const size_t root =
        in.NumberBelow(roots().size(), "a name index is out of range");
    function_.records.assign(1,
                             Record::Body(0, 0, in.ok() ? roots()[root] : 0));
    function_.extras.clear();
    return root;
  }

  // Checks the section, and notes where each function's entry is.
  void IndexMetadata(const Section& section, Cursor& in) {
    traits_.probe_based = section.has(kMetadataChecksums);
    shape_ = {.checksums = traits_.probe_based,
              .attributes = section.has(kMetadataAttributes),
              .inlined_bodies = !traits_.context_sensitive};
    BodyDecoder decoder(symbols_);
    while (in.remaining() != 0) {
      const size_t root = StartFunction(in);
      if (!metadata_.emplace(root, in).second)
        in.Fail("a function is repeated");
      decoder.ReadMetadata(in, shape_, function_);
    }
  }

  absl::Status ReadFunctions(const Section& section, Cursor& in) {
    BodyDecoder decoder(symbols_);
    while (in.remaining() != 0) {
      function_.head_count = in.Number();
      function_.timestamp = 0;
      const size_t root = StartFunction(in);
      decoder.ReadCounts(in, function_);
      AFDO_RETURN_IF_ERROR(section.Check(in));
      ++functions_;
      if (target_.info.format == Format::kLlvmBinary) {
        bodies_ += std::ranges::count_if(function_.records, &Record::is_body);
      }
      if (auto entry = metadata_.extract(root)) {
        decoder.ReadMetadata(entry.mapped(), shape_, function_);
      }
      AFDO_RETURN_IF_ERROR(target_.add(function_));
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
  MetadataShape shape_;
  absl::flat_hash_map<size_t, Cursor> metadata_;

  Function function_;
  uint64_t functions_ = 0;
  uint64_t bodies_ = 0;
};

}  // namespace
}  // namespace llvm

bool HasLlvmBinaryMagic(absl::string_view start) {
  return (llvm::Cursor(start).Number() & ~uint64_t{0xff}) == llvm::kMagic;
}

absl::Status ReadLlvmBinary(Input& input, const ReadTarget& target) {
  AFDO_ASSIGN_OR_RETURN(const absl::string_view file, input.ReadAll());
  llvm::Cursor in(file);
  const uint64_t magic = in.Number();
  if (magic == llvm::kCompactMagic) {
    return input.Error(0,
                       "this is LLVM's withdrawn compact binary encoding; "
                       "convert it with llvm-profdata 16 or older");
  }
  if (magic != llvm::kBinaryMagic && magic != llvm::kExtBinaryMagic) {
    return input.Error(0, "an unknown encoding of an LLVM sample profile");
  }
  const uint64_t place = in.place() - file.data();
  const uint64_t version = in.Number();
  if (!in.ok()) return input.Truncated("the header");
  if (version != llvm::kVersion) {
    return input.Error(
        place, absl::StrCat("unknown LLVM sample profile version ", version));
  }
  const bool raw = magic == llvm::kBinaryMagic;
  target.info.format = raw ? Format::kLlvmBinary : Format::kLlvmExtBinary;
  llvm::BinaryReader reader(input, target);
  return raw ? reader.ReadRaw(in) : reader.ReadExtensible(in);
}

}  // namespace afdo
