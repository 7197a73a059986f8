#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/perf/perf_format.h"
#include "afdo/formats/perf/records.h"
#include "afdo/formats/perf/timeline.h"
#include "afdo/io/codecs.h"

namespace afdo {
namespace perf {
namespace {

constexpr absl::string_view kMagic = "PERFILE2";
constexpr absl::string_view kSwappedMagic = "2ELIFREP";
constexpr uint64_t kPipeHeaderSize = 16;
constexpr uint64_t kMostIdBytes = 256 << 20;

struct Section {
  uint64_t end() const { return SaturatingAdd(offset, size); }

  uint64_t offset;
  uint64_t size;
};

struct FileHeader {
  uint64_t magic;
  uint64_t size;
  uint64_t event_size;
  Section events;
  Section data;
  Section unused;
  std::array<uint64_t, 4> features;  // A bit for each.
};

absl::Status TooSmall(const perf_event_header& header) {
  return absl::InvalidArgumentError(
      absl::StrCat("damaged: a record's size is ", header.size));
}

// The records of `perf record -z`. They are one zstd stream, which is cut into
// records of its own at any byte.
class Expander {
 public:
  // The bytes must stay while has_more().
  void Start(absl::string_view compressed) {
    if (decompressor_ == nullptr) decompressor_ = MakeZstdDecompressor();
    buffer_.resize(2 * Input::kPieceSize);
    compressed_ = compressed;
    has_more_ = true;
  }
  bool has_more() const { return has_more_; }

  // Adds at most a buffer's worth of them. Returns how many bytes that was.
  absl::StatusOr<size_t> Step(Records& records) {
    absl::Span<char> room = absl::MakeSpan(buffer_).subspan(held_);
    AFDO_RETURN_IF_ERROR(decompressor_->Step(compressed_, room).status());
    has_more_ = room.empty() || !compressed_.empty();
    absl::string_view rest(buffer_.data(), buffer_.size() - room.size());
    while (rest.size() >= sizeof(perf_event_header)) {
      const auto header = ByteCursor(rest).Read<perf_event_header>();
      if (header.size < sizeof header) return TooSmall(header);
      if (header.size > rest.size()) break;
      AFDO_RETURN_IF_ERROR(records.AddRecord(
          header, rest.substr(sizeof header, header.size - sizeof header)));
      rest.remove_prefix(header.size);
    }
    held_ = rest.size();
    std::memmove(buffer_.data(), rest.data(), held_);
    return rest.data() - buffer_.data();
  }

  bool is_within_record() const { return held_ != 0; }

 private:
  std::unique_ptr<Decompressor> decompressor_;
  RawVector<char> buffer_;
  size_t held_ = 0;
  absl::string_view compressed_;
  bool has_more_ = false;
};

// Finds the parts of a recording.
class Reader {
 public:
  Reader(Input& input, const SampleChoice& choice)
      : input_(input), records_(choice) {}

  absl::StatusOr<Recording> Read() && {
    if (!input_.Fill(kPipeHeaderSize)) return input_.Truncated("the header");
    if (!absl::StartsWith(input_.window(), kMagic))
      return input_.Error(0, "big-endian recordings are not supported");
    if (ByteCursor(input_.window().substr(8)).U64() == kPipeHeaderSize) {
      input_.Skip(kPipeHeaderSize);
      AFDO_RETURN_IF_ERROR(ReadRecords(std::nullopt));
    } else {
      AFDO_RETURN_IF_ERROR(ReadFile());
    }
    AFDO_RETURN_IF_ERROR(input_.Finish());
    absl::StatusOr<Recording> recording = std::move(records_).Finish(
        timeline_.processes().commands(), absl::MakeSpan(tallies_));
    if (!recording.ok())
      return absl::InvalidArgumentError(
          absl::StrCat(input_.name(), ": ", recording.status().message()));
    recording->is_unfinished = is_unfinished_;
    return recording;
  }

