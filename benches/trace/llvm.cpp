// Optimises a module at -O2, records what the passes ask of attribute lists, and replays it on LLVM.
//
// Takes the module, and the file to write the trace to, whose form recording.rs describes. It then
// answers each line of standard input with "COST CHECKSUM":
//
//   ready      nothing, but only once the trace is written
//   pipeline   the nanoseconds that -O2 takes when nothing is recorded
//   QUESTION   one more round of that question's calls, and their least nanoseconds so far
//
// The linker sends the calls of each symbol in RECORDED to a function here. That catches the passes,
// but not what LLVM's attribute code asks of itself.

#include <chrono>
#include <cmath>
#include <iostream>
#include <numeric>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using Clock = std::chrono::steady_clock;
using Kind = Attribute::AttrKind;

// replay.rs has the same.
constexpr size_t STRETCH = 1024;
constexpr unsigned FUNCTION = AttributeList::FunctionIndex, PARAM = AttributeList::FirstArgIndex;

static LLVMContext context;
static bool isRecording = false;

// What a call names: a kind, a key, or for `add` a whole attribute.
struct Operand {
  Kind kind = Attribute::None;
  StringRef key;
  Attribute attr;
};

struct Call {
  AttributeList list;
  unsigned index;
  // The operand's kind, and its place in `operands`. A call is small, so that fetching it costs little.
  uint8_t kind;
  uint16_t operand;
};

static std::vector<Operand> operands;
static std::vector<std::string> operandTexts;

struct Question {
  std::vector<Call> calls;
  // The least nanoseconds that each stretch of calls has taken.
  std::vector<double> least;
  unsigned rounds = 0;
};

static StringMap<Question> questions;

static void record(StringRef question, const AttributeList *list, unsigned index, Operand operand) {
  if (!isRecording)
    return;
  static StringMap<unsigned> numbers;
  std::string text = operand.attr.isValid() ? "attr " + operand.attr.getAsString()
                     : operand.kind         ? "kind " + Attribute::getNameFromAttrKind(operand.kind).str()
                                            : "key " + operand.key.str();
  // A flag that is added by its kind and one that is added whole take different methods.
  auto [entry, isNew] = numbers.try_emplace(char(operand.kind) + text, operands.size());
  if (isNew) {
    operand.key = entry->first().take_back(operand.key.size());
    operands.push_back(operand);
    operandTexts.push_back(text);
  }
  if (entry->second > UINT16_MAX)
    report_fatal_error("the passes name too many different attributes");
  questions[question].calls.push_back({*list, index, uint8_t(operand.kind), uint16_t(entry->second)});
}

// Declares `name` as the method `symbol`, with the list as its first parameter, and starts the
// function that the passes call in its place.
#define RECORDED(symbol, Result, name, ...)                                                        \
  Result name(const AttributeList *list __VA_OPT__(, ) __VA_ARGS__) asm("__real_" symbol);         \
  Result name##Recorded(const AttributeList *list __VA_OPT__(, ) __VA_ARGS__) asm("__wrap_" symbol); \
  Result name##Recorded(const AttributeList *list __VA_OPT__(, ) __VA_ARGS__)

RECORDED("_ZNK4llvm13AttributeList9hasFnAttrENS_9Attribute8AttrKindE", bool, hasFn, Kind kind) {
  return record("has_fn", list, FUNCTION, {kind}), hasFn(list, kind);
}

RECORDED("_ZNK4llvm13AttributeList19hasAttributeAtIndexEjNS_9Attribute8AttrKindE", bool, has, unsigned index, Kind kind) {
  return record("has", list, index, {kind}), has(list, index, kind);
}

RECORDED("_ZNK4llvm13AttributeList19getAttributeAtIndexEjNS_9Attribute8AttrKindE", Attribute, get, unsigned index, Kind kind) {
  return record("get", list, index, {kind}), get(list, index, kind);
}

