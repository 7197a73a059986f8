#include "afdo/formats/instr/name_index.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_split.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/layout.h"
#include "afdo/formats/instr/pieces.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/varint.h"
#include "afdo/io/compression.h"

namespace afdo::instr {
namespace {

// In place of a hash that no thread has begun to find, or that one has.
constexpr uint64_t kUnclaimed = 0;
constexpr uint64_t kClaimed = 1;

constexpr size_t kPieceOfNames = 32;

absl::Status Damaged() {
  return absl::InvalidArgumentError("the names are damaged");
}

// Gives whole names, a few at a time while they are in the cache.
class NameStream {
 public:
  NameStream(absl::string_view stored, uint64_t size, bool is_packed)
      : size_(size), is_packed_(is_packed) {
    if (!is_packed) {
      rest_ = stored;
      return;
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(stored.data());
    stream_.avail_in = stored.size();
    buffer_.resize(std::min(size + 1, kPieceSize));
    if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    has_ended_ = false;
  }
  NameStream(const NameStream&) = delete;
  NameStream& operator=(const NameStream&) = delete;
  ~NameStream() {
    if (is_packed_) inflateEnd(&stream_);
  }

  // Valid until the next call, and empty at the end.
  absl::StatusOr<absl::string_view> Next() {
    size_t whole = 0;
    while (whole == 0 && !has_ended_) {
      AFDO_RETURN_IF_ERROR(Inflate());
      whole = has_ended_ ? 0 : rest_.rfind(kNameSeparator) + 1;
    }
    if (whole == 0)
      whole = std::min(rest_.find(kNameSeparator, kPieceSize), rest_.size());
    return std::exchange(rest_, rest_.substr(whole)).substr(0, whole);
  }

 private:
  static constexpr uint64_t kPieceSize = 128 << 10;
  static constexpr size_t kLongestName = 64 << 20;

  // Makes `rest_` longer.
  absl::Status Inflate() {
    const size_t held = rest_.size();
    if (held > kLongestName)
      return absl::InvalidArgumentError("a name is longer than 64 MiB");
    if (held != 0) std::memmove(buffer_.data(), rest_.data(), held);
    if (held == buffer_.size()) buffer_.resize(2 * held);
    stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data() + held);
    stream_.avail_out = buffer_.size() - held;
    const int result = inflate(&stream_, Z_FINISH);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    rest_ = {buffer_.data(), buffer_.size() - stream_.avail_out};
    has_ended_ = result == Z_STREAM_END;
    const bool is_right = has_ended_ ? stream_.total_out == size_
                                     : result == Z_BUF_ERROR &&
                                           stream_.avail_out == 0 &&
                                           stream_.total_out <= size_;
    return is_right ? absl::OkStatus() : Damaged();
  }

