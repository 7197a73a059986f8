#ifndef AFDO_CLI_REPORT_SCREEN_H_
#define AFDO_CLI_REPORT_SCREEN_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/analysis/loaded_profile.h"

namespace afdo {

absl::Status WriteStandardOutput(absl::string_view bytes);

// A buffer in front of that. It keeps the first error, and writes no more.
class StandardOutput {
 public:
  void Add(absl::string_view text);
  absl::Status Flush();

  const absl::Status& status() const { return status_; }

 private:
  std::string pending_;
  absl::Status status_;
};

enum class Style { kPlain, kBold, kDim, kGood, kBad };

// Numbers, and then one text.
struct Row {
  std::vector<std::string> cells;
  Style style = Style::kPlain;  // Of the first cell.
};

// At most `size` bytes of `text`, with "..." for what is cut. No character is
// wider than its bytes, so that is at most `size` columns too.
std::string Shorten(absl::string_view text, size_t size);

// Text for standard output, with control characters escaped. Only on a
// terminal is it coloured, wrapped and cut to the width.
class Screen {
 public:
  Screen();

  void Heading(absl::string_view text);
  void Paragraph(absl::string_view text, size_t indent = 0,
                 Style style = Style::kPlain);
  // One line, which is cut instead of wrapped.
  void Line(absl::string_view text, Style style = Style::kPlain);
  void Facts(const std::vector<Fact>& facts);
  void Table(const std::vector<std::string>& header,
             const std::vector<Row>& rows);
  void BlankLine() { out_.Add("\n"); }

  // For lines that the caller makes: `text` is cut if it would not fit after
  // `used` columns. It must be printable already.
  void AppendFitted(std::string& out, size_t used,
                    absl::string_view text) const;

  absl::Status Flush() { return out_.Flush(); }

 private:
  std::string Paint(Style style, std::string text) const;
  void AddLine(std::string printable, Style style);
  void AddRow(const Row& row, const std::vector<size_t>& widths, Style style);

  size_t width_;
  bool colour_;
  bool started_ = false;
  StandardOutput out_;
};

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_SCREEN_H_
