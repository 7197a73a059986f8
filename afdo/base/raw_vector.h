#ifndef AFDO_BASE_RAW_VECTOR_H_
#define AFDO_BASE_RAW_VECTOR_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace afdo {

template <typename T>
struct UninitializedAllocator : std::allocator<T> {
  template <typename U, typename... Args>
  void construct(U* place, Args&&... args) {
    if constexpr (sizeof...(args) == 0) {
      ::new (place) U;
    } else {
      ::new (place) U(std::forward<Args>(args)...);
    }
  }
};

// A vector whose resize() leaves new elements uninitialized, for buffers that
// are about to be overwritten.
template <typename T>
using RawVector = std::vector<T, UninitializedAllocator<T>>;

// With an allocator of ours, a vector would copy one element at a time.
template <typename T>
void Append(RawVector<T>& to, const T* from, size_t count) {
  const size_t size = to.size();
  to.resize(size + count);
  std::copy_n(from, count, to.data() + size);
}

}  // namespace afdo

#endif  // AFDO_BASE_RAW_VECTOR_H_