  const uint64_t size_;
  const bool is_packed_;
  z_stream stream_ = {};
  RawVector<char> buffer_;
  absl::string_view rest_;
  bool has_ended_ = true;
};

}  // namespace

struct NameIndex::Chunk {
  absl::string_view stored;
  uint64_t size;
  bool is_packed;
  std::vector<uint32_t> ids;
};

void NameIndex::Intern(absl::Span<const Name> names, uint32_t* ids,
                       uint64_t* hashes) {
  if (names.empty()) return;
  // Files of one program have their names in one order.
  names_.pool.Intern(names.first(1), ids);
  const size_t in_order = names_.pool.CountInOrder(ids[0], names);
  std::iota(ids, ids + in_order, ids[0]);
  if (in_order < names.size())
    names_.pool.Intern(names.subspan(in_order), ids + in_order);
  const absl::Span<const uint32_t> all(ids, names.size());
  if (LookUpHashes(all, hashes)) return;
  // Threads that read the same names take turns at the pieces.
  for (size_t start = 0; start < names.size(); start += kPieceOfNames)
    HashUnclaimed(names.subspan(start, kPieceOfNames), ids + start);
  if (LookUpHashes(all, hashes)) return;
  // Another thread is still at these, and may have been put to sleep.
  for (size_t i = 0; i < names.size(); ++i) {
    if (hashes[i] > kClaimed) continue;
    hashes[i] = Md5OfName(names[i].text);
    const std::lock_guard lock(mutex_);
    names_.hashes[ids[i]] = hashes[i];
  }
}

bool NameIndex::LookUpHashes(absl::Span<const uint32_t> ids, uint64_t* hashes) {
  std::vector<uint64_t>& known = names_.hashes;
  uint64_t least = UINT64_MAX;
  const std::lock_guard lock(mutex_);
  for (const uint32_t id : ids) {
    if (id >= known.size()) known.resize(id + 1, kUnclaimed);
    least = std::min(least, *hashes++ = known[id]);
  }
  return least > kClaimed;
}

void NameIndex::HashUnclaimed(absl::Span<const Name> names,
                              const uint32_t* ids) {
  std::vector<uint64_t>& known = names_.hashes;
  absl::InlinedVector<std::pair<size_t, uint64_t>, kPieceOfNames> mine;
  std::unique_lock lock(mutex_);
  for (size_t i = 0; i < names.size(); ++i) {
    if (known[ids[i]] != kUnclaimed) continue;
    known[ids[i]] = kClaimed;
    mine.emplace_back(i, 0);
  }
  lock.unlock();
  for (auto& [i, hash] : mine) hash = Md5OfName(names[i].text);
  lock.lock();
  for (const auto& [i, hash] : mine) known[ids[i]] = hash;
}

absl::Status NameIndex::InternChunk(Chunk& chunk) {
  // A collision could only lose names, which is an error, since records find
  // theirs by MD5.
  const size_t key = absl::HashOf(chunk.stored, chunk.size, chunk.is_packed);
  std::unique_lock lock(mutex_);
  if (const auto known = chunks_.find(key); known != chunks_.end()) {
    chunk.ids = known->second;
    return absl::OkStatus();
  }
  lock.unlock();
  NameStream stream(chunk.stored, chunk.size, chunk.is_packed);
  std::mutex ids_mutex;
  const auto take = [&](absl::string_view text, int) {
    std::vector<Name> names;
    for (const absl::string_view name :
         absl::StrSplit(text, kNameSeparator, absl::SkipEmpty()))
      names.push_back({name});
    RawVector<uint32_t> ids(names.size());
    RawVector<uint64_t> hashes(names.size());
    Intern(names, ids.data(), hashes.data());
    const std::lock_guard adding(ids_mutex);
    chunk.ids.insert(chunk.ids.end(), ids.begin(), ids.end());
    // Different names take more than a bit each.
    return chunk.ids.size() > 8 * chunk.stored.size() ? Damaged()
                                                      : absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(ForEachPiece(
      JobsForSize(chunk.size, jobs_), [&](int) { return stream.Next(); },
      take));
  lock.lock();
  // So that memory follows the number of names, and not that of the inputs.
  if (chunk_cost_ > 8 * names_.hashes.size() + (1 << 18)) {
    chunks_.clear();
    chunk_cost_ = 0;
  }
  chunks_.emplace(key, chunk.ids);
  chunk_cost_ += chunk.ids.size() + 16;
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint32_t>> NameIndex::InternChunks(
    absl::string_view bytes) {
  std::vector<Chunk> chunks;
  const size_t stored_size = bytes.size();
  uint64_t expanded = 0;
  while (!bytes.empty()) {
    llvm::Cursor cursor(bytes);
    const uint32_t size = cursor.Number32();
    const uint32_t packed_size = cursor.Number32();
    const size_t stored = packed_size != 0 ? packed_size : size;
    if (!cursor.ok() || stored > cursor.remaining()) return Damaged();
    expanded += size;
    if (!IsPlausibleExpansion(stored_size, expanded))
      return absl::InvalidArgumentError("the names expand too much");
    chunks.push_back({{cursor.place(), stored}, size, packed_size != 0});
    bytes.remove_prefix(cursor.place() + stored - bytes.data());
    // The linker may pad between two.
    bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  }
  AFDO_RETURN_IF_ERROR(TryParallelFor(
      chunks.size(), jobs_,
      [&](size_t index, int) { return InternChunk(chunks[index]); }));
  std::vector<uint32_t> ids;
  for (const Chunk& chunk : chunks)
    ids.insert(ids.end(), chunk.ids.begin(), chunk.ids.end());
  return ids;
}

absl::flat_hash_map<uint64_t, uint32_t> NameIndex::ByHash(
    absl::Span<const uint32_t> ids) {
  RawVector<uint64_t> hashes(ids.size());
  std::unique_lock lock(mutex_);
  for (size_t i = 0; i < ids.size(); ++i) hashes[i] = names_.hashes[ids[i]];
  const size_t most = std::min(ids.size(), names_.hashes.size());
  lock.unlock();
  absl::flat_hash_map<uint64_t, uint32_t> by_hash;
  by_hash.reserve(most);
  for (size_t i = 0; i < ids.size(); ++i) by_hash.emplace(hashes[i], ids[i]);
  return by_hash;
}

size_t NameIndex::size() {
  const std::lock_guard lock(mutex_);
  return names_.hashes.size();
}

}  // namespace afdo::instr
