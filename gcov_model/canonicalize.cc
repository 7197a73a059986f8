#include "gcov_model/canonicalize.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "gcov_model/sort_symbols.h"

namespace afdo {
namespace {

// Puts functions' records in canonical order, reusing its buffers. The passes
// are many and simple so that none has an unpredictable branch, or a store
// whose address is still being computed when the next load wants to start.
class alignas(64) RecordSorter {
 public:
  void Sort(Function& function, const SymbolId* new_symbol) {
    const uint32_t size = function.records.size();
    old_.resize(size);
    places_.resize(size);
    children_.resize(size);
    families_.resize(size);
    nodes_.assign(size, Node{1, 0});
    Measure(function, new_symbol);
    GroupByParent();
    FindPlaces();
    Move(function);
  }

 private:
  struct Node {
    uint32_t subtree_size;
    uint32_t children;  // First their number, then where they end.
  };
  struct Range {
    uint32_t begin;
    uint32_t end;
  };
  // The kind, the location, the symbol and the record's index, in that order.
  using Child = __uint128_t;

  void Measure(const Function& function, const SymbolId* new_symbol) {
    const Record* const records = function.records.data();
    Record* const old = old_.data();
    Node* const nodes = nodes_.data();
    for (uint32_t i = old_.size(); i-- > 0;) {
      old[i] = records[i];
      old[i].MapSymbol(new_symbol);
    }
    for (uint32_t i = old_.size() - 1; i > 0; --i) {
      Node& parent = nodes[old[i].parent];
      parent.subtree_size += nodes[i].subtree_size;
      ++parent.children;
    }
  }

  // A counting sort by parent, and then a sort of each family.
  void GroupByParent() {
    const uint32_t size = old_.size();
    const Record* const old = old_.data();
    Node* const nodes = nodes_.data();
    uint32_t* const places = places_.data();
    Child* const children = children_.data();
    Range* family = families_.data();
    for (uint32_t i = 0, start = 0; i < size; ++i) {
      const uint32_t count = std::exchange(nodes[i].children, start);
      *family = {start, start + count};
      family += count > 1;
      start += count;
    }
    for (uint32_t i = 1; i < size; ++i)
      places[i] = nodes[old[i].parent].children++;
    for (uint32_t i = 1; i < size; ++i) {
      const Record& record = old[i];
      const uint64_t high =
          static_cast<uint64_t>(record.kind()) << 62 | record.location >> 2;
      const uint64_t low =
          record.location << 62 | uint64_t{record.symbol()} << 32 | i;
      children[places[i]] = Child{high} << 64 | low;
    }
    for (const Range* range = families_.data(); range != family; ++range) {
      SortFamily(children + range->begin, children + range->end);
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

  // A record comes after its parent and its elder siblings' subtrees. With
  // running sums over all families, that is a difference of two.
  void FindPlaces() {
    const uint32_t size = old_.size();
    const Record* const old = old_.data();
    const Child* const children = children_.data();
    const Node* const nodes = nodes_.data();
    uint32_t* const places = places_.data();
    sums_.resize(size);
    uint32_t* const sums = sums_.data();
    uint32_t sum = 0;
    for (uint32_t i = 0; i + 1 < size; ++i) {
      const auto index = static_cast<uint32_t>(children[i]);
      places[index] = sum;
      sum += nodes[index].subtree_size;
      sums[i + 1] = sum;
    }
    places[0] = 0;
    for (uint32_t i = 1; i < size; ++i) {
      const uint32_t parent = old[i].parent;
      const uint32_t after_parent = places[parent] + nodes[parent].subtree_size;
      places[i] = after_parent - (sums[nodes[parent].children] - places[i]);
    }
  }

  void Move(Function& function) {
    const uint32_t* const places = places_.data();
    Record* const records = function.records.data();
    for (const uint32_t* place = places; const Record& record : old_) {
      Record& moved = records[*place++];
      moved = record;
      moved.parent = places[record.parent];
    }
    const std::vector<BodyExtras> extras = function.extras;
    for (size_t i = 0; i < extras.size(); ++i)
      function.extras[places[i]] = extras[i];
  }

  RawVector<Record> old_;
  RawVector<Node> nodes_;
  RawVector<uint32_t> places_;
  RawVector<uint32_t> sums_;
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
