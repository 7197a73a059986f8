#ifndef AFDO_CLI_REPORT_WORDING_H_
#define AFDO_CLI_REPORT_WORDING_H_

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
// "4", or "4.1" with a discriminator.
std::string LocationText(Location location);

class Names {
 public:
  Names(const SymbolTable& symbols, bool demangle)
      : symbols_(symbols), demangle_(demangle) {}

  const SymbolTable& symbols() const { return symbols_; }
  std::string Name(SymbolId id) const;
  absl::string_view File(SymbolId id) const {
    return symbols_.path(symbols_.file(id));
  }
  // "name", or "name (file)".
  std::string Label(SymbolId id) const {
    return DescribeSymbol(Name(id), File(id));
  }

 private:
  const SymbolTable& symbols_;
  bool demangle_;
};

// The format, the totals and the hot threshold, but not the path.
std::vector<Fact> FactsOf(const LoadedProfile& loaded,
                          const Overview& overview);

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_WORDING_H_
