#include "afdo/merge/change_compiler.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "gcov_model/discriminator.h"

namespace afdo {
namespace {

// LLVM ranks bodies by a stored total.
void MakeLlvm(Function& function, CompilerChanges& changes) {
  changes.timestamps += std::exchange(function.timestamp, 0) != 0;
  std::vector<Count> samples;
  SubtreeSamples(function, samples);
  for (size_t i = 0; i < samples.size(); ++i) {
    if (function.records[i].is_body()) function.records[i].count = samples[i];
  }
}

// Clang adds up the back end's copies of a block when it first reads a profile,
// and the same sum is what GCC needs. Only extbinary says that a profile has
// such copies, but no line has that many blocks, and GCC 16 would take the high
// bits for a multiplier.
void MakeGcc(Function& function, CompilerChanges& changes) {
  for (Record& record : function.records) {
    if (record.is_body()) record.count = 0;
    const uint32_t discriminator = DiscriminatorOf(record.location);
    if (discriminator <= kBaseDiscriminatorMask) continue;
    record.location = MakeLocation(LineOf(record.location),
                                   discriminator & kBaseDiscriminatorMask);
    ++changes.flow_sensitive_discriminators;
  }
}

}  // namespace

void CompilerChanges::Add(const CompilerChanges& other) {
  functions += other.functions;
  timestamps += other.timestamps;
  base_discriminators += other.base_discriminators;
  flow_sensitive_discriminators += other.flow_sensitive_discriminators;
}

std::vector<std::string> CompilerChanges::Describe(Compiler compiler) const {
  const bool for_gcc = compiler == Compiler::kGcc;
  std::vector<std::string> sentences;
  if (for_gcc && functions != 0) {
    sentences.emplace_back(
        "gcov cannot hold LLVM's stored totals; GCC will add up each body's "
        "counts instead");
  }
  if (timestamps != 0) {
    sentences.push_back(absl::StrCat("LLVM's formats cannot hold timestamps; ",
                                     "dropped those of ",
                                     Plural(timestamps, "function")));
  }
  if (flow_sensitive_discriminators != 0) {
    sentences.push_back(
        absl::StrCat("gcov cannot hold flow-sensitive discriminators; added ",
                     Plural(flow_sensitive_discriminators, "record"),
                     " to the base discriminator of the same line"));
  }
  if (base_discriminators != 0) {
    sentences.push_back(
        absl::StrCat("kept ", for_gcc ? "Clang" : "GCC", "'s discriminator in ",
                     Plural(base_discriminators, "record"), ", but ",
                     for_gcc ? "GCC" : "Clang",
                     " may number the blocks of a line differently"));
  }
  return sentences;
}

absl::Status ChangeCompiler(Compiler to, const LlvmTraits& traits,
                            Function& function, CompilerChanges& changes) {
  if (traits.probe_based) {
    return absl::FailedPreconditionError(
        "a probe-based profile has no line numbers, so it cannot become gcov");
  }
  if (to == Compiler::kLlvm) {
    MakeLlvm(function, changes);
  } else {
    MakeGcc(function, changes);
  }
  ++changes.functions;
  for (const Record& record : function.records) {
    changes.base_discriminators += DiscriminatorOf(record.location) != 0;
  }
  return absl::OkStatus();
}

}  // namespace afdo
