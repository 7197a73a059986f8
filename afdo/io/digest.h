#ifndef AFDO_IO_DIGEST_H_
#define AFDO_IO_DIGEST_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"

struct SHA256state_st;

namespace afdo {

// The size and SHA-256 of the bytes added so far.
class Digest {
 public:
  Digest();
  ~Digest();

  void Add(absl::string_view bytes);

  uint64_t size() const { return size_; }
  std::string Sha256Hex() const;

 private:
  std::unique_ptr<SHA256state_st> state_;
  uint64_t size_ = 0;
};

}  // namespace afdo

#endif  // AFDO_IO_DIGEST_H_
