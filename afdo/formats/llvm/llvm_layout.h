#ifndef AFDO_FORMATS_LLVM_LLVM_LAYOUT_H_
#define AFDO_FORMATS_LLVM_LLVM_LAYOUT_H_

#include <cstdint>

#include "absl/strings/string_view.h"

// LLVM's sample profiles, which docs/llvm.md describes.

namespace afdo::llvm {

// "SPROF42" and a byte for the encoding, as one number.
inline constexpr uint64_t kMagic = 0x5350524f46343200;
inline constexpr uint64_t kCompactMagic = kMagic | 0x02;
inline constexpr uint64_t kExtBinaryMagic = kMagic | 0x04;
inline constexpr uint64_t kBinaryMagic = kMagic | 0xff;
inline constexpr uint64_t kVersion = 103;

// LLVM refuses a position with a larger line offset.
inline constexpr uint32_t kMaxLineOffset = 0xffff;

enum SectionType : uint64_t {
  kSummarySection = 1,
  kNamesSection = 2,
  kSymbolListSection = 3,
  kOffsetsSection = 4,
  kMetadataSection = 5,
  kContextsSection = 6,
  kFunctionsSection = 32,
};

// Flags of any section.
inline constexpr uint64_t kCompressed = 1;
inline constexpr uint64_t kWithoutInlining = 2;  // Half of a split layout.

// The high half of the flags means something else in each type of section.
constexpr uint64_t OwnFlag(int bit) { return uint64_t{1} << (32 + bit); }

inline constexpr uint64_t kSummaryPartial = OwnFlag(0);
inline constexpr uint64_t kSummaryContexts = OwnFlag(1);
inline constexpr uint64_t kSummaryFlowSensitive = OwnFlag(2);
inline constexpr uint64_t kSummaryPreInlined = OwnFlag(4);
inline constexpr uint64_t kSummaryVtables = OwnFlag(5);
inline constexpr uint64_t kNamesHashed = OwnFlag(0);
inline constexpr uint64_t kNamesFixedSize = OwnFlag(1);
inline constexpr uint64_t kNamesUniqueSuffixes = OwnFlag(2);
inline constexpr uint64_t kOffsetsOrdered = OwnFlag(0);
inline constexpr uint64_t kMetadataChecksums = OwnFlag(0);
inline constexpr uint64_t kMetadataAttributes = OwnFlag(1);

// A bit of a body's attributes.
inline constexpr uint32_t kShouldBeInlined = 2;

inline constexpr absl::string_view kChecksumLabel = "!CFGChecksum:";
inline constexpr absl::string_view kAttributesLabel = "!Attributes:";
inline constexpr absl::string_view kVtablesLabel = "vtables ";

}  // namespace afdo::llvm

#endif  // AFDO_FORMATS_LLVM_LLVM_LAYOUT_H_
