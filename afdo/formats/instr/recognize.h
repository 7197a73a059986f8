#ifndef AFDO_FORMATS_INSTR_RECOGNIZE_H_
#define AFDO_FORMATS_INSTR_RECOGNIZE_H_

#include "absl/strings/string_view.h"
#include "afdo/formats/format.h"
#include "afdo/io/input.h"

namespace afdo::instr {

bool StartsAsRaw(absl::string_view start);
bool StartsAsIndexed(absl::string_view start);

// Whether there is a flag, a label, or a name and two numbers.
bool IsText(Input& input, Format format);

// Whether there is one of the first two, which no other file has by chance.
bool HasLabels(absl::string_view start);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_RECOGNIZE_H_
