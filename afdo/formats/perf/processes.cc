#include "afdo/formats/perf/processes.h"

namespace afdo::perf {
namespace {

// No code runs further without a branch; the stack has a gap there.
constexpr uint64_t kLongestRange = 1 << 20;

// Some Intel processors repeat the newest entry. Only a loop does so rightly.
bool StartsWithRepeat(absl::Span<const AddressPair> branches) {
  constexpr uint64_t kLongestLoop = 4096;
  return branches.size() > 1 && branches[0] == branches[1] &&
         branches[0].first - branches[0].second > kLongestLoop;
}

constexpr uint32_t kNoBinary = UINT32_MAX;

struct Place {
  uint32_t binary = kNoBinary;
  bool has_file = false;
  uint64_t offset = 0;
};

inline Place Locate(AddressSpace& space, uint64_t address) {
  const Mapping* const mapping = space.Find(address);
  if (mapping == nullptr) return {};
  return {mapping->binary, mapping->has_file, address - mapping->bias};
}

}  // namespace

inline AddressSpace& Processes::SpaceOf(uint32_t process) {
  if (last_process_.second == nullptr || last_process_.first != process)
    last_process_ = {process, &spaces_[process]};
  return *last_process_.second;
}

void Processes::Apply(const Change& change) {
  if (change.sort == Change::kMap && change.mode == Mode::kKernel)
    return kernel_.Map(change.mapping);
  AddressSpace& space = SpaceOf(change.process);
  if (change.sort == Change::kMap) {
    if (space.empty()) commands_.insert(change.mapping.binary);
    space.Map(change.mapping);
  } else {
    space =
        change.sort == Change::kFork ? SpaceOf(change.parent) : AddressSpace();
  }
}

void Processes::Add(const Sample& sample,
                    absl::Span<const AddressPair> branches, Tally& tally) {
  if (sample.mode == Mode::kOther) return;
  if (!branches.empty()) AddBranches(sample, branches, tally);
  const Place place =
      Locate(sample.mode == Mode::kKernel ? kernel_ : SpaceOf(sample.process),
             sample.address);
  if (place.binary == kNoBinary) return;
  // Code that is made at run time may have any number of addresses.
  tally.AddSample({place.binary, sample.event},
                  place.has_file ? place.offset : kElsewhere, sample.period,
                  sample.time);
}

void Processes::AddBranches(const Sample& sample,
                            absl::Span<const AddressPair> branches,
                            Tally& tally) {
  AddressSpace& space = SpaceOf(sample.process);
  const auto locate = [&](uint64_t address) {
    const Place place = Locate(space, address);
    return place.binary != kNoBinary ? place : Locate(kernel_, address);
  };
  Place next_source;
  for (const AddressPair& branch :
       branches.subspan(StartsWithRepeat(branches))) {
    const Place target = locate(branch.second);
    const Place source = locate(branch.first);
    const Place last = std::exchange(next_source, source);
    if (!target.has_file) continue;
    const bool is_range = last.binary == target.binary &&
                          last.offset - target.offset <= kLongestRange;
    tally.AddBranch({target.binary, sample.event},
                    source.binary == target.binary ? source.offset : kElsewhere,
                    target.offset, is_range ? last.offset : kElsewhere);
  }
}

}  // namespace afdo::perf
