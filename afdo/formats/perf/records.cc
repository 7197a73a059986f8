#include "afdo/formats/perf/records.h"

#include <algorithm>
#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"

namespace afdo::perf {
namespace {

constexpr size_t kWord = 8;
constexpr size_t kBuildIdRoom = 20;

Mode ModeOf(uint16_t misc) {
  const int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  return mode == PERF_RECORD_MISC_KERNEL ? Mode::kKernel
         : mode == PERF_RECORD_MISC_USER ? Mode::kUser
                                         : Mode::kOther;
}

// The number of words that those of `fields` take that the event has.
size_t WordsOf(const Event& event, uint64_t fields) {
  return std::popcount(event.attr.sample_type & fields);
}

uint64_t WordFromEnd(absl::string_view body, size_t words) {
  return ByteCursor(absl::ClippedSubstr(body, body.size() - words * kWord))
      .U64();
}

void SkipCounterValues(uint64_t format, ByteCursor& in) {
  constexpr uint64_t kLost = 1 << 4;
  const uint64_t values = (format & PERF_FORMAT_GROUP) != 0 ? in.U64() : 1;
  in.Bytes(std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
                                   PERF_FORMAT_TOTAL_TIME_RUNNING)),
           kWord);
  in.Bytes(values,
           kWord * (1 + std::popcount(format & (PERF_FORMAT_ID | kLost))));
}

absl::Status RefuseTrace(uint32_t sort) {
  constexpr uint32_t kCoreSight = 3;
  constexpr uint32_t kSpe = 4;
  return absl::InvalidArgumentError(absl::StrCat(
      "this holds ",
      sort == kCoreSight ? "a CoreSight"
      : sort == kSpe     ? "an Arm SPE"
      : sort <= 2        ? "an Intel PT or BTS"
                         : "a hardware",
      " trace; turn it into samples first: perf inject --itrace=",
      sort == kSpe ? "i1il" : "i100000il64", " --strip -i FILE -o NEW_FILE"));
}

}  // namespace

absl::Status Records::AddEvent(absl::string_view attributes,
                               absl::string_view ids) {
  if (events_.size() == UINT16_MAX)
    return absl::InvalidArgumentError("more than 65,535 events");
  for (ByteCursor in(ids); in.rest().size() >= kWord;)
    events_by_id_[in.U64()] = events_.size();
  events_.emplace_back(attributes);
  return absl::OkStatus();
}

// What perf makes up itself has the id 0.
const Event* Records::EventOf(uint64_t id) const {
  if (events_.size() == 1 || id == 0) return events_.data();
  const auto found = events_by_id_.find(id);
  return found == events_by_id_.end() ? nullptr : &events_[found->second];
}

absl::Status Records::AddSample(uint16_t misc, ByteCursor& in) {
  if (events_.empty())
    return absl::InvalidArgumentError("a sample comes before any event");
  const Event* found = events_.data();
  if (events_.size() > 1) {
    ByteCursor to_id = in;
    if (!found->Has(PERF_SAMPLE_IDENTIFIER))
      to_id.Bytes(WordsOf(*found, PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                      PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR),
                  kWord);
    found = EventOf(to_id.U64());
  }
  if (found == nullptr)
    return absl::InvalidArgumentError("a sample is of an unknown event");
  Sample& sample = batch_.samples.emplace_back();
  sample.event = found - events_.data();
  sample.mode = ModeOf(misc);
  Event& event = events_[sample.event];
  const auto field = [&](uint64_t name) {
    return event.Has(name) ? in.U64() : 0;
  };
  field(PERF_SAMPLE_IDENTIFIER);
  sample.address = field(PERF_SAMPLE_IP);
  sample.process = static_cast<uint32_t>(field(PERF_SAMPLE_TID));
  sample.time = field(PERF_SAMPLE_TIME);
  for (const uint64_t unused : {PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
                                PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU})
    field(unused);
  sample.period = field(PERF_SAMPLE_PERIOD);
  if (sample.period == 0 && !event.attr.freq)
    sample.period = event.attr.sample_period;
  if (sample.period == 0) sample.period = kDefaultPeriod;
  sample.first_branch = batch_.branches.size();
  if (choice_.use_branch_stacks && event.RecordsEveryBranch())
    ReadBranches(event, in, sample);
  ++event.samples;
  return absl::OkStatus();
}

