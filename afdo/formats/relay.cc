#include "afdo/formats/relay.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "afdo/base/parallel.h"
#include "afdo/base/raw_vector.h"

namespace afdo {
namespace {

// One reader cannot keep more threads busy.
constexpr int kMostHelpers = 3;
constexpr int kParcelsPerHelper = 3;
constexpr size_t kRecordsPerParcel = 4096;

// Consecutive functions on their way to another thread. Their records are in
// one array, so that no function costs an allocation.
struct alignas(64) Parcel {
  void Pack(Function& function) {
    RawVector<Record> own = std::move(function.records);
    Append(records, own.data(), own.size());
    functions.emplace_back(function, own.size());
    function.records = std::move(own);
  }

  uint64_t first = 0;  // The number of its first function in the file.
  std::vector<std::pair<Function, size_t>> functions;  // With their sizes.
  RawVector<Record> records;
  std::atomic<bool> is_sent = false;
};

// A ring of parcels from the reading thread to one helper.
class alignas(64) Lane {
 public:
  // For the reader. Null if there is no helper, or it has enough to do.
  Parcel* Vacancy() {
    Parcel& parcel = parcels_[sent_ % kParcelsPerHelper];
    return is_manned_ && !parcel.is_sent ? &parcel : nullptr;
  }
  void Send() {
    parcels_[sent_++ % kParcelsPerHelper].is_sent = true;
    Ring();
  }
  void Close() {
    is_closed_ = true;
    Ring();
  }

  // For the helper. Returns when the lane is closed and empty.
  void Serve(absl::FunctionRef<void(Parcel&)> unpack) {
    is_manned_ = true;
    for (size_t taken = 0;;) {
      const uint32_t rings = rings_;
      const bool was_closed = is_closed_;
      if (Parcel& parcel = parcels_[taken % kParcelsPerHelper];
          parcel.is_sent) {
        unpack(parcel);
        parcel.is_sent = false;
        ++taken;
      } else if (was_closed) {
        return;
      } else {
        rings_.wait(rings);
      }
    }
  }

 private:
  void Ring() {
    ++rings_;
    rings_.notify_one();
  }

  std::array<Parcel, kParcelsPerHelper> parcels_;
  size_t sent_ = 0;
  std::atomic<bool> is_manned_ = false;
  std::atomic<bool> is_closed_ = false;
  std::atomic<uint32_t> rings_ = 0;
};

class Dispatcher {
 public:
  Dispatcher(int helpers, AddFunction add) : lanes_(helpers), add_(add) {}

  void Read(absl::FunctionRef<absl::Status(AddFunction)> read) {
    const absl::Cleanup close = [&] {
      if (parcel_ != nullptr) lane_->Send();
      for (Lane& lane : lanes_) lane.Close();
    };
    absl::Status status =
        read([&](Function& function) { return Take(function); });
    error_.Note(count_ + 1, std::move(status));
  }

  void Help(size_t lane) {
    Function function;
    lanes_[lane].Serve([&](Parcel& parcel) {
      const Record* next = parcel.records.data();
      uint64_t number = parcel.first;
      for (auto& [head, size] : parcel.functions) {
        head.records = std::move(function.records);
        function = std::move(head);
        function.records.clear();
        Append(function.records, std::exchange(next, next + size), size);
        error_.Note(number++, add_(function));
      }
      parcel.functions.clear();
      parcel.records.clear();
    });
  }

  const absl::Status& error() const { return error_.status(); }

 private:
  absl::Status Take(Function& function) {
    ++count_;
    if (error_.any()) return absl::CancelledError();
    for (size_t i = 0; parcel_ == nullptr && i < lanes_.size(); ++i) {
      lane_ = &lanes_[i];
      parcel_ = lane_->Vacancy();
    }
    if (parcel_ == nullptr) return add_(function);
    if (parcel_->functions.empty()) parcel_->first = count_;
    parcel_->Pack(function);
    if (parcel_->records.size() >= kRecordsPerParcel) {
      lane_->Send();
      parcel_ = nullptr;
    }
    return absl::OkStatus();
  }

  std::vector<Lane> lanes_;
  AddFunction add_;
  EarliestError error_;
  // Only for the reader.
  alignas(64) uint64_t count_ = 0;
  Lane* lane_ = nullptr;
  Parcel* parcel_ = nullptr;
};

}  // namespace

absl::Status Relay(int jobs, absl::FunctionRef<absl::Status(AddFunction)> read,
                   AddFunction add) {
  const int helpers = std::clamp(jobs - 1, 0, kMostHelpers);
  Dispatcher dispatcher(helpers, add);
  // Tasks start in order, so no helper waits for a reader that has not started.
  ParallelFor(1 + helpers, 1 + helpers, [&](size_t task, int) {
    task == 0 ? dispatcher.Read(read) : dispatcher.Help(task - 1);
  });
  return dispatcher.error();
}

}  // namespace afdo
