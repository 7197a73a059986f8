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

// Describes files, given in order of path, as one: a lone file as itself, and a
// tree by the SHA-256 of what `sha256sum` would print for its files.
class TreeDigest {
 public:
  void Add(const std::string& path, uint64_t size, const std::string& sha256);

  uint64_t size() const { return size_; }
  std::string Sha256Hex() const {
    return lone_.empty() ? listing_.Sha256Hex() : lone_;
  }

 private:
  Digest listing_;
  std::string lone_;
  uint64_t size_ = 0;
};

}  // namespace afdo

#endif  // AFDO_IO_DIGEST_H_
