#include <algorithm>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/formats/gcov/gcov_sections.h"
#include "afdo/io/words.h"

namespace afdo::gcov {
namespace {

// The byte order is a template argument because this is the innermost loop.
template <std::endian kOrder>
class FunctionReader {
 public:
  FunctionReader(Input& input, absl::Span<const SymbolId> symbols,
                 bool timestamps,
                 absl::FunctionRef<absl::Status(Function&)> add, bool may_split)
      : input_(input),
        symbols_(symbols),
        timestamps_(timestamps),
        add_(add),
        may_split_(may_split) {}

  absl::Status ReadAll(uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) AFDO_RETURN_IF_ERROR(ReadOne());
    return absl::OkStatus();
  }

 private:
  // A body that has callsites still to be read.
  struct OpenBody {
    uint32_t index;
    uint32_t callsites;
  };
  // How far a function has been read.
  struct Progress {
    uint32_t size = 0;
    uint32_t open_count = 0;
    uint32_t body = 0;       // The last one,
    uint32_t positions = 0;  // and how many of its positions are left.
    uint32_t position = 0;   // Likewise.
    uint32_t targets = 0;

    bool done() const { return (open_count | positions | targets) == 0; }
  };

  static uint32_t U32(const char* bytes) { return LoadU32(bytes, kOrder); }
  static uint64_t U64(const char* bytes) { return LoadU64(bytes, kOrder); }

  absl::Status BadName(size_t at, uint64_t index) const {
    return input_.Error(
        input_.offset() + at,
        absl::StrCat("name index ", index, " is out of range: there are ",
                     symbols_.size(), " names"));
  }

  absl::Status ReadOne() {
    const size_t head_size = timestamps_ ? 16 : 8;
    if (!input_.Fill(head_size + kBodySize))
      return input_.Truncated("a function's header");
    const char* const head = input_.window().data();
    function_.head_count = U64(head);
    function_.timestamp = timestamps_ ? U64(head + 8) : 0;
    function_.is_later_part = false;
    const char* const body = head + head_size;
    if (U32(body) >= symbols_.size()) return BadName(head_size, U32(body));
    function_.records.resize(1);
    function_.records[0] = Record::Body(0, 0, symbols_[U32(body)]);
    open_[0] = {0, U32(body + 8)};
    Progress progress = {.size = 1,
                         .open_count = open_[0].callsites != 0,
                         .positions = U32(body + 4)};
    input_.Skip(head_size + kBodySize);

    while (!progress.done()) {
      constexpr uint32_t kRecordsPerPart = 2 * kMaxInlineDepth;
      if (may_split_ && progress.size > kRecordsPerPart &&
          progress.targets == 0)
        AFDO_RETURN_IF_ERROR(EndPart(progress));
      AFDO_RETURN_IF_ERROR(CheckNext(progress));
      constexpr size_t kMostAtOnce = 64 << 10;
      const absl::string_view bytes = input_.window().substr(0, kMostAtOnce);
      // Room for all that they can hold, so that the loop need not check.
      const size_t most = bytes.size() / kPositionSize;
      function_.records.resize(progress.size + most);
      if (open_.size() < progress.open_count + most)
        open_.resize(progress.open_count + most);
      input_.Skip(ReadRecords(bytes, progress));
    }
    function_.records.resize(progress.size);
    return add_(function_);
  }

  // Hands over what has been read, and keeps only the last body and those
  // around it, among which are all that are open.
  absl::Status EndPart(Progress& progress) {
    RawVector<Record>& records = function_.records;
    records.resize(progress.size);
    std::vector<uint32_t> path = {progress.body};
    while (path.back() != 0) path.push_back(records[path.back()].parent);
    std::ranges::reverse(path);
    std::vector<Record> bodies;
    for (const uint32_t index : path) {
      bodies.push_back(records[index]);
      bodies.back().parent = std::max<size_t>(bodies.size(), 2) - 2;
    }
    AFDO_RETURN_IF_ERROR(add_(function_));

    for (OpenBody& open : absl::MakeSpan(open_).first(progress.open_count))
      open.index = std::ranges::lower_bound(path, open.index) - path.begin();
    records.assign(bodies.begin(), bodies.end());
    progress.size = records.size();
    progress.body = progress.size - 1;
    function_.head_count = 0;
    function_.is_later_part = true;
    return absl::OkStatus();
  }

