#include "afdo/symbolize/basic_blocks.h"

#include <algorithm>

#include "afdo/io/byte_cursor.h"

namespace afdo {
namespace {

constexpr uint32_t kOutside = FlowGraph::kOutside;

class BlockFinder {
 public:
  BlockFinder(const Code& code, const ElfFile& file)
      : code_(code),
        instructions_(code.instructions),
        file_(file),
        has_indirect_jumps_(std::ranges::contains(
            instructions_, Flow::kIndirectJump, &Instruction::flow)) {}

  BasicBlocks Find(absl::Span<const uint32_t> sampled) && {
    if (has_indirect_jumps_) ReadJumpTables();
    Split();
    const uint32_t with_code = graph().blocks;
    if (has_indirect_jumps_) dispatch_ = AddEmptyBlock();
    graph().edges.emplace_back(kOutside, result_.entry);
    for (uint32_t block = 1; block < with_code; ++block) AddEdgesFrom(block);
    for (const uint32_t target : cases_)
      graph().edges.emplace_back(dispatch_, blocks_[target]);
    ConnectToEntry(with_code, sampled);
    ConnectToExit();
    return std::move(result_);
  }

 private:
  FlowGraph& graph() { return result_.graph; }

  std::optional<uint32_t> InstructionAt(uint64_t address) const {
    const std::optional<uint32_t> index = code_.IndexOf(address);
    return index && instructions_[*index].address == address ? index
                                                             : std::nullopt;
  }

  // Any data that the code refers to may be one. A table has addresses, or
  // distances from its start, and ends where one leads to no instruction.
  void ReadJumpTables() {
    std::vector<uint64_t> tables;
    for (const Instruction& one : instructions_) {
      if (!HasTarget(one.flow) && one.operand != 0)
        tables.push_back(one.operand);
    }
    std::ranges::sort(tables);
    tables.push_back(UINT64_MAX);
    for (size_t i = 0; i + 1 < tables.size(); ++i) {
      const absl::string_view bytes =
          file_.BytesAt(tables[i]).substr(0, tables[i + 1] - tables[i]);
      for (const bool relative : {true, false}) {
        for (ByteCursor in(bytes); !in.rest().empty();) {
          const std::optional<uint32_t> target = InstructionAt(
              relative ? tables[i] + in.Read<int32_t>() : in.U64());
          if (!target) break;
          cases_.push_back(*target);
        }
      }
    }
    std::ranges::sort(cases_);
    cases_.erase(std::unique(cases_.begin(), cases_.end()), cases_.end());
  }

  bool RunsIntoNext(uint32_t index) const {
    const Instruction& one = instructions_[index];
    return FallsThrough(one.flow) && index + 1 < instructions_.size() &&
           instructions_[index + 1].address == one.address + one.size;
  }

  void Split() {
    const uint32_t entry = *code_.IndexOf(code_.routine->entry);
    blocks_.resize(instructions_.size() + 1);
    blocks_[0] = blocks_[entry] = 1;
    for (const uint32_t target : cases_) blocks_[target] = 1;
    bool in_padding = false;
    for (uint32_t i = 0; i < instructions_.size(); ++i) {
      const Instruction& one = instructions_[i];
      if (in_padding && one.flow != Flow::kNop) blocks_[i] = 1;
      in_padding = !RunsIntoNext(i) || (in_padding && one.flow == Flow::kNop);
      if (EndsBlock(one.flow) || !RunsIntoNext(i)) blocks_[i + 1] = 1;
      if (!EndsBlock(one.flow) || !HasTarget(one.flow)) continue;
      if (const std::optional<uint32_t> target = InstructionAt(one.operand))
        blocks_[*target] = 1;
    }
    blocks_.pop_back();
    result_.starts = {0};
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
      if (blocks_[i] != 0) result_.starts.push_back(i);
      blocks_[i] = result_.starts.size() - 1;
    }
    graph().blocks = result_.starts.size();
    result_.starts.push_back(instructions_.size());
    result_.entry = blocks_[entry];
  }

