// The rows of rows.rs and two_sided.rs on LLVM's own AttributeList.
// Takes the workload file, then answers each line "ROW ROUTE" on standard input with
// "COST CHECKSUM". The caller tries each route and keeps the fastest.

#include <barrier>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <malloc.h>
#include <mutex>
#include <sstream>
#include <thread>

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using Clock = std::chrono::steady_clock;
using Lists = std::vector<AttributeList>;

constexpr int REPEATS = 8, SLOW_REPEATS = 3, THREAD_PASSES = 8, CALL_STRIDE = 16;
constexpr size_t SIZES = 512, ROWS_A_PASS = 8;
constexpr uint64_t FIRST_NEW_SIZE = 1 << 24;
constexpr unsigned FUNCTION = AttributeList::FunctionIndex, RETURN = 0, PARAM = 1;
constexpr std::pair<unsigned, Attribute::AttrKind> FLAGS[6] = {
    {FUNCTION, Attribute::NoUnwind}, {PARAM, Attribute::NoUndef},
    {FUNCTION, Attribute::Cold},     {PARAM, Attribute::NonNull},
    {RETURN, Attribute::NoUndef},    {PARAM + 1, Attribute::NoAlias}};

// The ways in which LLVM's API can do one piece of work. main.rs has the same list.
enum class Route {
  // Sets from an array of `Attribute`s, and one `AttributeList::get`.
  Array,
  // Sets from an `AttrBuilder`, and one `AttributeList::get`.
  Builder,
  // The methods of the list or the set, such as `addAttributeAtIndex`.
  Method,
};

// An attribute that belongs to no context.
struct Plain {
  enum Form : uint8_t { Flag, Integer, Typed, Range, Ranges, String } form;
  Attribute::AttrKind kind = Attribute::None;
  // The integer, or an index into the workload's types, ranges or strings.
  uint64_t value = 0;
};

struct Slot {
  unsigned index, set;
  std::vector<Plain> attrs;
};

static std::unique_ptr<Module> parse(const std::string &text, LLVMContext &context) {
  SMDiagnostic error;
  auto module = parseAssemblyString(text, error, context);
  if (!module) {
    error.print("workload", errs());
    exit(1);
  }
  return module;
}

static struct Workload {
  std::vector<std::vector<Slot>> lists;
  std::vector<unsigned> sites;
  std::vector<std::vector<ConstantRange>> ranges;
  std::vector<std::pair<std::string, std::string>> strings;
  std::string structs, types;
  unsigned typeCount = 0;

  Plain plain(Attribute attr) {
    if (attr.isStringAttribute()) {
      strings.emplace_back(attr.getKindAsString(), attr.getValueAsString());
      return {Plain::String, Attribute::None, strings.size() - 1};
    }
    auto kind = attr.getKindAsEnum();
    if (attr.isEnumAttribute())
      return {Plain::Flag, kind};
    if (attr.isIntAttribute())
      return {Plain::Integer, kind, attr.getValueAsInt()};
    if (attr.isTypeAttribute()) {
      raw_string_ostream out(types);
      attr.getValueAsType()->print(out << ", ", false, /*NoDetails=*/true);
      return {Plain::Typed, kind, ++typeCount};
    }
    bool single = attr.isConstantRangeAttribute();
    ranges.push_back(single ? std::vector{attr.getRange()} : attr.getInitializes().vec());
    return {single ? Plain::Range : Plain::Ranges, kind, ranges.size() - 1};
  }

  void load(const char *path) {
    std::ifstream file(path);
    std::string calls;
    for (std::string line; std::getline(file, line);) {
      auto [tag, rest] = StringRef(line).split(' ');
      std::istringstream numbers(rest.str());
      if (tag == "fn" || tag == "value") {
        calls += tag == "fn" ? "call void @f() " + rest.str() + "\n" : "call void @f(ptr " + rest.str() + " null)\n";
      } else if (tag == "struct") {
        structs += rest.str() + " = type {}\n";
      } else if (tag == "list") {
        lists.emplace_back();
        // Position 0 wraps round to the function's index.
        for (unsigned position, set; numbers >> position >> set;)
          lists.back().push_back({position - 1, set, {}});
      } else if (tag == "sites") {
        for (unsigned list; numbers >> list;)
          sites.push_back(list);
      }
    }
    LLVMContext context;
    std::vector<std::vector<Plain>> sets;
    auto module = parse(structs + "define void @f() {\n" + calls + "ret void }", context);
    for (Instruction &instruction : drop_end(module->begin()->front())) {
      auto &call = cast<CallInst>(instruction);
      sets.emplace_back();
      for (Attribute attr : call.getAttributes().getAttributes(call.arg_empty() ? FUNCTION : PARAM))
        sets.back().push_back(plain(attr));
    }
    for (auto &list : lists)
      for (Slot &slot : list)
        slot.attrs = sets[slot.set];
  }
} workload;

