#include "afdo/merge/sampled_sum.h"

#include <algorithm>
#include <atomic>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/merge/remap.h"

namespace afdo {

namespace {

std::shared_ptr<const std::string> SortedList(const NamePool& names) {
  if (names.size() == 0) return nullptr;
  std::vector<absl::string_view> sorted(names.size());
  for (uint32_t id = 0; id < sorted.size(); ++id) sorted[id] = names[id].text;
  std::ranges::sort(sorted);
  auto list = std::make_shared<std::string>();
  for (const absl::string_view name : sorted)
    list->append(name.data(), name.size()).push_back('\0');
  return list;
}

}  // namespace

absl::Status SampledSum::AddFunction(const Term& term, const LlvmTraits& traits,
                                     Function& function, Weight weight,
                                     bool fades) {
  absl::Status status;
  if (options_.compiler && term.compiler &&
      options_.compiler != term.compiler) {
    CompilerChanges changes;
    status = ChangeCompiler(*options_.compiler, traits, function, changes);
    const std::lock_guard lock(changes_mutex_);
    changes_.Add(changes);
  }
  if (status.ok()) status = functions_.Add(function, weight, fades);
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(NameOfInput(std::string(term.name)), ": ",
                                      status.message())};
}

void SampledSum::EndTerm(size_t index, Term term) {
  if (const auto list = std::exchange(term.llvm.symbol_list, nullptr)) {
    std::vector<Name> names;
    for (const absl::string_view name :
         absl::StrSplit(*list, '\0', absl::SkipEmpty()))
      names.push_back({name});
    listed_symbols_.Intern(names, std::vector<uint32_t>(names.size()).data());
  }
  term.llvm.flow_sensitive_discriminators |=
      options_.assume_flow_sensitive && term.compiler == Compiler::kLlvm;
  terms_[index] = std::move(term);
}

absl::Status SampledSum::Add(size_t index, Source& source, Weight weight,
                             bool fades,
                             absl::FunctionRef<void(const Function&)> observe) {
  AFDO_RETURN_IF_ERROR(source.Expect(Kind::kSampled));
  const Compiler compiler = CompilerOf(*source.format());
  const Term term = {source.path(), compiler};
  FileInfo info;
  std::atomic<bool> has_functions = false;
  const auto add = [&](Function& function) {
    has_functions.store(true, std::memory_order_relaxed);
    observe(function);
    return AddFunction(term, info.llvm, function, weight, fades);
  };
  // A change of compiler needs whole functions.
  const bool may_split = options_.compiler.value_or(compiler) == compiler;
  AFDO_RETURN_IF_ERROR(source.ReadFunctions(
      {&into_.symbols, info, add, false, jobs_, may_split}));
  EndTerm(index, {term.name, term.compiler, info.llvm, has_functions});
  return absl::OkStatus();
}

absl::Status SampledSum::Add(size_t index, absl::string_view name,
                             const Profile& profile, Weight weight) {
  const Term term = {name, profile.compiler, profile.llvm,
                     !profile.functions.empty()};
  const std::vector<SymbolId> map = into_.symbols.Import(profile.symbols);
  EndTerm(index, term);
  return TryForEachFunction(profile, jobs_, [&](size_t i, int) {
    Function function = profile.functions[i];
    for (Record& record : function.records) record.MapSymbol(map.data());
    return AddFunction(term, term.llvm, function, weight);
  });
}

absl::StatusOr<std::vector<std::string>> SampledSum::Finish() && {
  std::vector<Function>& old = into_.functions;
  terms_.emplace_back();
  EndTerm(terms_.size() - 1,
          {"the sum so far", into_.compiler, into_.llvm, !old.empty()});
  std::vector<std::string> warnings;
  AFDO_ASSIGN_OR_RETURN(const Term sum,
                        CombineTerms(terms_, options_.compiler, warnings));
  const auto was_added_to = [&](const Function& function) {
    return functions_.Has(function.symbol());
  };
  for (const Function& function : old) {
    if (was_added_to(function))
      AFDO_RETURN_IF_ERROR(functions_.Add(function, Weight()));
  }
  std::erase_if(old, was_added_to);
  std::vector<Function> functions =
      std::move(functions_).Finish(options_.keep_roundings);
  std::ranges::move(old, std::back_inserter(functions));
  into_.functions = std::move(functions);
  into_.compiler = sum.compiler;
  into_.llvm = sum.llvm;
  into_.llvm.symbol_list = SortedList(listed_symbols_);
  if (sum.llvm.hashed_names)
    AFDO_RETURN_IF_ERROR(
        RemapSymbols(into_, NamesOfHashes(into_.symbols), jobs_));
  if (options_.compiler)
    std::ranges::move(changes_.Describe(*options_.compiler),
                      std::back_inserter(warnings));
  return warnings;
}

}  // namespace afdo
