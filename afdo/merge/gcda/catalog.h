#ifndef AFDO_MERGE_GCDA_CATALOG_H_
#define AFDO_MERGE_GCDA_CATALOG_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "afdo/inputs/input_set.h"
#include "gcov_model/gcda/gcda_file.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// Which .gcda files the inputs have, and to which file of the output each is
// added. Pipes and streams are held in memory.
class GcdaCatalog {
 public:
  // One file of one input. A stream has one for each run.
  struct Copy {
    auto operator<=>(const Copy&) const = default;

    uint32_t input;
    uint32_t item;  // Below ItemsOf(input).
  };

  // `inputs` must outlive this.
  explicit GcdaCatalog(InputSet& inputs) : set_(inputs) {}

  // Looks into each input that is used. Each copy goes to the path that it has.
  absl::Status Build(const MergeOptions& options);

  InputSet& inputs() const { return set_; }
  // Whether the inputs are trees and streams, and not lone files.
  bool is_tree() const { return is_tree_; }
  uint32_t ItemsOf(size_t input) const { return items_[input].size(); }
  // Relative to the input, and to the output. Empty for a lone file.
  absl::string_view OwnPathOf(Copy copy) const { return Text(At(copy).name); }
  absl::string_view PlaceOf(Copy copy) const { return Text(At(copy).place); }
  // For messages.
  std::string NameOf(Copy copy) const;

  // These take effect with the next Index().
  void Move(Copy copy, absl::string_view place);
  void Drop(Copy copy) { items_[copy.input][copy.item].place = kNowhere; }
  bool IsDropped(Copy copy) const { return At(copy).place == kNowhere; }

  // Finds the output's files, from the inputs that are still used.
  void Index();
  size_t size() const { return places_.size(); }
  // Rises with `file`.
  absl::string_view PathOf(size_t file) const { return Text(places_[file]); }
  size_t FileOf(Copy copy) const { return files_[At(copy).place]; }
  // In order of input.
  absl::Span<const Copy> CopiesOf(size_t file) const {
    return {copies_.data() + starts_[file], starts_[file + 1] - starts_[file]};
  }

  // Gives false for an empty file, which a killed program leaves. `digest`, if
  // any, is given the bytes of a copy on disk. Threads may call this together.
  absl::StatusOr<bool> Read(Copy copy, GcdaFile& file,
                            Digest* digest = nullptr) const;
  // Nothing for a file that is empty or bad.
  std::optional<ObjectNotes> Peek(Copy copy) const;
  // From now on, Read() passes each copy that is not dropped through this.
  void Filter(std::function<void(Copy, GcdaFile&)> filter) {
    filter_ = std::move(filter);
  }
  // Those that Read() has found empty.
  const std::set<Copy>& empty_copies() const { return empty_copies_; }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;

  // Two ids of paths.
  struct Item {
    uint32_t name;
    uint32_t place;
  };
  struct Held {
    absl::string_view bytes;
    // For a streamed copy, which has no summary: its run's hottest arc.
    Count run_max = 0;
  };

  const Item& At(Copy copy) const { return items_[copy.input][copy.item]; }
  absl::string_view Text(uint32_t id) const {
    return set_.context->paths[id].text;
  }
  uint32_t Intern(absl::string_view path);
  absl::Status AddInput(size_t input);
  absl::Status AddStream(size_t input, absl::string_view bytes);
  absl::Status CheckLoneFiles();
  absl::StatusOr<bool> ReadAsItIs(Copy copy, GcdaFile& file,
                                  Digest* digest) const;

  InputSet& set_;
  bool is_tree_ = false;
  std::vector<std::vector<Item>> items_;  // For each input.
  std::vector<std::vector<Held>> held_;   // The same, or none if on disk.
  std::function<void(Copy, GcdaFile&)> filter_;

  std::vector<uint32_t> places_;  // For each file, the id of its path.
  std::vector<uint32_t> files_;   // The reverse.
  std::vector<size_t> starts_;    // For each file and the end, into copies_.
  std::vector<Copy> copies_;

  mutable std::mutex mutex_;
  mutable std::set<Copy> empty_copies_;
};

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_CATALOG_H_
