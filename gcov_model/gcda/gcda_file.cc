#include "gcov_model/gcda/gcda_file.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace afdo {

std::string GcdaHeader::GccRelease() const {
  const int tens = Letter(0) < 'A' ? Letter(1) - '0' : 0;
  return absl::StrCat(gcc(), ".", 10 * tens + Letter(2) - '0');
}

std::string GcdaHeader::Compiler() const {
  return from_clang ? absl::StrCat("Clang (as GCC ", GccRelease(), ")")
                    : "GCC " + GccRelease();
}

std::string GcdaHeader::FormatName() const {
  return (from_clang ? "gcda-clang-" : "gcda-") + GccRelease();
}

std::vector<ValueSite> GcdaFile::ValueSitesOf(
    const CounterRecord& record) const {
  const CounterRule rule = CounterKindsOf(header.gcc())[record.index]->rule;
  std::vector<ValueSite> sites;
  for (absl::Span<const Count> rest = CountersOf(record); !rest.empty();)
    rest = DecodeValueSite(rule, rest, sites.emplace_back());
  return sites;
}

uint32_t GcdaFile::ArcsOf(const GcdaFunction& function) const {
  const absl::Span<const CounterRecord> own = RecordsOf(function);
  return !own.empty() && own[0].index == 0 ? own[0].size : 0;
}

uint64_t GcdaFile::FunctionCount() const {
  return std::ranges::count(functions, false, &GcdaFunction::placeholder);
}

WideCount GcdaFile::ArcTotal() const {
  WideCount total = 0;
  for (const CounterRecord& record : records) {
    if (record.index != 0) continue;
    for (const Count count : CountersOf(record)) total += count;
  }
  return total;
}

void GcdaFile::Clear() {
  header = {};
  summaries.clear();
  indexes = 0;
  functions.clear();
  records.clear();
  counters.clear();
}

}  // namespace afdo