 private:
  absl::Status At(uint64_t offset, const absl::Status& cause) const {
    return cause.ok() ? cause : input_.Error(offset, cause.message());
  }

  absl::Status SkipTo(uint64_t offset, absl::string_view what) {
    if (offset < input_.offset())
      return input_.Error(
          input_.offset(),
          absl::StrCat("damaged: ", what, " cannot be at ", offset));
    while (input_.offset() < offset) {
      if (!input_.Fill(1)) return input_.Truncated(what);
      input_.Skip(std::min(input_.window().size(), offset - input_.offset()));
    }
    return absl::OkStatus();
  }

  absl::Status ReadFile() {
    if (!input_.Fill(sizeof(FileHeader))) return input_.Truncated("the header");
    const auto header = ByteCursor(input_.window()).Read<FileHeader>();
    if (header.size != sizeof header || header.data.offset < sizeof header ||
        header.event_size < PERF_ATTR_SIZE_VER0 + sizeof(Section) ||
        header.events.size % header.event_size != 0)
      return input_.Error(8, "the header is damaged");
    AFDO_RETURN_IF_ERROR(ReadEvents(header));
    AFDO_RETURN_IF_ERROR(SkipTo(header.data.offset, "the first record"));
    // perf writes the size last.
    is_unfinished_ = header.data.size == 0;
    if (is_unfinished_) {
      const absl::Status status = ReadRecords(std::nullopt);
      return absl::IsOutOfRange(status) ? absl::OkStatus() : status;
    }
    AFDO_RETURN_IF_ERROR(ReadRecords(header.data.end()));
    return ReadFeatures(header);
  }

  absl::Status ReadEvents(const FileHeader& header) {
    const auto part =
        [&](Section section) -> absl::StatusOr<absl::string_view> {
      if (!input_.Fill(section.end())) return input_.Truncated("the events");
      return input_.window().substr(section.offset, section.size);
    };
    for (uint64_t offset = header.events.offset; offset < header.events.end();
         offset += header.event_size) {
      AFDO_ASSIGN_OR_RETURN(const absl::string_view entry,
                            part({offset, header.event_size}));
      const std::string attributes(entry.data(),
                                   entry.size() - sizeof(Section));
      const auto place =
          ByteCursor(entry.substr(attributes.size())).Read<Section>();
      id_bytes_ = SaturatingAdd(id_bytes_, place.size);
      if (id_bytes_ > kMostIdBytes)
        return input_.Error(offset, "damaged: an event has too many ids");
      AFDO_ASSIGN_OR_RETURN(const absl::string_view ids, part(place));
      AFDO_RETURN_IF_ERROR(At(offset, records_.AddEvent(attributes, ids)));
    }
    return absl::OkStatus();
  }

  // Each thread in turn decodes a batch, and then in turn finds its places.
  // Counting those needs no order.
  absl::Status ReadRecords(std::optional<uint64_t> end) {
    // More would only wait for their turn.
    constexpr int kMostJobs = 4;
    const int jobs = JobsForSize(input_.remaining().value_or(UINT32_MAX),
                                 std::min(kMostJobs, PoolJobs()));
    tallies_.resize(jobs);
    std::mutex decoder_mutex;
    std::mutex timeline_mutex;
    bool has_ended = false;
    absl::Status status;
    ParallelFor(jobs, jobs, [&](size_t, int worker) {
      for (Batch batch;; tallies_[worker].CountNotes()) {
        std::unique_lock decoding(decoder_mutex);
        if (has_ended) return;
        status = records_.Collect(batch, [&] { return ReadSomeRecords(end); });
        has_ended = !status.ok() || !HasMore(end);
        const std::lock_guard ordering(timeline_mutex);
        decoding.unlock();
        timeline_.Add(batch, tallies_[worker]);
      }
    });
    timeline_.Flush(tallies_[0]);
    AFDO_RETURN_IF_ERROR(status);
    return expander_.is_within_record()
               ? input_.Truncated("a compressed record")
               : absl::OkStatus();
  }

