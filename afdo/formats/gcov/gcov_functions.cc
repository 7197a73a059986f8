#include "afdo/formats/gcov/gcov_functions.h"

#include <algorithm>

#include "absl/base/optimization.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_layout.h"
#include "afdo/io/words.h"

namespace afdo::gcov {
namespace {

// The byte order is a template argument because this is the innermost loop.
template <std::endian kOrder>
class FunctionReader {
 public:
  FunctionReader(Input& input, absl::Span<const SymbolId> symbols,
                 bool timestamps)
      : input_(input), symbols_(symbols), timestamps_(timestamps) {}

  absl::Status ReadAll(uint32_t count,
                       absl::FunctionRef<absl::Status(Function&)> add) {
    for (uint32_t i = 0; i < count; ++i) {
      AFDO_RETURN_IF_ERROR(ReadOne());
      AFDO_RETURN_IF_ERROR(add(function_));
    }
    return absl::OkStatus();
  }

 private:
  // A body that has callsites still to be read.
  struct OpenBody {
    uint32_t index;
    uint32_t callsites;
  };
  struct Window {
    const char* at;
    const char* end;
    bool Holds(size_t size) const {
      return static_cast<size_t>(end - at) >= size;
    }
  };

  static uint32_t U32(const char* bytes) { return LoadU32(bytes, kOrder); }
  static uint64_t U64(const char* bytes) { return LoadU64(bytes, kOrder); }

  // Moves the input up to `at`, and returns a window from there, of `size`
  // bytes if there are that many. Makes room for all the records that it can
  // hold after the first `used`, so that the loops check for bytes alone.
  Window Slide(const char* at, size_t size, size_t used) {
    input_.Skip(at - input_.window().data());
    input_.Fill(size);
    constexpr size_t kMostAtOnce = 64 << 10;
    const absl::string_view window = input_.window().substr(0, kMostAtOnce);
    const size_t room = used + window.size() / kPositionSize + 1;
    function_.records.resize(room);
    if (open_.size() <= room) open_.resize(room + 1);
    return {window.data(), window.data() + window.size()};
  }

  absl::Status Error(const char* at, absl::string_view cause) const {
    return input_.Error(input_.offset() + (at - input_.window().data()), cause);
  }

  absl::Status BadName(const char* at, uint64_t index) const {
    return Error(
        at, absl::StrCat("name index ", index, " is out of range: there are ",
                         symbols_.size(), " names"));
  }

  absl::Status ReadOne() {
    const size_t head_size = timestamps_ ? 16 : 8;
    Window in = Slide(input_.window().data(), head_size + kBodySize, 0);
    if (!in.Holds(head_size + kBodySize))
      return input_.Truncated("a function's header");
    function_.head_count = U64(in.at);
    function_.timestamp = timestamps_ ? U64(in.at + 8) : 0;
    in.at += head_size;

    const absl::Span<const SymbolId> symbols = symbols_;
    Record* records = function_.records.data();
    OpenBody* open = open_.data();
    uint32_t size = 0;
    const auto need = [&](size_t bytes) __attribute__((always_inline)) {
      if (ABSL_PREDICT_TRUE(in.Holds(bytes))) return true;
      in = Slide(in.at, bytes, size);
      records = function_.records.data();
      open = open_.data();
      return in.Holds(bytes);
    };

    size_t open_count = 0;
    uint32_t caller = 0;
    Location call_location = 0;
    while (true) {
      const uint32_t name = U32(in.at);
      if (ABSL_PREDICT_FALSE(name >= symbols.size()))
        return BadName(in.at, name);
      const uint32_t body = size;
      records[size++] = Record::Body(caller, call_location, symbols[name]);
      uint32_t positions = U32(in.at + 4);
      const uint32_t callsites = U32(in.at + 8);
      open[open_count] = {body, callsites};
      open_count += callsites != 0;
      in.at += kBodySize;

      for (; positions != 0; --positions) {
        if (!need(kPositionSize)) return input_.Truncated("a body's positions");
        const uint32_t position = size;
        records[size++] =
            Record::Position(body, UnpackLocation(U32(in.at)), U64(in.at + 8));
        uint32_t targets = U32(in.at + 4);
        in.at += kPositionSize;
        for (; targets != 0; --targets) {
          if (!need(kTargetSize))
            return input_.Truncated("a position's call targets");
          if (ABSL_PREDICT_FALSE(U32(in.at) != kCallTargetKind)) {
            return Error(in.at,
                         absl::StrCat("histogram kind ", U32(in.at),
                                      " where a call target (7) belongs"));
          }
          const uint64_t callee = U64(in.at + 4);
          if (ABSL_PREDICT_FALSE(callee >= symbols.size()))
            return BadName(in.at + 4, callee);
          records[size++] =
              Record::Target(position, symbols[callee], U64(in.at + 12));
          in.at += kTargetSize;
        }
      }

      if (open_count == 0) break;
      OpenBody& innermost = open[open_count - 1];
      caller = innermost.index;
      open_count -= --innermost.callsites == 0;
      if (!need(kCallsiteSize))
        return input_.Truncated("a body's inlined calls");
      call_location = UnpackLocation(U32(in.at));
      in.at += 4;
    }
    function_.records.resize(size);
    input_.Skip(in.at - input_.window().data());
    return absl::OkStatus();
  }

  Input& input_;
  absl::Span<const SymbolId> symbols_;
  bool timestamps_;
  Function function_;
  RawVector<OpenBody> open_;
};

}  // namespace

absl::Status ReadFunctionRecords(
    Input& input, std::endian order, absl::Span<const SymbolId> symbols,
    bool timestamps, uint32_t count,
    absl::FunctionRef<absl::Status(Function&)> add) {
  if (order == std::endian::little) {
    return FunctionReader<std::endian::little>(input, symbols, timestamps)
        .ReadAll(count, add);
  }
  return FunctionReader<std::endian::big>(input, symbols, timestamps)
      .ReadAll(count, add);
}

}  // namespace afdo::gcov
