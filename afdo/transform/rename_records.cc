#include "afdo/transform/rename_records.h"

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/transform/instr_filter.h"

namespace afdo::instr {
namespace {

using HashMap = absl::flat_hash_map<uint64_t, uint64_t>;

// What `record` of `profile` holds, at the places that `placed` has.
std::vector<Cell> CellsOf(const Profile& profile, const Record& record,
                          const Record& placed, const HashMap& new_hashes) {
  std::vector<Cell> cells;
  const auto add = [&](Part part, uint32_t index, Count count, uint64_t value) {
    cells.push_back(
        {placed.parts[part].first + index, part, record.marked, count, value});
  };
  for (uint32_t i = 0; i < record.parts[kCounters].size; ++i)
    add(kCounters, i, profile.CountersOf(record)[i], 0);
  for (uint32_t i = 0; i < record.parts[kBitmap].size; ++i)
    add(kBitmap, i, profile.BitmapOf(record)[i], 0);
  for (const Part part : kValueParts) {
    for (uint32_t site = 0; site < record.parts[part].size; ++site) {
      for (const auto [value, count] : profile.ValuesAt(record, part, site)) {
        const auto known = new_hashes.find(value);
        add(part, site, count,
            part == kSizes || known == new_hashes.end() ? value
                                                        : known->second);
      }
    }
  }
  return cells;
}

// Returns whether any name changed.
absl::StatusOr<bool> Rebuild(Merged& merged, const ShapeOptions& options) {
  const Profile& old = *merged.profile;
  auto renamed = std::make_unique<Profile>();
  std::vector<uint32_t> ids(old.names.hashes.size());
  HashMap new_hashes;
  for (uint32_t id = 0; id < ids.size(); ++id) {
    const absl::string_view was = old.names.pool[id].text;
    const std::string name = NewName(options, was);
    if (SplitLocalName(name).function.empty() && name != was)
      return NothingLeftOf(was);
    renamed->names.pool.Intern({{name}}, &ids[id]);
    if (name != was) new_hashes[old.names.hashes[id]] = Md5OfName(name);
    if (ids[id] == renamed->names.hashes.size())
      renamed->names.hashes.push_back(Md5OfName(name));
  }
  if (new_hashes.empty()) return false;
  Sum sum(*renamed, {"a function that now has that name"});
  for (const Record* record : SortedRecords(old)) {
    Record placed = *record;
    placed.name = ids[record->name];
    AFDO_RETURN_IF_ERROR(sum.Place(0, {&placed, 1}));
    sum.Add(CellsOf(old, *record, placed, new_hashes), Weight(), false);
  }
  AFDO_ASSIGN_OR_RETURN(const Losses losses,
                        std::move(sum).Finish([&](absl::string_view name) {
                          return IsWanted(options, name);
                        }));
  merged.losses.saturated |= losses.saturated;
  merged.losses.cut_sites += losses.cut_sites;
  renamed->flags = old.flags;
  renamed->origin = old.origin;
  renamed->binary_ids = old.binary_ids;
  for (const uint32_t id : old.vtables) renamed->vtables.insert(ids[id]);
  merged.profile = std::move(renamed);
  return true;
}

}  // namespace

std::string NewName(const ShapeOptions& options,
                    absl::string_view stored_name) {
  const absl::string_view function = SplitLocalName(stored_name).function;
  return absl::StrCat(
      stored_name.substr(0, stored_name.size() - function.size()),
      options.rename_rules.Apply(Renamed(options.renames, function)));
}

absl::Status RenameRecords(Merged& merged, const ShapeOptions& options,
                           ShapeReport& report) {
  if (options.renames.empty() && options.rename_rules.empty())
    return absl::OkStatus();
  StepReport step = {options.renames.empty() ? "rename" : "rename-file",
                     {merged.profile->records.size()},
                     {TotalCount(*merged.profile)}};
  AFDO_ASSIGN_OR_RETURN(const bool changed, Rebuild(merged, options));
  if (!changed) report.warnings.push_back(ChangesNoName(step.name));
  step.functions.after = merged.profile->records.size();
  step.samples.after = TotalCount(*merged.profile);
  report.steps.push_back(step);
  return absl::OkStatus();
}

}  // namespace afdo::instr
