#ifndef AFDO_CLI_COMMON_RECORDING_FLAGS_H_
#define AFDO_CLI_COMMON_RECORDING_FLAGS_H_

#include <string>
#include <vector>

#include "afdo/cli/common/options.h"

namespace afdo {

// They are the same in every program.
inline OptionGroup RecordingFlags(std::vector<std::string>& programs,
                                  std::string& event) {
  return {"Recordings of perf",
          {{{"program"},
            "ELF",
            "The program or library that was recorded, with its line table, or "
            "a directory of them. May be repeated. The default is the recorded "
            "command.",
            AppendText(programs)},
           {{"event"},
            "NAME",
            "Take the samples of this event. The default is the one that best "
            "tells how often code ran.",
            SetText(event)}}};
}

}  // namespace afdo

#endif  // AFDO_CLI_COMMON_RECORDING_FLAGS_H_
