#ifndef AFDO_CLI_SHOW_LISTING_H_
#define AFDO_CLI_SHOW_LISTING_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "afdo/cli/show/show_command.h"

// What the text and the JSON of --all and --function share.

namespace afdo {

// The functions to list, in canonical order, and the names that they need.
class Listing {
 public:
  // Where the printing of a function has got to.
  struct Place {
    const Function& function;
    uint32_t index;  // Of the record.
    uint32_t depth;  // See InlineDepths().
    Count samples;   // At and below it.
    bool is_first;   // Of all the records listed.
  };
  using Spell = absl::FunctionRef<std::string(SymbolId)>;
  using PrintRecord = absl::FunctionRef<void(const Place&, std::string& out)>;

  // Fails if --function matches nothing. Each name is spelled only once.
  static absl::StatusOr<Listing> Select(const Subject& subject, Spell spell);

  const std::string& spelling(SymbolId id) const { return spellings_[id]; }

  // Prints on several threads, but to standard output in order.
  absl::Status Print(PrintRecord print) const;

 private:
  explicit Listing(const Subject& subject) : subject_(subject) {}

  const Subject& subject_;
  std::vector<uint8_t> selected_;  // For each function.
  std::vector<std::string> spellings_;
};

}  // namespace afdo

#endif  // AFDO_CLI_SHOW_LISTING_H_
