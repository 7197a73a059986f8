#include "afdo/formats/llvm/binary_bodies.h"

#include <tuple>

#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/record_appender.h"
#include "gcov_model/canonicalize.h"

namespace afdo::llvm {
namespace {

constexpr auto kReadNothing = [](Cursor&, RecordAppender&, uint32_t) {};

[[gnu::always_inline]] inline char* PutLocation(char* at, Location location) {
  return PutVarint(PutVarint(at, LineOf(location)), DiscriminatorOf(location));
}

}  // namespace

template <typename ReadStart, typename ReadEnd>
void BodyDecoder::ReadTree(Cursor& cursor, bool nested, Function& function,
                           ReadStart read_start, ReadEnd read_end) {
  Cursor in = cursor;
  RecordAppender records(function.records);
  open_.clear();
  for (uint32_t body = 0;;) {
    read_start(in, records, body);
    if (const uint32_t callsites = nested ? in.Number32() : 0) {
      open_.push_back({body, callsites});
    } else {
      read_end(in, records, body);
      for (; !open_.empty() && open_.back().callsites == 0; open_.pop_back())
        read_end(in, records, open_.back().index);
    }
    if (open_.empty() || !in.ok()) break;
    --open_.back().callsites;
    const Location location = in.CallLocation();
    body = records.Add(
        Record::Body(open_.back().index, location, in.Entry(names_)));
  }
  records.Finish();
  cursor = in;
}

Count BodyDecoder::ReadCounts(Cursor& cursor, Function& function) {
  Count samples = 0;
  const auto read_positions =
      [names = names_, &samples](Cursor& in, RecordAppender& records,
                                 uint32_t body) __attribute__((always_inline)) {
        records[body].count = in.Number();
        for (size_t left = in.Number(); left != 0 && in.ok(); --left) {
          const uint32_t line = in.NumberBelow(kMaxLineOffset + 1,
                                               "a line offset is above 65535");
          const Location location = MakeLocation(line, in.Number32());
          const Count count = in.Number();
          samples += count;
          const uint32_t position =
              records.Add(Record::Position(body, location, count));
          for (size_t targets = in.Number(); targets != 0 && in.ok();
               --targets) {
            const SymbolId callee = in.Entry(names);
            records.Add(Record::Target(position, callee, in.Number()));
          }
        }
      };
  const auto read_vtables = [&](Cursor& in, RecordAppender& records,
                                uint32_t body) {
    for (size_t left = in.Number(); left != 0 && in.ok(); --left) {
      const Location location = in.CallLocation();
      for (size_t tables = in.Number(); tables != 0 && in.ok(); --tables) {
        const SymbolId table = in.Entry(names_);
        records.Add(Record::Vtable(body, location, table, in.Number()));
      }
    }
  };
  if (vtables_) {
    ReadTree(cursor, true, function, read_positions, read_vtables);
  } else {
    ReadTree(cursor, true, function, read_positions, kReadNothing);
  }
  return samples;
}

void BodyDecoder::ReadMetadata(Cursor& cursor, MetadataFields fields,
                               Function& function) {
  ReadTree(
      cursor, fields.inlined_bodies, function,
      [&](Cursor& in, RecordAppender& records, uint32_t body) {
        function.extras.resize(records.size());
        BodyExtras& extras = function.extras[body];
        if (fields.checksums) extras.checksum = in.Number();
        if (fields.attributes) extras.attributes = in.Number32();
      },
      kReadNothing);
}

void BodyEncoder::CountChildren(const Function& function) {
  children_.assign(function.records.size(), {0, 0});
  for (size_t i = 1; i < children_.size(); ++i) {
    const Record& record = function.records[i];
    children_[record.parent].bodies += record.is_body();
    children_[record.parent].leaves += record.kind() < RecordKind::kBody;
  }
}

std::pair<char*, size_t> BodyEncoder::PutEnds(const Function& function,
                                              uint32_t body, size_t next,
                                              char* at) const {
  const RawVector<Record>& records = function.records;
  const auto belongs = [&](size_t i) {
    return i < records.size() && records[i].parent == body;
  };
  for (; !belongs(next) || records[next].is_vtable();
       body = records[body].parent) {
    size_t locations = 0;
    for (size_t i = next; belongs(i); i += VtablesAt(function, i).size())
      ++locations;
    at = PutVarint(at, locations);
    while (belongs(next)) {
      const absl::Span<const Record> tables = VtablesAt(function, next);
      at = PutVarint(PutLocation(at, tables[0].location), tables.size());
      for (const Record& table : tables)
        at = PutVarint(PutVarint(at, indices_[table.symbol()]), table.count);
      next += tables.size();
    }
    if (body == 0) break;
  }
  return {at, next};
}

void BodyEncoder::PutCounts(const Function& function, std::string& out) {
  constexpr size_t kMostPerRecord = 4 * kMaxVarintSize;
  CountChildren(function);
  const size_t size = function.records.size();
  const Record* const records = function.records.data();
  const Children* const children = children_.data();
  const uint32_t* const indices = indices_.data();
  bytes_.resize(size * kMostPerRecord);
  char* at = PutVarint(bytes_.data(), records[0].count);
  at = PutVarint(at, children[0].leaves);
  uint32_t body = 0;
  for (size_t i = 1;; ++i) {
    for (; i < size && records[i].kind() < RecordKind::kBody; ++i) {
      const Record record = records[i];
      if (record.is_target()) {
        at = PutVarint(PutVarint(at, indices[record.symbol()]), record.count);
        continue;
      }
      at = PutLocation(at, record.location);
      at = PutVarint(PutVarint(at, record.count), children[i].leaves);
    }
    at = PutVarint(at, children[body].bodies);
    if (vtables_) std::tie(at, i) = PutEnds(function, body, i, at);
    if (i == size) break;
    body = i;
    const Record record = records[i];
    at = PutVarint(PutLocation(at, record.location), indices[record.symbol()]);
    at = PutVarint(PutVarint(at, record.count), children[i].leaves);
  }
  out.append(bytes_.data(), at - bytes_.data());
}

void BodyEncoder::PutMetadata(const Function& function, MetadataFields fields,
                              std::string& out) {
  CountChildren(function);
  for (size_t i = 0; i < function.records.size(); ++i) {
    const Record& record = function.records[i];
    if (!record.is_body()) continue;
    if (i != 0) {
      AppendVarints(out,
                    {LineOf(record.location), DiscriminatorOf(record.location),
                     indices_[record.symbol()]});
    }
    const BodyExtras extras =
        function.extras.empty() ? BodyExtras() : function.extras[i];
    if (fields.checksums) AppendVarints(out, {extras.checksum});
    if (fields.attributes) AppendVarints(out, {extras.attributes});
    if (!fields.inlined_bodies) return;
    AppendVarints(out, {children_[i].bodies});
  }
}

}  // namespace afdo::llvm
