#include "afdo/cli/report/screen.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/printable.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/common/help.h"

namespace afdo {
namespace {

constexpr size_t kUnlimited = SIZE_MAX / 2;
constexpr size_t kFactColumn = 17;

absl::string_view Environment(const char* name) {
  return absl::NullSafeStringView(std::getenv(name));
}

// The width that the user has set, or the terminal's, or that of a log.
size_t WidthOfOutput() {
  constexpr size_t kNarrowest = 20;
  constexpr size_t kOfLog = 160;
  if (uint32_t columns = 0;
      absl::SimpleAtoi(Environment("COLUMNS"), &columns) && columns != 0)
    return std::max<size_t>(columns, kNarrowest);
  const size_t terminal = TerminalWidth(STDOUT_FILENO);
  return terminal != 0 ? terminal : kOfLog;
}

}  // namespace

Screen::Screen(bool whole)
    : width_(whole ? kUnlimited : WidthOfOutput()),
      colour_(TerminalWidth(STDOUT_FILENO) != 0 &&
              Environment("NO_COLOR").empty() &&
              Environment("TERM") != "dumb") {}

absl::Status Screen::PrintBriefly(
    bool whole, size_t most, absl::FunctionRef<void(size_t, Screen&)> draw) {
  constexpr size_t kBrief = 8000;
  for (size_t length = most;; length -= 1 + length / 16) {
    Screen screen(whole);
    screen.out_.Hold();
    draw(length, screen);
    if (whole || length <= 1 || screen.out_.size() < kBrief)
      return screen.Flush();
  }
}

std::string Screen::Paint(Style style, std::string text) const {
  constexpr std::array<const char*, 5> kCodes = {"", "1", "2", "32", "31"};
  if (!colour_ || style == Style::kPlain) return text;
  return absl::StrCat("\33[", kCodes[static_cast<int>(style)], "m", text,
                      "\33[0m");
}

std::string Screen::Name(const FunctionLabel& label, size_t used,
                         size_t least) const {
  if (width_ == kUnlimited) return label.Whole();
  return label.Short(
      std::clamp(width_ - std::min(width_, used), least, kShortNameSize));
}

void Screen::AddLine(absl::string_view printable, Style style) {
  out_.Add(Paint(style, CutMiddle(printable, width_)));
  out_.Add("\n");
  started_ = true;
}

void Screen::Line(absl::string_view lead, const FunctionLabel& label,
                  Style style) {
  AddLine(absl::StrCat(lead, Name(label, lead.size())), style);
}

void Screen::Command(absl::string_view text) {
  out_.Add(absl::StrCat("  ", Printable(text), "\n"));
}

void Screen::Verdict(bool passed, absl::string_view reason) {
  if (started_) BlankLine();
  Paragraph(absl::StrCat(passed ? "Passed: " : "Failed: ", reason), 0,
            passed ? Style::kGood : Style::kBad);
}

void Screen::Line(absl::string_view text, Style style) {
  AddLine(Printable(text), style);
}

void Screen::Heading(absl::string_view text) {
  if (started_) BlankLine();
  Paragraph(text, 0, Style::kBold);
}

void Screen::AddWrapped(std::string lead, size_t column, absl::string_view text,
                        Style style) {
  const std::string lines =
      Wrap(std::move(lead), column, Printable(text), width_);
  for (const absl::string_view line :
       absl::StrSplit(lines, '\n', absl::SkipEmpty()))
    AddLine(line, style);
}

void Screen::Paragraph(absl::string_view text, size_t indent, Style style) {
  AddWrapped("", indent, text, style);
}

void Screen::Facts(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts)
    AddWrapped(fact.label + ":", kFactColumn, fact.value, Style::kPlain);
}

void Screen::Advice(const Fact& fact) {
  out_.Add(Wrap(fact.label + ":", kFactColumn, Printable(fact.value), width_));
}

void Screen::AddRow(const Row& row, const std::vector<size_t>& widths,
                    Style style, const FunctionLabel* function) {
  std::string line;
  for (size_t i = 0; i < widths.size(); ++i) {
    line.append(2 + widths[i] - row.cells[i].size(), ' ');
    line += row.cells[i];
  }
  const size_t used = line.size() + 2;
  const std::string text = function != nullptr
                               ? Name(*function, used)
                               : CutMiddle(Printable(row.cells.back()),
                                           width_ - std::min(width_, used));
  if (!text.empty()) absl::StrAppend(&line, "  ", text);
  line.resize(std::min(line.size(), width_));
  const size_t first = std::min(line.size(), 2 + widths[0]);
  line.replace(0, first, Paint(row.style, line.substr(0, first)));
  out_.Add(Paint(style, std::move(line)));
  out_.Add("\n");
}

void Screen::Table(const std::vector<std::string>& header,
                   const std::vector<Row>& rows,
                   std::vector<FunctionLabel> functions) {
  FunctionLabel::TellApart(absl::MakeSpan(functions));
  std::vector<size_t> widths(header.size() - 1);
  for (size_t i = 0; i < widths.size(); ++i) {
    widths[i] = header[i].size();
    for (const Row& row : rows)
      widths[i] = std::max(widths[i], row.cells[i].size());
  }
  AddRow({header}, widths, Style::kDim, nullptr);
  for (size_t i = 0; i < rows.size(); ++i) {
    AddRow(rows[i], widths, Style::kPlain,
           functions.empty() ? nullptr : &functions[i]);
  }
}

}  // namespace afdo
