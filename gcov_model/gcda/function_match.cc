#include "gcov_model/gcda/function_match.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace afdo {
namespace {

struct Range {
  uint32_t size() const { return end - begin; }

  uint32_t begin;
  uint32_t end;
};

class Matcher {
 public:
  Matcher(const ObjectNotes& from, const ObjectNotes& to)
      : from_(from.functions),
        to_(to.functions),
        matches_(from_.size(), kNoFunction),
        taken_(to_.size()) {}

  std::vector<uint32_t> Match() && {
    const Range all_from = {0, static_cast<uint32_t>(from_.size())};
    const Range all_to = {0, static_cast<uint32_t>(to_.size())};
    MatchBy(all_from, all_to, [](auto& of) { return of.ident; });
    MatchBy(all_from, all_to, [](auto& of) { return of.lineno_checksum; });
    const std::vector<uint32_t> certain = matches_;
    for (uint32_t i = 0; i < from_.size(); ++i) {
      const uint32_t after = i == 0 ? 0 : matches_[i - 1] + 1;
      Range gap = {i, i};
      while (i < from_.size() && matches_[i] == kNoFunction) gap.end = ++i;
      if (gap.size() == 0) continue;
      Range other = {after, after};
      while (other.end < to_.size() && !taken_[other.end]) ++other.end;
      MatchGap(gap, other);
    }
    // A public function with another ident has another name.
    for (uint32_t i = 0; i < from_.size(); ++i) {
      if (matches_[i] != certain[i] && to_[matches_[i]].IsPublic())
        matches_[i] = kNoFunction;
    }
    return std::move(matches_);
  }

 private:
  void Join(uint32_t i, uint32_t j) {
    matches_[i] = j;
    taken_[j] = true;
  }

  // Joins the functions that are alone with their key on each side.
  template <typename KeyOf>
  void MatchBy(Range from, Range to, KeyOf key_of) {
    struct Sides {
      uint32_t from_count = 0, to_count = 0, from = 0, to = 0;
    };
    absl::flat_hash_map<uint64_t, Sides> keys;
    for (uint32_t i = from.begin; i < from.end; ++i) {
      if (from_[i].placeholder || matches_[i] != kNoFunction) continue;
      Sides& sides = keys[key_of(from_[i])];
      ++sides.from_count;
      sides.from = i;
    }
    for (uint32_t j = to.begin; j < to.end && !keys.empty(); ++j) {
      if (to_[j].placeholder || taken_[j]) continue;
      Sides& sides = keys[key_of(to_[j])];
      ++sides.to_count;
      sides.to = j;
    }
    for (const auto& [key, sides] : keys) {
      if (sides.from_count == 1 && sides.to_count == 1)
        Join(sides.from, sides.to);
    }
  }

  // One difference is an edit. More may be a shift.
  bool LinesUp(Range from, Range to) const {
    if (from.size() != to.size()) return false;
    int differences = 0;
    for (uint32_t i = from.begin, j = to.begin; i < from.end; ++i, ++j) {
      differences += !from_[i].placeholder && !to_[j].placeholder &&
                     !HasSameFlow(from_[i], to_[j]);
    }
    return differences <= 1;
  }

  void MatchGap(Range from, Range to) {
    if (!LinesUp(from, to)) {
      MatchBy(from, to, [](const FunctionNotes& of) {
        return uint64_t{of.cfg_checksum} << 32 | of.counted_arcs;
      });
      return;
    }
    for (uint32_t i = from.begin, j = to.begin; i < from.end; ++i, ++j) {
      if (!from_[i].placeholder) Join(i, j);
    }
  }

  const std::vector<FunctionNotes>& from_;
  const std::vector<FunctionNotes>& to_;
  std::vector<uint32_t> matches_;
  std::vector<bool> taken_;
};

template <typename Predicate>
bool AllPairs(const ObjectNotes& a, const ObjectNotes& b, Predicate holds) {
  return std::ranges::equal(
      a.functions, b.functions,
      [&](const FunctionNotes& x, const FunctionNotes& y) {
        return x.placeholder || y.placeholder || holds(x, y);
      });
}

}  // namespace

bool HasSameFlow(const FunctionNotes& a, const FunctionNotes& b) {
  return a.cfg_checksum == b.cfg_checksum && a.counted_arcs == b.counted_arcs;
}

std::vector<uint32_t> MatchFunctions(const ObjectNotes& from,
                                     const ObjectNotes& to) {
  return Matcher(from, to).Match();
}

bool IsSameCode(const ObjectNotes& a, const ObjectNotes& b) {
  // Clang's idents are just places, but its line checksums have no path.
  if (a.header.from_clang) return IsSameObject(a, b);
  const auto are_strangers = [](const FunctionNotes& x,
                                const FunctionNotes& y) {
    return x.ident != y.ident && x.lineno_checksum != y.lineno_checksum;
  };
  return AllPairs(a, b, HasSameFlow) &&
         (!AllPairs(a, b, are_strangers) || IsSameObject(a, b));
}

bool IsSameObject(const ObjectNotes& a, const ObjectNotes& b) {
  const auto agree = [](const FunctionNotes& x, const FunctionNotes& y) {
    return x.ident == y.ident && x.lineno_checksum == y.lineno_checksum &&
           HasSameFlow(x, y);
  };
  return a.header.version == b.header.version &&
         a.header.build() == b.header.build() && AllPairs(a, b, agree);
}

bool IsSameSource(const ObjectNotes& a, const ObjectNotes& b) {
  const std::vector<uint32_t> matches = MatchFunctions(a, b);
  size_t shared = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == kNoFunction) continue;
    const FunctionNotes& x = a.functions[i];
    const FunctionNotes& y = b.functions[matches[i]];
    shared += x.lineno_checksum == y.lineno_checksum ||
              (x.ident == y.ident && !a.header.from_clang);
  }
  return 2 * shared >= std::max(a.functions.size(), b.functions.size()) ||
         IsSameCode(a, b);
}

double ShareWithSameFlow(const ObjectNotes& from, const ObjectNotes& to) {
  const std::vector<uint32_t> matches = MatchFunctions(from, to);
  size_t known = 0;
  size_t alike = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    const FunctionNotes* other =
        matches[i] == kNoFunction ? nullptr : &to.functions[matches[i]];
    if (from.functions[i].placeholder || (other && other->placeholder))
      continue;
    ++known;
    alike += other != nullptr && HasSameFlow(from.functions[i], *other);
  }
  if (known > 0) return Share(alike, known);
  return from.functions.size() == to.functions.size() ? 1 : 0;
}

}  // namespace afdo