void Records::ReadBranches(Event& event, ByteCursor& in, Sample& sample) {
  struct Entry {
    uint64_t source, target, flags;
  };
  constexpr int kSpeculationShift = 24;
  constexpr uint64_t kWrongPath = 1;
  if (event.Has(PERF_SAMPLE_READ))
    SkipCounterValues(event.attr.read_format, in);
  if (event.Has(PERF_SAMPLE_CALLCHAIN)) in.Bytes(in.U64(), kWord);
  if (event.Has(PERF_SAMPLE_RAW)) in.Bytes(in.U32());
  const uint64_t count = in.U64();
  if ((event.attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX) != 0)
    in.U64();
  std::vector<AddressPair>& branches = batch_.branches;
  for (ByteCursor entries(in.Bytes(count, sizeof(Entry)));
       !entries.rest().empty();) {
    const Entry entry = entries.Read<Entry>();
    if ((entry.flags >> kSpeculationShift & 3) != kWrongPath)
      branches.emplace_back(entry.source, entry.target);
  }
  sample.branch_count = branches.size() - sample.first_branch;
  event.saw_ranges |=
      sample.branch_count > 1 && branches[sample.first_branch + 1].second != 0;
}

// Its time is among the fields at the end of its record.
void Records::AddChange(Change change, absl::string_view body) {
  const Event* event = events_.empty() ? nullptr : events_.data();
  if (event != nullptr && event->Has(PERF_SAMPLE_IDENTIFIER)) {
    if (const Event* own = EventOf(WordFromEnd(body, 1))) event = own;
  }
  const bool has_time = event != nullptr && event->attr.sample_id_all &&
                        event->Has(PERF_SAMPLE_TIME);
  if (has_time) {
    change.time = WordFromEnd(
        body, WordsOf(*event, PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                  PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                  PERF_SAMPLE_IDENTIFIER));
  }
  batch_.marks.push_back(
      {has_time ? Batch::Mark::kChange : Batch::Mark::kChangeWithoutTime,
       batch_.samples.size(), change});
}

