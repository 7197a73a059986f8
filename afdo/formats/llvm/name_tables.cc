#include "afdo/formats/llvm/name_tables.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "gcov_model/llvm_names.h"

namespace afdo::llvm {
namespace {

NameTables MakeContextTables(const Profile& profile) {
  const SymbolTable& symbols = profile.symbols;
  std::vector<std::vector<Frame>> frames;
  std::vector<bool> called(symbols.size());
  absl::flat_hash_map<absl::string_view, uint32_t> index;
  for (const Function& function : profile.functions) {
    frames.push_back(FramesOf(symbols.name(function.symbol())));
    for (const Frame& frame : frames.back()) index[frame.function];
    for (const Record& record : absl::MakeSpan(function.records).subspan(1)) {
      if (!record.is_position()) called[record.symbol()] = true;
    }
  }
  for (SymbolId id = 0; id < called.size(); ++id) {
    if (called[id]) index[symbols.name(id)];
  }

  NameTables tables;
  for (const auto& [name, unused] : index) tables.names.push_back(name);
  std::ranges::sort(tables.names);
  for (uint32_t i = 0; i < tables.names.size(); ++i) index[tables.names[i]] = i;
  tables.name_index.resize(symbols.size());
  for (SymbolId id = 0; id < called.size(); ++id) {
    if (called[id]) tables.name_index[id] = index[symbols.name(id)];
  }

  std::vector<std::pair<std::vector<NameTables::IndexedFrame>, SymbolId>>
      sorted(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Frame& frame : frames[i]) {
      sorted[i].first.push_back({index[frame.function], frame.location});
    }
    sorted[i].second = profile.functions[i].symbol();
  }
  std::ranges::sort(sorted);
  tables.function_index.resize(symbols.size());
  for (auto& [context, symbol] : sorted) {
    tables.function_index[symbol] = tables.contexts.size();
    tables.contexts.push_back(std::move(context));
  }
  return tables;
}

}  // namespace

NameTables MakeNameTables(const Profile& profile) {
  if (profile.llvm.context_sensitive) return MakeContextTables(profile);
  NameTables tables;
  tables.names.reserve(profile.symbols.size());
  for (SymbolId id = 0; id < profile.symbols.size(); ++id) {
    tables.names.push_back(profile.symbols.name(id));
  }
  tables.name_index.resize(tables.names.size());
  std::ranges::iota(tables.name_index, 0);
  tables.function_index = tables.name_index;
  return tables;
}

}  // namespace afdo::llvm
