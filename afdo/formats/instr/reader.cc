#include "afdo/formats/instr/reader.h"

#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/pieces.h"
#include "afdo/formats/instr/raw_program.h"
#include "afdo/formats/instr/reading.h"

namespace afdo::instr {

Reader::Reader(Names& names, int jobs)
    : jobs_(jobs),
      names_(std::make_unique<NameIndex>(names, jobs)),
      programs_(std::make_unique<ProgramCache>()) {}

Reader::~Reader() = default;

absl::StatusOr<FileFacts> Reader::Read(Input& input, Format format,
                                       Target& target) {
  FileFacts facts;
  const Reading reading = {
      input, *names_, target, facts,
      JobsForSize(input.remaining().value_or(UINT32_MAX), jobs_)};
  const absl::Status status =
      format == Format::kInstrRaw       ? ReadRaw(reading, *programs_)
      : format == Format::kInstrIndexed ? ReadIndexed(reading)
                                        : ReadText(reading);
  // Damaged compressed text shows first as a wrong line.
  if (!status.ok() && format == Format::kInstrText && input.is_compressed())
    AFDO_RETURN_IF_ERROR(input.Finish());
  AFDO_RETURN_IF_ERROR(status);
  AFDO_RETURN_IF_ERROR(input.Finish());
  return facts;
}

}  // namespace afdo::instr
