#include <algorithm>
#include <atomic>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/binary_bodies.h"
#include "afdo/formats/llvm/encodings.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/sections.h"
#include "gcov_model/llvm_names.h"

namespace afdo::llvm {
namespace {

constexpr uint64_t FlagIf(bool condition, uint64_t flag) {
  return condition ? flag : 0;
}

OutputSection SummarySection(const Summary& summary, const LlvmTraits& traits) {
  std::string out;
  AppendVarints(
      out, {summary.total, summary.max_count, summary.max_head_count,
            summary.num_counts, summary.num_functions, summary.entries.size()});
  for (const SummaryEntry& entry : summary.entries) {
    AppendVarints(out,
                  {entry.cutoff, entry.hot.min_count, entry.hot.num_counts});
  }
  return {
      kSummarySection,
      FlagIf(traits.partial, kSummaryPartial) |
          FlagIf(traits.context_sensitive, kSummaryContexts) |
          FlagIf(traits.flow_sensitive_discriminators, kSummaryFlowSensitive) |
          FlagIf(traits.pre_inlined, kSummaryPreInlined) |
          FlagIf(traits.vtables, kSummaryVtables),
      {std::move(out)}};
}

absl::StatusOr<OutputSection> NamesSection(const NameTables& tables,
                                           const LlvmTraits& traits,
                                           bool hashed, int jobs) {
  OutputSection section = {kNamesSection};
  std::string& out = section.pieces.emplace_back();
  AppendVarints(out, {tables.names.size()});
  if (hashed) {
    for (const absl::string_view name : tables.names) {
      AppendFixed64(out, *SpelledHash(name));
    }
    section.flags = kNamesHashed | kNamesFixedSize |
                    FlagIf(traits.unique_suffixes, kNamesUniqueSuffixes);
    return section;
  }
  constexpr size_t kNamesPerPiece = 1024;
  const size_t pieces =
      (tables.names.size() + kNamesPerPiece - 1) / kNamesPerPiece;
  section.pieces.resize(1 + pieces);
  std::atomic<bool> has_unique_suffixes = false;
  AFDO_RETURN_IF_ERROR(TryParallelFor(pieces, jobs, [&](size_t i, int) {
    const auto names = absl::MakeSpan(tables.names)
                           .subspan(i * kNamesPerPiece, kNamesPerPiece);
    std::string& piece = section.pieces[1 + i];
    size_t size = 0;
    for (const absl::string_view name : names) size += name.size() + 1;
    piece.reserve(size);
    for (const absl::string_view name : names) {
      if (absl::StrContains(name, '\0')) {
        return absl::FailedPreconditionError(
            absl::StrCat("LLVM's formats cannot hold the name '", name, "'"));
      }
      piece.append(name.data(), name.size()).push_back('\0');
    }
    if (absl::StrContains(piece, kUniqueSuffix)) has_unique_suffixes = true;
    return absl::OkStatus();
  }));
  section.flags = FlagIf(has_unique_suffixes, kNamesUniqueSuffixes);
  return section;
}

OutputSection ContextsSection(const NameTables& tables) {
  std::string out;
  AppendVarints(out, {tables.contexts.size()});
  for (const auto& context : tables.contexts) {
    AppendVarints(out, {context.size()});
    for (const auto& [name, location] : context) {
      AppendVarints(out, {name, LineOf(location), DiscriminatorOf(location)});
    }
  }
  return {kContextsSection, 0, {std::move(out)}};
}

// The functions that a section holds.
enum class Part { kAll, kWithInlining, kWithoutInlining };

bool Holds(Part part, const Function& function) {
  return part == Part::kAll ||
         std::ranges::any_of(absl::MakeSpan(function.records).subspan(1),
                             &Record::is_body) == (part == Part::kWithInlining);
}

// Sets `sizes[i]` to the bytes that function i takes, or to 0.
OutputSection FunctionsSection(const Profile& profile, const NameTables& tables,
                               Part part, int jobs,
                               std::vector<uint64_t>& sizes) {
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  OutputSection section = {
      kFunctionsSection,
      FlagIf(part == Part::kWithoutInlining, kWithoutInlining)};
  section.pieces.resize(batches.size());
  sizes.assign(profile.functions.size(), 0);
  std::vector<BodyEncoder> encoders(
      jobs, BodyEncoder(tables.name_index, profile.llvm.vtables));
  ParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    std::string out;
    for (size_t i = batches[batch].begin; i < batches[batch].end; ++i) {
      const Function& function = profile.functions[i];
      if (!Holds(part, function)) continue;
      const size_t start = out.size();
      AppendVarints(
          out, {function.head_count, tables.function_index[function.symbol()]});
      encoders[worker].PutCounts(function, out);
      sizes[i] = out.size() - start;
    }
    section.pieces[batch] = out;  // A copy has no spare room.
  });
  return section;
}

