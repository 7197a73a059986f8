#include "afdo/analysis/function_shapes.h"

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace afdo {
namespace {

// A position, by a hash of the locations that lead to it.
struct Place {
  uint64_t key;
  double share;  // Of the function's samples.
};

struct FunctionShape {
  SymbolId symbol;
  std::vector<Place> places;  // Those with a count, by key.
  size_t own_lines = 0;       // How many of them are not inlined.
};

uint64_t Mix(uint64_t hash, uint64_t value) {
  hash = (std::rotl(hash, 23) ^ value) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 29) + 1;
}

FunctionShape ShapeOf(const Function& function, bool lines_only) {
  FunctionShape shape = {function.symbol()};
  const WideCount samples = SampleCount(function);
  std::vector<uint64_t> keys(function.records.size());
  std::vector<std::pair<uint64_t, Count>> counts;
  for (size_t i = 1; i < keys.size(); ++i) {
    const Record& record = function.records[i];
    keys[i] = Mix(keys[record.parent],
                  lines_only ? LineOf(record.location) : record.location);
    if (!record.is_position() || record.count == 0) continue;
    counts.emplace_back(keys[i], record.count);
    shape.own_lines += record.parent == 0;
  }
  std::ranges::sort(counts);
  for (const auto& [key, count] : counts) {
    if (shape.places.empty() || shape.places.back().key != key)
      shape.places.push_back({key, 0});
    shape.places.back().share += Share(count, samples);
  }
  return shape;
}

std::vector<FunctionShape> ShapesOf(const Profile& profile,
                                    absl::Span<const SymbolId> ids,
                                    bool lines_only) {
  const absl::flat_hash_set<SymbolId> wanted(ids.begin(), ids.end());
  std::vector<FunctionShape> shapes;
  for (const Function& function : profile.functions) {
    if (wanted.contains(function.symbol()))
      shapes.push_back(ShapeOf(function, lines_only));
  }
  return shapes;
}

// The smallest keys are a sample that similar shapes mostly share. The key of
// all places together finds an equal shape even if each place is common.
std::vector<uint64_t> LookupKeys(const FunctionShape& shape) {
  constexpr size_t kSampled = 12;
  std::vector<uint64_t> keys;
  uint64_t all = 0;
  for (const Place& place : shape.places) {
    if (keys.size() < kSampled) keys.push_back(place.key);
    all = Mix(all, ~place.key);
  }
  if (!keys.empty()) keys.push_back(all);
  return keys;
}

struct Likeness {
  double score() const { return (of_samples + of_places) / 2; }

  double of_samples = 0;
  double of_places = 0;
  size_t shared_places = 0;
};

Likeness LikenessOf(const FunctionShape& a, const FunctionShape& b) {
  Likeness likeness;
  auto other = b.places.begin();
  for (const Place& place : a.places) {
    while (other != b.places.end() && other->key < place.key) ++other;
    if (other == b.places.end() || other->key != place.key) continue;
    likeness.of_samples += std::min(place.share, other->share);
    ++likeness.shared_places;
  }
  likeness.of_places =
      Share(likeness.shared_places, std::max(a.places.size(), b.places.size()));
  return likeness;
}

// A function's most similar one. A tie leaves none, whatever the order.
struct Best {
  void Offer(size_t candidate, const Likeness& offered) {
    runner_up =
        std::max(runner_up, std::min(offered.score(), likeness.score()));
    if (offered.score() <= likeness.score()) return;
    index = candidate;
    likeness = offered;
  }
  bool Leads(double margin) const {
    return likeness.score() > runner_up + margin;
  }

  size_t index = 0;
  Likeness likeness;
  double runner_up = 0;
};

}  // namespace

std::vector<ShapeMatch> MatchShapes(const Profile& before, const Profile& after,
                                    absl::Span<const SymbolId> in_before,
                                    absl::Span<const SymbolId> in_after) {
  // A key that more functions have tells nothing.
  constexpr size_t kMostWithKey = 16;
  if (in_before.empty() || in_after.empty()) return {};
  const bool lines_only = before.llvm.flow_sensitive_discriminators !=
                          after.llvm.flow_sensitive_discriminators;
  const std::vector<FunctionShape> olds =
      ShapesOf(before, in_before, lines_only);
  const std::vector<FunctionShape> news = ShapesOf(after, in_after, lines_only);
  absl::flat_hash_map<uint64_t, std::array<std::vector<uint32_t>, 2>> by_key;
  for (const int side : {0, 1}) {
    const std::vector<FunctionShape>& shapes = side == 0 ? olds : news;
    for (uint32_t i = 0; i < shapes.size(); ++i) {
      for (const uint64_t key : LookupKeys(shapes[i]))
        by_key[key][side].push_back(i);
    }
  }
  std::vector<Best> for_old(olds.size());
  std::vector<Best> for_new(news.size());
  for (size_t i = 0; i < olds.size(); ++i) {
    absl::flat_hash_set<uint32_t> candidates;
    for (const uint64_t key : LookupKeys(olds[i])) {
      const auto& [rivals, found] = by_key[key];
      if (std::max(rivals.size(), found.size()) <= kMostWithKey)
        candidates.insert(found.begin(), found.end());
    }
    for (const uint32_t j : candidates) {
      const Likeness likeness = LikenessOf(olds[i], news[j]);
      for_old[i].Offer(j, likeness);
      for_new[j].Offer(i, likeness);
    }
  }
  std::vector<ShapeMatch> matches;
  for (size_t i = 0; i < olds.size(); ++i) {
    const Likeness& likeness = for_old[i].likeness;
    if (likeness.score() < 0.5) continue;
    const Best& back = for_new[for_old[i].index];
    const auto both_lead = [&](double margin) {
      return for_old[i].Leads(margin) && back.Leads(margin);
    };
    if (back.index != i || !both_lead(1e-9)) continue;
    // Few places are easily alike by chance, so they must be more alike. And
    // many functions only wrap the same inlined code.
    const double needed = likeness.shared_places >= 8 ? 0.8 : 0.97;
    matches.push_back({olds[i].symbol, news[for_old[i].index].symbol,
                       olds[i].own_lines >= 4 && likeness.score() >= needed &&
                           both_lead(0.02)});
  }
  return matches;
}

}  // namespace afdo
