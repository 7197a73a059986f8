#include "afdo/merge/choose_format.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace afdo {

void ChooseFormat(const InputSet& inputs, const std::set<Producer>& producers,
                  MergedProfile& merged) {
  std::vector<Format> formats;
  for (size_t i = 0; i < inputs.sources.size(); ++i) {
    if (inputs.reports[i].used() && !inputs.sources[i].is_recording())
      formats.push_back(*inputs.sources[i].format());
  }
  for (const Producer& producer : producers) {
    const bool is_gcc = producer.compiler == Compiler::kGcc;
    if (is_gcc)
      merged.builders.insert(
          std::clamp(producer.gcc_version, kOldestGcc, kNewestGcc));
    formats.push_back(is_gcc ? *FormatForGcc(*merged.gcc())
                             : Format::kLlvmExtBinary);
  }
  std::optional<Compiler>& compiler = merged.profile.compiler;
  if (!compiler && formats.empty()) return;
  if (!compiler) compiler = CompilerOf(std::ranges::max(formats));
  merged.has_llvm_inputs = !std::ranges::all_of(formats, IsGcov);
  std::erase_if(formats,
                [&](Format format) { return CompilerOf(format) != compiler; });
  const bool newest = formats.empty() ||
                      (compiler == Compiler::kLlvm &&
                       std::ranges::min(formats) != std::ranges::max(formats));
  merged.format = newest ? NewestFormat(*compiler) : std::ranges::max(formats);
  const std::optional<Format> total =
      inputs.total ? inputs.sources[*inputs.total].format() : std::nullopt;
  if (merged.gcc() && compiler == Compiler::kGcc)
    merged.format = FormatForGcc(*merged.gcc());
  if (total && CompilerOf(*total) == compiler) merged.format = total;
}

}  // namespace afdo
