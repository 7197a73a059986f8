#include "afdo/cli/report/screen.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/base/printable.h"
#include "afdo/cli/common/console.h"
#include "afdo/cli/common/help.h"

namespace afdo {
namespace {

constexpr size_t kUnlimited = SIZE_MAX / 2;

absl::string_view Environment(const char* name) {
  return absl::NullSafeStringView(std::getenv(name));
}

// "a<b<c> >::d" becomes "a<...>::d".
std::string WithoutTemplateArguments(absl::string_view text) {
  std::string result;
  size_t depth = 0;
  char previous = ' ';
  for (const char c : text) {
    if (depth != 0) {
      depth += (c == '<') - (c == '>' && previous != '-');
    } else if (c == '<' &&
               (absl::ascii_isalnum(previous) || previous == '_' ||
                previous == ']') &&
               !absl::EndsWith(result, "operator")) {
      depth = 1;
      result += "<...>";
    } else {
      result += c;
    }
    previous = c;
  }
  // An operator among the arguments leaves the brackets unbalanced.
  return depth == 0 ? result : std::string(text);
}

// C++ names that are too long tend to differ only after their templates.
std::string Fit(absl::string_view text, size_t size) {
  return Shorten(WithoutTemplateArguments(text), size);
}

}  // namespace

std::string Shorten(absl::string_view text, size_t size) {
  if (text.size() <= size) return std::string(text);
  const absl::string_view dots = absl::string_view("...").substr(0, size);
  size_t end = size - dots.size();
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // Inside a character.
  return absl::StrCat(text.substr(0, end), dots);
}

Screen::Screen()
    : width_(TerminalWidth(STDOUT_FILENO)),
      colour_(width_ != 0 && Environment("NO_COLOR").empty() &&
              Environment("TERM") != "dumb") {
  if (width_ == 0) width_ = kUnlimited;
}

std::string Screen::Paint(Style style, std::string text) const {
  constexpr std::array<const char*, 5> kCodes = {"", "1", "2", "32", "31"};
  if (!colour_ || style == Style::kPlain) return text;
  return absl::StrCat("\33[", kCodes[static_cast<int>(style)], "m", text,
                      "\33[0m");
}

void Screen::AppendFitted(std::string& out, size_t used,
                          absl::string_view text) const {
  if (used + text.size() <= width_) {
    out.append(text.data(), text.size());
  } else {
    out += Fit(text, width_ - std::min(width_, used));
  }
}

void Screen::AddLine(std::string printable, Style style) {
  if (printable.size() > width_) printable = Fit(printable, width_);
  out_.Add(Paint(style, std::move(printable)));
  out_.Add("\n");
  started_ = true;
}

void Screen::Line(absl::string_view text, Style style) {
  AddLine(Printable(text), style);
}

void Screen::Heading(absl::string_view text) {
  if (started_) BlankLine();
  Paragraph(text, 0, Style::kBold);
}

void Screen::Paragraph(absl::string_view text, size_t indent, Style style) {
  const std::string lines = Wrap("", indent, Printable(text), width_);
  for (const absl::string_view line :
       absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    AddLine(std::string(line), style);
  }
}

void Screen::Facts(const std::vector<Fact>& facts) {
  constexpr size_t kColumn = 17;
  for (const Fact& fact : facts) {
    out_.Add(Wrap(fact.label + ":", kColumn, Printable(fact.value), width_));
  }
  started_ = true;
}

void Screen::AddRow(const Row& row, const std::vector<size_t>& widths,
                    Style style) {
  std::string line;
  for (size_t i = 0; i < widths.size(); ++i) {
    line.append(2 + widths[i] - row.cells[i].size(), ' ');
    line += row.cells[i];
  }
  if (!row.cells.back().empty())
    absl::StrAppend(&line, "  ", Printable(row.cells.back()));
  if (line.size() > width_) line = Fit(line, width_);
  const size_t first = std::min(line.size(), 2 + widths[0]);
  line.replace(0, first, Paint(row.style, line.substr(0, first)));
  out_.Add(Paint(style, std::move(line)));
  out_.Add("\n");
}

void Screen::Table(const std::vector<std::string>& header,
                   const std::vector<Row>& rows) {
  std::vector<size_t> widths(header.size() - 1);
  for (size_t i = 0; i < widths.size(); ++i) {
    widths[i] = header[i].size();
    for (const Row& row : rows)
      widths[i] = std::max(widths[i], row.cells[i].size());
  }
  AddRow({header}, widths, Style::kDim);
  for (const Row& row : rows) AddRow(row, widths, Style::kPlain);
}

}  // namespace afdo
