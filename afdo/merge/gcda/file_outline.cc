#include "afdo/merge/gcda/file_outline.h"

#include <algorithm>
#include <tuple>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"

namespace afdo {
namespace {

// The size of a table of 32 varies with the run, and so only sites count.
uint32_t SizeOf(const GcdaFile& file, const CounterRecord& record,
                const CounterKind& kind) {
  if (!kind.has_value_sites()) return record.size;
  if (kind.site_size != 0) return record.size / kind.site_size;
  const absl::Span<const Count> counters = file.CountersOf(record);
  uint32_t sites = 0;
  for (size_t i = 0; i < counters.size(); i += 2 + 2 * counters[i + 1]) ++sites;
  return sites;
}

std::string Hex(uint32_t word) { return absl::StrFormat("%#010x", word); }

absl::string_view OrderName(std::endian order) {
  return order == std::endian::big ? "big-endian" : "little-endian";
}

absl::Status Mismatch(const std::string& name, absl::string_view what,
                      const absl::AlphaNum& found, const std::string& other,
                      const absl::AlphaNum& expected,
                      bool can_be_fitted = true) {
  return absl::FailedPreconditionError(absl::StrCat(
      name, ": ", what, " is ", found, ", but in ", other, " it is ", expected,
      "; they are from different builds",
      can_be_fitted ? "; --for-build DIR adds what fits the build in DIR"
                    : ""));
}

}  // namespace

uint64_t FileOutline::Fingerprint(const GcdaFile& file) {
  const GcdaHeader& header = file.header;
  const CounterKinds kinds = CounterKindsOf(header.gcc());
  uint64_t hash = absl::HashOf(header.version, header.from_clang, header.order,
                               header.build(), file.indexes);
  for (const GcdaFunction& function : file.functions) {
    hash = absl::HashOf(hash, function.ident, function.lineno_checksum,
                        function.cfg_checksum, function.records_end);
  }
  for (const CounterRecord& record : file.records) {
    hash = absl::HashOf(hash, record.index,
                        SizeOf(file, record, *kinds[record.index]));
  }
  return hash;
}

absl::Status FileOutline::CheckFunction(const GcdaFile& file,
                                        const std::string& name,
                                        size_t position) const {
  const GcdaFunction& known = functions_[position];
  const GcdaFunction& found = file.functions[position];
  if (known.placeholder || found.placeholder) return absl::OkStatus();
  const std::string& other = names_[learned_from_[position]];
  const auto differs = [&](absl::string_view what, const absl::AlphaNum& here,
                           const absl::AlphaNum& there) {
    return Mismatch(name, absl::StrCat(what, " of function ", found.ident),
                    here, other, there);
  };
  if (found.ident != known.ident) {
    return Mismatch(name, absl::StrCat("the ident of function #", position + 1),
                    found.ident, other, known.ident);
  }
  if (found.cfg_checksum != known.cfg_checksum) {
    return differs("the control flow checksum", Hex(found.cfg_checksum),
                   Hex(known.cfg_checksum));
  }
  if (found.lineno_checksum != known.lineno_checksum) {
    return differs("the line checksum", Hex(found.lineno_checksum),
                   Hex(known.lineno_checksum));
  }
  constexpr Record kEnd = {kCounterIndexes, 0};
  for (uint32_t i = found.records_begin, j = known.records_begin;
       i < found.records_end || j < known.records_end; ++i, ++j) {
    Record here = kEnd;
    if (i < found.records_end) {
      const CounterRecord& record = file.records[i];
      here = {record.index, SizeOf(file, record, *kinds_[record.index])};
    }
    const Record there = j < known.records_end ? records_[j] : kEnd;
    if (here.index == there.index && here.size == there.size) continue;
    const uint32_t index = std::min(here.index, there.index);
    return differs(
        absl::StrCat("the number of '", kinds_[index]->name, "' counters"),
        here.index == index ? here.size : 0,
        there.index == index ? there.size : 0);
  }
  return absl::OkStatus();
}

absl::Status FileOutline::Check(const GcdaFile& file,
                                const std::string& name) const {
  const GcdaHeader& header = file.header;
  const std::string& first = names_[0];
  if (header.version != header_.version ||
      header.from_clang != header_.from_clang) {
    const auto describe = [](const GcdaHeader& of) {
      return absl::StrCat(of.Compiler(), " (", Hex(of.version), ")");
    };
    return Mismatch(name, "the version", describe(header), first,
                    describe(header_), /*can_be_fitted=*/false);
  }
  if (header.order != header_.order) {
    return Mismatch(name, "the byte order", OrderName(header.order), first,
                    OrderName(header_.order), /*can_be_fitted=*/false);
  }
  // Before the file's checksum, since a function tells the user more.
  for (size_t i = 0; i < std::min(functions_.size(), file.functions.size());
       ++i) {
    AFDO_RETURN_IF_ERROR(CheckFunction(file, name, i));
  }
  if (file.functions.size() != functions_.size()) {
    return Mismatch(name, "the number of functions", file.functions.size(),
                    first, functions_.size());
  }
  if (header.build() != header_.build()) {
    return Mismatch(
        name,
        header.checksum != header_.checksum ? "the checksum" : "the stamp",
        Hex(header.build()), first, Hex(header_.build()));
  }
  if (file.indexes != 0 && indexes_ != 0 && file.indexes != indexes_) {
    return Mismatch(name, "the set of counter kinds", Hex(file.indexes),
                    names_.back(), Hex(indexes_), /*can_be_fitted=*/false);
  }
  return absl::OkStatus();
}

void FileOutline::Clear() {
  indexes_ = 0;
  functions_.clear();
  records_.clear();
  names_.clear();
}

absl::Status FileOutline::Admit(const GcdaFile& file, const std::string& name) {
  if (names_.empty()) {
    header_ = file.header;
    kinds_ = CounterKindsOf(header_.gcc());
    functions_.assign(file.functions.size(), {.placeholder = true});
    learned_from_.resize(file.functions.size());
    names_.push_back(name);
  } else {
    AFDO_RETURN_IF_ERROR(Check(file, name));
  }
  indexes_ |= file.indexes;
  for (size_t i = 0; i < functions_.size(); ++i) {
    if (!functions_[i].placeholder || file.functions[i].placeholder) continue;
    if (names_.back() != name) names_.push_back(name);
    learned_from_[i] = names_.size() - 1;
    functions_[i] = file.functions[i];
    functions_[i].records_begin = records_.size();
    for (const CounterRecord& record : file.RecordsOf(file.functions[i])) {
      records_.push_back(
          {record.index, SizeOf(file, record, *kinds_[record.index])});
    }
    functions_[i].records_end = records_.size();
  }
  return absl::OkStatus();
}

}  // namespace afdo