// Lets the compiler read only the functions that it is compiling.
OutputSection OffsetsSection(const Profile& profile, const NameTables& tables,
                             const std::vector<uint64_t>& sizes) {
  std::vector<std::pair<uint32_t, uint64_t>> entries;
  uint64_t offset = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 0) continue;
    entries.emplace_back(tables.function_index[profile.functions[i].symbol()],
                         offset);
    offset += sizes[i];
  }
  const bool ordered = profile.llvm.context_sensitive;
  if (ordered) std::ranges::sort(entries);
  std::string out;
  AppendVarints(out, {entries.size()});
  for (const auto& [index, start] : entries) AppendVarints(out, {index, start});
  return {kOffsetsSection, FlagIf(ordered, kOffsetsOrdered), {std::move(out)}};
}

void AddFunctionSections(const Profile& profile, const NameTables& tables,
                         Part part, int jobs,
                         std::vector<OutputSection>& sections) {
  std::vector<uint64_t> sizes;
  OutputSection functions =
      FunctionsSection(profile, tables, part, jobs, sizes);
  sections.push_back(OffsetsSection(profile, tables, sizes));
  sections.back().flags |= functions.flags;
  sections.push_back(std::move(functions));
}

OutputSection SymbolListSection(const LlvmTraits& traits) {
  OutputSection section = {kSymbolListSection};
  if (traits.symbol_list) section.pieces.push_back(*traits.symbol_list);
  return section;
}

OutputSection MetadataSection(const Profile& profile,
                              const NameTables& tables) {
  const LlvmTraits& traits = profile.llvm;
  const MetadataFields fields = {
      .checksums = traits.probe_based,
      .attributes = traits.context_sensitive || HasAttributes(profile),
      .inlined_bodies = !traits.context_sensitive};
  OutputSection section = {kMetadataSection,
                           FlagIf(fields.checksums, kMetadataChecksums) |
                               FlagIf(fields.attributes, kMetadataAttributes)};
  if (section.flags == 0) return section;
  std::string& out = section.pieces.emplace_back();
  BodyEncoder encoder(tables.name_index);
  for (const Function& function : profile.functions) {
    AppendVarints(out, {tables.function_index[function.symbol()]});
    encoder.PutMetadata(function, fields, out);
  }
  return section;
}

// Raw binary is the contents of three sections, with no table.
absl::Status WriteRaw(const Profile& profile, const NameTables& tables,
                      const OutputSection& summary, const OutputSection& names,
                      int jobs, ByteSink& sink) {
  std::string header;
  AppendVarints(header, {kBinaryMagic, kVersion});
  AFDO_RETURN_IF_ERROR(sink.Write(header));
  AFDO_RETURN_IF_ERROR(summary.WriteTo(sink));
  absl::Status status;
  OutputSection functions;
  std::vector<uint64_t> sizes;
  RunTogether(
      jobs, [&] { status = names.WriteTo(sink); },
      [&] {
        functions = FunctionsSection(profile, tables, Part::kAll, jobs, sizes);
      });
  return status.ok() ? functions.WriteTo(sink) : status;
}

}  // namespace

absl::StatusOr<WriteReport> WriteBinary(const Profile& profile,
                                        const NameTables& tables,
                                        const Statistics& statistics,
                                        const WriteOptions& options,
                                        ByteSink& sink) {
  const LlvmTraits& traits = profile.llvm;
  const bool raw = options.format == Format::kLlvmBinary;
  if (raw && (traits.probe_based || traits.context_sensitive)) {
    return absl::FailedPreconditionError(
        absl::StrCat("LLVM binary cannot hold a ",
                     traits.probe_based ? "probe-based" : "context-sensitive",
                     " profile; use --format=extbinary"));
  }
  if (!raw && options.split_layout && traits.context_sensitive) {
    return absl::FailedPreconditionError(
        "a context-sensitive profile cannot have a split layout: no context "
        "has "
        "inlined bodies, so ThinLTO's back end would skip them all");
  }
  OutputSection summary = SummarySection(statistics.summary, traits);
  AFDO_ASSIGN_OR_RETURN(
      OutputSection names,
      NamesSection(tables, traits, options.hash_names, options.jobs));
  if (raw) {
    AFDO_RETURN_IF_ERROR(
        WriteRaw(profile, tables, summary, names, options.jobs, sink));
  } else {
    // The order in which LLVM must read them.
    std::vector<OutputSection> sections;
    sections.push_back(std::move(summary));
    sections.push_back(std::move(names));
    sections.push_back(ContextsSection(tables));
    for (const Part part :
         options.split_layout
             ? std::vector{Part::kWithInlining, Part::kWithoutInlining}
             : std::vector{Part::kAll}) {
      AddFunctionSections(profile, tables, part, options.jobs, sections);
    }
    sections.push_back(SymbolListSection(traits));
    sections.push_back(MetadataSection(profile, tables));
    AFDO_RETURN_IF_ERROR(WriteSections(std::move(sections), options, sink));
  }
  return WriteReport{.saturated = statistics.saturated};
}

}  // namespace afdo::llvm
