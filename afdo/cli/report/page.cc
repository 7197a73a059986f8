#include "afdo/cli/report/page.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/page_data.h"
#include "afdo/cli/report/page_parts.h"
#include "afdo/io/codecs.h"

namespace afdo {
namespace {

// Gzipped, since whole C++ names shrink tenfold, and in Base64, which cannot
// end the element that it is in.
std::string Pack(absl::string_view json) {
  // One stream, since a browser reads no more.
  return absl::Base64Escape(PackGzip(json, /*level=*/6));
}

// As much as keeps the page under 5 MB, and quick to open.
absl::StatusOr<std::string> PackedData(const Page& page, const Names& names) {
  constexpr size_t kMostPacked = 4'500'000;
  const PageData data(page, names);
  for (size_t budget = 32'000'000;;) {
    const std::string json = data.Json(budget);
    std::string packed = Pack(json);
    if (packed.size() <= kMostPacked) return packed;
    budget = static_cast<size_t>(0.9 * Share(kMostPacked, packed.size()) *
                                 std::min(budget, json.size()));
  }
}

}  // namespace

absl::Status WritePage(const Page& page, const Names& names,
                       const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(const std::string data, PackedData(page, names));
  const std::string html =
      absl::StrReplaceAll(absl::StripLeadingAsciiWhitespace(kPageMarkup),
                          {{"@STYLE@", kPageStyle},
                           {"@LICENCE@", kChartLicence},
                           {"@LIBRARY@", kChartLibrary},
                           {"@GRAPH@", kPageGraphScript},
                           {"@TABLES@", kPageTablesScript},
                           {"@SCRIPT@", kPageScript},
                           {"@DATA@", data}});
  return Export(path, [&](ByteSink& file) { return file.Write(html); });
}

}  // namespace afdo
