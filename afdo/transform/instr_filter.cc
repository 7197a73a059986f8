#include "afdo/transform/instr_filter.h"

#include <algorithm>

#include "afdo/base/parallel.h"

namespace afdo::instr {
namespace {

// Keeps the names of which some record passes the test.
StepReport KeepNames(const char* option, Profile& profile, int jobs,
                     absl::FunctionRef<bool(const Record&)> test) {
  constexpr size_t kBatchSize = 1024;
  std::deque<Record>& records = profile.records;
  StepReport step = {option, {records.size()}, {TotalCount(profile)}};
  std::vector<uint8_t> passes(records.size());
  ForEachSlice(records.size(), kBatchSize, jobs, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) passes[i] = test(records[i]);
  });
  std::vector<uint8_t> keep(profile.names.hashes.size());
  for (size_t i = 0; i < records.size(); ++i)
    keep[records[i].name] |= passes[i];
  std::erase_if(records,
                [&](const Record& record) { return keep[record.name] == 0; });
  step.functions.after = records.size();
  step.samples.after = TotalCount(profile);
  return step;
}

}  // namespace

bool Matches(const NamePatterns& patterns, absl::string_view stored_name) {
  return !patterns.empty() &&
         patterns.Matches(SplitLocalName(stored_name).function, stored_name);
}

bool IsWanted(const ShapeOptions& options, absl::string_view stored_name) {
  return (options.keep_functions.empty() ||
          Matches(options.keep_functions, stored_name)) &&
         !Matches(options.drop_functions, stored_name);
}

std::vector<StepReport> FilterRecords(Profile& profile,
                                      const ShapeOptions& options, bool sparse,
                                      int jobs) {
  std::vector<StepReport> steps;
  const auto filter = [&](const char* option, const NamePatterns& patterns,
                          bool keep_matches) {
    if (patterns.empty()) return;
    steps.push_back(KeepNames(option, profile, jobs, [&](const Record& record) {
      return Matches(patterns, profile.NameOf(record)) == keep_matches;
    }));
  };
  filter("function", options.keep_functions, true);
  filter("no-function", options.drop_functions, false);
  if (sparse) {
    steps.push_back(KeepNames("sparse", profile, 1, [&](const Record& record) {
      return !NeverRan(profile, record);
    }));
  }
  return steps;
}

}  // namespace afdo::instr
