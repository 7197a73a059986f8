#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/profile_sum.h"
#include "afdo/transform/namesakes.h"
#include "afdo/transform/prune.h"
#include "gcov_model/function.h"

namespace afdo {
namespace {

// Cuts a tree above every body whose depth is a multiple of `levels + 1`.
// Leaves out a piece that is marked as a duplicate of a function that `exists`.
std::vector<Function> Cut(Function function, uint32_t levels,
                          const std::vector<bool>& exists) {
  std::vector<uint32_t> depths;
  InlineDepths(function, depths);
  std::vector<Function> pieces;
  if (std::ranges::max(depths) <= levels) {
    pieces.push_back(std::move(function));
    return pieces;
  }
  RawVector<Record>& records = function.records;
  const auto starts_piece = [&](size_t i) {
    return records[i].is_body() && depths[i] % (levels + 1) == 0;
  };
  const std::vector<Count> entries = EstimateEntryCounts(function);

  // A stored total includes what is inlined, so it loses what is cut off.
  std::vector<Count> cut_off(records.size());
  for (size_t i = records.size(); i-- > 0;) {
    Count& above = cut_off[records[i].parent];
    if (i != 0)
      above =
          SaturatingAdd(above, starts_piece(i) ? records[i].count : cut_off[i]);
    records[i].count -= std::min(records[i].count, cut_off[i]);
  }

  struct Place {
    uint32_t piece;
    uint32_t index;
  };
  std::vector<Place> places(records.size());
  for (size_t i = 0; i < records.size(); ++i) {
    Record record = records[i];
    if (starts_piece(i)) {
      places[i].piece = pieces.size();
      pieces.push_back(i == 0
                           ? Function{function.head_count, function.timestamp}
                           : Function{entries[i]});
      record = Record::Body(0, 0, record.symbol(), record.count);
    } else {
      places[i].piece = places[record.parent].piece;
      record.parent = places[record.parent].index;
    }
    Function& piece = pieces[places[i].piece];
    places[i].index = piece.records.size();
    piece.records.push_back(record);
    if (!function.extras.empty()) piece.extras.push_back(function.extras[i]);
  }
  // The call becomes a target of its line. A line that has no count cannot be
  // given one: that would add samples, or with 0 say that it never ran.
  absl::flat_hash_map<std::pair<uint32_t, Location>, uint32_t> positions;
  for (uint32_t i = 1; i < records.size(); ++i) {
    if (records[i].is_position() && depths[i] % (levels + 1) == levels) {
      positions[{records[i].parent, records[i].location}] = i;
    }
  }
  for (size_t i = 1; i < records.size(); ++i) {
    if (!starts_piece(i) || entries[i] == 0) continue;
    const auto found =
        positions.find(std::pair(records[i].parent, records[i].location));
    if (found == positions.end()) continue;
    const Place call = places[found->second];
    pieces[call.piece].records.push_back(
        Record::Target(call.index, records[i].symbol(), entries[i]));
    if (!function.extras.empty()) pieces[call.piece].extras.emplace_back();
  }
  if (function.extras.empty()) return pieces;
  pieces.erase(std::remove_if(pieces.begin() + 1, pieces.end(),
                              [&](const Function& piece) {
                                return piece.extras[0].is_duplicate() &&
                                       exists[piece.symbol()];
                              }),
               pieces.end());
  for (Function& piece : pieces)
    piece.extras[0].attributes &= ~BodyExtras::kDuplicate;
  return pieces;
}

}  // namespace

absl::Status LimitNesting(Profile& profile, uint32_t levels, int jobs) {
  if (levels == 0) AFDO_RETURN_IF_ERROR(JoinContexts(profile, jobs));
  std::vector<bool> exists(profile.symbols.size());
  for (const Function& function : profile.functions)
    exists[function.symbol()] = true;
  if (profile.llvm.probe_based) {
    // Cuts ahead of the sum, since it takes all pieces to tell which add up.
    for (Function& function : std::exchange(profile.functions, {})) {
      std::ranges::move(Cut(std::move(function), levels, exists),
                        std::back_inserter(profile.functions));
    }
    RenameNamesakes(profile.functions, profile.symbols);
  }
  ProfileSum sum(profile.symbols);
  AFDO_RETURN_IF_ERROR(
      TryForEachFunction(profile, jobs, [&](size_t index, int) {
        for (const Function& piece :
             Cut(std::move(profile.functions[index]), levels, exists)) {
          AFDO_RETURN_IF_ERROR(sum.Add(piece, Weight()));
        }
        return absl::OkStatus();
      }));
  profile.functions = std::move(sum).Finish();
  return absl::OkStatus();
}

}  // namespace afdo
