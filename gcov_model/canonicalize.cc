#include "gcov_model/canonicalize.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "afdo/base/parallel.h"

namespace afdo {
namespace {

// Ids are handed out as inputs list their names, which is in sorted runs, so
// merging the runs takes far fewer string comparisons than a sort.
void SortSymbols(const SymbolTable& symbols, int jobs,
                 std::vector<SymbolId>& ids) {
  constexpr size_t kWorthAThread = 4096;
  const auto less = [&](SymbolId a, SymbolId b) { return symbols.Less(a, b); };
  std::vector<std::vector<SymbolId>::iterator> bounds = {ids.begin()};
  while (bounds.back() != ids.end()) {
    bounds.push_back(std::is_sorted_until(bounds.back(), ids.end(), less));
  }
  const size_t runs = bounds.size() - 1;
  for (size_t width = 1; width < runs; width *= 2) {
    const size_t pairs = (runs + width - 1) / (2 * width);
    ParallelFor(
        pairs, ids.size() < kWorthAThread ? 1 : jobs, [&](size_t pair, int) {
          const size_t first = pair * 2 * width;
          std::inplace_merge(bounds[first], bounds[first + width],
                             bounds[std::min(first + 2 * width, runs)], less);
        });
  }
}

// Puts functions' records in canonical order, reusing its buffers.
class RecordSorter {
 public:
  void Sort(Function& function, const SymbolId* new_symbol) {
    const uint32_t size = function.records.size();
    old_.resize(size);
    nodes_.resize(size);
    children_.resize(size);
    Measure(function, new_symbol);
    GroupByParent();
    Place(function);
  }

 private:
  struct Node {
    uint32_t subtree_size;
    uint32_t children;  // First their number, then where they end.
    uint32_t new_index;
  };
  struct Child {
    // Positions before bodies, then by location, then by symbol; and the index.
    __uint128_t key;
    uint32_t index() const { return static_cast<uint32_t>(key); }
    bool operator<(const Child& other) const { return key < other.key; }
  };

  void Measure(const Function& function, const SymbolId* new_symbol) {
    std::fill(nodes_.begin(), nodes_.end(), Node{1, 0, 0});
    for (uint32_t i = old_.size(); i-- > 0;) {
      Record record = function.records[i];
      record.MapSymbol(new_symbol);
      old_[i] = record;
      if (i == 0) break;
      nodes_[record.parent].subtree_size += nodes_[i].subtree_size;
      ++nodes_[record.parent].children;
    }
  }

  // A counting sort by parent, and then a sort of each family.
  void GroupByParent() {
    families_.resize(nodes_.size());
    size_t family_count = 0;
    uint32_t start = 0;
    for (Node& node : nodes_) {
      const uint32_t end = start + node.children;
      families_[family_count] = {start, end};
      family_count += node.children > 1;
      node.children = start;
      start = end;
    }
    for (uint32_t i = 1; i < old_.size(); ++i) {
      const Record& record = old_[i];
      const uint64_t high =
          uint64_t{record.label} >> 30 << 62 | record.location >> 2;
      const uint64_t low =
          record.location << 62 | uint64_t{record.symbol()} << 32 | i;
      children_[nodes_[record.parent].children++].key =
          __uint128_t{high} << 64 | low;
    }
    for (size_t i = 0; i < family_count; ++i) {
      SortFamily(children_.data() + families_[i].begin,
                 children_.data() + families_[i].end);
    }
  }

  static void SortFamily(Child* begin, Child* end) {
    // Positions nearly always arrive in order, which suits an insertion sort.
    constexpr ptrdiff_t kMostInserted = 48;
    if (end - begin > kMostInserted) {
      Child* const unsorted = std::is_sorted_until(begin, end);
      std::sort(unsorted, end);
      std::inplace_merge(begin, unsorted, end);
      return;
    }
    for (Child* next = begin + 1; next != end; ++next) {
      const Child child = *next;
      Child* place = next;
      for (; place != begin && child < place[-1]; --place) *place = place[-1];
      *place = child;
    }
  }

  // Families are in their parents' order, so a parent is placed before them.
  void Place(Function& function) {
    function.records[0] = old_[0];
    uint32_t previous_parent = 0;
    uint32_t after_sibling = 1;
    for (uint32_t i = 0; i + 1 < old_.size(); ++i) {
      const uint32_t index = children_[i].index();
      Record record = old_[index];
      const uint32_t parent = nodes_[record.parent].new_index;
      const uint32_t same_family = -uint32_t{parent == previous_parent};
      const uint32_t place = std::max(parent + 1, after_sibling & same_family);
      previous_parent = record.parent = parent;
      after_sibling = place + nodes_[index].subtree_size;
      nodes_[index].new_index = place;
      function.records[place] = record;
    }
    const std::vector<BodyExtras> extras = function.extras;
    for (size_t i = 0; i < extras.size(); ++i) {
      function.extras[nodes_[i].new_index] = extras[i];
    }
  }

  struct Range {
    uint32_t begin;
    uint32_t end;
  };
  RawVector<Record> old_;
  RawVector<Node> nodes_;
  RawVector<Child> children_;
  RawVector<Range> families_;
};

}  // namespace

void Canonicalize(Profile& profile, int jobs) {
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  std::vector<SymbolId> order;
  for (SymbolId id = 0; id < uses.size(); ++id) {
    if (uses[id] != 0) order.push_back(id);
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

}  // namespace afdo