struct Sample {
  double cost;
  uint64_t checksum;
};

static double nanos(Clock::duration time) { return std::chrono::duration<double, std::nano>(time).count(); }

static double timed(size_t operations, auto work) {
  auto start = Clock::now();
  work();
  return nanos(Clock::now() - start) / operations;
}

static double best(auto cost, int repeats = REPEATS) {
  double least = INFINITY;
  for (int repeat = 0; repeat < repeats; ++repeat)
    least = std::min(least, cost());
  return least;
}

static void blackBox(const auto &value) { asm volatile("" : : "r"(&value) : "memory"); }

static uint64_t digest(uint64_t sum, StringRef text) {
  for (unsigned char byte : text)
    sum = sum * 31 + byte;
  return sum;
}

static uint64_t checksum(const Lists &lists) {
  uint64_t sum = 0;
  for (AttributeList list : lists) {
    sum = digest(sum, "\n");
    for (unsigned index : list.indexes())
      if (list.hasAttributesAtIndex(index))
        sum = digest(sum + index, list.getAsString(index));
  }
  return sum;
}

// A context that has the workload's types and LLVM's flags, and no set.
template <Route route> struct Store {
  LLVMContext context;
  ArrayRef<Type *> types;
  // Looked up once, outside the time.
  Attribute flags[Attribute::EndAttrKinds];

  Store() {
    auto module = parse(workload.structs + "declare void @f(i8" + workload.types + ")", context);
    types = module->begin()->getFunctionType()->params();
    for (unsigned kind = Attribute::FirstEnumAttr; kind <= Attribute::LastEnumAttr; ++kind)
      flags[kind] = Attribute::get(context, Attribute::AttrKind(kind));
  }

  Attribute get(const Plain &attr) {
    switch (attr.form) {
    case Plain::Flag: return flags[attr.kind];
    case Plain::Integer: return Attribute::get(context, attr.kind, attr.value);
    case Plain::Typed: return Attribute::get(context, attr.kind, types[attr.value]);
    case Plain::Range: return Attribute::get(context, attr.kind, workload.ranges[attr.value][0]);
    case Plain::Ranges: return Attribute::get(context, attr.kind, workload.ranges[attr.value]);
    default: return Attribute::get(context, workload.strings[attr.value].first, workload.strings[attr.value].second);
    }
  }

  void buildInto(Lists &lists) {
    AttrBuilder builder(context);
    SmallVector<Attribute, 32> array;
    SmallVector<AttributeSet, 16> params;
    for (unsigned site : workload.sites) {
      AttributeSet function, result;
      params.clear();
      for (const Slot &slot : workload.lists[site]) {
        AttributeSet set;
        if constexpr (route == Route::Builder) {
          builder.clear();
          for (const Plain &attr : slot.attrs)
            builder.addAttribute(get(attr));
          set = AttributeSet::get(context, builder);
        } else {
          array.clear();
          for (const Plain &attr : slot.attrs)
            array.push_back(get(attr));
          set = AttributeSet::get(context, array);
        }
        if (slot.index == FUNCTION) {
          function = set;
        } else if (slot.index == RETURN) {
          result = set;
        } else {
          params.resize(slot.index);
          params.back() = set;
        }
      }
      lists.push_back(AttributeList::get(context, function, result, params));
    }
  }

  AttributeSet with(AttributeSet set, Attribute attr) {
    if constexpr (route == Route::Builder) {
      return AttributeSet::get(context, AttrBuilder(context, set).addAttribute(attr));
    } else if constexpr (route == Route::Method) {
      return set.addAttribute(context, attr.getKindAsEnum());
    } else {
      SmallVector<Attribute, 32> array(set.begin(), set.end());
      Attribute old = attr.isStringAttribute() ? set.getAttribute(attr.getKindAsString())
                                               : set.getAttribute(attr.getKindAsEnum());
      if (old == attr)
        return set;
      if (old.isValid())
        *find(array, old) = attr;
      else
        array.push_back(attr);
      return AttributeSet::get(context, array);
    }
  }

  // `list` with the sets that `change` makes of the function's, the result's and the parameters'.
  AttributeList remade(AttributeList list, unsigned leastParams, auto change) {
    SmallVector<AttributeSet, 16> sets(list.begin(), list.end());
    if (sets.size() < 2 + leastParams)
      sets.resize(2 + leastParams);
    change(sets);
    return AttributeList::get(context, sets[0], sets[1], ArrayRef(sets).drop_front(2));
  }

  AttributeList add(AttributeList list, unsigned index, Attribute attr) {
    if constexpr (route == Route::Method)
      return list.addAttributeAtIndex(context, index, attr);
    return remade(list, index == FUNCTION ? 0 : index,
                  [&](auto &sets) { sets[index + 1] = with(sets[index + 1], attr); });
  }
};

