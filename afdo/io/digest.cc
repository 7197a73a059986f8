#include "afdo/io/digest.h"

// The EVP interface would link all of OpenSSL, and read its configuration.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "absl/strings/escaping.h"

namespace afdo {

Digest::Digest() : state_(std::make_unique<SHA256_CTX>()) {
  SHA256_Init(state_.get());
}

Digest::~Digest() = default;

void Digest::Add(absl::string_view bytes) {
  SHA256_Update(state_.get(), bytes.data(), bytes.size());
  size_ += bytes.size();
}

std::string Digest::Sha256Hex() const {
  SHA256_CTX state = *state_;
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &state);
  return absl::BytesToHexString(digest);
}

void TreeDigest::Add(const std::string& path, uint64_t size,
                     const std::string& sha256) {
  size_ += size;
  if (path.empty()) lone_ = sha256;
  listing_.Add(sha256 + "  " + path + "\n");
}

}  // namespace afdo