  // Brings the next record into the window, or tells what is wrong with it.
  absl::Status CheckNext(const Progress& progress) {
    if (progress.targets != 0) {
      if (!input_.Fill(kTargetSize))
        return input_.Truncated("a position's call targets");
      const char* const at = input_.window().data();
      if (U32(at) != kCallTargetKind) {
        return input_.Error(input_.offset(),
                            absl::StrCat("histogram kind ", U32(at),
                                         " where a call target (7) belongs"));
      }
      if (U64(at + 4) >= symbols_.size()) return BadName(4, U64(at + 4));
    } else if (progress.positions != 0) {
      if (!input_.Fill(kPositionSize))
        return input_.Truncated("a body's positions");
    } else {
      if (!input_.Fill(kCallsiteSize))
        return input_.Truncated("a body's inlined calls");
      const uint32_t name = U32(input_.window().data() + 4);
      if (name >= symbols_.size()) return BadName(4, name);
    }
    return absl::OkStatus();
  }

  // Reads up to the function's end, or to a record that is cut or bad, and
  // returns the bytes used. It calls nothing, so its state stays in registers.
  ABSL_ATTRIBUTE_NOINLINE size_t ReadRecords(absl::string_view bytes,
                                             Progress& progress) {
    const SymbolId* const symbols = symbols_.data();
    const size_t symbol_count = symbols_.size();
    Progress now = progress;
    Record* record = &function_.records[now.size];
    OpenBody* open_end = &open_[now.open_count];
    const char* at = bytes.data();
    static_assert(kPositionSize == kCallsiteSize);
    for (ptrdiff_t left = bytes.size(); (left -= kPositionSize) >= 0;
         at += kPositionSize, ++record, ++now.size) {
      if (ABSL_PREDICT_FALSE(now.targets != 0)) {
        left -= kTargetSize - kPositionSize;
        if (left < 0 || U32(at) != kCallTargetKind ||
            U64(at + 4) >= symbol_count)
          break;
        *record =
            Record::Target(now.position, symbols[U32(at + 4)], U64(at + 12));
        --now.targets;
        at += kTargetSize - kPositionSize;
      } else if (now.positions != 0) {
        now.targets = U32(at + 4);
        now.position = now.size;
        *record =
            Record::Position(now.body, UnpackLocation(U32(at)), U64(at + 8));
        --now.positions;
      } else {
        const uint32_t name = U32(at + 4);
        if (ABSL_PREDICT_FALSE(open_end == open_.data() ||
                               name >= symbol_count))
          break;
        now.positions = U32(at + 8);
        now.body = now.size;
        const uint32_t callsites = U32(at + 12);
        *record = Record::Body(open_end[-1].index, UnpackLocation(U32(at)),
                               symbols[name]);
        open_end -= --open_end[-1].callsites == 0;
        open_end->index = now.body;
        open_end->callsites = callsites;
        open_end += callsites != 0;
      }
    }
    now.open_count = open_end - open_.data();
    progress = now;
    return at - bytes.data();
  }

  Input& input_;
  absl::Span<const SymbolId> symbols_;
  bool timestamps_;
  absl::FunctionRef<absl::Status(Function&)> add_;
  bool may_split_;
  Function function_;
  RawVector<OpenBody> open_ = RawVector<OpenBody>(1);
};

}  // namespace

absl::Status ReadFunctionRecords(Input& input, std::endian order,
                                 absl::Span<const SymbolId> symbols,
                                 bool timestamps, uint32_t count,
                                 absl::FunctionRef<absl::Status(Function&)> add,
                                 bool may_split) {
  if (order == std::endian::little) {
    return FunctionReader<std::endian::little>(input, symbols, timestamps, add,
                                               may_split)
        .ReadAll(count);
  }
  return FunctionReader<std::endian::big>(input, symbols, timestamps, add,
                                          may_split)
      .ReadAll(count);
}

}  // namespace afdo::gcov