struct NoLock {
  void lock() {}
  void unlock() {}
};

template <Route route> struct Built : Store<route> {
  using Base = Store<route>;
  using Base::context, Base::flags, Base::add, Base::with, Base::remade;
  Lists lists;
  std::vector<char> flagged;

  Built() {
    this->buildInto(lists);
    for (size_t n = 0; n < lists.size(); ++n)
      flagged.push_back(lists[n].hasAttributeAtIndex(FLAGS[n % 6].first, FLAGS[n % 6].second));
  }

  void toggle(Lists &edited, int pass, auto &&mutex) {
    for (size_t n = 0; n < edited.size(); ++n) {
      auto [index, kind] = FLAGS[n % 6];
      std::lock_guard guard(mutex);
      edited[n] = flagged[n] == (pass % 2 == 0) ? edited[n].removeAttributeAtIndex(context, index, kind)
                                                : add(edited[n], index, flags[kind]);
    }
  }

  uint64_t churn() {
    uint64_t count = 0;
    for (AttributeList list : lists)
      count += add(list, FUNCTION, flags[Attribute::Naked]).hasFnAttr(Attribute::Naked);
    return count;
  }

  // Edits the three sets and makes one list, which is faster than three edits of the list.
  void batch(Lists &edited) {
    for (AttributeList &list : edited)
      list = remade(list, 1, [&](auto &sets) {
        sets[0] = with(sets[0], flags[Attribute::Cold]);
        sets[1] = with(sets[1], flags[Attribute::InReg]);
        sets[2] = with(sets[2], flags[Attribute::NoFree]);
      });
  }

  void setPayloads(Lists &edited) {
    for (size_t n = 0; n < edited.size(); ++n) {
      uint64_t bytes = 8 << (n / 3 % 4);
      AttributeList &list = edited[n];
      if (n % 3 == 0)
        list = add(list, PARAM, Attribute::get(context, Attribute::Alignment, bytes));
      else if (n % 3 == 1)
        list = add(list, PARAM, Attribute::get(context, Attribute::Dereferenceable, bytes));
      else
        list = add(list, FUNCTION, Attribute::get(context, "frame-pointer", "all"));
    }
  }

  void setNewSizes(Lists &edited) {
    for (size_t n = 0; n < edited.size(); ++n)
      edited[n] = add(edited[n], PARAM, Attribute::get(context, Attribute::Dereferenceable, FIRST_NEW_SIZE + n));
  }

  Sample editAgain(auto edit) {
    Lists edited = lists;
    edit(*this, edited);
    double cost = best([&] {
      edited = lists;
      return timed(lists.size(), [&] { edit(*this, edited); });
    });
    return {cost, checksum(edited)};
  }

  Sample query(size_t questions, auto ask) {
    uint64_t total = 0;
    double cost = best([&] {
      return timed(questions * lists.size(), [&] {
        uint64_t sum = 0;
        for (const AttributeList &list : lists)
          sum += ask(list);
        blackBox(total = sum);
      });
    });
    return {cost, total};
  }

  Sample queryParams(auto ask) {
    return query(3, [&](const AttributeList &list) -> uint64_t { return ask(list, 0) + ask(list, 1) + ask(list, 2); });
  }

  Sample queryCalls() {
    Module module("calls", context);
    auto *pointer = PointerType::get(context, 0);
    auto *type = FunctionType::get(pointer, {pointer, pointer}, false);
    auto declare = [&] { return Function::Create(type, Function::ExternalLinkage, "", module); };
    auto *block = BasicBlock::Create(context, "", declare());
    Value *null = ConstantPointerNull::get(pointer);
    DenseMap<AttributeList, Function *> callees;
    std::vector<CallBase *> calls;
    for (size_t n = 0; n + 1 < lists.size(); n += CALL_STRIDE) {
      Function *&callee = callees[lists[n + 1]];
      if (!callee)
        (callee = declare())->setAttributes(lists[n + 1]);
      calls.push_back(CallInst::Create(callee, {null, null}, "", block));
      calls.back()->setAttributes(lists[n]);
    }
    uint64_t total = 0;
    double cost = best([&] {
      return timed(6 * CALL_STRIDE * calls.size(), [&] {
        for (int pass = 0; pass < CALL_STRIDE; ++pass) {
          uint64_t sum = 0;
          for (CallBase *call : calls)
            sum += call->hasFnAttr(Attribute::NoUnwind) | call->paramHasAttr(0, Attribute::NoAlias) << 1 |
                   call->paramHasNonNullAttr(0, /*AllowUndefOrPoison=*/true) << 2 | call->onlyReadsMemory(1) << 3 |
                   call->onlyReadsMemory() << 4 | call->doesNotCapture(0) << 5;
          blackBox(total = sum);
        }
      });
    });
    return {cost, total};
  }

  Sample intersectNeighbours() {
    std::vector<const AttributeList *> pairs;
    for (size_t n = 0; n + 1 < lists.size(); ++n)
      if (lists[n] != lists[n + 1])
        pairs.push_back(&lists[n]);
    Lists results;
    double cost = best([&] {
      results.clear();
      return timed(pairs.size(), [&] {
        for (const AttributeList *pair : pairs)
          results.push_back(pair[0].intersectWith(context, pair[1]).value_or(pair[0]));
      });
    });
    return {cost, checksum(results)};
  }

  Sample print(const std::vector<std::pair<size_t, unsigned>> &places) {
    std::vector<AttributeSet> sets;
    for (auto [n, index] : places)
      sets.push_back(lists[n].getAttributes(index));
    uint64_t bytes = 0;
    double cost = timed(sets.size(), [&] {
      for (AttributeSet set : sets)
        bytes += set.getAsString().size();
    });
    return {cost, bytes};
  }
};

