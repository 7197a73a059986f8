#ifndef AFDO_FORMATS_PROFILE_IO_H_
#define AFDO_FORMATS_PROFILE_IO_H_

// Public: see docs/library.md.

#include <optional>

#include "absl/status/statusor.h"
#include "afdo/formats/format.h"
#include "afdo/io/byte_stream.h"
#include "afdo/io/input.h"
#include "gcov_model/profile.h"
#include "gcov_model/recording.h"

namespace afdo {

Kind KindOf(Format format);
// Such as "gcov version 2".
const char* FormatName(Format format);
// Such as "GCC 12 to 15".
const char* CompilersThatRead(Format format);

// Enough of most files to tell their format.
inline constexpr size_t kSignatureSize = 4096;

// The format that the input's content shows, or why it has none. It consumes
// nothing of a profile. Sets `foreign` if the content gives no sign of being or
// holding a profile, damaged or not.
absl::StatusOr<Format> Identify(Input& input, bool* foreign = nullptr);

// "NAME: this is a KIND, which cannot be mixed with OTHERS".
absl::Status MixingError(absl::string_view name, Kind kind, Kind others);

// Reads a sampled profile to its end, in `format` if that is known. To get a
// Profile, merge one input: see afdo/merge/merge_files.h.
absl::Status ReadFunctions(Input& input, const ReadTarget& target,
                           std::optional<Format> format = std::nullopt);

// `format` is that of a recording.
absl::StatusOr<Recording> ReadRecording(Input& input, Format format,
                                        const SampleChoice& choice);

// Canonicalizes and writes `profile`, so that the bytes depend on its content
// alone. It must be for the format's compiler, and what the format cannot tell
// apart must have been joined: see afdo/transform/convert.h. If the file has
// hashes for names, so does `profile` afterwards.
absl::StatusOr<WriteReport> WriteProfile(Profile& profile,
                                         const WriteOptions& options,
                                         ByteSink& sink);

}  // namespace afdo

#endif  // AFDO_FORMATS_PROFILE_IO_H_
