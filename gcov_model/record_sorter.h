#ifndef GCOV_MODEL_RECORD_SORTER_H_
#define GCOV_MODEL_RECORD_SORTER_H_

#include <cstdint>
#include <vector>

#include "afdo/base/raw_vector.h"
#include "gcov_model/function.h"

namespace afdo {

// Puts functions' records in canonical order, in place. It links each record's
// children in order, and then walks the tree.
class alignas(64) RecordSorter {
 public:
  // Each symbol is first replaced by its entry in `new_symbol`.
  void Sort(Function& function, const SymbolId* new_symbol, int jobs);

 private:
  // Record 0 is no one's child, so it ends a list.
  struct Links {
    uint32_t child;
    uint32_t sibling;
  };
  class Linker;

  void Link(const SymbolId* new_symbol, int jobs);
  void Chain();
  void FindPlaces();
  void FillBlocks();
  void Move();

  Record* records_ = nullptr;
  RawVector<Links> links_;  // One for each record.
  std::vector<uint32_t> filled_to_;
  RawVector<Record> copy_;
};

}  // namespace afdo

#endif  // GCOV_MODEL_RECORD_SORTER_H_