static std::vector<std::pair<size_t, unsigned>> distinctSets() {
  Built<Route::Array> built;
  DenseSet<AttributeSet> seen;
  std::vector<std::pair<size_t, unsigned>> first;
  for (size_t n = 0; n < built.lists.size(); ++n)
    for (const Slot &slot : workload.lists[workload.sites[n]])
      if (seen.insert(built.lists[n].getAttributes(slot.index)).second)
        first.emplace_back(n, slot.index);
  return first;
}

static Sample bestSample(auto sample) {
  Sample last;
  return {best([&] { return (last = sample()).cost; }, SLOW_REPEATS), last.checksum};
}

static double onceOnTwoThreads(size_t eachPass, auto pass) {
  std::barrier ready(2);
  Clock::time_point starts[2], ends[2];
  auto run = [&](int thread) {
    ready.arrive_and_wait();
    starts[thread] = Clock::now();
    for (int n = 0; n < THREAD_PASSES; ++n)
      pass(thread, n);
    ends[thread] = Clock::now();
  };
  std::thread first(run, 0), second(run, 1);
  first.join(), second.join();
  auto time = std::max(ends[0], ends[1]) - std::min(starts[0], starts[1]);
  return nanos(time) / (2 * THREAD_PASSES * eachPass);
}

static double onTwoThreads(auto pass) {
  return best([&] { return onceOnTwoThreads(workload.sites.size(), pass); }, SLOW_REPEATS);
}

template <class Built> static Sample toggleOnTwoThreads(std::array<Built *, 2> built, auto &&mutex) {
  Lists edited[2] = {built[0]->lists, built[1]->lists};
  for (int thread : {0, 1})
    built[thread]->toggle(edited[thread], 0, mutex);
  double cost = onTwoThreads([&](int thread, int n) { built[thread]->toggle(edited[thread], n + 1, mutex); });
  return {cost, checksum(edited[0]) + checksum(edited[1])};
}

static Sample buildOnTwoThreads() {
  Built<Route::Array> built;
  LLVMContext &context = built.context;
  std::vector<AttributeSet> sizes;
  for (size_t n = 0; n < SIZES; ++n)
    sizes.push_back(AttributeSet::get(context, {Attribute::get(context, Attribute::Dereferenceable, FIRST_NEW_SIZE + n)}));
  constexpr size_t eachPass = ROWS_A_PASS * SIZES;
  struct alignas(64) {
    Lists lists;
  } made[2];
  for (auto &[lists] : made)
    lists.reserve(THREAD_PASSES * eachPass);
  std::mutex mutex;
  double cost = onceOnTwoThreads(eachPass, [&](int thread, int pass) {
    size_t first = (thread * THREAD_PASSES + pass) * eachPass;
    for (size_t n = first; n < first + eachPass; ++n) {
      AttributeSet function = built.lists[n % built.lists.size()].getFnAttrs();
      std::unique_lock guard(mutex);
      AttributeList list = AttributeList::get(context, function, sizes[n / SIZES], sizes[n % SIZES]);
      guard.unlock();
      made[thread].lists.push_back(list);
    }
  });
  return {cost, checksum(made[0].lists) + checksum(made[1].lists)};
}

