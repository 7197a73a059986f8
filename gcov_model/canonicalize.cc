#include "gcov_model/canonicalize.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

namespace afdo {
namespace {

// Puts functions' records in canonical order, in place. It links each record's
// children in order, and then walks the tree.
class alignas(64) RecordSorter {
 public:
  void Sort(Function& function, const SymbolId* new_symbol) {
    records_ = function.records.data();
    const uint32_t size = function.records.size();
    links_.clear();
    links_.resize(size);
    std::fill_n(links_.begin(), size, Links{});
    // While lists are linked, it ends each, and must come after any record.
    Record root =
        std::exchange(records_[0], Record::Vtable(0, ~Location{0}, ~0U, 0));
    for (uint32_t end = size; end > 1;) {
      const uint32_t begin = end - std::min(end - 1, kWindow);
      LinkChildren(begin, end, new_symbol);
      end = begin;
    }
    root.MapSymbol(new_symbol);
    records_[0] = root;
    SortCrowds();
    Chain(size);
    FindPlaces(size);

    const std::vector<BodyExtras> extras = function.extras;
    for (size_t i = 0; i < extras.size(); ++i)
      function.extras[links_[i].sibling] = extras[i];
    function.roundings.clear();
    Move(size);
  }

 private:
  static constexpr uint32_t kWindow = 2048;
  static constexpr uint32_t kBlock = 8192;

  // The kind, the location, the symbol and `index`, in that order.
  using Key = __uint128_t;
  static Key KeyOf(const Record& record, uint32_t index = 0) {
    const uint64_t high =
        static_cast<uint64_t>(record.kind()) << 62 | record.location >> 2;
    const uint64_t low =
        record.location << 62 | uint64_t{record.symbol()} << 32 | index;
    return Key{high} << 64 | low;
  }

  // Record 0 is no one's child, so it ends a list.
  struct Links {
    uint32_t child;
    uint32_t sibling;
  };

  // A counting sort by kind and line.
  void OrderRoughly(uint32_t begin, uint32_t end, const SymbolId* new_symbol) {
    constexpr uint32_t kLines = 128;
    std::array<uint16_t, 2 * kLines> starts = {};
    Record* const records = records_ + begin;
    for (uint32_t i = 0; i < end - begin; ++i) {
      Record& record = records[i];
      record.MapSymbol(new_symbol);
      const uint16_t digit = kLines * (record.kind() >= RecordKind::kBody) +
                             std::min(LineOf(record.location), kLines - 1);
      digits_[i] = digit;
      ++starts[digit];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(),
                        uint16_t{0});
    for (uint32_t i = 0; i < end - begin; ++i)
      order_[starts[digits_[i]]++] = begin + i;
  }

  // The greatest first, so that nearly all go in front, as predicted.
  void LinkChildren(uint32_t begin, uint32_t end, const SymbolId* new_symbol) {
    constexpr int kMostSteps = 32;  // Beyond that, SortCrowds() is faster.
    OrderRoughly(begin, end, new_symbol);
    const Record* const records = records_;
    Links* const links = links_.data();
    for (uint32_t left = end - begin; left-- > 0;) {
      const uint32_t i = order_[left];
      const uint32_t parent = records[i].parent;
      const Key key = KeyOf(records[i]);
      uint32_t* link = &links[parent].child;
      uint32_t next = *link;
      for (int steps = 0; KeyOf(records[next]) < key; next = *link) {
        if (++steps == kMostSteps) {
          if (crowds_.empty() || crowds_.back() != parent)
            crowds_.push_back(parent);
          break;
        }
        link = &links[next].sibling;
      }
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
        siblings_.push_back(KeyOf(records_[i], i));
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
    const Record* const records = records_;
    Links* const links = links_.data();
    for (uint32_t i = 1; i < size; ++i) {
      const auto [child, sibling] = links[i];
      const uint32_t after = sibling | (links[records[i].parent].sibling &
                                        -uint32_t{sibling == 0});
      links[i].sibling = after;
      links[i].child = child | (after & -uint32_t{child == 0});
    }
  }

  // Follows the chain, and leaves each record's new place in `sibling`.
  void FindPlaces(uint32_t size) {
    Record* const records = records_;
    Links* const links = links_.data();
    for (uint32_t place = 0, i = 0; place < size; ++place) {
      const uint32_t next = links[i].child;
      links[i].sibling = place;
      records[i].parent = links[records[i].parent].sibling;
      i = next;
    }
  }

  // Swaps each record into the block that has its place.
  void FillBlocks(uint32_t size) {
    Record* const records = records_;
    Links* const links = links_.data();
    filled_to_.clear();
    for (uint32_t begin = 0; begin < size; begin += kBlock)
      filled_to_.push_back(begin);
    uint32_t* const filled_to = filled_to_.data();
    // The last block is left with its own.
    for (uint32_t block = 0, end = kBlock; end < size; ++block, end += kBlock) {
      while (filled_to[block] != end) {
        for (uint32_t i = filled_to[block]; i != end; ++i) {
          const uint32_t to = filled_to[links[i].sibling / kBlock]++;
          std::swap(records[i], records[to]);
          std::swap(links[i].sibling, links[to].sibling);
        }
      }
    }
  }

  // A block at a time, so that a giant function is never resident twice.
  void Move(uint32_t size) {
    FillBlocks(size);
    for (uint32_t begin = 0; begin < size; begin += kBlock) {
      copy_.clear();
      Append(copy_, records_ + begin, std::min(kBlock, size - begin));
      Record* const records = records_;
      const Links* link = &links_[begin];
      for (const Record& record : copy_) records[link++->sibling] = record;
    }
  }

  Record* records_ = nullptr;
  RawVector<Links> links_;
  RawVector<uint16_t> digits_ = RawVector<uint16_t>(kWindow);
  RawVector<uint32_t> order_ = RawVector<uint32_t>(kWindow);
  RawVector<Key> siblings_;
  std::vector<uint32_t> filled_to_;
  RawVector<Record> copy_;
  std::vector<uint32_t> crowds_;  // Parents whose children are not in order.
};

// Returns each old symbol's new id.
std::vector<SymbolId> RenumberSymbols(Profile& profile, int jobs) {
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
  return new_symbol;
}

void SortFunctions(Profile& profile, const std::vector<SymbolId>& new_symbol) {
  std::vector<Function*> by_symbol(profile.symbols.size());
  for (Function& function : profile.functions)
    by_symbol[new_symbol[function.symbol()]] = &function;
  std::vector<Function> sorted;
  sorted.reserve(profile.functions.size());
  for (Function* function : by_symbol) {
    if (function != nullptr) sorted.push_back(std::move(*function));
  }
  profile.functions = std::move(sorted);
}

}  // namespace

void Canonicalize(Profile& profile, int jobs,
                  absl::FunctionRef<void()> meanwhile) {
  const std::vector<SymbolId> new_symbol = RenumberSymbols(profile, jobs);
  RunTogether(jobs, meanwhile, [&] {
    SortFunctions(profile, new_symbol);
    std::vector<RecordSorter> sorters(jobs);
    ForEachFunction(profile, jobs, [&](size_t index, int worker) {
      sorters[worker].Sort(profile.functions[index], new_symbol.data());
    });
  });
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