  bool HasMore(std::optional<uint64_t> end) {
    return expander_.has_more() ||
           (end ? input_.offset() < *end : input_.Fill(1));
  }

  absl::Status ReadSomeRecords(std::optional<uint64_t> end) {
    constexpr size_t kBatchSize = 256 << 10;
    uint64_t& offset = record_offset_;
    for (size_t size = 0; size < kBatchSize && HasMore(end);) {
      if (expander_.has_more()) {
        const absl::StatusOr<size_t> expanded = expander_.Step(records_);
        AFDO_RETURN_IF_ERROR(At(offset, expanded.status()));
        size += *expanded;
        continue;
      }
      offset = input_.offset();
      if (!input_.Fill(sizeof(perf_event_header)))
        return input_.Truncated("the records");
      const auto header = ByteCursor(input_.window()).Read<perf_event_header>();
      if (header.size < sizeof header) return At(offset, TooSmall(header));
      if (end && header.size > *end - offset)
        return input_.Error(offset, "damaged: a record runs past the last");
      if (!input_.Fill(header.size)) return input_.Truncated("the records");
      const absl::string_view body(input_.window().data() + sizeof header,
                                   header.size - sizeof header);
      input_.Skip(header.size);
      size += header.size;
      AFDO_RETURN_IF_ERROR(At(offset, AddRecord(header, body)));
      if (header.type == kTracingData)
        AFDO_RETURN_IF_ERROR(SkipTo(input_.offset() + ByteCursor(body).U32(),
                                    "the tracing data"));
    }
    return absl::OkStatus();
  }

  absl::Status AddRecord(const perf_event_header& header,
                         absl::string_view body) {
    if (header.type == kCompressed2) {
      ByteCursor in(body);
      body = in.Bytes(in.U64());
      if (!in.ok())
        return absl::InvalidArgumentError("a compressed record is too short");
    } else if (header.type != kCompressed) {
      return records_.AddRecord(header, body);
    }
    expander_.Start(body);
    return absl::OkStatus();
  }

  absl::Status ReadFeatures(const FileHeader& header) {
    constexpr absl::string_view kWhat = "a table after the records";
    std::vector<std::tuple<uint64_t, uint64_t, uint64_t>> features;
    for (uint64_t bit = 0; bit < 64 * header.features.size(); ++bit) {
      if ((header.features[bit / 64] >> bit % 64 & 1) == 0) continue;
      if (!input_.Fill(sizeof(Section))) return input_.Truncated(kWhat);
      const auto section = ByteCursor(input_.window()).Read<Section>();
      input_.Skip(sizeof section);
      features.emplace_back(section.offset, section.size, bit);
    }
    std::ranges::sort(features);
    for (const auto& [offset, size, feature] : features) {
      AFDO_RETURN_IF_ERROR(SkipTo(offset, kWhat));
      if (feature == kBuildIds || feature == kEventNames ||
          feature == kDirectory) {
        if (!input_.Fill(size)) return input_.Truncated(kWhat);
        AFDO_RETURN_IF_ERROR(
            At(offset,
               records_.AddFeature(feature, input_.window().substr(0, size))));
      }
      AFDO_RETURN_IF_ERROR(SkipTo(SaturatingAdd(offset, size), kWhat));
    }
    return absl::OkStatus();
  }

  Input& input_;
  Records records_;
  Expander expander_;
  uint64_t record_offset_ = 0;
  uint64_t id_bytes_ = 0;
  bool is_unfinished_ = false;
  // Another thread is at these meanwhile.
  alignas(64) Timeline timeline_;
  std::vector<Tally> tallies_;
};

}  // namespace
}  // namespace perf

bool IsPerfData(absl::string_view start) {
  return absl::StartsWith(start, perf::kMagic) ||
         absl::StartsWith(start, perf::kSwappedMagic);
}

absl::StatusOr<Recording> ReadPerfData(Input& input,
                                       const SampleChoice& choice) {
  return perf::Reader(input, choice).Read();
}

}  // namespace afdo