RECORDED("_ZNK4llvm13AttributeList16getMemoryEffectsEv", MemoryEffects, memory) {
  return record("memory", list, FUNCTION, {Attribute::Memory}), memory(list);
}

RECORDED("_ZNK4llvm13AttributeList9hasFnAttrENS_9StringRefE", bool, hasString, StringRef key) {
  return record("has_string", list, FUNCTION, {.key = key}), hasString(list, key);
}

RECORDED("_ZNK4llvm13AttributeList19getAttributeAtIndexEjNS_9StringRefE", Attribute, getString, unsigned index, StringRef key) {
  return record("get_string", list, index, {.key = key}), getString(list, index, key);
}

RECORDED("_ZNK4llvm13AttributeList16hasAttrSomewhereENS_9Attribute8AttrKindEPj", bool, somewhere, Kind kind, unsigned *where) {
  return record("find", list, FUNCTION, {kind}), somewhere(list, kind, where);
}

RECORDED("_ZNK4llvm13AttributeList28getParamDereferenceableBytesEj", uint64_t, dereferenceable, unsigned param) {
  return record("dereferenceable", list, PARAM + param, {Attribute::Dereferenceable}), dereferenceable(list, param);
}

RECORDED("_ZNK4llvm13AttributeList17getParamAlignmentEj", MaybeAlign, alignment, unsigned param) {
  return record("alignment", list, PARAM + param, {Attribute::Alignment}), alignment(list, param);
}

RECORDED("_ZNK4llvm13AttributeList19addAttributeAtIndexERNS_11LLVMContextEjNS_9AttributeE", AttributeList, add, LLVMContext &owner, unsigned index, Attribute attr) {
  return record("add", list, index, {.attr = attr}), add(list, owner, index, attr);
}

RECORDED("_ZNK4llvm13AttributeList19addAttributeAtIndexERNS_11LLVMContextEjNS_9Attribute8AttrKindE", AttributeList, addFlag, LLVMContext &owner, unsigned index, Kind kind) {
  if (isRecording)
    record("add", list, index, {kind, "", Attribute::get(owner, kind)});
  return addFlag(list, owner, index, kind);
}

RECORDED("_ZNK4llvm13AttributeList22removeAttributeAtIndexERNS_11LLVMContextEjNS_9Attribute8AttrKindE", AttributeList, removeKind, LLVMContext &owner, unsigned index, Kind kind) {
  return record("remove", list, index, {kind}), removeKind(list, owner, index, kind);
}

static double nanosOf(auto work) {
  auto start = Clock::now();
  work();
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

// Returns the nanoseconds that the passes took.
static double optimise(const char *path, LLVMContext &owner) {
  SMDiagnostic error;
  std::unique_ptr<Module> module = parseIRFile(path, error, owner);
  if (!module) {
    error.print("trace", errs());
    exit(1);
  }
  LoopAnalysisManager ofLoops;
  FunctionAnalysisManager ofFunctions;
  CGSCCAnalysisManager ofCycles;
  ModuleAnalysisManager ofModules;
  PassBuilder builder;
  builder.registerLoopAnalyses(ofLoops);
  builder.registerFunctionAnalyses(ofFunctions);
  builder.registerCGSCCAnalyses(ofCycles);
  builder.registerModuleAnalyses(ofModules);
  builder.crossRegisterProxies(ofLoops, ofFunctions, ofCycles, ofModules);
  ModulePassManager passes = builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2);
  return nanosOf([&] { passes.run(*module, ofModules); });
}

