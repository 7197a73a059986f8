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
  if (entry == nullptr) entry = &sums_.emplace_back();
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
  functions.reserve(sums_.size());
  for (; !sums_.empty(); sums_.pop_front())
    functions.push_back(std::move(sums_.front().sum).Finish(keep_roundings));
  return functions;
}

}  // namespace afdo
