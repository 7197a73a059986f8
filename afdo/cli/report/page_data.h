#ifndef AFDO_CLI_REPORT_PAGE_DATA_H_
#define AFDO_CLI_REPORT_PAGE_DATA_H_

#include <array>
#include <string>
#include <vector>

#include "afdo/analysis/inline_graph.h"
#include "afdo/cli/report/page.h"

namespace afdo {

// Makes the data that page.js describes.
class PageData {
 public:
  PageData(const Page& page, const Names& names);

  // The frames and functions take about `budget` bytes at most.
  std::string Json(size_t budget) const;

 private:
  class Writer;

  const Page& page_;
  const Names& names_;
  std::vector<GraphNode> nodes_;
  std::vector<std::array<WideCount, 2>> in_all_copies_;  // For each symbol.
};

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_PAGE_DATA_H_
