#include "afdo/formats/perf/events.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace afdo::perf {
namespace {

// How well an event's samples tell how often code ran.
enum Fitness { kNotAtAll, kUnknown, kByTime, kByInstructions, kExactly };

struct KnownEvent {
  uint32_t type;
  uint32_t config;
  const char* name;
  Fitness fitness;
};

constexpr KnownEvent kKnown[] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "instructions",
     kByInstructions},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cycles", kByTime},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES, "ref-cycles", kByTime},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "cpu-clock", kByTime},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, "cpu-clock", kByTime},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches",
     kNotAtAll},
};

Fitness FitnessOf(const Event& event) {
  if (event.saw_ranges) return kExactly;
  const std::string name = event.Name();
  for (const KnownEvent& known : kKnown) {
    if (name == known.name) return known.fitness;
  }
  // What a processor's own event counts, only its manual says.
  return event.attr.type == PERF_TYPE_RAW || event.attr.type >= PERF_TYPE_MAX
             ? kUnknown
             : kNotAtAll;
}

}  // namespace

Event::Event(absl::string_view attributes) {
  attributes.copy(reinterpret_cast<char*>(&attr), sizeof attr);
}

bool Event::RecordsEveryBranch() const {
  const uint64_t filter = attr.branch_sample_type;
  constexpr uint64_t kSome =
      PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN |
      PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_ABORT_TX |
      PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_IND_JUMP |
      PERF_SAMPLE_BRANCH_CALL;
  // perf inject names no filter at all.
  return Has(PERF_SAMPLE_BRANCH_STACK) &&
         (filter & PERF_SAMPLE_BRANCH_CALL_STACK) == 0 &&
         ((filter & PERF_SAMPLE_BRANCH_ANY) != 0 || (filter & kSome) == 0);
}

std::string Event::Name() const {
  // The high half of the configuration names a sort of core.
  for (const KnownEvent& known : kKnown) {
    if (known.type == attr.type &&
        known.config == static_cast<uint32_t>(attr.config))
      return known.name;
  }
  // "cpu_core/NAME/u" or "NAME:u", but a tracepoint is "GROUP:NAME".
  const std::vector<absl::string_view> parts =
      absl::StrSplit(recorded_name, '/');
  absl::string_view name = parts[parts.size() > 2 && !parts[1].empty()];
  if (attr.type != PERF_TYPE_TRACEPOINT) name = name.substr(0, name.find(':'));
  return name.empty() ? absl::StrCat("event ", attr.type, ":0x",
                                     absl::Hex(uint64_t{attr.config}))
                      : std::string(name);
}

absl::StatusOr<std::string> ChooseEvent(const std::vector<Event>& events,
                                        absl::string_view wanted) {
  std::map<std::string, std::pair<Fitness, Count>> ranks;
  for (const Event& event : events) {
    if (event.samples == 0) continue;
    std::string name = event.Name();
    if (!wanted.empty() &&
        (absl::EqualsIgnoreCase(wanted, name) ||
         absl::EqualsIgnoreCase(wanted, event.recorded_name)))
      return name;
    auto& [fitness, samples] = ranks[name];
    fitness = std::max(fitness, FitnessOf(event));
    samples += event.samples;
  }
  if (ranks.empty()) return "";
  const auto best = std::ranges::max_element(
      ranks, {}, [](const auto& entry) { return entry.second; });
  if (wanted.empty() && best->second.first != kNotAtAll) return best->first;
  const std::string names = absl::StrJoin(
      ranks, ", ",
      [](std::string* out, const auto& entry) { *out += entry.first; });
  return absl::InvalidArgumentError(
      wanted.empty()
          ? absl::StrCat("samples of ", names,
                         " do not tell how often code ran; record with -e "
                         "cpu-clock:u or -b, or insist with --event ",
                         best->first)
          : absl::StrCat("it has no samples of ", wanted, ", only of ", names));
}

}  // namespace afdo::perf
