#ifndef AFDO_MERGE_SYMBOL_LIST_SUM_H_
#define AFDO_MERGE_SYMBOL_LIST_SUM_H_

#include <memory>
#include <string>

#include "absl/strings/string_view.h"
#include "gcov_model/name_pool.h"

namespace afdo {

// The union of symbol lists. Threads may add together.
class SymbolListSum {
 public:
  void Add(absl::string_view list);

  // Sorted, as LlvmTraits holds it.
  std::shared_ptr<const std::string> Finish() const;

 private:
  NamePool names_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_SYMBOL_LIST_SUM_H_
