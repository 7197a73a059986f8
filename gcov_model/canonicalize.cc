#include "gcov_model/canonicalize.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace afdo {
namespace {

// Puts functions' records in canonical order, reusing its buffers. It links
// each record's children in order, and then walks the tree.
class alignas(64) RecordSorter {
 public:
  void Sort(Function& function, const SymbolId* new_symbol) {
    const uint32_t size = function.records.size();
    if (old_.size() < size) {
      old_.resize(size);
      links_.resize(size);
      keys_.resize(size);
    }
    std::fill_n(links_.begin(), size, Links{});
    LinkChildren(function, new_symbol);
    SortCrowds();
    Chain(size);
    Move(function);
    function.roundings.clear();
  }

 private:
  // The kind, the location, the symbol and the record's index, in that order.
  using Key = __uint128_t;
  // Record 0 is no one's child, so it ends a list.
  struct Links {
    uint32_t child;
    uint32_t sibling;
  };

  // Backwards, since children mostly arrive in order and then go in front.
  void LinkChildren(const Function& function, const SymbolId* new_symbol) {
    constexpr int kMostSteps = 32;  // Beyond that, SortCrowds() is faster.
    const Record* const records = function.records.data();
    Record* const old = old_.data();
    Links* const links = links_.data();
    Key* const keys = keys_.data();
    keys[0] = ~Key{0};
    old[0] = records[0];
    old[0].MapSymbol(new_symbol);
    for (uint32_t i = function.records.size() - 1; i > 0; --i) {
      Record record = records[i];
      record.MapSymbol(new_symbol);
      const uint64_t high =
          static_cast<uint64_t>(record.kind()) << 62 | record.location >> 2;
      const uint64_t low =
          record.location << 62 | uint64_t{record.symbol()} << 32 | i;
      const Key key = Key{high} << 64 | low;
      uint32_t* link = &links[record.parent].child;
      uint32_t next = *link;
      for (int steps = 0; keys[next] < key; next = *link) {
        if (++steps == kMostSteps) {
          if (crowds_.empty() || crowds_.back() != record.parent)
            crowds_.push_back(record.parent);
          break;
        }
        link = &links[next].sibling;
      }
      old[i] = record;
      keys[i] = key;
      links[i].sibling = next;
      *link = i;
    }
  }

  void SortCrowds() {
    std::ranges::sort(crowds_);
    crowds_.erase(std::unique(crowds_.begin(), crowds_.end()), crowds_.end());
    for (const uint32_t parent : crowds_) {
      siblings_.clear();
      for (uint32_t i = links_[parent].child; i != 0; i = links_[i].sibling)
        siblings_.push_back(keys_[i]);
      std::sort(siblings_.begin(), siblings_.end());
      uint32_t* link = &links_[parent].child;
      for (const Key key : siblings_) {
        *link = static_cast<uint32_t>(key);
        link = &links_[*link].sibling;
      }
      *link = 0;
    }
    crowds_.clear();
  }

  // Makes `sibling` what follows a record's subtree in preorder, and `child`
  // what follows the record. Masks, since branches would be unpredictable.
  void Chain(uint32_t size) {
    const Record* const old = old_.data();
    Links* const links = links_.data();
    for (uint32_t i = 1; i < size; ++i) {
      const auto [child, sibling] = links[i];
      const uint32_t after =
          sibling | (links[old[i].parent].sibling & -uint32_t{sibling == 0});
      links[i].sibling = after;
      links[i].child = child | (after & -uint32_t{child == 0});
    }
  }

  // Follows the chain, and leaves each record's new place in `sibling`.
  void Move(Function& function) {
    const uint32_t size = function.records.size();
    const Record* const old = old_.data();
    Links* const links = links_.data();
    Record* const records = function.records.data();
    for (uint32_t place = 0, i = 0; place < size; ++place) {
      const uint32_t next = links[i].child;
      links[i].sibling = place;
      records[place] = old[i];
      records[place].parent = links[old[i].parent].sibling;
      i = next;
    }
    const std::vector<BodyExtras> extras = function.extras;
    for (size_t i = 0; i < extras.size(); ++i)
      function.extras[links[i].sibling] = extras[i];
  }

  RawVector<Record> old_;
  RawVector<Links> links_;
  RawVector<Key> keys_;
  RawVector<Key> siblings_;
  std::vector<uint32_t> crowds_;  // Parents whose children are not in order.
};

}  // namespace

void Canonicalize(Profile& profile, int jobs) {
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  std::vector<SymbolId> order;
  profile.llvm.vtables = false;
  for (SymbolId id = 0; id < uses.size(); ++id) {
    if (uses[id] != 0) order.push_back(id);
    profile.llvm.vtables |= (uses[id] & kUsedAsVtable) != 0;
  }
  SortSymbols(profile.symbols, jobs, order);
  std::vector<SymbolId> new_symbol(uses.size());
  for (SymbolId id = 0; id < order.size(); ++id) new_symbol[order[id]] = id;
  profile.symbols.Renumber(order);

  std::vector<RecordSorter> sorters(jobs);
  std::vector<Function*> by_symbol(order.size());
  ForEachFunction(profile, jobs, [&](size_t index, int worker) {
    Function& function = profile.functions[index];
    sorters[worker].Sort(function, new_symbol.data());
    by_symbol[function.symbol()] = &function;
  });

  std::vector<Function> sorted;
  sorted.reserve(profile.functions.size());
  for (Function* function : by_symbol) {
    if (function != nullptr) sorted.push_back(std::move(*function));
  }
  profile.functions = std::move(sorted);
}

absl::Span<const Record> VtablesAt(const Function& function, size_t first) {
  const auto rest = absl::MakeConstSpan(function.records).subspan(first);
  const auto* const end = std::ranges::find_if(rest, [&](const Record& record) {
    return record.parent != rest[0].parent ||
           record.location != rest[0].location;
  });
  return rest.first(end - rest.begin());
}

}  // namespace afdo