void Records::AddMapping(const perf_event_header& header, ByteCursor& in) {
  const absl::string_view body = in.rest();
  Change change = {.mode = ModeOf(header.misc),
                   .process = static_cast<uint32_t>(in.U64())};
  const uint64_t start = in.U64();
  const uint64_t size = in.U64();
  const uint64_t offset = in.U64();
  absl::string_view build_id;
  uint64_t inode = 0;
  if (header.type == PERF_RECORD_MMAP2) {
    ByteCursor file(in.Bytes(4, kWord));
    if ((header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0) {
      const uint8_t id_size = file.U32();
      build_id = file.Bytes(kBuildIdRoom).substr(0, id_size);
    } else {
      file.U64();  // The device, which each container numbers differently.
      inode = file.U64();
    }
  }
  const absl::string_view path = in.Text();
  if (!in.ok() || change.mode == Mode::kOther ||
      (header.misc & PERF_RECORD_MISC_MMAP_DATA) != 0)
    return;
  // The kernel's offset is where its anchor was.
  change.mapping = {
      start, SaturatingAdd(start, size),
      absl::StartsWith(path, kKernelName) ? offset : start - offset};
  binaries_.Identify(change.mode, path, build_id, inode, change.mapping);
  AddChange(change, body);
}

void Records::AddBuildId(uint16_t misc, ByteCursor& in) {
  constexpr uint16_t kHasSize = 1 << 15;
  in.U32();  // The process.
  const absl::string_view id = in.Bytes(kBuildIdRoom);
  const uint8_t size = in.U32();
  const absl::string_view path = in.Text();
  if (ModeOf(misc) != Mode::kOther)
    binaries_.AddBuildId(ModeOf(misc), path,
                         (misc & kHasSize) != 0 ? id.substr(0, size) : id);
}

void Records::AddEventNames(ByteCursor& in) {
  const uint32_t count = in.U32();
  const uint32_t attributes_size = in.U32();
  for (uint32_t i = 0; i < count && i < events_.size(); ++i) {
    in.Bytes(attributes_size);
    const uint32_t ids = in.U32();
    events_[i].recorded_name =
        std::string(ByteCursor(in.Bytes(in.U32())).Text());
    in.Bytes(ids, kWord);
  }
}

absl::Status Records::AddFeature(uint64_t feature, absl::string_view content) {
  if (feature == kDirectory) {
    return absl::InvalidArgumentError(
        "perf record --threads left the samples in other files; join them "
        "first: perf inject -i DIRECTORY -o - >FILE");
  }
  ByteCursor in(content);
  if (feature == kEventNames) AddEventNames(in);
  while (feature == kBuildIds && !in.rest().empty()) {
    const auto header = in.Read<perf_event_header>();
    ByteCursor entry(in.Bytes(header.size - sizeof header));
    AddBuildId(header.misc, entry);
  }
  return in.ok() ? absl::OkStatus()
                 : absl::InvalidArgumentError(absl::StrCat(
                       "the table of ",
                       feature == kBuildIds ? "build IDs" : "events",
                       " is damaged"));
}

absl::Status Records::AddRecord(const perf_event_header& header,
                                absl::string_view body) {
  ByteCursor in(body);
  switch (header.type) {
    case PERF_RECORD_SAMPLE:
      AFDO_RETURN_IF_ERROR(AddSample(header.misc, in));
      break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      AddMapping(header, in);
      break;
    case PERF_RECORD_COMM:
      if ((header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0)
        AddChange({.sort = Change::kExec, .process = in.U32()}, body);
      break;
    case PERF_RECORD_FORK: {
      const Change fork = {
          .sort = Change::kFork, .process = in.U32(), .parent = in.U32()};
      // Not for a thread, nor for a process that was there before perf.
      if (fork.process != fork.parent &&
          (header.misc & PERF_RECORD_MISC_FORK_EXEC) == 0)
        AddChange(fork, body);
      break;
    }
    case PERF_RECORD_LOST:
      in.U64();
      lost_records_ = SaturatingAdd(lost_records_, in.U64());
      break;
    case PERF_RECORD_LOST_SAMPLES:
      lost_samples_ = SaturatingAdd(lost_samples_, in.U64());
      break;
    case kAttributes: {
      const uint32_t size = ByteCursor(body).U64() >> 32;
      const absl::string_view attributes =
          in.Bytes(std::max<uint32_t>(size, PERF_ATTR_SIZE_VER0));
      AFDO_RETURN_IF_ERROR(AddEvent(attributes, in.rest()));
      break;
    }
    case kBuildId:
      AddBuildId(header.misc, in);
      break;
    case kFeature: {
      const uint64_t feature = in.U64();
      return AddFeature(feature, in.rest());
    }
    case kFinishedRound:
      batch_.marks.push_back({Batch::Mark::kEndOfRound, batch_.samples.size()});
      break;
    case kAuxtraceInfo:
      return RefuseTrace(in.U32());
    default:
      break;
  }
  return in.ok() ? absl::OkStatus()
                 : absl::InvalidArgumentError(absl::StrCat(
                       "a record of type ", header.type, " is too short"));
}

absl::Status Records::Collect(Batch& batch,
                              absl::FunctionRef<absl::Status()> add_records) {
  // The batch keeps its own memory, which its thread has in the cache.
  batch_ = std::move(batch);
  batch_.samples.clear();
  batch_.branches.clear();
  batch_.marks.clear();
  absl::Status status = add_records();
  batch = std::exchange(batch_, {});
  return status;
}

absl::StatusOr<Recording> Records::Finish(const std::set<uint32_t>& commands,
                                          absl::Span<Tally> tallies) && {
  Recording recording;
  AFDO_ASSIGN_OR_RETURN(recording.event, ChooseEvent(events_, choice_.event));
  std::vector<bool> chosen;
  for (const Event& event : events_) {
    chosen.push_back(event.Name() == recording.event);
    if (!chosen.back()) continue;
    recording.samples += event.samples;
    recording.has_branch_stacks |= event.saw_ranges;
  }
  recording.lost_samples = std::max(lost_records_, lost_samples_);
  std::vector<RecordedBinary>& binaries = recording.binaries;
  binaries = std::move(binaries_).Finish();
  for (const uint32_t number : commands) binaries[number].is_command = true;
  for (Tally& tally : tallies) std::move(tally).AddTo(binaries, chosen);
  std::erase_if(binaries, [](const RecordedBinary& binary) {
    return binary.samples == 0 && binary.hits.empty();
  });
  return recording;
}

}  // namespace afdo::perf
