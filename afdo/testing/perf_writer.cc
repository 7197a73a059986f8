#include "afdo/testing/perf_writer.h"

#include <zstd.h>

#include <utility>

namespace afdo {
namespace {

constexpr uint64_t kFirstId = 500;

uint64_t Halves(uint32_t low, uint32_t high) {
  return low | uint64_t{high} << 32;
}

std::string Padded(absl::string_view bytes, size_t size) {
  std::string padded(bytes);
  padded.resize(size);
  return padded;
}

std::string Text(absl::string_view text) {
  return Padded(text, text.size() / 8 * 8 + 8);
}

std::string RecordOf(uint32_t type, uint16_t misc, absl::string_view body) {
  return PerfWriter::Words({Halves(type, misc | (body.size() + 8) << 16)}) +
         std::string(body);
}

std::string Trailer(uint32_t process, uint64_t time) {
  return PerfWriter::Words({Halves(process, process), time, kFirstId});
}

}  // namespace

std::string PerfWriter::Words(std::initializer_list<uint64_t> words) {
  return {reinterpret_cast<const char*>(words.begin()), 8 * words.size()};
}

void PerfWriter::Add(uint32_t type, uint16_t misc, absl::string_view body) {
  records_ += RecordOf(type, misc, body);
}

void PerfWriter::Map(const TestMapping& mapping) {
  const bool has_id = !mapping.build_id.empty();
  Add(PERF_RECORD_MMAP2,
      mapping.mode | (has_id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0),
      Words({Halves(mapping.process, mapping.process), mapping.start,
             mapping.size, mapping.offset}) +
          (has_id ? Words({mapping.build_id.size()}).substr(0, 4) +
                        Padded(mapping.build_id, 20)
                  : Words({1, mapping.inode, 0})) +
          Words({5}) + Text(mapping.path) +
          Trailer(mapping.process, mapping.time));
}

void PerfWriter::Exec(uint32_t process, uint64_t time) {
  Add(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC,
      Words({Halves(process, process)}) + Text("name") +
          Trailer(process, time));
}

void PerfWriter::Fork(uint32_t parent, uint32_t child, uint64_t time) {
  Add(PERF_RECORD_FORK, 0,
      Words({Halves(child, parent), Halves(child, parent), time}) +
          Trailer(parent, time));
}

void PerfWriter::Sample(const TestSample& sample, int times) {
  std::string body = Words({kFirstId + sample.event, sample.address,
                            Halves(sample.process, sample.process + 1000),
                            sample.time, sample.period, 2, 0xbad, 0xbad});
  if (sample.event < events_.size() &&
      events_[sample.event].branch_filter != 0) {
    body += Words({sample.branches.size()});
    uint64_t flags = sample.flags_of_newest_branch;
    for (const auto& [source, target] : sample.branches)
      body += Words({source, target, std::exchange(flags, 0)});
  }
  while (times-- != 0) Add(PERF_RECORD_SAMPLE, sample.mode, body);
}

void PerfWriter::BuildId(absl::string_view path, absl::string_view id,
                         uint16_t mode) {
  build_ids_ +=
      RecordOf(67, mode, "\xff\xff\xff\xff" + Padded(id, 24) + Text(path));
}

void PerfWriter::Compress(size_t piece_size, bool newer_layout) {
  std::string all(ZSTD_compressBound(records_.size()), '\0');
  all.resize(ZSTD_compress(all.data(), all.size(), records_.data(),
                           records_.size(), 1));
  records_.clear();
  for (size_t at = 0; at < all.size(); at += piece_size) {
    const std::string piece = all.substr(at, piece_size);
    Add(newer_layout ? 83 : 81, 0,
        newer_layout ? Words({piece.size()}) + Text(piece) : piece);
  }
}

std::string PerfWriter::Attributes(size_t event) const {
  const TestEvent& own = events_[event];
  perf_event_attr attr = {
      .type = own.type, .size = sizeof attr, .config = own.config};
  attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                     PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
                     PERF_SAMPLE_CALLCHAIN;
  if (own.branch_filter != 0) attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
  attr.branch_sample_type = own.branch_filter;
  attr.sample_id_all = true;
  return {reinterpret_cast<const char*>(&attr), sizeof attr};
}

std::string PerfWriter::Encode(bool finished) const {
  constexpr uint64_t kHeaderSize = 104;
  std::string ids;
  std::string events;
  for (size_t i = 0; i < events_.size(); ++i) {
    events += Attributes(i) + Words({kHeaderSize + ids.size(), 8});
    ids += Words({kFirstId + i});
  }
  const uint64_t data = kHeaderSize + ids.size() + events.size();
  std::string start =
      "PERFILE2" +
      Words({kHeaderSize, sizeof(perf_event_attr) + 16,
             kHeaderSize + ids.size(), events.size(), data,
             finished ? records_.size() : 0, 0, 0,
             /*build IDs and the host's name*/ 0b1100, 0, 0, 0}) +
      ids + events + records_;
  if (!finished) return start;
  const uint64_t tables = start.size() + 32;
  return start +
         Words({tables, build_ids_.size(), tables + build_ids_.size(), 8}) +
         build_ids_ + Words({0});
}

std::string PerfWriter::Pipe() const {
  std::string pipe = "PERFILE2" + Words({16});
  for (size_t i = 0; i < events_.size(); ++i)
    pipe += RecordOf(64, 0, Attributes(i) + Words({kFirstId + i}));
  return pipe + build_ids_ + records_;
}

}  // namespace afdo
