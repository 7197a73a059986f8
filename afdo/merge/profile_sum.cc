#include "afdo/merge/profile_sum.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"

namespace afdo {

ProfileSum::LockedSum* ProfileSum::Find(SymbolId symbol) const {
  const Entry* const part = parts_[std::bit_width(symbol)];
  return part == nullptr ? nullptr
                         : part[symbol - std::bit_floor(symbol)].load();
}

ProfileSum::LockedSum& ProfileSum::SumOf(SymbolId symbol) {
  if (LockedSum* const sum = Find(symbol)) return *sum;
  const int bits = std::bit_width(symbol);
  const size_t first = std::bit_floor(symbol);
  const std::lock_guard lock(mutex_);
  if (parts_[bits] == nullptr)
    parts_[bits] = entries_.emplace_back(std::max<size_t>(first, 1)).data();
  Entry& entry = parts_[bits][symbol - first];
  if (entry != nullptr) return *entry;
  if (size_ % kBlockSize == 0) blocks_.push_back(std::make_unique<Block>());
  entry = &(*blocks_.back())[size_++ % kBlockSize];
  return *entry;
}

absl::Status ProfileSum::Add(const Function& function, Weight weight,
                             bool fades) {
  LockedSum& locked = SumOf(function.symbol());
  const std::lock_guard lock(locked.mutex);
  absl::Status status = locked.sum.Add(function, weight, fades);
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat("function ", symbols_.LockedName(function.symbol()),
                       ": ", status.message())};
}

std::vector<Function> ProfileSum::Finish(bool keep_roundings) && {
  std::vector<Function> functions;
  functions.reserve(size_);
  for (size_t i = 0; i < size_; ++i) {
    std::unique_ptr<Block>& block = blocks_[i / kBlockSize];
    functions.push_back(
        std::move((*block)[i % kBlockSize].sum).Finish(keep_roundings));
    if ((i + 1) % kBlockSize == 0) block = nullptr;
  }
  return functions;
}

}  // namespace afdo
