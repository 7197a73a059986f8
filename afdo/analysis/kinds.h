#ifndef AFDO_ANALYSIS_KINDS_H_
#define AFDO_ANALYSIS_KINDS_H_

#include <array>

#include "afdo/analysis/check.h"
#include "afdo/analysis/loaded_profile.h"

// All that the analyses do differently for a kind, in the file of its name.

namespace afdo {

// See ProfileHeader.
inline bool LacksFiles(const Profile& profile) {
  return !profile.functions.empty() && profile.symbols.file_count() == 1;
}

absl::Status LoadSampled(Source& source, const LoadOptions& options,
                         LoadedProfile& loaded);
void CheckSampled(const LoadedProfile& loaded, const CheckOptions& options,
                  Verdict& verdict);

absl::Status LoadGcda(Source& source, const LoadOptions& options,
                      LoadedProfile& loaded);
void CheckGcda(const LoadedProfile& loaded, const CheckOptions& options,
               Verdict& verdict);

absl::Status LoadInstr(Source& source, const LoadOptions& options,
                       LoadedProfile& loaded);
void CheckInstr(const LoadedProfile& loaded, const CheckOptions& options,
                Verdict& verdict);

struct KindAnalysis {
  decltype(&LoadSampled) load;
  decltype(&CheckSampled) check;
};

inline constexpr std::array<KindAnalysis, kKinds.size()> kAnalyses = {{
    {LoadSampled, CheckSampled},
    {LoadGcda, CheckGcda},
    {LoadInstr, CheckInstr},
}};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_KINDS_H_
