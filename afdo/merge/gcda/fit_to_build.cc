#include "afdo/merge/gcda/fit_to_build.h"

#include "gcov_model/gcda/function_match.h"

namespace afdo {
namespace {

// A placeholder of the build tells nothing of its function, so only the very
// same object can fill it.
bool Fits(const ObjectNotes& from, size_t index, const ObjectNotes& to,
          uint32_t match) {
  if (match == kNoFunction) return false;
  return to.functions[match].placeholder
             ? from.header.build() == to.header.build()
             : HasSameFlow(from.functions[index], to.functions[match]);
}

void RenameCallTargets(const IdentMap& idents, GcdaFile& file) {
  const CounterKinds kinds = CounterKindsOf(file.header.gcc());
  for (CounterRecord& record : file.records) {
    const CounterKind& kind = *kinds[record.index];
    if (!kind.has_call_targets()) continue;
    std::vector<ValueSite> sites = file.ValueSitesOf(record);
    record.begin = file.counters.size();
    for (ValueSite& site : sites) {
      for (ValueCount& target : site.values) {
        const auto renamed = idents.find(target.value);
        if (renamed != idents.end()) target.value = renamed->second;
      }
      EncodeValueSite(kind.rule, site, file.counters);
    }
    record.size = file.counters.size() - record.begin;
  }
}

}  // namespace

std::vector<uint32_t> CompareObjects(const ObjectNotes& from,
                                     const ObjectNotes& to, IdentMap& idents) {
  const std::vector<uint32_t> matches = MatchFunctions(from, to);
  std::vector<uint32_t> unfit;
  for (uint32_t i = 0; i < matches.size(); ++i) {
    if (from.functions[i].placeholder) continue;
    if (!Fits(from, i, to, matches[i])) unfit.push_back(i);
    if (matches[i] == kNoFunction) continue;
    const FunctionNotes& match = to.functions[matches[i]];
    if (!match.placeholder && match.ident != from.functions[i].ident)
      idents.emplace(from.functions[i].ident, match.ident);
  }
  return unfit;
}

void FitToBuild(const ObjectNotes& object, const IdentMap& idents,
                GcdaFile& file) {
  const ObjectNotes own = NotesOf(file);
  const std::vector<uint32_t> matches = MatchFunctions(own, object);
  std::vector<uint32_t> origins(object.functions.size(), kNoFunction);
  for (uint32_t i = 0; i < matches.size(); ++i) {
    if (Fits(own, i, object, matches[i])) origins[matches[i]] = i;
  }
  RawVector<GcdaFunction> functions;
  RawVector<CounterRecord> records;
  for (size_t i = 0; i < origins.size(); ++i) {
    const auto first = static_cast<uint32_t>(records.size());
    const bool has_counts = origins[i] != kNoFunction;
    const FunctionNotes& notes = object.functions[i].placeholder && has_counts
                                     ? own.functions[origins[i]]
                                     : object.functions[i];
    if (has_counts) {
      const auto kept = file.RecordsOf(file.functions[origins[i]]);
      records.insert(records.end(), kept.begin(), kept.end());
    } else if (!file.header.from_clang) {
      functions.push_back({true, 0, 0, 0, first, first});
      continue;
    } else if (notes.counted_arcs != 0) {
      // Clang's runtime knows no placeholders.
      records.push_back(
          {0, notes.counted_arcs, static_cast<uint32_t>(file.counters.size())});
      file.counters.insert(file.counters.end(), notes.counted_arcs, 0);
    }
    functions.push_back({false, notes.ident, notes.lineno_checksum,
                         notes.cfg_checksum, first,
                         static_cast<uint32_t>(records.size())});
  }
  file.functions = std::move(functions);
  file.records = std::move(records);
  if (file.header.from_clang) file.indexes = 1;
  file.header.stamp = object.header.stamp;
  file.header.checksum = object.header.checksum;
  if (!idents.empty()) RenameCallTargets(idents, file);
}

}  // namespace afdo
