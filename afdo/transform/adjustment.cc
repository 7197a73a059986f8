#include "afdo/transform/adjustment.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/printable.h"

namespace afdo {
namespace {

struct Wording {
  absl::string_view subject;
  absl::string_view remedy;
  absl::string_view consequence;
};

constexpr std::array<Wording, 11> kWordings = {{
    {"dotted name", "folded",
     "GCC up to 15 cuts a name at its first dot, and the later of two such "
     "names replaces the earlier"},
    {"name", "rid of a suffix",
     "GCC 16 does not strip this suffix, so these counts go unused"},
    {"inlined clone", "folded",
     "GCC 16 matches an inlined call by its exact name, so the caller loses "
     "these counts"},
    {"symbol", "moved to one file entry for the base name",
     "GCC 16 compares files by base name and uses only the last entry, so this "
     "function can lose its profile"},
    {"symbol", "given the file of the same name",
     "GCC 16 adds a function and its clones only if their files are equal"},
    {"same-named function", "kept apart",
     "GCC 16 gives the counts of all functions of this name to one of them"},
    {"symbol", "joined with a function that has no file",
     "a function of this name with no file overrides those that have one"},
    {"function", "reduced to one count for each line",
     "GCC up to 12 keeps only a line's last discriminator, and misses inlined "
     "calls that have one"},
    {"head count", "raised from 0",
     "GCC 12 scales a function with head count 0 to zero"},
    {"function", "given smaller call target counts",
     "GCC 11 can crash on a large call target count"},
    {"profile", "scaled down",
     "GCC stops promoting calls at counts of about 2^50"},
}};

const Wording& WordingOf(Hazard hazard) {
  return kWordings[static_cast<int>(hazard)];
}

std::string Spell(absl::string_view name, absl::string_view file) {
  return file.empty() ? std::string(name) : absl::StrCat(name, " (", file, ")");
}

}  // namespace

absl::string_view Consequence(Hazard hazard) {
  return WordingOf(hazard).consequence;
}

std::string Describe(const Adjustment& adjustment) {
  std::string text = Spell(adjustment.name, adjustment.file);
  if (!adjustment.new_name.empty()) {
    absl::StrAppend(&text, " -> ",
                    Spell(adjustment.new_name, adjustment.new_file));
  }
  const Wording& wording = WordingOf(adjustment.hazard);
  return absl::StrCat(text, text.empty() ? "" : ": ", wording.subject, " ",
                      wording.remedy);
}

std::string CountByHazard(const std::vector<Adjustment>& adjustments) {
  std::array<size_t, kWordings.size()> counts = {};
  for (const Adjustment& adjustment : adjustments)
    ++counts[static_cast<int>(adjustment.hazard)];
  std::vector<std::string> parts;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    parts.push_back(absl::StrCat(Plural(counts[i], kWordings[i].subject), " ",
                                 kWordings[i].remedy));
  }
  return absl::StrJoin(parts, ", ");
}

void SortAdjustments(std::vector<Adjustment>& adjustments) {
  std::ranges::sort(adjustments, {}, [](const Adjustment& adjustment) {
    return std::tie(adjustment.hazard, adjustment.name, adjustment.file);
  });
}

}  // namespace afdo
