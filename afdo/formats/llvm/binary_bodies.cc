#include "afdo/formats/llvm/binary_bodies.h"

#include "afdo/formats/llvm/llvm_layout.h"
#include "afdo/formats/llvm/record_appender.h"

namespace afdo::llvm {

template <typename ReadContents>
void BodyDecoder::ReadTree(Cursor& cursor, bool nested, Function& function,
                           ReadContents read_contents) {
  Cursor in = cursor;
  RecordAppender records(function.records);
  open_.clear();
  for (uint32_t body = 0;;) {
    read_contents(in, records, body);
    if (const uint32_t callsites = nested ? in.Number32() : 0) {
      open_.push_back({body, callsites});
    }
    if (open_.empty() || !in.ok()) break;
    const uint32_t caller = open_.back().index;
    if (--open_.back().callsites == 0) open_.pop_back();
    const Location location = in.CallLocation();
    body = records.Add(Record::Body(caller, location, in.Entry(names_)));
  }
  records.Finish();
  cursor = in;
}

void BodyDecoder::ReadCounts(Cursor& cursor, Function& function) {
  ReadTree(
      cursor, true, function,
      [names = names_](Cursor& in, RecordAppender& records, uint32_t body) {
        records[body].count = in.Number();
        for (size_t left = in.Number(); left != 0 && in.ok(); --left) {
          const uint32_t line = in.NumberBelow(kMaxLineOffset + 1,
                                               "a line offset is above 65535");
          const Location location = MakeLocation(line, in.Number32());
          const uint32_t position =
              records.Add(Record::Position(body, location, in.Number()));
          for (size_t targets = in.Number(); targets != 0 && in.ok();
               --targets) {
            const SymbolId callee = in.Entry(names);
            records.Add(Record::Target(position, callee, in.Number()));
          }
        }
      });
}

void BodyDecoder::ReadMetadata(Cursor& cursor, MetadataFields fields,
                               Function& function) {
  ReadTree(cursor, fields.inlined_bodies, function,
           [&](Cursor& in, RecordAppender& records, uint32_t body) {
             function.extras.resize(records.size());
             BodyExtras& extras = function.extras[body];
             if (fields.checksums) extras.checksum = in.Number();
             if (fields.attributes) extras.attributes = in.Number32();
           });
}

void BodyEncoder::CountChildren(const Function& function) {
  children_.assign(function.records.size(), {0, 0});
  for (size_t i = 1; i < children_.size(); ++i) {
    const Record& record = function.records[i];
    children_[record.parent].bodies += record.is_body();
    children_[record.parent].leaves += !record.is_body();
  }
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
  // A body's number of callsites follows its positions.
  uint32_t callsites = children[0].bodies;
  for (size_t i = 1; i < size; ++i) {
    const Record record = records[i];
    if (record.is_target()) {
      at = PutVarint(PutVarint(at, indices[record.symbol()]), record.count);
      continue;
    }
    if (record.is_body()) {
      at = PutVarint(at, std::exchange(callsites, children[i].bodies));
    }
    at = PutVarint(at, LineOf(record.location));
    at = PutVarint(at, DiscriminatorOf(record.location));
    if (record.is_body()) at = PutVarint(at, indices[record.symbol()]);
    at = PutVarint(PutVarint(at, record.count), children[i].leaves);
  }
  at = PutVarint(at, callsites);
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