static void writeTrace(const char *path) {
  std::error_code error;
  raw_fd_ostream out(path, error);
  DenseMap<AttributeList, unsigned> lists;
  for (const std::string &text : operandTexts)
    out << text << '\n';
  for (auto &[name, question] : questions) {
    out << "question " << name << '\n';
    for (auto &[list, index, kind, operand] : question.calls) {
      auto [listEntry, isNewList] = lists.try_emplace(list, lists.size());
      if (isNewList) {
        out << "list\n";
        for (unsigned at : list.indexes())
          if (list.hasAttributesAtIndex(at))
            out << "set " << at << ' ' << list.getAsString(at) << '\n';
      }
      out << listEntry->second << ' ' << index << ' ' << operand << '\n';
    }
  }
}

static void replay(StringRef name, auto ask) {
  auto &[calls, least, rounds] = questions[name];
  // Which loop is faster depends on the question, so they take turns and the better counts.
  bool isUnrolled = rounds++ % 2;
  least.resize(divideCeil(calls.size(), STRETCH), INFINITY);
  uint64_t checksum = 0;
  for (size_t n = 0; n < least.size(); ++n) {
    ArrayRef<Call> stretch = ArrayRef(calls).drop_front(n * STRETCH).take_front(STRETCH);
    // A pass has its operands at hand, so fetching them from the trace is not timed.
    for (const Call &call : stretch)
      asm volatile("" : : "r"(call.index));
    least[n] = std::min(least[n], nanosOf([&] {
      uint64_t sum = 0;
      if (isUnrolled) {
#pragma GCC unroll 4
        for (const Call &call : stretch)
          sum += ask(&call.list, call.index, call);
      } else {
        for (const Call &call : stretch)
          sum += ask(&call.list, call.index, call);
      }
      asm volatile("" : "+r"(sum));
      checksum += sum;
    }));
  }
  std::cout << std::accumulate(least.begin(), least.end(), 0.0) << ' ' << checksum << std::endl;
}

int main(int, char **argv) {
  isRecording = true;
  optimise(argv[1], context);
  isRecording = false;
  writeTrace(argv[2]);

  using List = const AttributeList *;
  using What = const Call &;
  std::cout << std::fixed;
  for (std::string name; std::cin >> name;) {
    if (name == "ready") {
      std::cout << "0 0" << std::endl;
    } else if (name == "pipeline") {
      LLVMContext fresh;
      std::cout << optimise(argv[1], fresh) << " 0" << std::endl;
    } else if (name == "has_fn") {
      replay(name, [](List list, unsigned, What what) { return hasFn(list, Kind(what.kind)); });
    } else if (name == "has") {
      replay(name, [](List list, unsigned index, What what) { return has(list, index, Kind(what.kind)); });
    } else if (name == "get") {
      replay(name, [](List list, unsigned index, What what) { return get(list, index, Kind(what.kind)).isValid(); });
    } else if (name == "memory") {
      replay(name, [](List list, unsigned, What) { return memory(list).onlyReadsMemory(); });
    } else if (name == "has_string") {
      replay(name, [](List list, unsigned, What what) { return hasString(list, operands[what.operand].key); });
    } else if (name == "get_string") {
      replay(name, [](List list, unsigned index, What what) { return getString(list, index, operands[what.operand].key).isValid(); });
    } else if (name == "find") {
      replay(name, [](List list, unsigned, What what) { return somewhere(list, Kind(what.kind), nullptr); });
    } else if (name == "dereferenceable") {
      replay(name, [](List list, unsigned index, What) { return dereferenceable(list, index - PARAM); });
    } else if (name == "alignment") {
      replay(name, [](List list, unsigned index, What) { return alignment(list, index - PARAM).valueOrOne().value(); });
    } else if (name == "add") {
      replay(name, [](List list, unsigned index, What what) {
        return *list != (what.kind ? addFlag(list, context, index, Kind(what.kind)) : add(list, context, index, operands[what.operand].attr));
      });
    } else if (name == "remove") {
      replay(name, [](List list, unsigned index, What what) { return *list != removeKind(list, context, index, Kind(what.kind)); });
    } else {
      std::cerr << "there is no question `" << name << "`\n";
      return 1;
    }
  }
}