  uint32_t AddEmptyBlock() {
    result_.starts.push_back(instructions_.size());
    return graph().blocks++;
  }

  bool IsPadding(uint32_t block) const {
    return instructions_[result_.starts[block + 1] - 1].flow == Flow::kNop &&
           instructions_[result_.starts[block]].flow == Flow::kNop;
  }

  void AddEdgesFrom(uint32_t block) {
    const uint32_t last = result_.starts[block + 1] - 1;
    for (uint32_t i = result_.starts[block]; i <= last; ++i) {
      if (instructions_[i].flow == Flow::kCall)
        result_.calls.push_back({i, block, instructions_[i].operand});
    }
    std::vector<FlowGraph::Edge>& edges = graph().edges;
    const Instruction& one = instructions_[last];
    if (RunsIntoNext(last)) {
      edges.emplace_back(block, block + 1);
    } else if (one.flow != Flow::kJump) {
      // An indirect jump may be a tail call.
      edges.emplace_back(block, kOutside);
    }
    if (one.flow == Flow::kIndirectJump) edges.emplace_back(block, dispatch_);
    if (!EndsBlock(one.flow) || !HasTarget(one.flow)) return;
    if (const std::optional<uint32_t> target = InstructionAt(one.operand)) {
      edges.emplace_back(block, blocks_[*target]);
      return;
    }
    const uint32_t tail_call = AddEmptyBlock();
    edges.insert(edges.end(), {{block, tail_call}, {tail_call, kOutside}});
    result_.calls.push_back({last, tail_call, one.operand});
  }

  // Code that nothing leads to is for a computed jump, or for an exception.
  void ConnectToEntry(uint32_t with_code, absl::Span<const uint32_t> sampled) {
    const Neighbours successors(graph(), false);
    std::vector<bool> reached(graph().blocks);
    const auto connect = [&](uint32_t block) {
      const uint32_t from =
          has_indirect_jumps_ && reached[dispatch_] ? dispatch_ : result_.entry;
      if (!successors.Explore(block, reached).empty())
        graph().edges.emplace_back(from, block);
    };
    successors.Explore(kOutside, reached);
    if (has_indirect_jumps_) {
      std::vector<bool> is_led_to(graph().blocks);
      for (const auto& [from, to] : graph().edges) {
        if (from == kOutside || from >= with_code || !IsPadding(from))
          is_led_to[to] = true;
      }
      for (uint32_t block = 1; block < with_code; ++block) {
        if (!is_led_to[block] && !IsPadding(block)) connect(block);
      }
    }
    for (const uint32_t instruction : sampled) connect(blocks_[instruction]);
    std::erase_if(graph().edges, [&](const FlowGraph::Edge& edge) {
      return !reached[edge.first];
    });
  }

  // Even an endless loop ends with the process.
  void ConnectToExit() {
    const Neighbours predecessors(graph(), true);
    std::vector<bool> exits(graph().blocks);
    predecessors.Explore(kOutside, exits);
    for (uint32_t block = graph().blocks; --block != kOutside;) {
      if (!predecessors[block].empty() &&
          !predecessors.Explore(block, exits).empty())
        graph().edges.emplace_back(block, kOutside);
    }
  }

  const Code& code_;
  const std::vector<Instruction>& instructions_;
  const ElfFile& file_;
  const bool has_indirect_jumps_;
  std::vector<uint32_t> cases_;   // Instructions that a table leads to.
  std::vector<uint32_t> blocks_;  // That of each instruction.
  uint32_t dispatch_ =
      0;  // All indirect jumps lead to it, and it to all cases.
  BasicBlocks result_;
};

}  // namespace

BasicBlocks FindBasicBlocks(const Code& code, const ElfFile& file,
                            absl::Span<const uint32_t> sampled) {
  return BlockFinder(code, file).Find(sampled);
}

}  // namespace afdo
