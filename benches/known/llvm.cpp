// The peer: looks up the attributes of functions that the module in its argument declares.
//
// A line of input is a row's name, a number of passes, and the functions. It prints the seconds
// that the passes took, and how many attributes one of them found.

#include <chrono>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

struct Declaration {
  Function *function;
  StringRef name;
};

template <class Lookup>
static void measure(const std::vector<Declaration> &declarations, int passes, Lookup lookup) {
  size_t count = 0;
  for (const Declaration &declaration : declarations)
    for (AttributeSet set : lookup(declaration))
      count += set.getNumAttributes();
  auto start = std::chrono::steady_clock::now();
  for (int pass = 0; pass < passes; pass++)
    for (const Declaration &declaration : declarations)
      asm volatile("" : : "r"(lookup(declaration).getRawPointer()));
  std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << taken.count() << ' ' << count << std::endl;
}

int main(int, char **arguments) {
  LLVMContext context;
  SMDiagnostic error;
  auto module = parseIRFile(arguments[1], error, context);
  // With this flag the pass also adds `nonlazybind`, which is no fact about a function.
  module->setModuleFlag(Module::Max, "RtLibUseGOT", 0u);
  TargetLibraryInfoImpl target(module->getTargetTriple());
  TargetLibraryInfo library(target);

  auto ofIntrinsic = [&](const Declaration &it) {
    Intrinsic::ID id = Intrinsic::lookupIntrinsicID(it.name);
    return Intrinsic::getAttributes(context, id, it.function->getFunctionType());
  };
  // What `inferattrs` does to a bare declaration. The function remembers which one it is, so LLVM
  // looks up no name here.
  auto ofLibraryFunction = [&](const Declaration &it) {
    it.function->setAttributes({});
    inferNonMandatoryLibFuncAttrs(*it.function, library);
    inferAttributesFromOthers(*it.function);
    return it.function->getAttributes();
  };
  auto ofOther = [&](const Declaration &it) {
    LibFunc found;
    asm volatile("" : : "r"(library.getLibFunc(it.name, found)));
    return AttributeList();
  };

  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string row;
    int passes;
    words >> row >> passes;
    std::vector<Declaration> declarations;
    for (std::string name; words >> name;) {
      Function *function = module->getFunction(name);
      declarations.push_back({function, function->getName()});
    }
    if (row == "intrinsic")
      measure(declarations, passes, ofIntrinsic);
    else if (row == "library")
      measure(declarations, passes, ofLibraryFunction);
    else
      measure(declarations, passes, ofOther);
  }
}
