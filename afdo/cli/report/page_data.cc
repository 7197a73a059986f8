#include "afdo/cli/report/page_data.h"

#include <numeric>
#include <queue>

#include "absl/container/flat_hash_map.h"
#include "afdo/base/json_writer.h"
#include "afdo/base/printable.h"

namespace afdo {
namespace {

// With more, the page would be slow to open.
constexpr size_t kMostNodes = 200'000;
constexpr size_t kMostRows = 50'000;
constexpr size_t kMostInputs = 200;

std::string Shown(absl::string_view text) {
  constexpr size_t kLongest = 2'000;
  return CutMiddle(Printable(text), kLongest);
}

void AddFacts(const std::vector<Fact>& facts, JsonWriter& json) {
  json.Key("facts").List(facts, [&](const Fact& fact) {
    json.Tuple(fact.label, Shown(fact.value));
  });
}

// The share that the n hottest functions hold, for n in steps of 5%.
void AddCoverageCurve(const Overview& overview, JsonWriter& json) {
  std::vector<WideCount> sums;
  for (const Heat& heat : overview.heat) {
    if (heat.samples != 0) sums.push_back(heat.samples);
  }
  std::ranges::sort(sums, std::greater());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  json.Key("curve").Open('[');
  for (size_t n = 1; n <= sums.size(); ++n) {
    json.Tuple(n, Share(sums[n - 1], overview.samples));
    if (n < sums.size()) n = std::min(n + n / 20, sums.size() - 1);
  }
  json.Close(']');
}

void AddSummary(const Page& page, JsonWriter& json) {
  const KindFacts& kind = FactsOf(page.profiles[0].loaded.kind);
  json.Fields("title", Shown(page.title), "verdict", Shown(page.verdict),
              "unit", kind.unit, "places", kind.places, "hasInlining",
              kind.has_lines, "inputCount", page.inputs.size());
  AddFacts(page.facts, json);
  json.Key("inputs").List(absl::MakeSpan(page.inputs).subspan(0, kMostInputs),
                          [&](const InputFit& fit) {
                            json.Tuple(Shown(fit.path), fit.share,
                                       OverlapText(fit.overlap.by_function),
                                       OverlapText(fit.overlap.by_position),
                                       OverlapText(fit.overlap.by_call));
                          });
  json.Key("profiles").List(page.profiles, [&](const PageProfile& one) {
    json.Open('{').Fields("path", Shown(one.loaded.path), "role", one.role,
                          "samples", static_cast<double>(one.overview.samples));
    AddFacts(FactsOf(one.loaded, one.overview), json);
    AddCoverageCurve(one.overview, json);
    json.Close('}');
  });
}

}  // namespace

class PageData::Writer {
 public:
  Writer(const PageData& data, size_t budget) : data_(data), budget_(budget) {}

  std::string Write() && {
    AddSummary(data_.page_, json_.Open('{'));
    AddGraph();
    AddTable();
    json_.Key("renamed").List(data_.page_.renamed, [&](RenamedFunction pair) {
      if (indices_.contains(pair.before) && indices_.contains(pair.after))
        json_.Tuple(indices_[pair.before], indices_[pair.after]);
    });
    FunctionLabel::TellApart(absl::MakeSpan(labels_));
    json_.Key("names").List(labels_, [&](const FunctionLabel& label) {
      const std::string whole = label.Whole();
      const auto unless_whole = [&](const std::string& text) {
        return text == whole ? "" : text;
      };
      json_.Tuple(whole, unless_whole(label.stored()),
                  unless_whole(label.Short()),
                  unless_whole(label.MethodFirst()));
    });
    json_.Close('}');
    return std::move(text_);
  }

 private:
  // Whether the symbol has an index, or there was room to give it one.
  bool Admit(SymbolId id, size_t budget) {
    if (indices_.contains(id)) return true;
    if (text_.size() + name_bytes_ >= budget) return false;
    FunctionLabel label = data_.names_.Label(id);
    const size_t whole = label.Whole().size();
    const size_t size =
        whole + label.stored().size() + 2 * std::min(whole, kShortNameSize);
    if (text_.size() + name_bytes_ + size > budget) return false;
    name_bytes_ += size;
    indices_[id] = labels_.size();
    labels_.push_back(std::move(label));
    return true;
  }

