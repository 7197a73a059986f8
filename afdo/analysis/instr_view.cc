#include "afdo/analysis/instr_view.h"

namespace afdo {
namespace {

// An even number. It leaves out the bits that Clang 22 dropped.
uint32_t DiscriminatorFor(const instr::Profile& profile,
                          const instr::Record& record) {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  const uint64_t hash = record.hash << 4 | profile.IsContextSensitive(record);
  return (hash ^ hash >> 32) * kMixer >> 33 << 1;
}

}  // namespace

Profile ViewAsProfile(const instr::Profile& profile) {
  Profile view;
  const auto intern = [&](absl::string_view stored) {
    const auto [file, function] = instr::SplitLocalName(stored);
    return view.symbols.Intern(
        function, file.empty() ? kNoFile : view.symbols.InternFile(file));
  };
  const auto names = instr::NamesByHash(profile);
  view.functions.reserve(profile.records.size());
  for (const instr::Record& record : profile.records) {
    RawVector<Record>& records = view.functions.emplace_back().records;
    const absl::Span<const Count> counters = profile.CountersOf(record);
    records.reserve(1 + counters.size());
    records.push_back(Record::Body(0, 0, intern(profile.NameOf(record))));
    const uint32_t discriminator = DiscriminatorFor(profile, record);
    for (uint32_t i = 0; !record.marked && i < counters.size(); ++i) {
      records.push_back(
          Record::Position(0, MakeLocation(i, discriminator), counters[i]));
    }
    for (uint32_t site = 0; site < record.parts[instr::kCalls].size; ++site) {
      const uint32_t position = records.size();
      records.push_back(
          Record::Position(0, MakeLocation(site, discriminator + 1), 0));
      for (const auto [hash, count] :
           profile.ValuesAt(record, instr::kCalls, site)) {
        records.push_back(Record::Target(
            position, intern(instr::NameOfTarget(names, hash)), count));
      }
    }
  }
  return view;
}

}  // namespace afdo
