#include "gcov_model/gcda/gcda_file.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace afdo {

std::string GcdaHeader::GccRelease() const {
  return absl::StrCat(gcc(), ".", static_cast<int>(version >> 8 & 0xff) - '0');
}

std::string GcdaHeader::FormatName() const { return "gcda-" + GccRelease(); }

std::vector<ValueSite> GcdaFile::ValueSitesOf(
    const CounterRecord& record) const {
  const CounterRule rule = CounterKindsOf(header.gcc())[record.index]->rule;
  std::vector<ValueSite> sites;
  for (absl::Span<const Count> rest = CountersOf(record); !rest.empty();)
    rest = DecodeValueSite(rule, rest, sites.emplace_back());
  return sites;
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
