#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_format.h"
#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/formats/gcov/gcov_sections.h"
#include "afdo/formats/inline_depth.h"
#include "afdo/formats/relay.h"
#include "afdo/io/words.h"

namespace afdo {
namespace gcov {
namespace {

bool NextWordIs(WordCursor& cursor, uint32_t word) {
  return cursor.input().Fill(4) &&
         LoadU32(cursor.input().window().data(), cursor.order()) == word;
}

Summary ReadSummary(WordCursor& cursor) {
  constexpr absl::string_view kWhat = "the summary";
  constexpr uint64_t kMostEntries = 1'000'000;  // One for each cutoff.
  cursor.ExpectTag(kSummaryTag, kWhat);
  Summary summary = {cursor.U64(kWhat), cursor.U64(kWhat), cursor.U64(kWhat),
                     cursor.U64(kWhat), cursor.U64(kWhat)};
  const uint64_t entries = cursor.U64(kWhat);
  if (entries > kMostEntries) {
    cursor.RejectLastWord(
        absl::StrCat("a summary of ", entries, " entries is impossible"));
  }
  for (uint64_t i = 0; i < entries && cursor.ok(); ++i) {
    summary.entries.push_back(
        {cursor.U32(kWhat), {cursor.U64(kWhat), cursor.U64(kWhat)}});
  }
  return summary;
}

// Producers get section lengths wrong, and compilers ignore them.
void StartSection(WordCursor& cursor, uint32_t tag, absl::string_view section) {
  cursor.ExpectTag(tag, section);
  cursor.U32(section);
}

absl::Status ReadFunctionSection(WordCursor& cursor,
                                 absl::Span<const SymbolId> symbols,
                                 const ReadTarget& target) {
  const uint32_t count = cursor.EntryCount(8 + kBodySize, "functions");
  AFDO_RETURN_IF_ERROR(cursor.status());
  FileInfo& info = target.info;
  const bool timestamps = info.stored_summary.has_value() &&
                          HasTimestamps(cursor, symbols.size(), count);
  info.early_layout = info.format == Format::kGcov3 && !timestamps;
  Input& input = cursor.input();
  const auto read = [&](AddFunction add) {
    const auto check_and_add = [&](Function& function) {
      AFDO_RETURN_IF_ERROR(CheckDepth(input, function));
      return add(function);
    };
    return ReadFunctionRecords(input, cursor.order(), symbols, timestamps,
                               count, check_and_add,
                               target.may_split_functions);
  };
  return Relay(target.jobs, read, target.add);
}

// Each section after the functions may be missing, but not cut.
absl::Status ReadTrailer(WordCursor& cursor) {
  Input& input = cursor.input();
  if (!input.Fill(1)) return absl::OkStatus();
  StartSection(cursor, kModulesTag, "the module section");
  if (cursor.U32("the module section") != 0) {
    cursor.RejectLastWord(
        "this is a LIPO profile (it lists modules), which only Google's GCC 4 "
        "reads");
  }
  if (!cursor.ok() || !input.Fill(1)) return cursor.status();
  StartSection(cursor, kWorkingSetTag, "the working set");
  cursor.Bytes(kWorkingSetSize * kWorkingSetEntrySize, "the working set");
  // Zero words end a gcov file. Anything else, such as a second profile that
  // was appended, would be lost without a word.
  while (cursor.ok() && input.Fill(1)) {
    const size_t data = input.window().find_first_not_of('\0');
    if (data != absl::string_view::npos) {
      return input.Error(input.offset() + data,
                         "unexpected data after the end of the profile");
    }
    input.Skip(input.window().size());
  }
  return cursor.status();
}

}  // namespace
}  // namespace gcov

bool IsGcovFile(Input& input, Format format) {
  if (!input.Fill(8) || StartsAsGcda(input.window())) return false;
  const std::optional<std::endian> order = OrderOfMagic(input.window());
  return order &&
         LoadU32(input.window().data() + 4, *order) == GcovVersionOf(format);
}

absl::Status ReadGcov(Input& input, const ReadTarget& target) {
  FileInfo& info = target.info;
  if (!IsGcovFile(input, info.format))
    return input.Error(0, "the file has changed");
  WordCursor cursor(input, *OrderOfMagic(input.window()));
  info.foreign_byte_order = cursor.order() != std::endian::native;
  cursor.Bytes(12, "the header");
  if (info.format == Format::kGcov3 &&
      gcov::NextWordIs(cursor, gcov::kSummaryTag)) {
    info.stored_summary = gcov::ReadSummary(cursor);
  }
  gcov::StartSection(cursor, gcov::kNamesTag, "the name section");
  AFDO_ASSIGN_OR_RETURN(const std::vector<SymbolId> symbols,
                        gcov::ReadNames(cursor, target));
  gcov::StartSection(cursor, gcov::kFunctionsTag, "the function section");
  AFDO_RETURN_IF_ERROR(gcov::ReadFunctionSection(cursor, symbols, target));
  return gcov::ReadTrailer(cursor);
}

}  // namespace afdo
