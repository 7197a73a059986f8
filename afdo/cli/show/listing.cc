#include "afdo/cli/show/listing.h"

#include <algorithm>

#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

// One thread's way through a batch. Long names can make a batch's text any
// size, so it pauses whenever its buffer is full.
struct alignas(64) Cursor {
  Batch rest;
  uint32_t record = 0;
  std::vector<uint32_t> depths;
  std::vector<Count> samples;
  std::string text;
};

}  // namespace

absl::StatusOr<Listing> Listing::Select(const Subject& subject, Spell spell) {
  const ShowFlags& flags = subject.flags;
  const Profile& profile = subject.loaded.profile;
  Listing listing(subject);
  listing.selected_.assign(profile.functions.size(), flags.all);
  std::vector<uint8_t> needed(profile.symbols.size(), flags.all);
  if (!flags.all) {
    std::vector<uint8_t> matches(needed.size());
    ForEachSymbol(profile.symbols, flags.jobs, [&](SymbolId id, int) {
      matches[id] = flags.functions.Matches(profile.symbols.name(id));
    });
    for (size_t i = 0; i < profile.functions.size(); ++i) {
      const RawVector<Record>& records = profile.functions[i].records;
      listing.selected_[i] =
          std::ranges::any_of(records, [&](const Record& record) {
            return record.is_body() && matches[record.symbol()];
          });
      if (!listing.selected_[i]) continue;
      for (const Record& record : records) needed[record.symbol()] = true;
    }
    if (!std::ranges::contains(listing.selected_, 1))
      return absl::NotFoundError(subject.loaded.path +
                                 ": no function matches --function");
  }
  listing.spellings_.resize(needed.size());
  ForEachSymbol(profile.symbols, flags.jobs, [&](SymbolId id, int) {
    if (needed[id]) listing.spellings_[id] = spell(id);
  });
  return listing;
}

absl::Status Listing::Print(PrintRecord print) const {
  constexpr size_t kFull = 8 << 20;
  const Profile& profile = subject_.loaded.profile;
  const size_t first = std::ranges::find(selected_, 1) - selected_.begin();
  const auto advance = [&](Cursor& at) {
    for (; at.rest.begin < at.rest.end; ++at.rest.begin, at.record = 0) {
      if (!selected_[at.rest.begin]) continue;
      const Function& function = profile.functions[at.rest.begin];
      if (at.record == 0) {
        InlineDepths(function, at.depths);
        SubtreeSamples(function, at.samples);
      }
      for (uint32_t& i = at.record; i < function.records.size(); ++i) {
        if (at.text.size() >= kFull) return;
        print({function, i, at.depths[i], at.samples[i],
               i == 0 && at.rest.begin == first},
              at.text);
      }
    }
  };
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  std::vector<Cursor> cursors(subject_.flags.jobs);
  return ParallelPipeline(
      batches.size(), subject_.flags.jobs,
      [&](size_t index, int worker) {
        cursors[worker].rest = batches[index];
        advance(cursors[worker]);
        return absl::OkStatus();
      },
      [&](size_t, int worker) {
        for (Cursor& at = cursors[worker]; !at.text.empty(); advance(at)) {
          AFDO_RETURN_IF_ERROR(WriteStandardOutput(at.text));
          at.text.clear();
        }
        return absl::OkStatus();
      });
}

}  // namespace afdo
