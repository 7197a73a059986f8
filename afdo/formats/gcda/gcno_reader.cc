#include "afdo/formats/gcda/gcno_reader.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_layout.h"
#include "afdo/formats/gcda/header_reader.h"
#include "afdo/io/words.h"

namespace afdo {
namespace {

constexpr uint32_t kOnTreeFlag = 1;
constexpr uint32_t kFakeFlag = 2;

class NotesParser {
 public:
  NotesParser(Input& input, const GcdaHeader& header)
      : input_(input),
        words_(input, header.order),
        gcc_(header.gcc()),
        length_unit_(gcda::Layout(header).length_unit),
        notes_{header} {}

  absl::StatusOr<ObjectNotes> Parse() && {
    if (gcc_ >= 9) String("the compiler's directory");
    if (gcc_ >= 8) words_.U32("the header");
    while (words_.ok() && !input_.window().empty()) {
      const uint32_t tag = words_.U32("a record");
      // Only Clang marks the end.
      notes_.header.from_clang = tag == 0 && gcc_ < 12;
      if (tag == 0) break;
      ParseRecord(tag);
    }
    AFDO_RETURN_IF_ERROR(words_.status());
    if (gcc_ >= 12) notes_.header.checksum = ChecksumOf(notes_.functions);
    return std::move(notes_);
  }

 private:
  uint64_t Length(absl::string_view what) {
    return uint64_t{words_.U32(what)} * length_unit_;
  }

  std::string String(absl::string_view what) {
    const absl::string_view bytes = words_.Bytes(Length(what), what);
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

  void ParseRecord(uint32_t tag) {
    const uint64_t length = Length("a record");
    const uint64_t end = input_.offset() + length;
    if (tag == gcda::kFunctionTag) {
      ParseFunction();
    } else if (tag == gcda::kBlocksTag || tag == gcda::kArcsTag) {
      if (notes_.functions.empty())
        return words_.RejectLastWord("a graph comes before any function");
      if (tag == gcda::kArcsTag) {
        ParseArcs(length / 8, notes_.functions.back());
      } else {
        ParseBlocks(length, notes_.functions.back());
      }
    }
    if (input_.offset() > end)
      return words_.RejectLastWord("this is past the end of its record");
    words_.Bytes(end - input_.offset(), "a record");
  }

  void ParseFunction() {
    constexpr absl::string_view kWhat = "a function";
    FunctionNotes& function = notes_.functions.emplace_back();
    function.ident = words_.U32(kWhat);
    function.lineno_checksum = words_.U32(kWhat);
    function.cfg_checksum = words_.U32(kWhat);
    function.name = String(kWhat);
    if (gcc_ >= 8) words_.U32(kWhat);  // Whether it is artificial.
    function.source = String(kWhat);
    function.line = words_.U32(kWhat);
  }

  void ParseBlocks(uint64_t length, FunctionNotes& function) {
    if (function.blocks != 0)
      return words_.RejectLastWord("a function has a second list of blocks");
    const uint64_t blocks = gcc_ >= 8 ? words_.U32("the blocks") : length / 4;
    all_blocks_ += blocks;
    // Each block but the exit has a record of arcs, of 12 bytes or more.
    if (blocks > 2 + (input_.window().size() / 12) ||
        all_blocks_ > input_.offset() + input_.window().size()) {
      return words_.RejectLastWord(absl::StrCat(
          "truncated or damaged: ", blocks, " blocks cannot fit in the file"));
    }
    function.blocks = blocks;
  }

  uint32_t Block(const FunctionNotes& function) {
    const uint32_t block = words_.U32("an arc");
    if (block >= function.blocks) {
      words_.RejectLastWord(absl::StrCat("an arc has block ", block,
                                         ", but its function has only ",
                                         function.blocks));
    }
    return block;
  }

  void ParseArcs(uint64_t count, FunctionNotes& function) {
    const uint32_t from = Block(function);
    for (uint64_t i = 0; i < count && words_.ok(); ++i) {
      const uint32_t to = Block(function);
      const uint32_t flags = words_.U32("an arc");
      function.arcs.push_back(
          {from, to, (flags & kOnTreeFlag) == 0, (flags & kFakeFlag) != 0});
      function.counted_arcs += function.arcs.back().counted;
    }
  }

  Input& input_;
  WordCursor words_;
  const int gcc_;
  const uint32_t length_unit_;
  ObjectNotes notes_;
  uint64_t all_blocks_ = 0;
};

}  // namespace

absl::StatusOr<ObjectNotes> ReadGcno(Input& input) {
  AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  GcdaHeader header;
  AFDO_RETURN_IF_ERROR(gcda::ReadHeader(input, kGcnoMagic, ".gcno", header));
  if (header.version < gcda::kGcc47) {
    return input.Error(4, absl::StrCat("the notes of GCC ", header.GccRelease(),
                                       " are too old to be read"));
  }
  return NotesParser(input, header).Parse();
}

}  // namespace afdo
