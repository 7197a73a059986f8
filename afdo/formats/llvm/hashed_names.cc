#include "afdo/formats/llvm/hashed_names.h"

// The EVP interface would link all of OpenSSL, and read its configuration.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/io/words.h"
#include "gcov_model/llvm_names.h"

namespace afdo {

uint64_t Md5OfName(absl::string_view name) {
  MD5_CTX state;
  MD5_Init(&state);
  MD5_Update(&state, name.data(), name.size());
  char digest[MD5_DIGEST_LENGTH];
  MD5_Final(reinterpret_cast<unsigned char*>(digest), &state);
  return LoadU64(digest, std::endian::little);
}

uint64_t HashOfName(absl::string_view name) {
  const std::optional<uint64_t> hash = SpelledHash(name);
  return hash ? *hash : Md5OfName(name);
}

std::vector<SymbolId> NamesOfHashes(SymbolTable& symbols) {
  absl::flat_hash_map<uint64_t, absl::string_view> names;
  for (SymbolId id = 0; id < symbols.size(); ++id) {
    for (const Frame& frame : FramesOf(symbols.name(id))) {
      if (IsHashedName(frame.function)) continue;
      // Of two names with one hash, the choice must not depend on their order.
      absl::string_view& name =
          names.try_emplace(HashOfName(frame.function), frame.function)
              .first->second;
      name = std::min(name, frame.function);
    }
  }
  return MapFunctionNames(symbols, [&](absl::string_view name) {
    const std::optional<uint64_t> hash = SpelledHash(name);
    const auto found = hash.has_value() ? names.find(*hash) : names.end();
    return std::string(found == names.end() ? name : found->second);
  });
}

bool UsesHashedNames(const Profile& profile, int jobs) {
  if (!profile.llvm.hashed_names) return false;
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  for (SymbolId id = 0; id < uses.size(); ++id) {
    if (uses[id] != 0 && std::ranges::any_of(FramesOf(profile.symbols.name(id)),
                                             IsHashedName, &Frame::function)) {
      return true;
    }
  }
  return false;
}

absl::Status HashNames(Profile& profile, int jobs) {
  SymbolTable& symbols = profile.symbols;
  const std::vector<uint8_t> uses = SymbolUses(profile, jobs);
  const std::vector<SymbolId> map = MapFunctionNames(
      symbols,
      [](absl::string_view name) { return absl::StrCat(HashOfName(name)); });
  absl::flat_hash_map<SymbolId, SymbolId> sources;
  for (SymbolId id = 0; id < map.size(); ++id) {
    if (uses[id] == 0) continue;
    if (IsContext(symbols.name(id)) &&
        (!profile.llvm.context_sensitive || uses[id] != kUsedAsFunction)) {
      return absl::FailedPreconditionError(absl::StrCat(
          "cannot hash ", symbols.name(id),
          ", which is spelled as a context where a function's name belongs"));
    }
    profile.llvm.unique_suffixes |=
        absl::StrContains(symbols.name(id), kUniqueSuffix);
    if (const auto [other, is_new] = sources.emplace(map[id], id); !is_new) {
      return absl::FailedPreconditionError(
          absl::StrCat(symbols.name(other->second), " and ", symbols.name(id),
                       " have the same MD5 hash"));
    }
  }
  ForEachFunction(profile, jobs, [&](size_t index, int) {
    for (Record& record : profile.functions[index].records) {
      record.MapSymbol(map.data());
    }
  });
  profile.llvm.hashed_names = true;
  return absl::OkStatus();
}

}  // namespace afdo
