#ifndef AFDO_CLI_REPORT_SCREEN_H_
#define AFDO_CLI_REPORT_SCREEN_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "afdo/analysis/function_label.h"
#include "afdo/analysis/loaded_profile.h"

namespace afdo {

absl::Status WriteStandardOutput(absl::string_view bytes);

// A buffer in front of that. It keeps the first error, and writes no more.
class StandardOutput {
 public:
  void Add(absl::string_view text);
  absl::Status Flush();

  // Writes nothing until Flush().
  void Hold() { held_ = true; }

  size_t size() const { return pending_.size(); }
  const absl::Status& status() const { return status_; }

 private:
  std::string pending_;
  absl::Status status_;
  bool held_ = false;
};

enum class Style { kPlain, kBold, kDim, kGood, kBad };

// Numbers, and then one text.
struct Row {
  std::vector<std::string> cells;
  Style style = Style::kPlain;  // Of the first cell.
};

// Text for standard output, with control characters escaped. It is wrapped and
// cut to $COLUMNS, the terminal or 160 columns, and only coloured on a
// terminal.
class Screen {
 public:
  // If `whole`, nothing is wrapped or cut.
  explicit Screen(bool whole);

  // Prints what `draw` makes of the greatest length of list, up to `most`, that
  // keeps the text under 8 KB.
  static absl::Status PrintBriefly(
      bool whole, size_t most,
      absl::FunctionRef<void(size_t length, Screen&)> draw);

  void Heading(absl::string_view text);
  void Paragraph(absl::string_view text, size_t indent = 0,
                 Style style = Style::kPlain);
  // One line, which is cut instead of wrapped.
  void Line(absl::string_view text, Style style = Style::kPlain);
  void Line(absl::string_view lead, const FunctionLabel& label,
            Style style = Style::kPlain);
  // Neither cut nor wrapped, so that it can be copied.
  void Command(absl::string_view text);
  // A fact with an option to copy, which is wrapped but not cut.
  void Advice(const Fact& fact);
  // How a gate ends.
  void Verdict(bool passed, absl::string_view reason);
  void Facts(const std::vector<Fact>& facts);
  // With `functions`, each row's text is one of them.
  void Table(const std::vector<std::string>& header,
             const std::vector<Row>& rows,
             std::vector<FunctionLabel> functions = {});
  void BlankLine() { out_.Add("\n"); }

  // For lines that the caller makes: the name as it fits after `used` columns,
  // or else in `least`.
  std::string Name(const FunctionLabel& label, size_t used,
                   size_t least = 0) const;
  size_t width() const { return width_; }

  absl::Status Flush() { return out_.Flush(); }

 private:
  std::string Paint(Style style, std::string text) const;
  void AddLine(absl::string_view printable, Style style);
  void AddWrapped(std::string lead, size_t column, absl::string_view text,
                  Style style);
  void AddRow(const Row& row, const std::vector<size_t>& widths, Style style,
              const FunctionLabel* function);

  size_t width_;
  bool colour_;
  bool started_ = false;
  StandardOutput out_;
};

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_SCREEN_H_
