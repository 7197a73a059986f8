#ifndef AFDO_CLI_REPORT_WORDING_H_
#define AFDO_CLI_REPORT_WORDING_H_

#include <optional>
#include <string>
#include <vector>

#include "afdo/analysis/heat.h"
#include "afdo/base/printable.h"
#include "afdo/cli/report/screen.h"

// How the terminal and the HTML page spell things.

namespace afdo {

// "12.34%", and "+12.34%".
std::string Percent(double share);
std::string SignedPercent(double change);
// "0.8944", or "-" for none. It is rounded down, so that only identical
// profiles show 1.
std::string OverlapText(std::optional<double> overlap, int digits = 4);
// "3 (75.00%)".
std::string CountAndShare(Count count, WideCount total);
// "4", or "4.1" with a discriminator.
std::string LocationText(Location location);

class Names {
 public:
  // The notes of `inputs` name the functions of .gcda files.
  Names(const SymbolTable& symbols, bool demangle,
        std::vector<const LoadedProfile*> inputs = {})
      : symbols_(symbols), demangle_(demangle), inputs_(std::move(inputs)) {}

  const SymbolTable& symbols() const { return symbols_; }
  std::string Name(SymbolId id) const;
  std::string Name(const Definition& definition) const;
  absl::string_view File(SymbolId id) const {
    return symbols_.path(symbols_.file(id));
  }
  // Null unless notes have it.
  const Definition* DefinitionOf(SymbolId id) const;
  // "name", "name (file)" or "name (file:line)".
  FunctionLabel Label(SymbolId id) const;
  FunctionLabel Label(const Definition& definition) const;

  // What to do if .gcda files have no notes at all.
  std::vector<Fact> Hint() const;

 private:
  const SymbolTable& symbols_;
  bool demangle_;
  std::vector<const LoadedProfile*> inputs_;
};

// The share of `profile` that is in a function with `text` in its label, or
// inlined into one.
double ShareOfMatches(const Profile& profile, const Names& names,
                      absl::string_view text);

// The format, the totals and the hot threshold, but not the path.
std::vector<Fact> FactsOf(const LoadedProfile& loaded,
                          const Overview& overview);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_WORDING_H_