  double ShareOf(WideCount first, WideCount last) const {
    return Share(first, data_.page_.profiles.front().overview.samples) +
           Share(last, data_.page_.profiles.back().overview.samples);
  }

  // Takes the widest node whose parent is in, until the budget is spent, and
  // groups the rest under their parents.
  void AddGraph() {
    const std::vector<GraphNode>& nodes = data_.nodes_;
    struct Candidate {
      double weight;
      uint32_t node;
      uint32_t parent;  // Among those taken.
    };
    const auto later = [&](const Candidate& a, const Candidate& b) {
      if (a.weight != b.weight) return a.weight < b.weight;
      if (a.parent != b.parent) return a.parent > b.parent;
      return data_.names_.symbols().Less(nodes[b.node].symbol,
                                         nodes[a.node].symbol);
    };
    std::priority_queue<Candidate, std::vector<Candidate>, decltype(later)>
        waiting(later);
    // For each node taken, the children left out, and their samples.
    std::vector<std::array<WideCount, 3>> groups;
    const size_t budget = budget_ / 8 * 7;
    json_.Key("nodes").Open('[');
    for (waiting.push({0, 0, 0}); !waiting.empty();) {
      const Candidate next = waiting.top();
      waiting.pop();
      const GraphNode& node = nodes[next.node];
      const auto [first, last] = node.samples;
      if (next.node != 0 &&
          (groups.size() == kMostNodes || text_.size() + name_bytes_ > budget ||
           !Admit(node.symbol, budget))) {
        std::array<WideCount, 3>& group = groups[next.parent];
        group = {group[0] + 1, group[1] + first, group[2] + last};
        continue;
      }
      for (const uint32_t child : node.children) {
        waiting.push({ShareOf(nodes[child].samples[0], nodes[child].samples[1]),
                      child, static_cast<uint32_t>(groups.size())});
      }
      groups.emplace_back();
      json_.Tuple(next.parent, next.node == 0 ? 0 : indices_[node.symbol],
                  Saturate(first), Saturate(last));
    }
    for (size_t parent = 0; parent < groups.size(); ++parent) {
      const auto [count, first, last] = groups[parent];
      if (count != 0)
        json_.Tuple(parent, -static_cast<int64_t>(count), Saturate(first),
                    Saturate(last));
    }
    json_.Close(']').Fields("leftOut", nodes.size() - groups.size());
  }

  void AddTable() {
    const std::vector<Heat>& first = data_.page_.profiles.front().overview.heat;
    const std::vector<Heat>& last = data_.page_.profiles.back().overview.heat;
    const auto score = [&](SymbolId id) {
      const auto [before, after] = data_.in_all_copies_[id];
      return std::max(ShareOf(before, after), ShareOf(first[id].own, 0));
    };
    std::vector<SymbolId> ids;
    for (SymbolId id = 0; id < first.size(); ++id) {
      if (score(id) > 0) ids.push_back(id);
    }
    json_.Fields("rowCount", ids.size());
    KeepLargest(ids, kMostRows, data_.names_.symbols(), score);
    json_.Key("rows").List(ids, [&](SymbolId id) {
      if (!Admit(id, budget_)) return;
      json_.Open('[').Value(indices_[id]);
      for (size_t side = 0; side < data_.page_.profiles.size(); ++side) {
        const Heat& heat = (side == 0 ? first : last)[id];
        json_.Tuple(
            heat.is_function, Saturate(heat.samples), Saturate(heat.own),
            Saturate(data_.in_all_copies_[id][side]), heat.inlined_copies);
      }
      json_.Close(']');
    });
  }

  const PageData& data_;
  const size_t budget_;
  std::string text_;
  JsonWriter json_{text_};
  std::vector<FunctionLabel> labels_;
  absl::flat_hash_map<SymbolId, size_t> indices_;  // In `labels_`.
  size_t name_bytes_ = 0;
};

PageData::PageData(const Page& page, const Names& names)
    : page_(page), names_(names) {
  std::vector<const Profile*> profiles;
  profiles.reserve(page.profiles.size());
  for (const PageProfile& one : page.profiles)
    profiles.push_back(&one.loaded.profile);
  nodes_ = BuildInlineGraph(profiles);
  in_all_copies_ = SamplesOfAllCopies(nodes_, names.symbols().size());
}

std::string PageData::Json(size_t budget) const {
  return Writer(*this, budget).Write();
}

}  // namespace afdo