static double heapInUse() {
  auto info = mallinfo2();
  return info.uordblks + info.hblkhd;
}

template <Route route> static Sample measure(const std::string &row) {
  using Store = Store<route>;
  using Built = Built<route>;
  using List = const AttributeList &;
  size_t sites = workload.sites.size();
  Lists lists;
  lists.reserve(sites);
  auto built = std::make_unique<Built>();

  if (row == "build_fresh" || row == "build_warm") {
    std::unique_ptr<Store> fresh;
    double cost = best([&] {
      lists.clear();
      Store &store = row == "build_warm" ? *built : *(fresh = std::make_unique<Store>());
      return timed(sites, [&] { store.buildInto(lists); });
    });
    return {cost, checksum(lists)};
  }
  // LLVM counts no handles, so editing the only one is the same work as editing a copy.
  if (row == "edit_kept" || row == "edit_in_place" || row == "edit_fresh") {
    bool fresh = row == "edit_fresh";
    double cost = best([&] {
      lists = (built = std::make_unique<Built>())->lists;
      return timed(sites, [&] { fresh ? built->setNewSizes(lists) : built->toggle(lists, 0, NoLock()); });
    }, SLOW_REPEATS);
    return {cost, checksum(lists)};
  }
  if (row == "memory") {
    Store store;
    double before = heapInUse();
    store.buildInto(lists);
    double bytes = heapInUse() - before;
    return {bytes, checksum(lists)};
  }
  if (row == "edit_hit")
    return built->editAgain([](Built &built, Lists &lists) { built.toggle(lists, 0, NoLock()); });
  if (row == "edit_batch")
    return built->editAgain(std::mem_fn(&Built::batch));
  if (row == "edit_payload")
    return built->editAgain(std::mem_fn(&Built::setPayloads));
  if (row == "edit_churn")
    return bestSample([&] {
      Built fresh;
      uint64_t count;
      return Sample{timed(sites, [&] { count = fresh.churn(); }), count};
    });
  if (row == "has_fn")
    return built->query(1, [](List list) { return list.hasFnAttr(Attribute::NoUnwind); });
  if (row == "has_param")
    return built->queryParams([](List list, unsigned n) { return list.hasParamAttr(n, Attribute::NonNull); });
  if (row == "param_align")
    return built->queryParams([](List list, unsigned n) {
      MaybeAlign align = list.getParamAlignment(n);
      return align ? align->value() : 0;
    });
  if (row == "param_deref")
    return built->queryParams([](List list, unsigned n) { return list.getParamDereferenceableBytes(n); });
  if (row == "call_query")
    return built->queryCalls();
  if (row == "intersect")
    return built->intersectNeighbours();
  if (row == "has_string")
    return built->query(2, [](List list) { return list.hasFnAttr("target-cpu") + 2 * list.hasFnAttr("no-builtins"); });
  if (row == "clone")
    return built->query(1, [](AttributeList copy) { return blackBox(copy), 1; });
  if (row == "print_first")
    return bestSample([sets = distinctSets()] { return Built().print(sets); });
  if (row == "print_again")
    return bestSample([&, sets = distinctSets()] { return built->print(sets); });
  if (row == "threads_shared")
    return toggleOnTwoThreads<Built>({built.get(), built.get()}, std::mutex());
  if (row == "threads_build")
    return bestSample(buildOnTwoThreads);

  Built other;
  std::array<Built *, 2> own = {built.get(), &other};
  if (row == "threads_own")
    return toggleOnTwoThreads(own, NoLock());
  if (row == "threads_churn") {
    uint64_t counts[2];
    double cost = onTwoThreads([&](int thread, int) { counts[thread] = own[thread]->churn(); });
    return {cost, counts[0] + counts[1]};
  }
  std::cerr << "there is no row `" << row << "`\n";
  exit(1);
}

int main(int, char **argv) {
  workload.load(argv[1]);
  for (std::string row, route; std::cin >> row >> route;) {
    Sample sample = route == "array"     ? measure<Route::Array>(row)
                    : route == "builder" ? measure<Route::Builder>(row)
                                         : measure<Route::Method>(row);
    std::cout << std::fixed << sample.cost << ' ' << sample.checksum << std::endl;
  }
}
