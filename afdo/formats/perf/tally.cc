#include "afdo/formats/perf/tally.h"

#include <algorithm>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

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

void AddHits(Hits from, Hits& to) {
  if (to.empty()) return std::swap(from, to);
  for (const auto& [place, more] : from.addresses)
    to.addresses[place].Add(more);
  for (const auto& [place, more] : from.ranges) to.ranges[place] += more;
  for (const auto& [place, more] : from.branches) to.branches[place] += more;
}

}  // namespace

uint32_t Tally::BinaryOf(Mode mode, absl::string_view path,
                         absl::string_view build_id, uint64_t inode) {
  RecordedBinary binary = {std::string(path), TrimBuildId(build_id)};
  const bool is_kernel =
      mode == Mode::kKernel && absl::ConsumePrefix(&path, kKernelName);
  if (is_kernel) {
    binary.path = std::string(kKernelName);
    binary.anchor = path.empty() ? "_text" : std::string(path);
  }
  const auto [found, is_new] = numbers_.try_emplace(
      {binary.path, binary.build_id, inode}, binaries_.size());
  if (is_new) {
    // Code that is made at run time may have any number of addresses.
    has_file_.push_back(is_kernel || (absl::StartsWith(path, "/") &&
                                      !absl::StartsWith(path, "//anon")));
    binaries_.push_back(std::move(binary));
  }
  return found->second;
}

void Tally::AddBuildId(Mode mode, absl::string_view path,
                       absl::string_view build_id) {
  // perf names the kernel by its file, if it found one.
  const bool is_kernel = mode == Mode::kKernel &&
                         !absl::StartsWith(path, "[") &&
                         !absl::StrContains(path, ".ko");
  build_ids_.emplace(is_kernel ? kKernelName : path, TrimBuildId(build_id));
}

AddressSpace& Tally::SpaceOf(uint32_t process) {
  if (last_process_.second == nullptr || last_process_.first != process)
    last_process_ = {process, &processes_[process]};
  return *last_process_.second;
}

Tally::Counts& Tally::CountsOf(uint32_t binary, uint16_t event) {
  const std::pair key(binary, event);
  if (last_counts_.second == nullptr || last_counts_.first != key)
    last_counts_ = {key, &counts_[key]};
  return *last_counts_.second;
}

void Tally::Apply(const Change& change) {
  if (change.sort == Change::kMap && change.mode == Mode::kKernel)
    return kernel_.Map(change.mapping);
  AddressSpace& space = SpaceOf(change.process);
  if (change.sort == Change::kMap) {
    binaries_[change.mapping.binary].is_command |= space.empty();
    space.Map(change.mapping);
  } else {
    space =
        change.sort == Change::kFork ? SpaceOf(change.parent) : AddressSpace();
  }
}

Tally::Place Tally::Locate(AddressSpace& space, uint64_t address) {
  const Mapping* const mapping = space.Find(address);
  if (mapping == nullptr) return {kNoBinary};
  return {mapping->binary, address - mapping->bias};
}

void Tally::Add(const Sample& sample, absl::Span<const AddressPair> branches) {
  if (sample.mode == Mode::kOther) return;
  if (!branches.empty()) AddBranches(sample, branches);
  const Place place =
      Locate(sample.mode == Mode::kKernel ? kernel_ : SpaceOf(sample.process),
             sample.address);
  if (place.binary == kNoBinary) return;
  Counts& counts = CountsOf(place.binary, sample.event);
  ++counts.samples;
  if (has_file_[place.binary])
    counts.hits.addresses[place.offset].Add({1, sample.period, sample.time});
}

void Tally::AddBranches(const Sample& sample,
                        absl::Span<const AddressPair> branches) {
  AddressSpace& space = SpaceOf(sample.process);
  const auto locate = [&](uint64_t address) {
    const Place place = Locate(space, address);
    return place.binary != kNoBinary ? place : Locate(kernel_, address);
  };
  Place next_source = {kNoBinary};
  for (const AddressPair& branch :
       branches.subspan(StartsWithRepeat(branches))) {
    const Place target = locate(branch.second);
    const Place source = locate(branch.first);
    const Place last = std::exchange(next_source, source);
    if (target.binary == kNoBinary || !has_file_[target.binary]) continue;
    Hits& hits = CountsOf(target.binary, sample.event).hits;
    ++hits.branches[{
        source.binary == target.binary ? source.offset : kElsewhere,
        target.offset}];
    if (last.binary == target.binary &&
        last.offset - target.offset <= kLongestRange)
      ++hits.ranges[{target.offset, last.offset}];
  }
}

// The table goes by path, and perf makes it from the files that are there at
// the end.
void Tally::AssignBuildIds() {
  std::map<absl::string_view, size_t> files;
  for (const auto& [key, number] : numbers_)
    files[std::get<0>(key)] += std::get<2>(key) != 0;
  for (RecordedBinary& binary : binaries_) {
    if (!binary.build_id.empty()) continue;
    std::set<std::string> ids;
    for (auto [one, end] = build_ids_.equal_range(binary.path); one != end;
         ++one) {
      if (!one->second.empty()) ids.insert(one->second);
    }
    if (ids.size() == 1) binary.build_id = *ids.begin();
    binary.is_ambiguous = ids.size() > 1 || files[binary.path] > 1;
  }
}

std::vector<RecordedBinary> Tally::Finish(const std::vector<bool>& chosen) && {
  AssignBuildIds();
  for (auto& [key, counts] : counts_) {
    if (!chosen[key.second]) continue;
    binaries_[key.first].samples += counts.samples;
    AddHits(std::move(counts.hits), binaries_[key.first].hits);
  }
  std::erase_if(binaries_, [](const RecordedBinary& binary) {
    return binary.samples == 0 && binary.hits.empty();
  });
  return std::move(binaries_);
}

}  // namespace afdo::perf
