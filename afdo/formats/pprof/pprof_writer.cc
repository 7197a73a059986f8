#include "afdo/formats/pprof/pprof_writer.h"

#include <protozero/pbf_writer.hpp>

#include "afdo/base/demangle.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/codecs.h"

namespace afdo {
namespace {

// The field numbers of profile.proto.
enum ProfileField {
  kSampleType = 1,
  kSample,
  kMapping,
  kLocation,
  kFunction,
  kString
};
enum ValueTypeField { kType = 1, kUnit };
enum SampleField { kLocationIds = 1, kValues };
enum MappingField { kHasFunctions = 7, kHasInlineFrames = 10 };
enum LocationField { kMappingId = 2, kLine = 4 };
enum LineField { kFunctionId = 1, kLineNumber };
enum FunctionField { kName = 2, kSystemName, kFileName };
constexpr int kId = 1;  // Of a mapping, a location or a function.

// Every sample repeats its stack, so without a limit the size is quadratic.
constexpr size_t kMostFrames = 128;

// A message's fields may come in any order, so it is written as it is made.
class PprofWriter {
 public:
  PprofWriter(const SymbolTable& symbols, bool demangle, ByteSink& sink)
      : symbols_(symbols),
        demangle_(demangle),
        sink_(sink),
        described_(symbols.size()) {}

  void AddHeader(absl::string_view measure) {
    AddString("");
    const int64_t type = AddString(measure);
    const int64_t unit = AddString("count");
    {
      protozero::pbf_writer value_type(out_, kSampleType);
      value_type.add_int64(kType, type);
      value_type.add_int64(kUnit, unit);
    }
    // This keeps pprof from looking for a binary to symbolize with.
    protozero::pbf_writer mapping(out_, kMapping);
    mapping.add_uint64(kId, 1);
    for (int field = kHasFunctions; field <= kHasInlineFrames; ++field)
      mapping.add_bool(field, true);
  }

  absl::Status AddFunction(const Function& function) {
    SubtreeSamples(function, samples_);
    for (uint32_t i = 0; i < samples_.size(); ++i) {
      if (samples_[i] == 0) continue;
      const Record& record = function.records[i];
      if (record.is_body()) Describe(record.symbol());
      if (record.is_position()) AddSample(function, i);
      if (bytes_.size() > (256 << 10)) AFDO_RETURN_IF_ERROR(Flush());
    }
    return absl::OkStatus();
  }

  absl::Status Flush() {
    absl::Status status = sink_.Write(bytes_);
    bytes_.clear();
    return status;
  }

 private:
  int64_t AddString(absl::string_view text) {
    out_.add_string(kString, text.data(), text.size());
    return strings_++;
  }

  void Describe(SymbolId symbol) {
    if (described_[symbol]) return;
    described_[symbol] = true;
    const absl::string_view name = symbols_.name(symbol);
    const int64_t system_name = AddString(name);
    const int64_t shown = demangle_ ? AddString(Demangle(name)) : system_name;
    const int64_t file = AddString(symbols_.path(symbols_.file(symbol)));
    protozero::pbf_writer function(out_, kFunction);
    function.add_uint64(kId, symbol + 1);
    function.add_int64(kName, shown);
    function.add_int64(kSystemName, system_name);
    function.add_int64(kFileName, file);
  }

  void AddSample(const Function& function, uint32_t position) {
    InlineStack(function, position, kMostFrames, stack_);
    const uint64_t id = ++locations_;
    {
      protozero::pbf_writer location(out_, kLocation);
      location.add_uint64(kId, id);
      location.add_uint64(kMappingId, 1);
      for (const StackFrame& frame : stack_) {
        protozero::pbf_writer line(location, kLine);
        line.add_uint64(kFunctionId, frame.symbol + 1);
        line.add_int64(kLineNumber, LineOf(frame.location));
      }
    }
    protozero::pbf_writer sample(out_, kSample);
    sample.add_uint64(kLocationIds, id);
    sample.add_uint64(
        kValues, std::min<Count>(function.records[position].count, INT64_MAX));
  }

  const SymbolTable& symbols_;
  bool demangle_;
  ByteSink& sink_;
  std::string bytes_;
  protozero::pbf_writer out_{bytes_};
  std::vector<bool> described_;
  std::vector<Count> samples_;
  std::vector<StackFrame> stack_;
  int64_t strings_ = 0;
  uint64_t locations_ = 0;
};

}  // namespace

absl::Status WritePprof(const Profile& profile, absl::string_view measure,
                        bool demangle, ByteSink& file) {
  // One stream, since viewers in a browser read no more.
  const std::unique_ptr<ByteSink> sink = MakeGzipSink(file);
  PprofWriter writer(profile.symbols, demangle, *sink);
  writer.AddHeader(measure);
  for (const Function& function : profile.functions)
    AFDO_RETURN_IF_ERROR(writer.AddFunction(function));
  AFDO_RETURN_IF_ERROR(writer.Flush());
  return sink->Finish();
}

}  // namespace afdo
