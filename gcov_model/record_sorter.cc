#include "gcov_model/record_sorter.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <utility>

#include "absl/base/optimization.h"
#include "afdo/base/parallel.h"

namespace afdo {
namespace {

// As many records as stay in the cache while they move.
constexpr uint32_t kBlock = 8192;

// The kind, the location, the symbol and `index`, in that order.
using Key = __uint128_t;
Key KeyOf(const Record& record, uint32_t index = 0) {
  const uint64_t high =
      static_cast<uint64_t>(record.kind()) << 62 | record.location >> 2;
  const uint64_t low =
      record.location << 62 | uint64_t{record.symbol()} << 32 | index;
  return Key{high} << 64 | low;
}

// As KeyOf(a) < KeyOf(b), without the slow shifts from word to word.
bool Precedes(const Record& a, const Record& b) {
  const bool if_same_kind =
      (Key{a.location} << 64 | a.label) < (Key{b.location} << 64 | b.label);
  return std::to_underlying(a.kind()) <
         std::to_underlying(b.kind()) + if_same_kind;
}

}  // namespace

// One thread's share of making the lists of children.
class RecordSorter::Linker {
 public:
  Linker(Record* records, Links* links) : records_(records), links_(links) {}

  // Leaves the records whose parents are before `begin` to Finish(), so that
  // other threads may link other ranges.
  void LinkRange(uint32_t begin, uint32_t end, const SymbolId* new_symbol) {
    std::fill(links_ + begin, links_ + end, Links{});
    Record* const records = records_;
    Links* const links = links_;
    Window order;
    // The greatest first, so that nearly all go in front, as predicted.
    for (const uint32_t first = std::max(begin, 1U); end > first;) {
      const uint32_t size = std::min(end - first, kWindow);
      end -= size;
      OrderRoughly(records + end, size, new_symbol, order);
      for (uint32_t left = size; left-- > 0;) {
        const uint32_t i = end + order[left];
        const uint32_t parent = records[i].parent;
        if (ABSL_PREDICT_FALSE(parent < begin)) {
          strays_.push_back(uint32_t{i});
        } else if (uint32_t& front = links[parent].child;
                   ABSL_PREDICT_FALSE(Precedes(records[front], records[i]))) {
          Insert(i);
        } else {
          links[i].sibling = std::exchange(front, i);
        }
      }
    }
  }

  void TakeOver(const Linker& other) {
    strays_.insert(strays_.end(), other.strays_.begin(), other.strays_.end());
    crowds_.insert(crowds_.end(), other.crowds_.begin(), other.crowds_.end());
  }

  void Finish() {
    for (const uint32_t i : strays_) Insert(i);
    std::ranges::sort(crowds_);
    crowds_.erase(std::unique(crowds_.begin(), crowds_.end()), crowds_.end());
    for (const uint32_t parent : crowds_) SortChildren(parent);
  }

 private:
  static constexpr uint32_t kWindow = 2048;
  using Window = std::array<uint16_t, kWindow>;

  // A counting sort by kind and line.
  static void OrderRoughly(Record* records, uint32_t size,
                           const SymbolId* new_symbol, Window& order) {
    constexpr uint32_t kLines = 128;
    std::array<uint32_t, 2 * kLines> starts = {};
    std::array<uint8_t, kWindow> digits;
    Window ranks;
    for (uint32_t i = 0; i < size; ++i) {
      Record& record = records[i];
      record.MapSymbol(new_symbol);
      const uint32_t digit = kLines * (record.kind() >= RecordKind::kBody) +
                             std::min(LineOf(record.location), kLines - 1);
      digits[i] = digit;
      ranks[i] = starts[digit]++;
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (uint32_t i = 0; i < size; ++i) order[starts[digits[i]] + ranks[i]] = i;
  }

  [[gnu::noinline]] void Insert(uint32_t i) {
    constexpr int kMostSteps = 32;  // Beyond that, SortChildren() is faster.
    const uint32_t parent = records_[i].parent;
    uint32_t* link = &links_[parent].child;
    uint32_t next = *link;
    for (int steps = 0; Precedes(records_[next], records_[i]); next = *link) {
      if (++steps == kMostSteps) {
        if (crowds_.empty() || crowds_.back() != parent)
          crowds_.push_back(parent);
        break;
      }
      link = &links_[next].sibling;
    }
    links_[i].sibling = next;
    *link = i;
  }

  void SortChildren(uint32_t parent) {
    children_.clear();
    for (uint32_t i = links_[parent].child; i != 0; i = links_[i].sibling)
      children_.push_back(KeyOf(records_[i], i));
    std::sort(children_.begin(), children_.end());
    uint32_t* link = &links_[parent].child;
    for (const Key key : children_) {
      *link = static_cast<uint32_t>(key);
      link = &links_[*link].sibling;
    }
    *link = 0;
  }

  Record* const records_;
  Links* const links_;
  std::vector<uint32_t> strays_;
  std::vector<uint32_t> crowds_;  // Parents whose children are not in order.
  RawVector<Key> children_;
};

void RecordSorter::Sort(Function& function, const SymbolId* new_symbol,
                        int jobs) {
  records_ = function.records.data();
  links_.clear();
  links_.resize(function.records.size());
  Link(new_symbol, jobs);
  Chain();
  FindPlaces();

  const std::vector<BodyExtras> extras = function.extras;
  for (size_t i = 0; i < extras.size(); ++i)
    function.extras[links_[i].sibling] = extras[i];
  function.roundings.clear();
  Move();
  // What a giant function took is needed for writing it.
  if (links_.size() > 16 * size_t{kBlock}) links_ = RawVector<Links>();
}

void RecordSorter::Link(const SymbolId* new_symbol, int jobs) {
  constexpr size_t kLeastShare = 64 << 10;
  // Meanwhile it ends each list, and must come after any record.
  Record root =
      std::exchange(records_[0], Record::Vtable(0, ~Location{0}, ~0U, 0));
  Linker rest(records_, links_.data());
  std::mutex mutex;
  ForEachSlice(links_.size(), kLeastShare + links_.size() / jobs, jobs,
               [&](size_t begin, size_t end) {
                 Linker linker(records_, links_.data());
                 linker.LinkRange(begin, end, new_symbol);
                 const std::lock_guard lock(mutex);
                 rest.TakeOver(linker);
               });
  rest.Finish();
  root.MapSymbol(new_symbol);
  records_[0] = root;
}

// Makes `sibling` what follows a record's subtree in preorder, and `child`
// what follows the record. Masks, since branches would be unpredictable.
void RecordSorter::Chain() {
  const uint32_t size = links_.size();
  const Record* const records = records_;
  Links* const links = links_.data();
  for (uint32_t i = 1; i < size; ++i) {
    const auto [child, sibling] = links[i];
    const uint32_t after =
        sibling | (links[records[i].parent].sibling & -uint32_t{sibling == 0});
    links[i].sibling = after;
    links[i].child = child | (after & -uint32_t{child == 0});
  }
}

// Follows the chain, and leaves each record's new place in `sibling`.
void RecordSorter::FindPlaces() {
  const uint32_t size = links_.size();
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
void RecordSorter::FillBlocks() {
  const uint32_t size = links_.size();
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
void RecordSorter::Move() {
  const uint32_t size = links_.size();
  FillBlocks();
  for (uint32_t begin = 0; begin < size; begin += kBlock) {
    copy_.clear();
    Append(copy_, records_ + begin, std::min(kBlock, size - begin));
    Record* const records = records_;
    const Links* link = &links_[begin];
    for (const Record& record : copy_) records[link++->sibling] = record;
  }
}

}  // namespace afdo
