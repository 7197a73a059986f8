// Usage: steps OUTPUT INPUT...
//
// The example in the manual of 0.2.0, which must keep working as it is.
#include <iostream>

#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/output_file.h"
#include "afdo/merge/merge_files.h"
#include "afdo/transform/shape.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param)
absl::Status Sum(const char* output, std::vector<afdo::MergeInput> inputs) {
  const int jobs = afdo::AvailableJobs();
  AFDO_ASSIGN_OR_RETURN(auto merged, afdo::MergeFiles(inputs, {.jobs = jobs}));
  afdo::Profile& profile = merged.profile;
  afdo::WriteOptions write = {.format = merged.format.value(), .jobs = jobs};
  AFDO_RETURN_IF_ERROR(
      afdo::Shape(profile, {}, write).status());  // Fits it to GCC.

  AFDO_ASSIGN_OR_RETURN(auto file, afdo::OutputFile::Create(output));
  AFDO_RETURN_IF_ERROR(afdo::WriteProfile(profile, write, *file).status());
  for (const afdo::Function& function : profile.functions) {
    std::cout << profile.symbols.name(function.symbol()) << " "
              << afdo::Saturate(afdo::SampleCount(function)) << "\n";
  }
  return file->Commit();
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  std::vector<afdo::MergeInput> inputs;
  for (int i = 2; i < argc; ++i) inputs.push_back({.path = argv[i]});
  const absl::Status status = Sum(argv[1], inputs);
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
